package nodes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/nodes/internal/immutable"
	"github.com/graphrun/graphrun/nodes/internal/proof"
	"github.com/graphrun/graphrun/planner"
)

// A SignIn signs in to one site whenever that site asks. It is a small run of its own in the same browser,
// so its calls and its changes are no part of the run that it serves.
type SignIn struct {
	// URL is where it begins. Its host and port name the site.
	URL string
	// Planner gives its tasks, as that of a recipe does, and Vars are the variables that those can use.
	Planner planner.Planner
	Vars    map[string]string
}

// signInMemo is what a run remembers of its sign-ins. Sites are hosts, with their ports.
type signInMemo struct {
	// Ended is the session that a task has found ended, until Think has dealt with that.
	Ended *signOut `json:"ended,omitempty"`
	// Done has the sites that the run has signed in to.
	Done []string `json:"done,omitempty"`
	// Baselines say how each site looks while its session lasts.
	Baselines map[string]baseline `json:"baselines,omitempty"`
	// Reached says how far the run had come when a session last ended, and Setbacks how often one has ended since with the run no further.
	Reached  int `json:"reached,omitempty"`
	Setbacks int `json:"setbacks,omitempty"`
	// Grants has a person's leave to give secrets to the sign-ins' sites.
	Grants []string `json:"grants,omitempty"`
	// Changes has the IDs of the changes that the sign-ins have made.
	Changes []string `json:"changes,omitempty"`
}

// mostSetbacks is how often a session may end again before the run has got any further.
const mostSetbacks = 1

// siteAmong returns the site of the first of the addresses that the run can sign in to, or "".
func (r *run) siteAmong(addresses ...string) string {
	for _, address := range addresses {
		if site := weburl.Host(address); site != "" && r.signInFor(site) != nil {
			return site
		}
	}
	return ""
}

func (r *run) signInFor(site string) *SignIn {
	if i := slices.IndexFunc(r.SignIns, func(s SignIn) bool { return strings.EqualFold(weburl.Host(s.URL), site) }); i >= 0 {
		return &r.SignIns[i]
	}
	return nil
}

// signInIfDue signs in where a task has found its session ended, and at the start of a run.
func (r *run) signInIfDue(ctx context.Context, s *State) error {
	r.justSignedIn = nil
	if ended := s.Memo.SignIns.Ended; ended != nil {
		return r.mendSession(ctx, s, *ended)
	}
	return r.signInAhead(ctx, s)
}

// mendSession takes the run back to where it can go on after its session has ended, and signs in.
func (r *run) mendSession(ctx context.Context, s *State, ended signOut) error {
	memo := &s.Memo.SignIns
	memo.Setbacks++
	if reached := s.reached(); reached > memo.Reached {
		memo.Reached, memo.Setbacks = reached, 0
	}
	if !ended.IsFinal {
		m := r.machine(s)
		s.Memo.Address = m.Rewind(s.Memo.Address, s.restart())
		r.takeBack(s, m)
	}
	s.Memo.SignInPage, memo.Ended, r.window = "", nil, proof.Window{}
	s.Notices = immutable.Append(s.Notices, "The session had ended, and the run has signed in again: what was typed and not sent is gone. Do not repeat what is done.")
	switch {
	case ended.Site == "":
		return ended.err()
	case memo.Setbacks > mostSetbacks:
		return asksAgain(ended)
	}
	_, err := r.signIn(ctx, s, ended.Site)
	return err
}

// reached grows with each task that is done, and with each item that is begun.
func (s *State) reached() int {
	reached := 1 + s.Memo.Program.FramesOpened
	for _, entry := range s.Ledger {
		if entry.Error == "" && !entry.Undone {
			reached++
		}
	}
	return reached
}

func asksAgain(ended signOut) error {
	return cause.SignedOut.About(ended.Page).Wrap(fmt.Errorf("%s asks for a sign-in again, although the run has just signed in", ended.Site))
}

