package executor

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/graphrun/graphrun/executor/internal/traffic"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/weburl"
)

// A SignInPrompt says whether a page takes its visitor for a guest.
type SignInPrompt struct {
	// URL is the page's address.
	URL string
	// Demands is true if the page is there to sign in, or came with HTTP 401.
	Demands bool
	// Hints name what suggests a guest, and is no proof, since some pages show it to everyone. One is a "Sign in" link, which
	// stands beside a guest's 404 or a list of public records. The others are the requests for data that got HTTP 401.
	Hints []string
	// Wanted is the address that was asked for, before any redirect. It is empty unless it is known and safe to open again.
	Wanted string
}

// SignInPrompt looks at the current page. A page that cannot be read asks for nothing.
func (b *Browser) SignInPrompt(ctx context.Context) (SignInPrompt, error) {
	err := b.look(ctx, 0)
	if errors.Is(err, ErrLost) || ctx.Err() != nil {
		return SignInPrompt{}, errors.Join(err, ctx.Err())
	}
	prompt := SignInPrompt{URL: b.status.URL, Demands: b.status.Status == http.StatusUnauthorized}
	if traffic.IsDestination(b.status.Requested) {
		prompt.Wanted = b.status.Requested
	}
	if page := b.snapshots.latest; err == nil && page != nil {
		wasDiverted := b.status.Redirected && prompt.Wanted != ""
		// A sign-in that first asks only for a name has no password field yet.
		prompt.Demands = prompt.Demands || b.showsSignInForm() || wasDiverted && traffic.IsSignInAddress(prompt.URL)
		if slices.ContainsFunc(page.Nodes, func(n *tree.Node) bool { return offersSignIn(n, prompt.URL) }) {
			prompt.Hints = append(prompt.Hints, "an offer to sign in")
		}
	}
	for _, path := range b.status.TurnedAway {
		prompt.Hints = append(prompt.Hints, "HTTP 401 for "+path)
	}
	return prompt, nil
}

// offersSignIn reports whether an element of a page is a link or a button that begins a sign-in.
func offersSignIn(n *tree.Node, page string) bool {
	if n.Role == "link" && traffic.IsSignInAddress(n.URL) && weburl.Host(n.URL) == weburl.Host(page) {
		return true
	}
	return n.Is("link", "button") && traffic.OnlySaysSignIn.MatchString(n.Label())
}

// showsSignInForm reports whether the latest snapshot asks for a password in order to sign in, and not to set one.
func (b *Browser) showsSignInForm() bool {
	page := b.snapshots.latest
	if page == nil || !b.snapshots.hasPassword {
		return false
	}
	return traffic.IsSignInAddress(page.URL) || slices.ContainsFunc(page.Nodes, func(n *tree.Node) bool {
		return n.Is("button", "heading") && traffic.OnlySaysSignIn.MatchString(n.Label())
	})
}

// AsksForSignIn reports whether the site has answered the change by asking who is there.
func (c Change) AsksForSignIn() bool {
	return traffic.AsksForSignIn(c.URL, c.Status, c.Failure)
}

// StartsAt names the site that the secrets with no Host belong to, for a run that has to open other addresses before that one.
func (b *Browser) StartsAt(address string) {
	if whole, err := b.complete(address); err == nil {
		b.sites.opening(whole)
		b.sites.Begun = true
	}
}

// IsSignInAddress reports whether an address says that it is a sign-in page's, as /users/sign_in does.
func IsSignInAddress(address string) bool { return traffic.IsSignInAddress(address) }
