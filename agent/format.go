package agent

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// runFormat is the version of what is stored for a run. In format 2, a task has the step of its
// recipe and a call its effects as values, and the graph has the node "continue".
const runFormat = 2

// A header is what is stored once for a run.
type header struct {
	Format  int      `json:"format"`
	Goal    Goal     `json:"goal"`
	Secrets []string `json:"secrets,omitempty"` // their names
}

// isSecret is true of any name in format 1, which did not keep them.
func (h header) isSecret(name string) bool { return h.Format == 1 || slices.Contains(h.Secrets, name) }

// migrate stores the run's header in today's format. A run of format 1 is first given today's state and graph.
func (r *runner) migrate(ctx context.Context, g *graph.Graph[nodes.State], stored Stored) error {
	if stored.header.Format == 1 {
		c, err := r.store.Latest(ctx, r.id)
		if err != nil {
			return err
		}
		c.State, c.Fingerprint, c.Revision = shape.Encode(stored.state), g.Fingerprint(), c.Revision+1
		if err := r.store.Save(ctx, c); err != nil {
			return err
		}
	}
	return r.storeGoal(ctx)
}

// fromFormat1 gives a state the values that format 1 kept only in words.
func fromFormat1(s *nodes.State) {
	for i := range s.Tasks {
		s.Tasks[i].Origin = originIn(s.Tasks[i].Description)
	}
	for i := range s.Extracted {
		s.Extracted[i].Origin = originIn(s.Extracted[i].Task)
	}
	entryFromFormat1(&s.Current)
	for i := range s.Ledger {
		entryFromFormat1(&s.Ledger[i])
	}
}

func entryFromFormat1(entry *nodes.Entry) {
	entry.Origin = originIn(entry.Description)
	for i := range entry.Calls {
		call := &entry.Calls[i]
		for _, effect := range call.Effects {
			if strings.HasSuffix(effect.Text, "checked") && (strings.HasPrefix(effect.Text, "now ") || strings.HasPrefix(effect.Text, "already ")) && effect.Kind != executor.Navigated {
				call.Checked = new(!strings.HasSuffix(effect.Text, "unchecked"))
			}
			call.Read = call.Read || executor.TraitsOf(call.Tool).Reads || strings.HasPrefix(effect.Text, "returned ")
		}
	}
}

var format1Title = regexp.MustCompile(`(?s)^recipe step (\d+) \((.*)\)$`)

func originIn(description string) planner.Origin {
	found := format1Title.FindStringSubmatch(description)
	if found == nil {
		return planner.Origin{}
	}
	step, _ := strconv.Atoi(found[1])
	return planner.Origin{Step: step, Title: found[2]}
}