// signInAhead signs in, before the run's first page is opened, to each site for which the browser has no saved session.
// A site may never ask, and show a guest a 404 or only its public data.
func (r *run) signInAhead(ctx context.Context, s *State) error {
	if s.Step > 0 || len(r.SignIns) == 0 {
		return nil
	}
	r.Browser.StartsAt(cmp.Or(s.URL, r.SignIns[0].URL))
	storage := json.RawMessage("{}")
	if r.SignedIn {
		var err error
		if storage, err = r.Browser.Storage(ctx); err != nil || storage == nil {
			return err
		}
	}
	for _, signIn := range r.SignIns {
		site := weburl.Host(signIn.URL)
		if slices.Contains(s.Memo.SignIns.Done, site) || hasSessionFor(storage, signIn.URL) {
			continue
		}
		landing, err := r.signIn(ctx, s, site)
		if err != nil {
			return err
		}
		if s.URL == signIn.URL && executor.IsSignInAddress(s.URL) {
			s.URL = landing
		}
	}
	return nil
}

// hasSessionFor reports whether a storage state has anything that the site of an address could know a user by.
func hasSessionFor(storage json.RawMessage, address string) bool {
	var state struct {
		Cookies []struct{ Domain string }
		Origins []struct{ Origin string }
	}
	site, err := url.Parse(weburl.Origin(address))
	if err != nil || json.Unmarshal(storage, &state) != nil {
		return false
	}
	for _, cookie := range state.Cookies {
		if strings.HasSuffix("."+site.Hostname(), "."+strings.TrimPrefix(cookie.Domain, ".")) {
			return true
		}
	}
	return slices.ContainsFunc(state.Origins, func(o struct{ Origin string }) bool { return weburl.Host(o.Origin) == weburl.Host(address) })
}

// navigateSignedIn opens an address. If its site asks for a sign-in that the run has, it signs in and opens the address again.
func (r *run) navigateSignedIn(ctx context.Context, s *State, address string) (executor.Outcome, error) {
	for {
		outcome, err := r.navigate(ctx, address)
		if fatal(ctx, err) || !r.hasSession(s) && !s.Memo.SignedOut {
			return outcome, err
		}
		prompt, lost := r.Browser.SignInPrompt(ctx)
		if lost != nil {
			return outcome, lost
		}
		ended := signOut{Page: prompt.URL, Site: r.siteAmong(prompt.URL)}
		if prompt.Demands { // the sign-in page may be another site's
			ended.Site = r.siteAmong(address, prompt.URL)
		}
		known := s.baselineOf(prompt.URL)
		isFresh := slices.Contains(r.justSignedIn, ended.Site)
		switch {
		case prompt.Demands && isFresh:
			return outcome, asksAgain(ended)
		case prompt.Demands && ended.Site == "" && s.inLoop() && s.Memo.SignedOut && prompt.Wanted != "": // resumed, and still signed out
			return outcome, ended.err()
		case prompt.Demands && ended.Site == "":
			return outcome, err
		case prompt.Demands:
		case isFresh || known.explains(prompt) || ended.Site == "" && known.Page == "":
			s.noteLiveSession(prompt, outcome.URL)
			return outcome, err
		case ended.Site == "": // the next task will find out
			return outcome, err
		}
		landing, err := r.signIn(ctx, s, ended.Site)
		if err != nil {
			return outcome, err
		}
		if executor.IsSignInAddress(address) {
			address = landing
		}
	}
}

