package main

import (
	"encoding/json"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/shoptest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

type toolResult struct {
	Content           []struct{ Text string }
	StructuredContent agent.Result
	IsError           bool
	Progress          int
}

// sdk connects the official TypeScript client, which `make test` installs, and returns a way to call tools.
func (u *user) sdk(args ...string) func(string, Object) toolResult {
	script, err := os.ReadFile("testdata/mcp-client.mjs")
	require.NoError(u.t, err)
	cmd := exec.Command("node", append([]string{"--input-type=module", "-e", string(script), "--", "client"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = "../../.cache/sdk", u.env, os.Stderr
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	require.NoError(u.t, cmd.Start(), "the SDK is missing: run `make test`")
	u.t.Cleanup(func() {
		_ = in.Close()
		assert.NoError(u.t, cmd.Wait())
	})
	results := json.NewDecoder(out)
	return func(tool string, args Object) (result toolResult) {
		require.NoError(u.t, json.NewEncoder(in).Encode(Object{"name": tool, "arguments": args}))
		require.NoError(u.t, results.Decode(&result))
		return result
	}
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

func awaitPort(t *testing.T, address string) {
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	}, time.Minute, 50*time.Millisecond)
}

func TestAClientStepsThroughABrowserOverStdioWithNoModel(t *testing.T) {
	u := newUser(t)
	site := sitetest.New(t, map[string]string{"/": `<ul></ul><button onclick="did('paid')">Pay</button><button onclick="did('gift')">Send gift</button><script>document.cookie = 'a=kept'; let names = ['Ann', 'Bob', 'Cy', 'Di'];
const draw = () => $('ul').innerHTML = names.map((n, i) => '<li>' + n + ' <button onclick="did(names.splice(' + i + ', 1)); draw()">Delete</button>').join(''); draw()</script>`})
	self, _ := os.Executable()
	call := u.sdk(self, "mcp", "--safe", "delete")
	call("browser_navigate", Object{"url": site.URL})
	view := call("browser_snapshot", Object{}).Content[0].Text
	remove := func(name string) Object { return Click(sitetest.Ref(view, `button "Delete"`, name)) }
	call("browser_click", remove("Ann")["args"].(Object))
	result := call("browser_batch", Object{"calls": []Object{remove("Bob"), remove("Di"), Click(`button "Pay"`)}})
	assert.True(t, result.IsError)
	assert.Contains(t, result.Content[0].Text, "a person refused")
	call("browser_click", Object{"target": `button "Send gift"`})
	assert.Equal(t, []string{"Ann", "Bob", "Di", "gift"}, site.Did())
	assert.Contains(t, call("browser_click", Object{"ref": "e1"}).Content[0].Text, "missing property 'target'")

	call("browser_save_session", Object{"path": filepath.Join(u.dir, "session.json")})
	assert.Contains(t, u.read("session.json"), `"kept"`)
	call("browser_close", Object{})
	assert.Contains(t, call("browser_snapshot", Object{}).Content[0].Text, "about:blank")
}

func TestAClientRunsAndAnswersAGoalOverGuardedHTTP(t *testing.T) {
	u, shop, address := newUser(t), shoptest.New(t), freeAddress(t)
	assert.Contains(t, u.run(3, "mcp", "--http", "0.0.0.0:0").log.String(), "needs a token")
	u.model(shoptest.Buyer("tea"))
	p := u.start("mcp", "--http", address, "--token", "open-sesame")
	t.Cleanup(func() { p.wait() })
	awaitPort(t, address)
	for status, header := range map[int]http.Header{401: {}, 403: {"Authorization": {"Bearer open-sesame"}, "Origin": {shop.URL}}} {
		request, _ := http.NewRequest(http.MethodPost, "http://"+address+"/mcp", strings.NewReader("{}"))
		request.Header = header
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, status, response.StatusCode)
	}
	t.Run("the client", func(t *testing.T) {
		u.t = t
		call := u.sdk("http://"+address+"/mcp", "open-sesame")
		parked := call("browser_run_task", Object{"goal": "Order tea", "url": shop.URL})
		require.NotNil(t, parked.StructuredContent.Question)
		assert.Positive(t, parked.Progress)
		assert.EqualValues(t, "passed", call("browser_resume_task", Object{"run_id": parked.StructuredContent.RunID, "approve": true}).StructuredContent.Status)
		assert.Equal(t, []string{"tea"}, shop.Did())
	})
}
