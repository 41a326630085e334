package planner_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner"
)

func TestShortPagesOfOneSiteShareACallAndADoubtfulPartIsAskedAgainAlone(t *testing.T) {
	page := func(url, text string) planner.ExtractRequest {
		return planner.ExtractRequest{View: executor.View{URL: url, Text: text}, Verify: func(e *planner.Extraction) error {
			for _, quote := range e.Evidence {
				if !strings.Contains(text, quote) {
					return errors.New("no such quote")
				}
			}
			return nil
		}}
	}
	const alone = `{"evidence":["Room"],"data":9}`
	first := page("http://a.test/1", "Room Amber")
	for name, c := range map[string]struct {
		part  string // of the shared reply, for the second page
		want  string
		calls int
	}{
		"sound":                 {`{"page":2,"evidence":["Birch"],"data":2}`, "2", 1},
		"nothing there":         {`{"page":2,"evidence":[],"data":null}`, "", 1},
		"the other's quote":     {`{"page":2,"evidence":["Amber"],"data":2}`, "9", 2},
		"a quote of both pages": {`{"page":2,"evidence":["Room"],"data":2}`, "9", 2},
		"no quote":              {`{"page":2,"evidence":[],"data":2}`, "9", 2},
		"left out":              {`{"page":3,"evidence":["Birch"],"data":2}`, "9", 2},
		"given twice":           {`{"page":2,"evidence":["Birch"],"data":2},{"page":2,"evidence":["Birch"],"data":3}`, "9", 2},
	} {
		t.Run(name, func(t *testing.T) {
			config, _ := replying(t, fmt.Sprintf(`{"pages":[%s,{"page":1,"evidence":["Amber"],"data":1}]}`, c.part), alone)
			var data []string
			var total planner.Usage
			for _, request := range planner.Together([]planner.ExtractRequest{first, page("http://a.test/2", "Room Birch")}, 1000) {
				extraction, usage, err := planner.New(config).Extract(t.Context(), request)
				require.NoError(t, err)
				data = append(data, string(extraction.Data))
				total.Add(usage)
			}
			assert.Equal(t, []string{"1", c.want}, data)
			assert.Equal(t, c.calls, total.ModelCalls)
		})
	}
	for name, second := range map[string]planner.ExtractRequest{
		"another site":    page("http://b.test/2", "Room Birch"),
		"over the budget": page("http://a.test/2", strings.Repeat("Room ", 190)),
	} {
		t.Run(name, func(t *testing.T) {
			config, model := replying(t, alone)
			_, _, err := planner.New(config).Extract(t.Context(), planner.Together([]planner.ExtractRequest{first, second}, 1000)[0])
			require.NoError(t, err)
			assert.NotContains(t, model.Prompts("")[0].User, second.View.URL)
		})
	}
}
