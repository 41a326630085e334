package main

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/shoptest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/internal/testkit/waittest"
)

// A goClient is the official Go SDK's client.
type goClient struct {
	*mcp.ClientSession
	t *testing.T
}

// acceptGifts is a user who says yes to a gift, and no to all else.
func acceptGifts(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
	if strings.Contains(request.Params.Message, "gift") {
		return &mcp.ElicitResult{Action: "accept"}, nil
	}
	return &mcp.ElicitResult{Action: "decline"}, nil
}

func (u *user) overStdio(args ...string) mcp.Transport {
	self, _ := os.Executable()
	cmd := exec.Command(self, append([]string{"mcp"}, args...)...)
	cmd.Dir, cmd.Env = u.dir, u.env
	return &mcp.CommandTransport{Command: cmd}
}

func (u *user) overHTTP() *mcp.StreamableClientTransport {
	address := freeAddress(u.t)
	p := u.start("mcp", "--http", address)
	u.t.Cleanup(func() { p.wait() })
	awaitPort(u.t, address)
	return &mcp.StreamableClientTransport{Endpoint: "http://" + address + "/mcp"}
}

func connect(t *testing.T, transport mcp.Transport, version string, options *mcp.ClientOptions) goClient {
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options)
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return goClient{session, t}
}

func (c goClient) call(tool string, args Object) (result toolResult) {
	got, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	require.NoError(c.t, err)
	data, _ := json.Marshal(got)
	require.NoError(c.t, json.Unmarshal(data, &result))
	return result
}

const giftPage = `<button onclick="did('counted')">Count</button><button onclick="did('gift')">Send gift</button><button onclick="did('paid')">Pay</button>`

func TestAStepIsApprovedUnderEachVersionOfTheProtocol(t *testing.T) {
	for _, way := range []string{"2024-11-05 stdio", "2025-03-26 http", "2025-06-18 stdio", "2025-11-25 http", "2026-07-28 stdio", "2026-07-28 http"} {
		t.Run(way, func(t *testing.T) {
			u, site := newUser(t), sitetest.New(t, map[string]string{"/": giftPage})
			version, over, _ := strings.Cut(way, " ")
			transport := u.overStdio()
			if over == "http" {
				transport = u.overHTTP()
			}
			client := connect(t, transport, version, &mcp.ClientOptions{ElicitationHandler: acceptGifts})
			assert.Equal(t, version, client.InitializeResult().ProtocolVersion)
			client.call("browser_navigate", Object{"url": site.URL})
			count, gift := Click(`button "Count"`), Click(`button "Send gift"`)
			result := client.call("browser_batch", Object{"calls": []Object{count, gift, gift, Click(`button "Pay"`), count}})
			assert.Contains(t, result.Content[0].Text, "a person refused")
			assert.Equal(t, []string{"counted", "gift", "gift"}, site.Did())
		})
	}
}

func TestAClientThatCannotAskIsToldWhyAStepWasNotMade(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{"/": giftPage})
	transport := u.overHTTP()
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		client := connect(t, transport, version, nil)
		client.call("browser_navigate", Object{"url": site.URL})
		assert.Contains(t, client.call("browser_click", Object{"target": `button "Pay"`}).Content[0].Text, "--approval auto")
	}
	assert.Empty(t, site.Did())

	response, err := http.Get(strings.TrimSuffix(transport.Endpoint, "mcp") + ".well-known/oauth-authorization-server")
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Equal(t, http.StatusNotFound, response.StatusCode)
}

func TestEveryToolSaysWhatItCanChangeAndListsItsProperties(t *testing.T) {
	listed, err := connect(t, newUserWithNoBrowser(t).overStdio(), "", nil).ListTools(t.Context(), nil)
	require.NoError(t, err)
	annotations := map[string]*mcp.ToolAnnotations{}
	for _, tool := range listed.Tools {
		require.NotNil(t, tool.Annotations.DestructiveHint, tool.Name)
		annotations[tool.Name] = tool.Annotations
		schema, _ := json.Marshal(tool.InputSchema)
		assert.Equal(t, strings.Count(string(schema), `"type":"object"`), strings.Count(string(schema), `"properties"`), tool.Name)
	}
	for _, name := range []string{"browser_snapshot", "read_table", "browser_get_task"} {
		assert.True(t, annotations[name].ReadOnlyHint, name)
	}
	for _, name := range []string{"browser_click", "browser_handle_dialog", "browser_batch", "browser_resume_task"} {
		assert.True(t, *annotations[name].DestructiveHint, name)
	}
}

func TestARecipeRunsInTheBackgroundParksAndGoesOn(t *testing.T) {
	u, shop := newUser(t), shoptest.New(t)
	u.recordOrder(shop)
	require.NoError(t, os.Mkdir(filepath.Join(u.dir, "recipes"), 0o700))
	u.write("recipes/buy.yaml", u.read("order.yaml"))
	ordered := len(shop.Did())
	client := connect(t, u.overStdio("--recipes", "recipes", "--approval", "ask"), "", nil)
	assert.Contains(t, client.call("browser_start_task", Object{"recipe": "../order"}).Content[0].Text, `no recipe "../order"; there are: buy`)

	started := client.call("browser_start_task", Object{"recipe": "buy", "vars": Object{"item": "rice"}}).StructuredContent
	assert.EqualValues(t, "running", started.Status)
	untilItEnds := Object{"run_id": started.RunID, "wait": 50}
	require.NotNil(t, client.call("browser_get_task", untilItEnds).StructuredContent.Question)
	client.call("browser_resume_task", Object{"run_id": started.RunID, "approve": true, "background": true})
	assert.EqualValues(t, "passed", client.call("browser_get_task", untilItEnds).StructuredContent.Status)
	assert.Equal(t, []string{"rice"}, shop.Did()[ordered:])

	assert.True(t, client.call("browser_resume_task", Object{"run_id": started.RunID, "approve": true, "background": true}).IsError, "it waits for nothing")
	assert.EqualValues(t, "passed", client.call("browser_get_task", untilItEnds).StructuredContent.Status)
	assert.Contains(t, client.call("browser_cancel_task", Object{"run_id": started.RunID}).Content[0].Text, "nothing was cancelled")
	assert.Contains(t, client.call("browser_start_task", Object{"goal": "Think"}).Content[0].Text, "no model")
	assert.Contains(t, client.call("browser_start_task", Object{"goal": "Think", "recipe": "buy"}).Content[0].Text, "not both")

	assert.NotNil(t, client.call("browser_run_task", Object{"recipe": "buy.yaml"}).StructuredContent.Question)
}

func TestARunInTheBackgroundCanBeCancelled(t *testing.T) {
	u, asked := newUser(t), make(chan struct{})
	u.model(func(Prompt) any {
		close(asked)
		return http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	})
	client := connect(t, u.overStdio(), "", nil)
	run := Object{"run_id": client.call("browser_start_task", Object{"goal": "Think"}).StructuredContent.RunID}
	waittest.For(t, "the first prompt", asked)
	assert.EqualValues(t, "running", client.call("browser_get_task", run).StructuredContent.Status)
	assert.Contains(t, client.call("browser_resume_task", run).Content[0].Text, "still going")
	assert.EqualValues(t, "cancelled", client.call("browser_cancel_task", run).StructuredContent.Status)
	assert.EqualValues(t, "cancelled", client.call("browser_get_task", run).StructuredContent.Status)
	assert.True(t, client.call("browser_get_task", Object{"run_id": "unknown"}).IsError)
}
