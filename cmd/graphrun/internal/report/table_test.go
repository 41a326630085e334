package report_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/report"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

func read(title, data string, columns ...string) nodes.Extracted {
	return nodes.Extracted{Origin: planner.Origin{Step: 1, Title: title}, Data: []byte(data), Columns: columns}
}

func TestACSVKeepsTheNamesOfValuesAndTheHeadingsOfAnEmptyList(t *testing.T) {
	type reads = []nodes.Extracted
	const rows = `[{"id":"1","who":"Ann"},{"id":"2","who":"Bo"}]`
	for name, c := range map[string]struct {
		data string
		read reads
		want string
	}{
		"named values":          {`{"seats":"5","desks":"7"}`, reads{read("seats", `"5"`), read("desks", `"7"`)}, "seats,desks\n5,7\n"},
		"values that are bare":  {`["5","7"]`, reads{read("Seats", `"5"`), read("Desks", `"7"`)}, "Seats,Desks\n5,7\n"},
		"one list":              {rows, reads{read("rows", rows)}, "id,who\n1,Ann\n2,Bo\n"},
		"a list and a value":    {`{"day":"Mon","rows":` + rows + `}`, reads{read("day", `"Mon"`), read("rows", rows)}, "id,who,day\n1,Ann,Mon\n2,Bo,Mon\n"},
		"two lists":             {`{"a":[{"x":"1"}],"b":["y"]}`, reads{read("a", `[{"x":"1"}]`), read("b", `["y"]`)}, "list,x,b\na,1,\nb,,y\n"},
		"an empty list":         {`[]`, reads{read("rows", `[]`, "id", "who")}, "id,who\n"},
		"and a value":           {`{"day":"Mon","rows":[]}`, reads{read("day", `"Mon"`), read("rows", `[]`, "id", "who")}, "id,who,day\n"},
		"no headings are known": {`[]`, reads{read("rows", `[]`)}, ""},
		"a form of the user's":  {`{"total":5,"tags":["a","b"]}`, reads{read("sum", `"5"`)}, "total,tags\n5,\"a, b\"\n"},
		"no data":               {`{}`, nil, "status,answer\npassed,Done\n"},
	} {
		csv, err := report.As("out.csv", agent.Result{Status: planner.Passed, Answer: "Done", Data: []byte(c.data), Extracted: c.read}, report.Options{})
		require.NoError(t, err)
		assert.Equal(t, c.want, string(csv), name)
	}
}

func TestTheTextDoesNotRepeatTheValuesThatTheAnswerNames(t *testing.T) {
	result := agent.Result{Answer: "- a: 5\n- b: 7", Data: []byte(`{"a":"5","b":"7"}`), Extracted: []nodes.Extracted{read("a", `"5"`), read("b", `"7"`)}}
	assert.Equal(t, "- a: 5\n- b: 7\n", report.Text(result, report.Options{}))
}

func TestTheItemsOfAnInnerLoopAreShownWithTheirOuterItem(t *testing.T) {
	const alpha = `{"name":"Alpha","tags":["a","b"],"issues":[{"name":"Jam"},{"name":"Leak"}]}`
	const data = `[` + alpha + `,{"name":"Beta","tags":[],"issues":[]},{"name":"Gamma","tags":[],"issues":""}]`
	inner := []nodes.Item{
		{List: "project.issues", Item: []byte(`{"name":"Jam"}`), Status: planner.Passed},
		{List: "project.issues", Item: []byte(`{"name":"Leak"}`), Status: planner.Failed, Reason: "it broke"},
	}
	result := agent.Result{
		Data: []byte(data), Extracted: []nodes.Extracted{read("projects", data)},
		Items: []nodes.Item{{List: "projects", Item: []byte(alpha), Status: planner.Failed, Items: inner}},
	}
	assert.Equal(t, "name,tags,issues.name\nAlpha,\"a, b\",Jam\nAlpha,\"a, b\",Leak\nBeta,,\nGamma,,\n", string(report.DataTable(result).CSV()))
	assert.Contains(t, report.Text(result, report.Options{}), "Not done:\n"+"- name: Alpha, tags: a, b:\n  - name: Leak: it broke\n")
}
