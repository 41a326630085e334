package nodes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner"
)

const (
	// maxRejections is how often a claim to have passed goes back to the model.
	maxRejections = 2
	// proofWait lets a confirmation arrive that the last call's settling did not wait for.
	proofWait = 1500 * time.Millisecond
)

// weigh ends the run with the plan's finish, unless that claims a success that the pages do not back.
func (r *run) weigh(ctx context.Context, s State) (State, error) {
	if err := r.afterCall(ctx); err != nil {
		return s, err
	}
	finish := *s.Finish
	s.Finish = nil
	if shape.IsEmpty(shape.Decode(finish.Data)) && len(s.Extracted) > 0 {
		finish.Data = gathered(s.Extracted)
	}
	if finish.Status != planner.Passed {
		s.Answer, s.Data = finish.Answer, finish.Data
		return s.end(ctx, finish.Status, "%s", cmp.Or(finish.Answer, "the model gave up")), nil
	}
	err := r.prove(ctx, &s, &finish)
	switch {
	case fatal(ctx, err):
		return s, err
	case err == nil:
		s.Shown = slices.DeleteFunc(slices.Clone(finish.Evidence), func(quote string) bool { return r.wasRetrieved(s, quote) })
		s.Answer, s.Data, s.Verified = withSources(finish.Answer, s), finish.Data, slices.Concat(r.Expect, finish.Evidence)
		return s.end(ctx, planner.Passed, ""), nil
	case s.Memo.Rejections == maxRejections:
		return s.end(ctx, planner.Failed, "the model claimed success, but %v", err), nil
	}
	s.Memo.Rejections++
	s.Memo.Rejected = err.Error()
	s.Notices = appended(s.Notices, fmt.Sprintf("Your finish was rejected: %v. Mend that, or finish as failed.", err))
	r.OnProgress(Progress{Kind: Warned, Step: s.Step, Text: "finish rejected: " + err.Error()})
	return s, nil
}

func (r *run) prove(ctx context.Context, s *State, finish *planner.Finish) error {
	for _, text := range r.Expect {
		if err := r.Browser.Await(ctx, executor.Condition{Text: text}, proofWait); err != nil {
			return fmt.Errorf("what the user expects is missing: %w", err)
		}
	}
	finish.Evidence = quotes(finish.Evidence)
	if len(finish.Evidence) == 0 && !finish.Checked {
		return errors.New("it has no evidence: quote words of the page, or of a retrieval, that show the result")
	}
	for _, quote := range finish.Evidence {
		if r.wasRetrieved(*s, quote) {
			continue
		}
		if err := r.Browser.Await(ctx, executor.Condition{Text: quote}, proofWait); err != nil {
			return fmt.Errorf("its evidence is in no retrieval, and %w", err)
		}
	}
	if err := r.checkSources(ctx, *s, finish.Answer); err != nil {
		return err
	}
	if err := r.fitSchema(finish); err != nil || !r.Judge {
		return err
	}
	return r.judge(ctx, s, "The goal has been reached, and this answer is right: "+finish.Answer)
}

// quotes drops the marks that a model puts around a quote, and quotes with nothing in them.
func quotes(evidence []string) []string {
	kept := []string{}
	for _, quote := range evidence {
		quote = strings.TrimSpace(strings.TrimSuffix(strings.Trim(quote, " \n…"), "..."))
		if inner := strings.Trim(quote, `"“”`); !strings.ContainsAny(inner, `"“”`) {
			quote = strings.TrimSpace(inner)
		}
		if quote != "" && !strings.Contains(quote, "{{*}}") && !strings.Contains(quote, "{{#}}") { // which would match anything
			kept = append(kept, quote)
		}
	}
	return kept
}

func (r *run) wasRetrieved(s State, quote string) bool {
	if slices.ContainsFunc(r.pages, func(page *executor.Page) bool { return page.Has(quote) }) {
		return true
	}
	// What a model wrote about a page is no proof, so only data that code has read counts.
	return slices.ContainsFunc(s.Extracted, func(e Extracted) bool {
		return slices.ContainsFunc(e.Evidence, func(text string) bool { return holds(text, quote) }) ||
			e.Exact && (holds(string(e.Data), quote) || holds(flatten(e.Data), strings.ReplaceAll(quote, "|", "")))
	})
}

func holds(text, quote string) bool { return strings.Contains(words.Fold(text), words.Fold(quote)) }

// flatten returns the strings in data, in order.
func flatten(data json.RawMessage) string {
	var b strings.Builder
	shape.Rewrite(shape.Decode(data), func(text string) string {
		b.WriteString(text + " ")
		return text
	})
	return b.String()
}

// fitSchema validates the finish's data, also in the forms that a closed schema forces on a model.
func (r *run) fitSchema(finish *planner.Finish) error {
	if r.Schema == nil {
		return nil
	}
	schema, err := shape.Compile(r.Schema)
	if err != nil {
		return err
	}
	value := shape.Decode(finish.Data)
	forms := []json.RawMessage{shape.Encode(value), shape.Encode(shape.Unwrapped(value, shape.Decode(r.Schema)))}
	for _, form := range forms {
		if schema.Validate(form) == nil {
			finish.Data = form
			return nil
		}
	}
	return fmt.Errorf("its data does not fit the schema: %w", schema.Validate(forms[0]))
}
