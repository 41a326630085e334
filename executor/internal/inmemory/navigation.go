package inmemory

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/traffic"
)

const (
	blank         = "about:blank"
	formType      = "application/x-www-form-urlencoded"
	mostRedirects = 20
)

// A request asks for a document.
type request struct {
	url    string
	isPost bool
	body   string
}

// A fencedError is the address outside the fence to which a request has led.
type fencedError string

func (e fencedError) Error() string { return string(e) + " is outside the fence" }

// errStopped means that a request was held, and then not allowed to leave.
var errStopped = errors.New("the request was stopped")

// navigate loads a document into the tab. If the fence or a gate stops that, the tab keeps its page.
func (b *Browser) navigate(r request) error {
	loaded, err := b.load(r)
	if fenced, ok := errors.AsType[fencedError](err); ok {
		b.emit(protocol.PageFenced, string(fenced))
		return nil
	}
	if errors.Is(err, errStopped) {
		return nil
	}
	if loaded != nil && err == nil {
		b.history, b.page = append(b.history, b.page.status.URL), loaded
	}
	return err
}

// follow opens a link's address. One that leads to a place on the same page loads nothing.
func (b *Browser) follow(href string) error {
	address := b.page.resolve(href)
	wanted, _, _ := strings.Cut(address, "#")
	current, _, _ := strings.Cut(b.page.status.URL, "#")
	if wanted == current && strings.Contains(href, "#") {
		b.page.status.URL = address
		return nil
	}
	return b.navigate(request{url: address})
}

func (b *Browser) back() error {
	if len(b.history) == 0 {
		return errors.New("this tab has no earlier page")
	}
	last := len(b.history) - 1
	earlier := b.history[:last]
	err := b.navigate(request{url: b.history[last]})
	b.history = earlier
	return err
}

// visit loads pages for reading, and leaves the tab as it is.
func (b *Browser) visit(addresses []string) (result protocol.VisitResult, _ error) {
	for _, address := range addresses {
		visited := protocol.VisitedPage{PageContent: protocol.PageContent{URL: address}}
		loaded, err := b.load(request{url: address})
		fenced, isFenced := errors.AsType[fencedError](err)
		switch {
		case errors.Is(err, errors.ErrUnsupported):
			return result, err
		case isFenced:
			visited.Fenced = string(fenced)
		case err != nil:
			visited.Error = err.Error()
		case loaded == nil:
			visited.Error = "it has no content"
		default:
			visited.PageContent = loaded.content()
		}
		result.Pages = append(result.Pages, visited)
	}
	return result, nil
}

// load follows a request through its redirects. The page is nil if the site answers that there is no content.
func (b *Browser) load(first request) (*page, error) {
	if first.url == blank {
		return b.parse(blank, "")
	}
	// reported is the first request that may be a change. Later answers only say where it has led.
	var reported *traffic.Request
	defer func() {
		if reported != nil {
			b.turn.reply.Requests = append(b.turn.reply.Requests, *reported)
		}
	}()

	r := first
	for redirects := range mostRedirects {
		sent, mayChange, err := b.admit(r)
		if err != nil {
			return nil, err
		}
		answer, err := b.send(sent)
		if err != nil {
			return nil, err
		}
		if mayChange && reported == nil {
			reported = &sent
		}
		next := redirect(r, answer)
		if reported != nil {
			noteAnswer(reported, answer, next.url)
		}
		if next.url != "" {
			r = next
			continue
		}

		loaded, err := b.show(r.url, answer)
		if loaded != nil {
			loaded.status.Status, loaded.status.Posted, loaded.status.Redirected = answer.Code, r.isPost, redirects > 0
			if !first.isPost {
				loaded.status.Requested = first.url
			}
		}
		return loaded, err
	}
	return nil, errors.New("the site redirects without end")
}

