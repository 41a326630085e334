package agent

import "slices"

// runFormat is the version of what is stored for a run. The nodes package converts the state of an older one as it is read.
const runFormat = 3

// A header is what is stored once for a run.
type header struct {
	Format  int      `json:"format"`
	Goal    Goal     `json:"goal"`
	Secrets []string `json:"secrets,omitempty"` // their names
	Job     runsJob  `json:"job,omitzero"`
	// OfNode says that the run is that of a [Node], so that it goes on when the outer graph does.
	OfNode bool `json:"of_node,omitempty"`
}

// isSecret is true of any name in format 1, which did not keep them.
func (h header) isSecret(name string) bool { return h.Format == 1 || slices.Contains(h.Secrets, name) }
