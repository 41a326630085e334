package batch_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/batch"
)

func read(t *testing.T, name, goal, content string) []string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	tasks, err := (&batch.Reader{Path: path, Defaults: agent.Goal{Text: goal}}).All()
	require.NoError(t, err)
	var found []string
	for _, task := range tasks {
		if task.Err != nil {
			found = append(found, fmt.Sprintf("line %d: %.22s", task.Line, task.Err))
		} else {
			found = append(found, fmt.Sprint(task.ID, " ", task.Goal.Text, " ", task.Goal.Vars))
		}
	}
	return found
}

func TestATableAsPeopleSaveItGivesTheSameTasks(t *testing.T) {
	const clean = "id,first_name\n1,\"Jörg, \"\"J\"\"\nJr\"\n2,王芳\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for name, content := range map[string]string{
		"clean":         clean,
		"from Windows":  "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":        utf16,
		"with a title":  "People, by first name\n\n" + clean + ",\n\n",
		"semicolons":    "sep=;\nID; First Name;\n1;\"Jörg, \"\"J\"\"\nJr\";\n2; 王芳 ;",
		"other columns": "first_name\tnote\tid\n\"Jörg, \"\"J\"\"\nJr\"\ttall\t1\n王芳\t\t2",
	} {
		assert.Equal(t, []string{"1 Greet {{first_name}} map[first_name:Jörg, \"J\"\nJr]", "2 Greet {{first_name}} map[first_name:王芳]"}, read(t, "people.csv", "Greet {{first_name}}", content), name)
	}
}

func TestABadLineIsReportedByItsNumberAndStopsNoOther(t *testing.T) {
	assert.Equal(t, []string{"1 One map[]", "line 3: it is not one JSON obj", `line 4: it has no "goal" and n`, `line 5: its id "1" is that of `, "line 6: it is over the limit o", "line 7: it is not UTF-8: save ", "b Two map[n:12345678901]"},
		read(t, "tasks.jsonl", "", `{"id":1,"goal":"One"}`+"\n\n{oops\n{}\n"+`{"id":"1","goal":"Again"}`+"\n"+strings.Repeat("x", 1<<20+1)+"\n{\"goal\":\"\xff\"}\n"+`{"ID":"b","Task":"Two","vars":{"n":12345678901}}`))
	assert.Equal(t, []string{"line 2: a quote in it is not c", `2 A 5" nail map[]`}, read(t, "tasks.csv", "", "id,goal\n1,\"Open\n2,A 5\" nail\n"))
}

func TestARowOfTotalsIsNoTask(t *testing.T) {
	const goal = "Pay {{name}} {{sum}}"
	assert.Equal(t, []string{"1 " + goal + " map[name:Total sum:5]", "line 3: it reads like a row of"}, read(t, "bills.csv", goal, "id,name,sum\n1,Total,5\n,Total:,5\n"))
}
