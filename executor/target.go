package executor

import (
	"encoding/json"
	"slices"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/shape"
)

// A target is an argument that points at an element: by a ref, by a role and a name, or by an [Identity].
type target struct {
	resolve.Target
	identity *Identity
	node     *tree.Node // set once it is found, so that a second try aims at the same element
	// byOtherCell says that it was found by a cell that is not the name of its row.
	byOtherCell bool
}

func (t *target) given() bool { return t.Target != resolve.Target{} || t.identity != nil }

func (t *target) UnmarshalJSON(data []byte) (err error) {
	var text string
	if json.Unmarshal(data, &text) != nil {
		return json.Unmarshal(data, &t.identity)
	}
	if text != "" {
		t.Target, err = resolve.ParseTarget(text)
	}
	return err
}

// optional returns the target as a list, which is empty if it was not given.
func (t *target) optional() []*target {
	if !t.given() {
		return nil
	}
	return []*target{t}
}

// targetsOf returns the targets that a call gives. It is lenient, since it serves to look ahead.
func targetsOf(call Call) []target {
	var targets []target
	var collect func(value any, names []string)
	collect = func(value any, names []string) {
		switch v := value.(type) {
		case []any:
			for _, item := range v {
				collect(item, names)
			}
		case shape.Object:
			for _, member := range v {
				var t target
				if !slices.Contains(names, member.Key) {
					collect(member.Value, names)
				} else if t.UnmarshalJSON(shape.Encode(member.Value)) == nil && t.given() {
					targets = append(targets, t)
				}
			}
		}
	}
	collect(shape.Decode(shape.Encode(call.Args)), append(slices.Clip(TraitsOf(call.Tool).Targets), "target"))
	return targets
}
