package nodes

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/nodes/internal/program"
)

// This file finds out whether a session has ended when a page only hints at that.
//
// Suppose a list has a "Sign in" link above it. The site may have taken the run for a guest, and left out the private rows.
// Or this page shows the link to everyone. To tell which, the run opens a page again that had no such link while the session lasted.

// A baseline says how a site looks while the run's session lasts.
type baseline struct {
	// Page is a page of the site that is safe to open again, and Hints are those that it had then.
	Page  string   `json:"page,omitempty"`
	Hints []string `json:"hints,omitempty"`
	// Misleads says that a hint of this site has meant nothing before.
	Misleads bool `json:"misleads,omitempty"`
}

// explains reports whether a page has no hint but those that the site also gave while the session lasted.
func (b baseline) explains(prompt executor.SignInPrompt) bool {
	return !prompt.Demands && !slices.ContainsFunc(prompt.Hints, func(hint string) bool { return !slices.Contains(b.Hints, hint) })
}

func (s *State) baselineOf(address string) baseline {
	return s.Memo.SignIns.Baselines[weburl.Host(address)]
}

func (s *State) setBaseline(address string, b baseline) {
	all := maps.Collect(maps.All(s.Memo.SignIns.Baselines))
	all[weburl.Host(address)] = b
	s.Memo.SignIns.Baselines = all
}

// noteLiveSession takes note of a page that was seen while the session lasted. The latest page with the fewest hints
// becomes the baseline, if it is the last safe address.
func (s *State) noteLiveSession(prompt executor.SignInPrompt, lastSafe string) {
	if prompt.Demands || weburl.Host(prompt.URL) == "" {
		return
	}
	known := s.baselineOf(prompt.URL)
	known.Misleads = known.Misleads || !known.explains(prompt)
	if prompt.URL == lastSafe && (known.Page == "" || len(prompt.Hints) <= len(known.Hints)) {
		known.Page, known.Hints = prompt.URL, prompt.Hints
	}
	s.setBaseline(prompt.URL, known)
}

// noteSignOut takes note that the run has signed out of a site on purpose, and means to be a guest there.
func (s *State) noteSignOut(address string) { s.setBaseline(address, baseline{Misleads: true}) }

// weighHints reports whether the session has ended, on a page that does not ask for a sign-in. With isInDoubt,
// something has gone wrong that an ended session would explain, so the site is asked even if the page has no hint.
func (r *run) weighHints(ctx context.Context, s *State, prompt executor.SignInPrompt, isInDoubt bool) (hasEnded bool, _ error) {
	known, seen := s.baselineOf(prompt.URL), fmt.Sprint(prompt.URL, prompt.Hints)
	hasNewHint := !known.explains(prompt) && r.clearedHints != seen

	// To sign in and do the task again is the surest test. It is made once, and only if nothing can be done twice by it.
	isSecondTry := s.reached() <= s.Memo.SignIns.Reached
	canRedo := r.siteAmong(prompt.URL) != "" && !slices.ContainsFunc(s.Current.Calls, program.CallLeavesMark)
	if hasNewHint && canRedo && !known.Misleads && !isSecondTry {
		return true, nil
	}
	if (hasNewHint || isInDoubt) && known.Page != "" {
		again, err := r.lookAside(ctx, known.Page)
		if err != nil || !known.explains(again) {
			return err == nil, err
		}
		r.clearedHints = seen
	}
	s.noteLiveSession(prompt, s.Memo.Address)
	return false, nil
}

// lookAside opens an address in a tab of its own, and says whether that page takes the run for a guest. The page in hand stays as it is.
func (r *run) lookAside(ctx context.Context, address string) (prompt executor.SignInPrompt, err error) {
	tabs := func(action string) error {
		_, err := r.Browser.Do(ctx, executor.Call{Tool: "browser_tabs", Args: map[string]any{"action": action}}, nil)
		return err
	}
	if err := tabs("new"); err != nil {
		return prompt, onlyFatal(ctx, err)
	}
	if _, err := r.navigate(ctx, address); fatal(ctx, err) {
		return prompt, err
	}
	if prompt, err = r.Browser.SignInPrompt(ctx); err != nil {
		return prompt, err
	}
	return prompt, onlyFatal(ctx, tabs("close"))
}
