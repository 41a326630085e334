package traffic

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/weburl"
)

// This file tells when a site answers a request by asking who is there.

var (
	signInAddress = regexp.MustCompile(`(?i)[/=](log[_-]?[io]n|sign[_-]?in|sessions?/new|authorize)(\.\w+)?/?($|[?&#;])`)
	// accountAddress is that of a request which rightly leads to the sign-in page.
	accountAddress = regexp.MustCompile(`(?i)log[_-]?(in|on|out|off)|sign[_-]?(in|up|out)|regist|session|passw|reset|/install|/setup|oauth|saml`)
	singleSignOn   = regexp.MustCompile(`(?i)\b(o?auth\d?|sso|saml|oidc)\b`)
	returnAddress  = regexp.MustCompile(`(?i)[?&](next|return\w*|redirect\w*|back\w*|continue|goto)=`)
	passwordField  = regexp.MustCompile(`(?i)<input[^>]+type=["']?password`)
	button         = regexp.MustCompile(`(?is)<button[^>]*>[^<]*`)
	title          = regexp.MustCompile(`(?is)<(?:title|h1)[^>]*>[^<]*`)
)

// SaysSignIn matches the words that head a sign-in page.
var SaysSignIn = regexp.MustCompile(`(?i)\b(sign|log) ?(in|on)\b|anmelden|войти|вход|登录`)

// OnlySaysSignIn matches the name of a button or a heading that signs in, such as "Log in to Acme", but not "Login history".
var OnlySaysSignIn = regexp.MustCompile(`(?i)^\W*(please )?((sign|log)[ -]?(in|on)( to .+)?|anmelden|войти|вход|登录)\W*$`)

// IsSignInAddress reports whether an address says that it is a sign-in page's.
func IsSignInAddress(address string) bool { return signInAddress.MatchString(address) }

// The reasons of a request that has led to a sign-in page.
const (
	sessionEnded          = "led to a sign-in page, so the session has ended"
	sessionEndedMeanwhile = "led to another page and from there to a sign-in, so the site may have taken it before the session ended"
)

// AsksForSignIn reports whether a request with this status, and this reason from [Judge], shows that the session has ended.
func AsksForSignIn(address string, status int, reason string) bool {
	return reason == sessionEnded || reason == sessionEndedMeanwhile || status == http.StatusUnauthorized && !isAboutAccount(address)
}

func isAboutAccount(address string) bool {
	return accountAddress.MatchString(strings.TrimPrefix(address, weburl.Origin(address)))
}

// mayHaveWorkedFirst reports whether a request was redirected as one that has worked is, before a sign-in page came.
// Suppose POST /t/7/close leads to /t/7, and that to /login. The session may have ended between the two.
func mayHaveWorkedFirst(r Request) bool {
	first := r.FirstLanding
	if first == "" || signInAddress.MatchString(first) || returnAddress.MatchString(first) || singleSignOn.MatchString(weburl.Path(first)) {
		return false
	}
	path := weburl.Path(first)
	isOwnPage := len(path) > len("/") && (strings.HasPrefix(weburl.Path(r.URL), path) || weburl.Path(r.Page) == path)
	return first != r.Landing || isOwnPage
}

// IsDestination reports whether an address is a page to go back to after signing in. It is no sign-in itself, and asks the site to do nothing.
func IsDestination(address string) bool {
	opening := Request{Via: Document, Method: http.MethodGet, URL: address, Page: weburl.Origin(address)}
	return address != "" && !signInAddress.MatchString(address) && Describe(opening, Words{}).Kind != Write
}

// leadsToSignIn reports whether a request was answered by asking who is there. That is no refusal of a request that signs in, out or up.
func leadsToSignIn(r Request) bool {
	if isAboutAccount(r.URL) || signInAddress.MatchString(r.Page) {
		return false
	}
	return signInAddress.MatchString(r.Landing) || isSignInPage(r)
}

// isSignInPage tells a page that is there to sign in from one that has a box for that in its corner, or that sets a password.
func isSignInPage(r Request) bool {
	titles := title.FindAllString(r.Answer, -1)
	if len(titles) == 0 || r.Via == Script { // a script seldom asks for a whole page
		titles = append(titles, button.FindAllString(r.Answer, -1)...)
	}
	saysSo := returnAddress.MatchString(r.Landing) || slices.ContainsFunc(titles, SaysSignIn.MatchString)
	return saysSo && len(passwordField.FindAllString(r.Answer, 2)) == 1
}
