package runs

import "fmt"

// A Refusal is an error that the caller can mend. Its message says how.
type Refusal struct {
	Kind    RefusalKind
	Message string
}

func (r *Refusal) Error() string { return r.Message }

// A RefusalKind says why something was refused.
type RefusalKind int

// The kinds of [Refusal].
const (
	Invalid  RefusalKind = iota // the request is wrong in itself
	NotFound                    // what it names is not there
	Conflict                    // it does not fit what the run is doing
	Full                        // it may be made again later
	Exists                      // it was not to replace anything
	Stale                       // what it was to change has been changed meanwhile
)

// Because returns a refusal of this kind.
func (k RefusalKind) Because(format string, args ...any) error {
	return &Refusal{Kind: k, Message: fmt.Sprintf(format, args...)}
}
