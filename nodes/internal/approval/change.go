package approval

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/nodes/internal/immutable"
)

// WhyChange returns the reason for which a change needs a yes by its own operation, or "".
func (p Policy) WhyChange(change executor.Change) string {
	switch {
	case p.Safe.MatchRequest(change.URL, change.Name):
		return ""
	case change.Method == http.MethodDelete:
		return "it sends a DELETE"
	case !change.IsLink() && (p.Risky.Match(weburl.Path(change.URL)) || change.Name != "" && p.Risky.Match(change.Name)):
		return "its request matches a pattern that was given as risky"
	case change.Verb != "":
		return fmt.Sprintf("its request says %q", change.Verb)
	}
	return ""
}

// WantsAll is part of [executor.ChangeGate]. Any change may need a yes while one is in doubt, or while the row is.
func (g *Gate) WantsAll() bool {
	isChangeInDoubt := slices.ContainsFunc(g.Memory.Uncertain, func(a Attempt) bool { return a.Form != "" })
	return len(g.Risky) > 0 || g.Memory.OtherRow != "" || isChangeInDoubt || g.IsUnforeseen != nil
}

// Change is part of [executor.ChangeGate]. One yes covers a call and all that it sends, also seconds later.
func (g *Gate) Change(ctx context.Context, change executor.Change) error {
	m := g.Memory
	// On a busy machine a change can be reported, and so be in doubt, before it comes here. It is no repeat of itself.
	isSame := func(a Attempt) bool { return a.Form != "" && a.Form == change.Key.Form && a.Change != change.Key.ID }
	repeats := slices.ContainsFunc(m.Uncertain, isSame) && !g.Safe.MatchRequest(change.URL, change.Name)
	why := g.whyChange(change)
	// An earlier call had a yes and has sent nothing yet, and this one has not begun or only reads.
	isLastCalls := m.Opener != nil && (g.call.Tool == "" || executor.TraitsOf(g.call.Tool).ReadsOnly)
	switch {
	case repeats:
	case why == "" || g.Decision.IsYes() || g.call.Hit.Name != "" && g.Safe.Match(g.call.Hit.Name):
		return nil
	case isLastCalls:
		m.Opener = nil
		return nil
	}
	if g.call.Hit.Role == "" { // a page may act on a choice alone, or on an address
		g.call.Hit = append(g.call.Targets, executor.Identity{Role: "page", Name: cmp.Or(g.call.Opens, g.call.URL, change.URL)})[0]
	}
	q := g.question(why)
	if q.Request = change.Request(); repeats {
		q.Repeats, q.Why = true, mayHaveTakenEffect
	}
	if err := g.decide(ctx, q); err != nil {
		return err
	}
	m.Uncertain = without(m.Uncertain, isSame)
	return nil
}

// whyChange also judges a change by the call that set it off.
func (g *Gate) whyChange(change executor.Change) string {
	if why := g.WhyChange(change); why != "" || change.Lookup || g.Safe.MatchRequest(change.URL, change.Name) {
		return why
	}
	if g.IsUnforeseen != nil && g.IsUnforeseen(change) {
		return "this step never sent such a request before"
	}
	return cmp.Or(g.Memory.OtherRow, whyChoice(g.call))
}

// noteRow remembers that a call was made in a row that its target does not name. The change may come
// only from a later call, in the dialog or the form that this one opens, so that holds until another row is used.
func (g *Gate) noteRow(call executor.Resolved) {
	switch {
	case call.ByOtherCell && len(call.Targets) > 0 && !executor.TraitsOf(call.Tool).ReadsOnly:
		g.Memory.OtherRow = fmt.Sprintf("it changes the row of %s, which the target names only by another of its cells", call.Targets[0])
	case call.Opens != "" || len(call.Targets) > 0 && len(call.Targets[0].Context) > 0 && call.Dialog == nil:
		g.Memory.OtherRow = ""
	}
}

// Heard remembers how the changes of the last call that was begun have ended, at once or later. One that
// may or may not have been made is in doubt until its answer comes.
func (g *Gate) Heard(changes []executor.Change) { g.hear(changes, g.Begun) }

func (g *Gate) hear(changes []executor.Change, by *Attempt) {
	m := g.Memory
	for _, change := range changes {
		isKnown := slices.ContainsFunc(m.Uncertain, func(a Attempt) bool { return a.Change == change.Key.ID })
		switch {
		case change.Lookup:
		case change.Ending != executor.Unknown:
			m.Uncertain = without(m.Uncertain, func(a Attempt) bool { return a.Change == change.Key.ID })
		case !isKnown && !g.Safe.MatchRequest(change.URL, change.Name):
			doubt := Attempt{Origin: weburl.Origin(change.URL), Hit: executor.Identity{Name: change.Operation}}
			if by != nil {
				doubt = *by
			}
			doubt.Change, doubt.Form = change.Key.ID, change.Key.Form
			m.Uncertain = immutable.Append(m.Uncertain, doubt)
		}
		if change.IsDone() {
			m.OtherRow = ""
		}
	}
}
