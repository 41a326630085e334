package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/graphrun/graphrun/agent/internal/recorder"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/recording"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/nodes"
)

// Compile is [Compile] for the calls of a session, with no model. Of the goal it takes the Text and the Vars, whose values
// are those that the calls used. If the goal has a Recipe, that one is proven in place of the draft, as by [CompileWritten].
//
// The first recipe is made of all calls since the browser was opened. One of another name is made of the calls since
// then, and gets the sign-in of the earlier ones. One of the same name takes the newer calls in, so that it can be improved.
func (s *Session) Compile(ctx context.Context, name string, goal Goal) (Compiled, error) {
	written := goal.Recipe
	if goal.Recipe = nil; written != nil {
		vars := maps.Collect(maps.All(written.Vars))
		maps.Copy(vars, goal.Vars)
		goal.Text, goal.Vars = cmp.Or(written.Goal, goal.Text), vars
	}
	now, heard, err := s.settle(ctx)
	switch {
	case err != nil:
		return Compiled{}, err
	case now.calls == 0 && written != nil:
		written = conceal.Rewrite(written, s.Config.Browser.Secrets.Redact)
		return Compiled{Recipe: written, Verdict: Unproven, Reason: "No step has been made in this browser, so there is no recording to prove it against."}, nil
	case now.calls == 0:
		return Compiled{}, errors.New("no step has been made in this browser, so there is nothing to make a recipe of: do the job first")
	}

	parts, own := s.parts.with(name, now)
	c, err := s.compilerOf(ctx, own, goal, heard)
	if err == nil && own.from.calls > 0 && len(c.draft.SignIn) == 0 {
		err = s.addEarlierSignIn(ctx, c, own, goal)
	}
	if err != nil {
		return Compiled{}, err
	}
	var made version
	if written == nil {
		made, err = c.judgeDraft(ctx)
	} else {
		if written.Data != nil { // the calls gave all that they read, and only the recipe says which part of that is wanted
			c.stored.state.Data = nil
		}
		made, err = c.judgeWritten(ctx, written)
	}
	if err == nil && made.Verdict != Disproven {
		s.parts = parts
	}
	return made.Compiled, err
}

// settle waits for the last call's work, and returns the present moment with all that has been recorded.
func (s *Session) settle(ctx context.Context) (now moment, heard recording.Recording, err error) {
	if s.browser == nil {
		return now, heard, nil
	}
	if now.calls, err = s.calls.Trail.Settle(ctx, s.browser); err != nil || s.recorder == nil {
		return now, heard, err
	}
	config := s.Config.Browser
	if config.Storage, err = s.browser.Storage(ctx); err != nil {
		return now, heard, err
	}
	heard, err = s.recorder.Finish()
	now.mark, now.start = heard.End(), startOf(config)
	return now, heard, err
}

// compilerOf takes a part of the session for a run that has passed.
func (s *Session) compilerOf(ctx context.Context, own part, goal Goal, heard recording.Recording) (*compiler, error) {
	state, err := s.calls.Trail.State(ctx, s.browser, own.from.calls, own.to.calls, goal.fill(goal.Text), goal.Vars)
	if err != nil {
		return nil, err
	}
	goal.URL, state.URL = startAddress(&state), ""
	goal, secrets := goal.withoutPassword(s.Config.Browser.Secrets)
	if goal, err = goal.completed(secrets); err != nil {
		return nil, err
	}
	state.Goal, state.Ledger = goal.fill(goal.Text), conceal.Rewrite(state.Ledger, secrets.Redact) // a client may have typed a secret's value itself

	if own.from.calls == 0 && heard.Start != nil {
		own.from.start = *heard.Start
	}
	heard = heard.Between(own.from.mark, own.to.mark, own.from.start)
	run := Stored{Result: resultOf(goal.RunID, state), Goal: goal, header: header{Goal: goal}, state: state, recording: &heard}
	for _, secret := range secrets {
		run.header.Secrets = append(run.header.Secrets, secret.Name)
	}
	c := &compiler{config: s.Config, stored: run.concealed()}
	c.config.Browser.Secrets, c.run = secrets, c.stored.forRecipe()
	if s.recorder != nil && s.Config.Browser.ProfileDir == "" { // a proof then needs no browser to start
		c.config.Browser.Within = cmp.Or(s.Config.Browser.Within, s.browser)
	}
	before, last := s.calls.Trail.Sights(own.to.calls)
	c.run, c.draft, err = recorder.RecordCalls(c.run, conceal.Rewrite(before, run.concealer().text), conceal.Rewrite(last, run.concealer().text))
	return c, err
}

// startAddress returns the page on which the calls began. If the first of them opened that page, it is no step of the recipe.
func startAddress(s *nodes.State) string {
	for _, entry := range s.Ledger {
		call := &entry.Calls[0]
		address, _ := call.Args["url"].(string)
		switch {
		case call.Error != "":
		case call.Tool == "browser_navigate":
			call.Undone = true
			if strings.HasPrefix(address, "/") {
				return weburl.Origin(cmp.Or(call.From, call.URL)) + address
			}
			return address
		case s.URL != "":
			return s.URL
		}
	}
	return s.URL
}

// addEarlierSignIn gives the draft of a later part the sign-in that came before it, since its replay will start in a new browser.
func (s *Session) addEarlierSignIn(ctx context.Context, c *compiler, own part, goal Goal) error {
	whole, err := s.compilerOf(ctx, part{to: own.to}, goal, recording.Recording{})
	if err != nil {
		return fmt.Errorf("the earlier steps: %w", err)
	}
	c.draft.Recipe = withSignInOf(c.draft.Recipe, whole.draft.Recipe)
	signedInEarlier := len(recorder.SignInChanges(whole.run.Ledger)) > len(recorder.SignInChanges(c.run.Ledger))
	if signedInEarlier && len(c.draft.SignIn) == 0 {
		c.draft.Warnings = append(c.draft.Warnings, "the earlier steps signed in, and no sign_in could be made of them: write one, or a replay needs a saved sign-in")
	}
	return nil
}
