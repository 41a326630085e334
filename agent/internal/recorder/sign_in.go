package recorder

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/recipe"
)

// This file takes the steps that signed in out of a draft, and makes a sign_in of them.
// A replay then signs in whenever it is asked to, and not at all if it has a session.

var (
	secondFactorPage  = regexp.MustCompile(`(?i)two.?(factor|fa|step)|2fa|\b(t?otp|mfa)\b`)
	secondFactorField = regexp.MustCompile(`(?i)passcode|one.time|(verification|authenticat\w+|security|digit) code|two.?factor|2fa|\bt?otp\b|^code$`)
	saysSignIn        = regexp.MustCompile(`(?i)\b(sign|log)(ed|ged)?[ -]?(in|on)\b`)
	greets            = regexp.MustCompile(`(?i)welcome|(signed|logged) in`)
)

func pageOf(call nodes.CallRecord) string { return cmp.Or(call.From, call.URL) }

func wasAccepted(call nodes.CallRecord) bool {
	return slices.ContainsFunc(call.Changes, func(c executor.Change) bool { return c.Ending == executor.Accepted })
}

func aimsAt(call nodes.CallRecord, name *regexp.Regexp) bool {
	return slices.ContainsFunc(call.Targets, func(target executor.Identity) bool { return name.MatchString(target.Name) })
}

// signInLength returns how many of the calls, from the first on, are one sign-in, or 0. A sign-in ends with
// the accepted post of its password, or of the second factor that is asked for straight after that.
func signInLength(calls []nodes.CallRecord) (length int) {
	hasTyped, awaitsCode := false, false
	for i, call := range calls {
		awaitsCode = awaitsCode || length > 0 && aimsAt(call, secondFactorField) || secondFactorPage.MatchString(weburl.Path(pageOf(call)))
		switch {
		case i > 0 && call.Interaction == "" && call.From == "" && !call.Read: // it only looked
			continue
		case call.Interaction == "":
			return length
		case call.AtSignIn:
			hasTyped = hasTyped || call.Args["text"] != nil || call.Args["fields"] != nil
		case length == 0 && executor.IsSignInAddress(pageOf(call)): // the name may be asked for on a page of its own
		case length == 0 || !awaitsCode:
			return length
		}
		if hasTyped && wasAccepted(call) {
			length, awaitsCode = i+1, false
		}
	}
	return length
}

// SignInChanges returns the IDs of the changes by which a run's own calls have signed in.
func SignInChanges(ledger []nodes.Entry) (ids []string) {
	for calls := nodes.Calls(ledger); len(calls) > 0; {
		length := signInLength(calls)
		for _, call := range calls[:length] {
			for _, change := range call.Changes {
				ids = append(ids, change.Key.ID)
			}
		}
		calls = calls[max(1, length):]
	}
	return ids
}

// A splitting is a draft whose sign-ins are being taken out.
type splitting struct {
	*recorder
	signIns []recipe.SignIn
	steps   []step // those that stay
	url     string // the recipe's, with its variables
	start   string // that address as it is opened
	// greetings are the messages with which the sign-ins were answered.
	greetings []string
}

// withoutSignIns returns the draft with a sign-in for each site. It returns it as it is if the recipe's whole job is to sign in,
// if a site is signed in to in two ways, or if a sign-in ends on a page that has no address.
func (r *recorder) withoutSignIns(all []step) splitting {
	whole := splitting{recorder: r, steps: all, url: r.values.Start(r.URL), start: r.start}
	if r.Replayed != nil || r.KeepsSignInSteps {
		return whole
	}
	s := whole
	s.steps = nil
	var calls []nodes.CallRecord
	for _, one := range all {
		if one.Tool == "" && one.Check == nil { // a loop, a condition or a retrieval ends a sign-in, as a read does
			one.call.Read = true
		}
		calls = append(calls, one.call)
	}
	for i := 0; i < len(all); {
		length := signInLength(calls[i:])
		if length == 0 {
			s.steps, i = append(s.steps, all[i]), i+1
			continue
		}
		last := calls[i+length-1]
		for i+length < len(all) && isGreeting(all[i+length].Check, last) {
			length++
		}
		if !s.takeOut(all[i:i+length], last, all[i+length:]) {
			return whole
		}
		i += length
	}
	if !slices.ContainsFunc(s.steps, func(one step) bool { return one.Check == nil && !one.isAdded }) {
		return whole
	}
	return s
}

// isGreeting reports whether a check looks for words that a site shows only just after a sign-in.
func isGreeting(check *executor.Condition, signedIn nodes.CallRecord) bool {
	return check != nil && check.Text != "" && check.Expr == "" && (greets.MatchString(check.Text) || template.Compile(check.Text).In(signedIn.Message))
}

