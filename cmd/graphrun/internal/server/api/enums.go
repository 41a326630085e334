package api

import (
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// describeEnums lists the values of the library's string types, so that generated clients know them.
func describeEnums(schemas huma.Registry) {
	schemas.RegisterTypeAlias(reflect.TypeFor[planner.Status](), reflect.TypeFor[statusEnum]())
	schemas.RegisterTypeAlias(reflect.TypeFor[nodes.QuestionKind](), reflect.TypeFor[questionKindEnum]())
}

type statusEnum string

func (statusEnum) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Enum: []any{"queued", "running", "paused", "needs_human_review", "passed", "failed", "cancelled"}}
}

type questionKindEnum string

func (questionKindEnum) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Enum: []any{"approve", "repeat", "tell"}}
}
