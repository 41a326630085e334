package graph

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"
)

// A Question is something that a parked run waits to be told.
type Question struct {
	ID    string          `json:"id"` // for [WithAnswer]; no other question of the run has it
	Key   string          `json:"key"`
	Path  []string        `json:"path"` // as in [Event]
	Value json.RawMessage `json:"value"`
	Until time.Time       `json:"until,omitzero"` // if it is no question but a [SleepUntil]
	// Type says what answer is wanted. It is the name of a struct, or else a kind such as "bool" or "string".
	Type string `json:"type,omitempty"`
}

// An Interrupt is the error of a run that has parked. It has a question for each branch that asked one.
type Interrupt struct{ Questions []Question }

func (i *Interrupt) Error() string {
	ids := make([]string, len(i.Questions))
	for n, q := range i.Questions {
		ids[n] = q.ID
	}
	if wake := i.WakeTime(); !wake.IsZero() {
		return "sleeping until " + wake.Format(time.RFC3339)
	}
	return "waiting for an answer to " + strings.Join(ids, ", ")
}

// Ask returns the answer to a question. Until there is one, it returns an
// [*Interrupt], which the node must return so that the run parks. After Resume with
// [WithAnswer] the node starts again, and the nth Ask with this key gets the nth answer.
func Ask[A any](ctx context.Context, key string, question any) (A, error) {
	var answer A
	s := scopeOf(ctx).claim(ctx, "ask", key)
	value, err := json.Marshal(question)
	if err != nil {
		return answer, fmt.Errorf("the question %q: %w", key, err)
	}
	var given json.RawMessage
	_, misfit := s.journal.recall(s.address(), &given)
	if intercept, _ := ctx.Value(interceptKey{}).(interceptor); intercept != nil {
		given = intercept(key, value, given)
	}
	if given != nil {
		if misfit = json.Unmarshal(given, &answer); misfit == nil {
			return answer, nil
		}
		misfit = fmt.Errorf("what was stored for %s does not fit its type: %w", s.address(), misfit)
	}
	// An answer of the wrong type leaves the question open.
	return *new(A), errors.Join(misfit, &Interrupt{[]Question{{ID: s.address(), Key: key, Path: s.path(), Value: value, Type: typeName[A]()}}})
}

// InterceptAsk returns a context in which each [Ask] goes through a function, as middleware that remembers answers needs.
// The function gets the answer that Resume has given, or nil. It returns the one to use, or nil to park the run.
// It takes the place of any earlier one, and may be nil.
func InterceptAsk(ctx context.Context, intercept func(key string, question, answer json.RawMessage) json.RawMessage) context.Context {
	return context.WithValue(ctx, interceptKey{}, intercept)
}

type (
	interceptKey struct{}
	interceptor  = func(key string, question, answer json.RawMessage) json.RawMessage
)

func typeName[A any]() string {
	t := reflect.TypeFor[A]()
	if t.Kind() == reflect.Struct {
		return t.String()
	}
	return t.Kind().String()
}

// park stores the questions in err, if it has any and has reached the outermost graph.
func (x *execution) park(ctx context.Context, within *scope, err error) error {
	if interrupt, ok := errors.AsType[*Interrupt](err); ok && within == nil && x.journal != nil {
		if failed := x.journal.park(ctx, interrupt.Questions); failed != nil {
			return failed
		}
	}
	return err
}
