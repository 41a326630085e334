package agent_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/testkit/browsertest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
)

// openBrowser returns a browser of the test's own, in the warm one's process.
func openBrowser(t *testing.T, secrets ...executor.Secret) *executor.Browser {
	browser, err := executor.Open(t.Context(), executor.Config{Within: browsertest.Warm(t), Secrets: secrets})
	require.NoError(t, err)
	t.Cleanup(func() { _ = browser.Close() })
	return browser
}

func navigateTo(address string) executor.Call {
	return executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": address}}
}

func clickOn(target string) executor.Call {
	return executor.Call{Tool: "browser_click", Args: map[string]any{"target": target}}
}

func typeInto(target, text string) executor.Call {
	return executor.Call{Tool: "browser_type", Args: map[string]any{"target": target, "text": text}}
}

func TestAPressIsJudgedByWhatThePageShows(t *testing.T) {
	t.Parallel()
	const send = `onclick="did('sent'); return false"`
	dialog := func(text, buttons string) string { return `<div role=dialog>` + text + buttons + `</div>` }
	ok, okOrCancel := clickOn(`button "OK"`), `<button `+send+`>OK</button><button>Cancel</button>`
	enter := executor.Call{Tool: "browser_type", Args: map[string]any{"target": `label "Amount"`, "text": "20", "submit": true}}
	proceed, proceedButton := clickOn(`button "Continue"`), `<button type=button `+send+`>Continue</button>`
	cases := []struct {
		page string
		call executor.Call
		asks bool
	}{
		{dialog(`<p>Delete the product Chocolate cookie?</p>`, okOrCancel), ok, true},
		{dialog(`<p>We use cookies. You can withdraw your consent at any time.</p>`, okOrCancel), ok, false},
		{`<button ` + send + `>Get Pro for $49</button>`, clickOn("button"), true},
		{`<button ` + send + `>Under $25</button>`, clickOn("button"), false},
		{dialog(`<h2>Review</h2><p>£500.00 to Bob Ray</p>`, `<button `+send+`>Confirm</button>`), clickOn("button"), true},
		{`<form><input aria-label=Numéro autocomplete=cc-number><input aria-label=Code autocomplete=cc-csc>` + proceedButton + `</form>`, proceed, true},
		{`<form><iframe title="Secure card number input frame" srcdoc="<input>"></iframe>` + proceedButton + `</form>`, proceed, true},
		{`<form><input aria-label=Street><div hidden><input aria-label="Card number"><input aria-label=CVC></div>` + proceedButton + `</form>`, proceed, false},
		{`<form method=post action=/payments/charge><input aria-label=Amount name=amount></form>`, enter, true},
		{`<form method=post action=/payments/charge onsubmit="did('sent'); return false"><input aria-label=Amount></form>`, enter, true},
		{`<form method=post action=/payments/search><input aria-label=Amount name=amount></form>`, enter, false},
		{`<a href=# ` + send + `>Delete customer Acme Holdings and orders</a>`, clickOn("link"), true},
		{`<a href=/issues/12 ` + send + `>Remove old flags from the settings page</a>`, clickOn("link"), false},
	}
	site, browser := sitetest.New(t, nil), openBrowser(t)
	site.HandleFunc("POST /payments/", func(http.ResponseWriter, *http.Request) { site.Record("sent") })
	for i, test := range cases {
		path, sentBefore := fmt.Sprint("/page", i), len(site.Did())
		site.Page(path, test.page)
		session := nodes.Session{Approval: nodes.Approval{Mode: nodes.Deny}}
		_, err := session.Do(t.Context(), browser, navigateTo(site.URL+path))
		require.NoError(t, err)

		_, err = session.Do(t.Context(), browser, test.call)
		assert.Equal(t, test.asks, cause.Of(err).IsRefusal(), "%s: %v", test.page, err)
		assert.Equal(t, test.asks, len(site.Did()) == sentBefore, test.page)
	}
}
