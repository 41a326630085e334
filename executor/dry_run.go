package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/traffic"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/weburl"
)

// A dry run is a read-only browser that reports what it holds as the run's changes, with their values.

// dryRun is what the holds of a dry run know.
type dryRun struct {
	// isRisky is the option of the latest call, to which the page's requests belong.
	isRisky func() bool
	// isResetting is true while [Browser.Reset] leaves a page. What that page sends as it goes is no call's.
	isResetting bool
	// isSigningIn is true while a recipe's sign_in runs, and hasBegunSignIn once that has filled or pressed something.
	isSigningIn, hasBegunSignIn bool
	// isReadOnly says that the user has asked for a read-only browser too, which lets no sign-in through.
	isReadOnly bool
	// pagesOwn are the last few requests that a page has made by itself as it loaded, and that were held.
	pagesOwn []pagesRequest
}

type pagesRequest struct {
	page   string
	change Change
}

// holdsReads reports whether even a GET is held, since a link called "Delete" may do its work at any address.
func (d *dryRun) holdsReads() bool { return !d.isSigningIn && d.isRisky != nil && d.isRisky() }

// beginStep tells a dry run of the step to which the page's requests belong from now on.
func (d *dryRun) beginStep(s step, options *CallOptions) {
	d.isRisky = options.IsRisky
	d.hasBegunSignIn = d.isSigningIn && (d.hasBegunSignIn || s.interaction != "")
}

// isOfSignIn reports whether a request is a part of the sign-in that is running. What the page before it sends as it is left is not,
// and neither is what the page after it sends by itself. A form that submits itself is, since a single sign-on goes from site to site that way.
func (d *dryRun) isOfSignIn(r traffic.Request) bool {
	if !d.isSigningIn || d.isReadOnly {
		return false
	}
	return traffic.IsSignInAddress(r.URL) || d.hasBegunSignIn && (!r.IsBackground() || r.Via == traffic.Document || traffic.IsSignInAddress(r.Page))
}

// SetSigningIn says whether the calls from now on are those of a sign-in. A dry run lets those send.
func (b *Browser) SetSigningIn(isSigningIn bool) {
	if dry := b.holds.dry; dry != nil {
		dry.isSigningIn, dry.hasBegunSignIn = isSigningIn, false
	}
}

// IsSigningIn reports whether a dry run lets a sign-in send just now.
func (b *Browser) IsSigningIn() bool { return b.holds.dry != nil && b.holds.dry.isSigningIn }

// decideInDryRun reports whether a request may leave. One that may not fails the call in hand, unless the page has sent it by itself.
func (h *holds) decideInDryRun(r traffic.Request, known *request, change Change, o *observer) (mayLeave bool) {
	const mostPagesOwn = 10
	isUnsafeMethod := !r.HasSafeMethod() && r.Via != traffic.Socket
	isRiskyCalls := h.dry.holdsReads() && !r.IsBackground() && (known.Kind != traffic.Unrelated || r.Via == traffic.Socket)
	mayChange := known.Kind == traffic.Write || isUnsafeMethod || r.Binary && !r.Load || isRiskyCalls
	if !mayChange || traffic.IsOnlyAQuery(r) || h.dry.isOfSignIn(r) || h.writable.MatchRequest(change.URL, change.Name) {
		return true
	}

	isAnalytics := known.Kind == traffic.Unrelated && r.Via != traffic.Socket
	isAutosave := known.Kind == traffic.Write && len(known.Carries) > 0
	// This very request may be among the changes already, as unanswered, since the browser can report one before it pauses it.
	isRetry := slices.ContainsFunc(slices.Concat(o.late.Changes, o.activity.Changes), func(c Change) bool {
		return c.Ending == Held && c.Key.Values == change.Key.Values
	})
	switch {
	case isAnalytics || isRetry || h.dry.isResetting || h.dry.isSigningIn && !h.dry.hasBegunSignIn:
	case r.IsBackground() && !isAutosave:
		if !r.Repeats && known.Kind != traffic.Read {
			h.dry.pagesOwn = append(h.dry.pagesOwn[max(0, len(h.dry.pagesOwn)-mostPagesOwn):], pagesRequest{r.Page, change})
		}
	default:
		change.Lookup = known.Kind == traffic.Lookup && !isRiskyCalls
		change.Values = fieldsOf(traffic.Values(r, o.requests.given))
		h.holdBack(change, o)
	}
	return false
}