// admit puts a request to the fence. If it may be a change, it then waits for the decision on it.
func (b *Browser) admit(r request) (sent traffic.Request, mayChange bool, _ error) {
	if !strings.HasPrefix(r.url, "http") {
		return sent, false, Cannot("open the address %s", r.url)
	}
	if !b.config.Allows(r.url) {
		return sent, false, fencedError(r.url)
	}
	address, _, _ := strings.Cut(r.url, "#")
	sent = traffic.Request{ID: b.nextID(), Via: traffic.Document, Method: http.MethodGet, URL: address, Page: b.page.status.URL, Open: true}
	if r.isPost {
		sent.Method, sent.Type, sent.Body = http.MethodPost, formType, r.body
	}
	mayChange = r.isPost || b.turn.holding == protocol.HoldReads || traffic.Describe(sent, traffic.Words{}).Kind != traffic.Read
	isHeld := mayChange && (b.config.ReadOnly || b.turn.holding != protocol.HoldNone)
	if isHeld && (!b.turn.hold(sent) || !b.turn.verdicts[sent.ID]) {
		return sent, false, errStopped
	}
	return sent, mayChange, nil
}

// send has the site's handler answer a request.
func (b *Browser) send(sent traffic.Request) (*httptest.ResponseRecorder, error) {
	r, err := http.NewRequestWithContext(b.turn.ctx, sent.Method, sent.URL, strings.NewReader(sent.Body))
	if err != nil {
		return nil, fmt.Errorf("cannot open that address: %w", err)
	}
	r.URL.Path = cmp.Or(r.URL.Path, "/")
	r.RequestURI = r.URL.RequestURI()
	if sent.Type != "" {
		r.Header.Set("Content-Type", sent.Type)
	}
	for _, cookie := range b.cookies.jar.Cookies(r.URL) {
		r.AddCookie(cookie)
	}
	answer := httptest.NewRecorder()
	b.config.Site.ServeHTTP(answer, r)
	for _, line := range answer.Header().Values("Set-Cookie") {
		if cookie, err := http.ParseSetCookie(line); err == nil {
			b.cookies.set(r.URL, cookie)
		}
	}
	return answer, nil
}

// redirect returns the request to which an answer leads on, or the zero value.
func redirect(r request, answer *httptest.ResponseRecorder) request {
	location := answer.Header().Get("Location")
	if answer.Code/100 != 3 || location == "" {
		return request{}
	}
	if !keepsMethod(answer.Code) {
		r.isPost, r.body = false, ""
	}
	r.url = resolve(r.url, location)
	return r
}

func keepsMethod(status int) bool {
	return slices.Contains([]int{http.StatusTemporaryRedirect, http.StatusPermanentRedirect}, status)
}

// noteAnswer adds an answer to the request that it ends, or that has led to it.
func noteAnswer(sent *traffic.Request, answer *httptest.ResponseRecorder, landing string) {
	sent.Landing = cmp.Or(landing, sent.Landing)
	if sent.Open || keepsMethod(sent.Status) {
		sent.Open, sent.Status, sent.FirstLanding = false, answer.Code, sent.Landing
	}
	if landing == "" {
		sent.Answer = tellingPart(answer.Body.String())
	}
}

var (
	passwordField = regexp.MustCompile(`(?i)<input[^>]+type=["']?password`)
	pageTitles    = regexp.MustCompile(`(?i)<(title|h1|button)[^>]*>[^<]*`)
)

// tellingPart returns as much of an answer as can say that it is a refusal. See [traffic.Request.Answer].
func tellingPart(body string) string {
	if json.Valid([]byte(body)) {
		return body
	}
	if fields := passwordField.FindAllString(body, -1); fields != nil {
		return strings.Join(append(pageTitles.FindAllString(body, -1), fields...), "\n")
	}
	return ""
}

// show makes a page of an answer.
func (b *Browser) show(address string, answer *httptest.ResponseRecorder) (*page, error) {
	kind := cmp.Or(answer.Header().Get("Content-Type"), "text/html")
	switch {
	case answer.Code == http.StatusNoContent:
		return nil, nil
	case strings.HasPrefix(answer.Header().Get("Content-Disposition"), "attachment"):
		return nil, Cannot("download %s", address)
	case strings.HasPrefix(kind, "text/html"):
		return b.parse(address, answer.Body.String())
	case strings.HasPrefix(kind, "text/plain"), strings.HasPrefix(kind, "application/json"):
		return b.parse(address, "<pre>"+html.EscapeString(answer.Body.String()))
	}
	return nil, Cannot("show %s, which is %s", address, kind)
}
