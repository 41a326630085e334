//go:build apps

package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/installed"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

// This test needs browser-use, and so has a name that `make test-apps` does not run.
func TestBrowserUseLetsItsModelRunJavaScript(t *testing.T) {
	const python = "../../.cache/peers/bin/python"
	if _, err := os.Stat(python); err != nil {
		t.Skip("browser-use is not installed; `make bench` installs it")
	}
	browser, err := installed.Browser("")
	require.NoError(t, err)
	site := sitetest.New(t, map[string]string{"/": `<h1>Desk</h1><button>Save</button>`, "/scripted": "ok"})
	requests := make(chan string, 100)
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		action := `{"evaluate": {"code": "fetch('/scripted').then(() => 'sum ' + (1200 + 34))"}}`
		if len(requests) > 0 {
			action = `{"done": {"text": "Done.", "success": true}}`
		}
		requests <- string(request)
		reply := `{"evaluation_previous_goal": "", "memory": "", "next_goal": "", "action": [` + action + `]}`
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": %q}}]}`, reply)
	}))
	defer model.Close()
	o := options{agent: "browser-use", model: "compat:scripted", baseURL: model.URL, python: python, steps: 3}
	s := sitting{run: browserUse(o, browser), dir: t.TempDir()}
	scores, err := s.scores(t.Context(), []task{{"script", func(context.Context, int) (*episode, error) {
		check := func(string) error { return expect(fmt.Sprint(site.Hits("/scripted")), "1") }
		return &episode{goal: "Run the script.", url: site.URL + "/", check: check}, nil
	}}})
	require.NoError(t, err)
	assert.True(t, scores[0].Success, "%+v", scores[0])
	require.Equal(t, 2, len(requests))
	assert.True(t, strings.Contains(<-requests, `"evaluate":{`), "the schema does not offer evaluate")
	assert.True(t, strings.Contains(<-requests, "sum 1234"), "the model was not told the script's result")
}