// navigate opens an address that the user chose, or that the run has been at. So only a secret in it may need a yes, though the policy sees it too.
func (r *run) navigate(ctx context.Context, address string) (executor.Outcome, error) {
	options := &executor.CallOptions{Gate: behind(r.Policy, nil), SecretGate: r.approveSecret}
	return r.Browser.Do(ctx, executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": address}}, options)
}

// signIn runs a site's sign-in once, and returns the address that it led to.
func (r *run) signIn(ctx context.Context, s *State, site string) (landing string, _ error) {
	signIn := r.signInFor(site)
	r.progress(Progress{Kind: Planned, Text: "Signing in to " + site + "."})
	done, err := r.runApart(ctx, s, *signIn)
	if err != nil {
		return "", fault{err}
	}
	for _, change := range done.Memo.Program.AllChanges(done.Items) {
		s.Memo.SignIns.Changes = immutable.Append(s.Memo.SignIns.Changes, change.Key.ID)
	}
	if s.Question = done.Question; s.Question != nil {
		return "", errParked
	}
	prompt, err := r.Browser.SignInPrompt(ctx)
	if err != nil {
		return "", err
	}

	if prompt.Demands || done.Status != planner.Passed && !wasSignedIn(done, prompt) {
		s.Page = done.Page
		why := cause.SignedOut.About(signIn.URL)
		if done.Cause.IsRefusal() {
			why = done.Cause
		}
		return "", signInFailure{why.Wrap(fmt.Errorf("the sign-in to %s failed, and is not tried again: %s", site, cmp.Or(done.Reason, "the page still asks for one")))}
	}
	memo := &s.Memo.SignIns
	r.justSignedIn = append(r.justSignedIn, site)
	if !slices.Contains(memo.Done, site) {
		memo.Done = immutable.Append(memo.Done, site)
	}
	s.noteLiveSession(prompt, done.Memo.Address)
	return done.Memo.Address, r.afterCall(ctx)
}

// wasSignedIn reports whether a sign-in has failed only since there was no need for it: its first step found an ordinary page in place of the form.
func wasSignedIn(done State, prompt executor.SignInPrompt) bool {
	isUntouched := !slices.ContainsFunc(Calls(done.Ledger), func(c CallRecord) bool { return c.Interaction != "" })
	isOrdinary := done.Page != nil && done.Page.Status < http.StatusBadRequest && len(prompt.Hints) == 0 && !executor.IsSignInAddress(prompt.URL)
	return isUntouched && isOrdinary && len(done.Ledger) > 0 && !done.Cause.IsRefusal()
}

// A signInFailure is the error of a sign-in that has run and has not worked.
type signInFailure struct{ error }

func (f signInFailure) Unwrap() error { return f.error }

// runApart runs a sign-in as a graph of its own. It shares the run's browser, its secrets and a person's answers.
func (r *run) runApart(ctx context.Context, s *State, signIn SignIn) (State, error) {
	g, err := New(Config{
		Browser: r.Browser, Planner: signIn.Planner, Vars: signIn.Vars, Policy: inContext(ctx, r.Policy), Approval: r.Config.Approval, Timezone: r.Timezone, Now: r.Now,
		OnProgress: func(p Progress) {
			if p.Kind != Planned {
				p.RecipeStep = 0
				r.progress(p)
			}
		},
	}).Compile()
	if err != nil {
		return State{}, err
	}
	start := State{Goal: "Sign in", URL: signIn.URL}
	answers, own := &start.Memo.Program.Run.Approvals, &s.frame().Approvals
	start.Memo.Secrets, answers.Grants, answers.Refusals = s.Memo.Secrets, slices.Concat(own.Grants, s.Memo.SignIns.Grants), own.Refusals

	// This context has none of the run's journal. After a crash, a new browser has to sign in from the first step.
	apart, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	defer r.Browser.UseSecretMemory(&s.Memo.Secrets)
	r.Browser.SetSigningIn(true)
	defer r.Browser.SetSigningIn(false)
	done, err := g.Run(apart, start) //nolint:contextcheck // see above
	if err != nil {
		return done, cmp.Or(ctx.Err(), err)
	}
	s.Memo.Secrets = done.Memo.Secrets
	for _, key := range done.frame().Approvals.Grants {
		if strings.HasPrefix(key, secretKey) && !slices.Contains(s.Memo.SignIns.Grants, key) {
			s.Memo.SignIns.Grants = immutable.Append(s.Memo.SignIns.Grants, key)
		}
	}
	return done, nil
}

// endSignedOut ends a run that has found no way to sign in, and reports whether the error is of that kind.
func (r *run) endSignedOut(ctx context.Context, s *State, err error) bool {
	switch {
	case s.park(ctx):
	case isSignedOut(err):
		s.Memo.SignedOut = true
		s.end(ctx, planner.NeedsHumanReview, err)
	default:
		return false
	}
	return true
}

func isSignedOut(err error) bool {
	_, hasFailed := errors.AsType[signInFailure](err)
	return hasFailed || cause.Of(err).Kind == cause.SignedOut
}