// takeOut makes a sign-in of some steps, of which the last call has signed in. It reports whether it could.
func (s *splitting) takeOut(own []step, last nodes.CallRecord, later []step) bool {
	page, landing := pageOf(own[0].call), last.URL
	if last.Posted || executor.IsSignInAddress(landing) || strings.Contains(landing, "{{") {
		return false
	}
	for n := len(s.steps); n > 0 && preparesSignIn(s.steps[n-1], page); n-- {
		own, s.steps = slices.Concat(s.steps[n-1:], own), s.steps[:n-1]
	}
	address, leadsBack := s.takeWayIn(page, landing)
	signIn := recipe.SignIn{URL: address}
	for _, one := range own {
		signIn.Steps = append(signIn.Steps, one.Step)
	}
	earlier := slices.IndexFunc(s.signIns, func(other recipe.SignIn) bool { return weburl.Origin(other.URL) == weburl.Origin(address) })
	switch {
	case !strings.Contains(address, "://"), earlier >= 0 && typedBy(s.signIns[earlier]) != typedBy(signIn):
		return false
	case earlier < 0:
		s.signIns = append(s.signIns, signIn)
	}
	s.greetings = append(s.greetings, last.Message)

	// The steps that follow were made on the page that the sign-in led to.
	_, user := weburl.CutUser(s.URL)
	switch {
	case len(s.steps) == 0 && user == "" && weburl.Origin(landing) == weburl.Origin(s.start):
		if !weburl.IsAt(landing, s.start) {
			s.url, s.start = s.values.Start(landing), landing
		}
	case !leadsBack && (len(later) == 0 || !opensWholeAddress(later[0])):
		opening := recipe.Step{Tool: "browser_navigate", Args: map[string]any{"url": s.values.Start(landing)}}
		s.steps = append(s.steps, step{Step: opening, opens: landing, isAdded: true})
	}
	return true
}

// preparesSignIn reports whether a step on the sign-in's page looked at that page, closed a notice there, or opened the form.
func preparesSignIn(s step, page string) bool {
	isOnPage := s.call.From == "" && s.call.URL == page
	isPageCheck := s.Check != nil && s.Check.Expr == "" && saysSignIn.MatchString(s.Check.Text+" "+s.Check.URL)
	return isPageCheck || isOnPage && (s.call.Interaction == executor.Dismissed || aimsAt(s.call, saysSignIn))
}

// takeWayIn returns the address at which a sign-in begins, and drops the step that only led there. An address that was
// asked for is better than the one that it led to, which may hold for one time only. If a link of the job's own led
// to the sign-in, that step stays, and leadsBack says whether the sign-in went on to where that link leads.
func (s *splitting) takeWayIn(page, landing string) (address string, leadsBack bool) {
	if len(s.steps) == 0 {
		address, _ = weburl.CutUser(s.url)
		return address, false
	}
	before := s.steps[len(s.steps)-1]
	call := before.call
	if call.From == "" || call.URL != page {
		return s.values.Start(page), false
	}
	asked, _ := call.Args["url"].(string)
	isOnlyWayIn := call.Tool == "browser_navigate" || !call.Redirected && executor.IsSignInAddress(page) || aimsAt(call, saysSignIn)
	if isOnlyWayIn {
		s.steps = s.steps[:len(s.steps)-1]
	}
	switch {
	case strings.Contains(asked, "://"):
		page = asked
	case strings.HasPrefix(asked, "/"):
		page = weburl.Origin(call.From) + asked
	case call.Redirected && weburl.Origin(page) != weburl.Origin(landing):
		page = landing
	}
	namesLanding := len(weburl.Path(landing)) > len("/") && strings.Contains(weburl.Decoded(call.URL), weburl.Path(landing))
	return s.values.Start(page), !isOnlyWayIn && namesLanding
}

func typedBy(signIn recipe.SignIn) string {
	var texts []any
	for _, s := range signIn.Steps {
		if text := s.Args["text"]; text != nil {
			texts = append(texts, text)
		}
	}
	return string(shape.Encode(texts))
}

func opensWholeAddress(s step) bool {
	address, _ := s.Args["url"].(string)
	return s.Tool == "browser_navigate" && strings.Contains(address, "://")
}

// isAboutSignIn reports whether a check of the last page looks for a message with which a sign-in was answered. A replay opens that page anew.
func (s splitting) isAboutSignIn(check string) bool {
	return slices.ContainsFunc(s.greetings, func(message string) bool { return message != "" && template.Compile(check).In(message) })
}
