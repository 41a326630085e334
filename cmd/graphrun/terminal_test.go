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

	. "github.com/graphrun/graphrun/internal/modeltest"
	"github.com/graphrun/graphrun/internal/shoptest"
)

func TestAPersonApprovesAndGoesOnAtATerminal(t *testing.T) {
	u, shop := newUser(t), shoptest.New(t)
	u.model(func(p Prompt) any {
		if strings.Contains(p.User, "Goal:\nWhat now?") {
			return Pass("Now **wait** for it.", "Order placed")
		}
		return shoptest.Buyer("tea")(p)
	})
	self, _ := os.Executable()
	cmd := exec.CommandContext(t.Context(), self, "--goal", "Order tea", "--url", shop.URL, "--interactive")
	cmd.Dir, cmd.Env = u.dir, u.env
	cmd.Env = append(cmd.Env, "TERM=screen-256color")
	terminal, err := pty.Start(cmd)
	require.NoError(t, err)
	defer terminal.Close()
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
