package executor_test

import (
	"cmp"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/browsertest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

type args = map[string]any

// A session is a real browser on a test's site.
type session struct {
	*executor.Browser
	*sitetest.Site
	t    testing.TB
	view string
}

// open shows a site of one page, or of several if more are given as path and HTML.
func open(t *testing.T, html string, more ...string) *session {
	t.Parallel()
	site := sitetest.New(t, map[string]string{"/": html})
	for i := 0; i < len(more); i += 2 {
		site.Page(more[i], more[i+1])
	}
	return start(t, site, executor.Config{}).visit("/")
}

func start(t testing.TB, site *sitetest.Site, config executor.Config) *session {
	if config.AllowDomains == nil && config.Locale+config.CDPURL+config.ProfileDir+config.BrowserPath == "" {
		config.Within = browsertest.Warm(t)
	}
	config.BrowserPath, config.DownloadDir = cmp.Or(config.BrowserPath, browsertest.Need(t)), t.TempDir()
	browser, err := executor.Open(t.Context(), config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, browser.Close()) })
	return &session{Browser: browser, Site: site, t: t}
}

func (s *session) visit(path string) *session {
	s.must(call("browser_navigate", args{"url": s.URL + path}))
	s.look()
	return s
}

func (s *session) look() string {
	view, err := s.View(s.t.Context(), executor.ViewOptions{})
	require.NoError(s.t, err)
	s.view = view.String()
	return s.view
}

func (s *session) ref(element string, near ...string) string {
	s.t.Helper()
	refs := sitetest.Refs(s.view, element, near...)
	require.NotEmpty(s.t, refs, "no %s near %q in:\n%s", element, near, s.view)
	return refs[0]
}

// batch runs calls until one fails, and returns the last outcome and how many succeeded.
func (s *session) batch(calls ...executor.Call) (outcome executor.Outcome, done int, err error) {
	for i, c := range calls {
		if outcome, err = s.Do(s.t.Context(), c, &executor.CallOptions{Next: calls[i+1:]}); err != nil {
			break
		}
		done++
	}
	return outcome, done, err
}

func (s *session) must(calls ...executor.Call) executor.Outcome {
	s.t.Helper()
	outcome, _, err := s.batch(calls...)
	require.NoError(s.t, err, s.view)
	return outcome
}

func gated(gate executor.Gate) *executor.CallOptions { return &executor.CallOptions{Gate: gate} }

func call(tool string, a args) executor.Call { return executor.Call{Tool: tool, Args: a} }
func click(target string) executor.Call      { return call("browser_click", args{"target": target}) }
func typeIn(target, text string) executor.Call {
	return call("browser_type", args{"target": target, "text": text})
}

func choose(target string, values ...string) executor.Call {
	return call("browser_select_option", args{"target": target, "values": values})
}

func switchOn(target string) executor.Call {
	return call("browser_click", args{"target": target, "checked": true})
}

func drag(from, to string) executor.Call {
	return call("browser_drag", args{"startTarget": from, "endTarget": to})
}

// lastDid returns the last thing that the site's server was told of, or "".
func (s *session) lastDid() string {
	did := append([]string{""}, s.Did()...)
	return did[len(did)-1]
}

func withoutRefs(view string) string {
	return regexp.MustCompile(` \[ref=\w+\]`).ReplaceAllString(view, "")
}
