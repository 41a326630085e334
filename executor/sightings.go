package executor

import (
	"encoding/json"

	"github.com/graphrun/graphrun/executor/internal/resolve"
)

// A Sighting is how a recipe can say which element a call aimed at. Its form is not public.
type Sighting = resolve.Sighting

// Sightings returns, for each of the call's targets, the shortest identity that names its record and finds it alone on the page
// where the call was made. The goal and its variables say which words the user meant. Risky says that the call needed approval.
// All the work is done here, so a call that no recipe needs costs nothing.
func (o Outcome) Sightings(goal string, vars map[string]string, risky bool) []Sighting {
	use := resolve.Use{Goal: goal, Vars: vars, Risky: risky, Presses: o.Interaction == Pressed, After: o.after}
	use.Sends = len(o.Changes) > 0 && o.Data == nil // what a read sends only turns its pages
	_ = json.Unmarshal(o.Data, &use.Read)           // most data is no text
	var sightings []Sighting
	for _, node := range o.aimed {
		sightings = append(sightings, resolve.Describe(node, use))
	}
	return sightings
}

// isModelsClick reports whether the call is a click of a model that sees the page, and is no step of a recipe or a loop. The page
// is then read along with the click, since its sighting must know what the click changed. The model's next view uses the same snapshot.
func (c *callRun) isModelsClick() bool {
	if c.call.Tool != "browser_click" || c.call.Exact || c.options.Item != nil {
		return false
	}
	targets := targetsOf(c.call)
	return len(targets) > 0 && targets[0].identity == nil
}
