package agent

import (
	"context"
	"slices"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
)

// runFormat is the version of what is stored for a run. The nodes package converts the state of an older one as it is read.
const runFormat = 3

// A header is what is stored once for a run.
type header struct {
	Format  int      `json:"format"`
	Goal    Goal     `json:"goal"`
	Secrets []string `json:"secrets,omitempty"` // their names
	Job     runsJob  `json:"job,omitzero"`
}

// isSecret is true of any name in format 1, which did not keep them.
func (h header) isSecret(name string) bool { return h.Format == 1 || slices.Contains(h.Secrets, name) }

// migrate stores the run's header in today's format. A run of format 1 is first given today's graph, which has one more node.
func (r *runner) migrate(ctx context.Context, g *graph.Graph[nodes.State], stored Stored) error {
	if stored.header.Format == 1 {
		c, err := r.store.Latest(ctx, r.id)
		if err != nil {
			return err
		}
		c.Fingerprint, c.Revision = g.Fingerprint(), c.Revision+1
		if err := r.store.Save(ctx, c); err != nil {
			return err
		}
	}
	return r.storeGoal(ctx)
}
