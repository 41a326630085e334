//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/shoptest"
)

func onTerminal(t *testing.T, u *user, args ...string) (*exec.Cmd, *os.File) {
	self, _ := os.Executable()
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Dir, cmd.Env = u.dir, u.env
	cmd.Env = append(cmd.Env, "TERM=screen-256color")
	terminal, err := pty.Start(cmd)
	require.NoError(t, err)
	t.Cleanup(func() { _ = terminal.Close() })
	return cmd, terminal
}

func TestAPersonApprovesAndGoesOnAtATerminal(t *testing.T) {
	u, shop := newUser(t), shoptest.New(t)
	u.model(func(p Prompt) any {
		if strings.Contains(p.User, "Goal:\nWhat now?") {
			return Pass("Now **wait** for it.", "Order placed")
		}
		return shoptest.Buyer("tea")(p)
	})
	cmd, terminal := onTerminal(t, u, "--goal", "Order tea", "--url", shop.URL, "--interactive")
	answer := func(prompt, line string) (shown string) {
		for piece := make([]byte, 1); !strings.HasSuffix(shown, prompt); shown += string(piece) {
			_, err := terminal.Read(piece)
			require.NoError(t, err, shown)
		}
		_, err := io.WriteString(terminal, line+"\n")
		require.NoError(t, err)
		return regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(shown, "")
	}
	assert.Contains(t, answer("[y/N]", "y"), `Item: "tea"`)
	assert.Contains(t, answer("Enter to stop:", "What now?"), "Ordered.")
	assert.Contains(t, answer("Enter to stop:", ""), "Now wait for it.")
	go io.Copy(io.Discard, terminal) //nolint:errcheck // it ends with the process
	require.NoError(t, cmd.Wait())
	assert.Equal(t, []string{"tea"}, shop.Did())
}

func TestABatchDrawsItsBarOnATerminal(t *testing.T) {
	u := newUser(t)
	u.write("in.jsonl", "{\n{\n")
	cmd, terminal := onTerminal(t, u, "batch", "in.jsonl", "--out", "out.jsonl")
	shown, _ := io.ReadAll(terminal) // a terminal ends with an error
	require.Error(t, cmd.Wait())
	assert.Regexp(t, `█{15}\S*░{15}\S* 1/2`, string(shown))
}
