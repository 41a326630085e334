package examples_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/planner/recipe"
)

func TestTheManualsSnippetsCompileAndItsRecipeParses(t *testing.T) {
	source := `package snippets
import ("context"; "fmt"; "log"; "os")
import ("github.com/graphrun/graphrun/agent"; "github.com/graphrun/graphrun/graph")
import ("github.com/graphrun/graphrun/planner"; "github.com/graphrun/graphrun/planner/provider")
`
	pages, err := filepath.Glob("../docs/*.md")
	require.NoError(t, err)
	for _, page := range append(pages, "../README.md") {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, m := range regexp.MustCompile("(?s)```(go|yaml)\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
			if m[1] == "go" {
				source += fmt.Sprintf("func _(ctx context.Context) {\n%s}\n", m[2])
			} else {
				_, err := recipe.Parse([]byte(m[2]))
				require.NoError(t, err, page)
			}
		}
	}
	file := filepath.Join(t.TempDir(), "snippets.go")
	require.NoError(t, os.WriteFile(file, []byte(source), 0o600))
	output, err := exec.Command("go", "build", "-race", file).CombinedOutput()
	require.NoError(t, err, string(output))
}