func fieldsOf(values []traffic.Value) (fields []Field) {
	for _, value := range values {
		fields = append(fields, Field{Name: value.Name, Value: value.Text})
	}
	return fields
}

func (h *holds) holdBack(change Change, o *observer) {
	change.Ending, change.Failure = Held, "was not sent"
	o.activity.Changes = withChange(o.activity.Changes, change)
	h.refusal = cmp.Or(h.refusal, cause.DryRun.Wrap(fmt.Errorf("the dry run held %s", change.Request())))
}

// holdsTool reports whether a dry run keeps one of the user's tools from being called. The call is then a change that was held.
func (c *callRun) holdsTool(tool Tool, args []byte) bool {
	if c.holds.dry == nil || tool.ReadOnly || c.holds.writable.Match(tool.Name) {
		return false
	}
	change := Change{Operation: "tool " + tool.Name, Method: toolMethod, Name: tool.Name, Key: ChangeKey{ID: c.id + tool.Name + string(args), Form: tool.Name}}
	if shape.Decode(args) != nil {
		change.Values = fieldsOf(traffic.Values(traffic.Request{Body: string(args)}, c.observer.requests.given))
	}
	c.holds.holdBack(change, &c.observer)
	return true
}

// SafePattern returns the pattern that lets a dry run or a read-only browser send a change, and as little else as possible.
func (c Change) SafePattern() string {
	pattern := regexp.QuoteMeta(c.Name)
	if c.Name == "" {
		pattern = number.ReplaceAllString(regexp.QuoteMeta(cmp.Or(weburl.Path(c.URL), "/")), `/\d+`)
	}
	return "^" + strings.ReplaceAll(pattern, "'", `\x27`) + "$" // so that it can stand in a shell's quotes
}

var number = regexp.MustCompile(`/\d+\b`)

// IsDryRun reports whether the browser was opened for a dry run.
func (b *Browser) IsDryRun() bool { return b.holds.dry != nil }

// HeldOnLoad returns the requests that the current page has made by itself as it loaded, and that a dry run has held.
// They are no changes of the run's, but the page may lack its data without them.
func (b *Browser) HeldOnLoad() (changes []Change) {
	if b.holds.dry == nil {
		return nil
	}
	for _, own := range b.holds.dry.pagesOwn {
		if own.page == b.status.URL {
			changes = append(changes, own.change)
		}
	}
	return changes
}

// Tabs says which tabs a browser has open. Its form is not public.
type Tabs struct{ open []protocol.OpenTab }

// Tabs returns those that are open now.
func (b *Browser) Tabs() Tabs { return Tabs{b.status.Tabs} }

// Reset gives a dry run sound pages again, after a request was held and its page has shown an error or a success that never was.
// It goes back to the tabs that were open earlier, and loads each one anew. The current one gets the address.
// Whatever the old pages still had to send is dropped.
func (b *Browser) Reset(ctx context.Context, earlier Tabs, address string) error {
	if b.holds.dry == nil {
		return errors.New("only the browser of a dry run can be reset")
	}
	b.holds.dry.isRisky, b.holds.dry.isResetting = nil, true
	defer func() {
		b.holds.dry.isResetting, b.holds.refusal, b.status.Events = false, nil, nil
		b.observer.requests.given, b.observer.recent = traffic.Words{}, nil // a page may send its unsent work again as it loads
		b.snapshots.outdated, b.snapshots.acted = true, true
		b.opened, b.justOpened = address, false
		b.LastSeen()
	}()

	args := protocol.ResetArgs{URLs: []string{address}}
	for i, tab := range earlier.open {
		args.URLs = append(args.URLs[:i], tab.URL)
		if tab.Current {
			args.URLs[i], args.Current = address, i
		}
	}
	_, err := protocol.Reset.Run(ctx, b.sendAndSee, args)
	if b.status.Dialog != nil { // the old page's alert of its failed request has come late, and has stopped the load
		_, err = protocol.Reset.Run(ctx, b.sendAndSee, args)
	}
	return err
}
