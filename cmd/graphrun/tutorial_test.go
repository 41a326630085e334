package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/demo"
)

func TestEachCommandOfTheTutorialPrintsWhatItSays(t *testing.T) {
	u := newUser(t)
	console, stop, err := demo.New().Serve()
	require.NoError(t, err)
	defer stop()
	self, err := os.Executable()
	require.NoError(t, err)
	require.NoError(t, os.Symlink(self, filepath.Join(u.dir, "graphrun")))
	clone, err := filepath.Abs("../..")
	require.NoError(t, err)
	u.env = append(u.env, "CONSOLE="+console, "CLONE="+clone, "PATH="+u.dir+string(os.PathListSeparator)+os.Getenv("PATH"))

	tutorial, err := os.ReadFile("../../docs/tutorial.md")
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```(\\w+)\n(.*?)\n```").FindAllStringSubmatch(string(tutorial), -1)
	require.NotEmpty(t, blocks)
	var output []byte
	for _, block := range blocks {
		switch language, text := block[1], block[2]; language {
		case "yaml":
			u.write("stock.yaml", text)
		case "sh":
			cmd := exec.CommandContext(t.Context(), "sh", "-ec", strings.Replace(text, "go run", `go -C "$CLONE" run`, 1))
			cmd.Dir, cmd.Env = u.dir, u.env
			output, err = cmd.CombinedOutput()
			require.NoError(t, err, "%s\n%s", text, output)
		case "text":
			require.Contains(t, string(output), text)
		}
	}
}
