package agenttest_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/agent"
	kit "github.com/graphrun/graphrun/agent/agenttest"
)

func TestTheKitDoesWhatABrowserDoesOrSaysThatItCannot(t *testing.T) {
	t.Parallel()
	const home = "https://club.test/"
	enter := kit.Call("browser_press_key", "key", "Enter", "target", `textbox "Name"`)
	for name, test := range map[string]struct {
		page          string
		call          kit.Object
		opened        []string
		isUnsupported bool
	}{
		"a button in a link opens it":        {page: `<a href="/next"><button>Go</button></a>`, call: kit.Click(`button "Go"`), opened: []string{home + "next"}},
		"a link to a fragment loads nothing": {page: `<a href="#top">Go</a>`, call: kit.Click(`link "Go"`)},
		"Enter sends a form with one field":  {page: `<form><input name="a" aria-label="Name"><input type="checkbox"></form>`, call: enter, opened: []string{home + "?a="}},
		"Enter sends no form with two":       {page: `<form><input name="a" aria-label="Name"><input name="b"></form>`, call: enter},
		"a named target is another tab":      {page: `<a href="/next" target="help">Go</a>`, call: kit.Click(`link "Go"`), isUnsupported: true},
		"an inert form takes no click":       {page: `<form inert><button>Go</button></form>`, call: kit.Click(`button "Go"`), isUnsupported: true},
	} {
		site, config := kit.NewSite(kit.Pages{"/": test.page, "/next": "<p>Next</p>"}), agent.Config{}
		config.Browser.InMemory, config.Planner.Model = site, kit.NewModel(kit.Plan(kit.Act(test.call)), kit.GiveUp("failed", "That is all."))
		_, err := agent.Run(t.Context(), config, agent.Goal{Text: "Go", URL: home})
		assert.Equal(t, test.isUnsupported, errors.Is(err, errors.ErrUnsupported), "%s: %v", name, err)
		assert.Equal(t, append([]string{home}, test.opened...), site.Opened(), name)
	}
}
