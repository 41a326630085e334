package examples_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/planner/recipe"
)

func TestTheManualsSnippetsCompileInAnotherModuleAndItsRecipeParses(t *testing.T) {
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
			if m[1] == "go" && isFromAnExample(t, m[2]) {
				continue
			}
			if m[1] == "go" {
				source += fmt.Sprintf("func _(ctx context.Context) {\n%s}\n", m[2])
			} else {
				_, err := recipe.Reader{ReadFile: filesOf(string(text))}.Parse("snippet.yaml", []byte(m[2]))
				require.NoError(t, err, page)
			}
		}
	}
	goIn := embedder(t, source)
	goIn("build", ".")
	assert.NotRegexp(t, "go.temporal.io|shoutrrr|jackc/pgx|starlark|testify", goIn("list", "-deps", "."), "only a program that imports sqlstore links PostgreSQL")
	assert.Contains(t, goIn("list", "-deps", "github.com/graphrun/graphrun/graph/sqlstore"), "jackc/pgx/v5/stdlib")
}

// isFromAnExample reports whether a snippet is word for word in one of the examples, where it is compiled and run.
func isFromAnExample(t *testing.T, snippet string) bool {
	files, err := filepath.Glob("*/*.go")
	require.NoError(t, err)
	return slices.ContainsFunc(files, func(file string) bool {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		return strings.Contains(string(text), snippet)
	})
}

// filesOf reads the recipes of a page that begin with a comment which is their file's name.
func filesOf(page string) func(name string) ([]byte, error) {
	return func(name string) ([]byte, error) {
		_, rest, exists := strings.Cut(page, "```yaml\n# "+name+"\n")
		if !exists {
			return nil, os.ErrNotExist
		}
		text, _, _ := strings.Cut(rest, "```")
		return []byte(text), nil
	}
}

// embedder makes a module outside the checkout, and returns what runs the go command there.
func embedder(t *testing.T, source string) func(args ...string) string {
	const module = "github.com/graphrun/graphrun"
	dir := t.TempDir()
	goIn := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOPROXY=off")
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, string(output))
		return string(output)
	}
	root, _ := filepath.Abs("..")
	for _, name := range []string{"go.mod", "go.sum"} { // with our versions, nothing needs to be fetched
		text, err := os.ReadFile(filepath.Join(root, name))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "snippets.go"), []byte(source), 0o600))
	goIn("mod", "edit", "-module", "example.org/embedder", "-require", module+"@v0.0.0", "-replace", module+"="+root)
	return goIn
}

func TestEachMessageInTheTroubleshootingPageIsOneThatTheProgramHas(t *testing.T) {
	page, err := os.ReadFile("../docs/troubleshooting.md")
	require.NoError(t, err)
	var source strings.Builder
	require.NoError(t, filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if entry.IsDir() && (entry.Name() == ".cache" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		isScript := strings.HasSuffix(path, ".ts") && !strings.HasSuffix(path, ".test.ts")
		if isScript || strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			text, _ := os.ReadFile(path)
			source.Write(text)
		}
		return err
	}))
	rows := regexp.MustCompile("(?m)^\\| `(.*?)` \\|").FindAllStringSubmatch(string(page), -1)
	require.NotEmpty(t, rows)
	for _, row := range rows {
		assert.True(t, strings.Contains(source.String(), row[1]), row[1])
	}
}
