package executor_test

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

func host(site *sitetest.Site) string { return strings.TrimPrefix(site.URL, "http://") }

func TestNoKindOfNavigationGetsPastTheFence(t *testing.T) {
	t.Parallel()
	other := sitetest.New(t, map[string]string{"/page": "outside"})
	away := other.URL + "/page"
	site := sitetest.New(t, map[string]string{
		"/meta": `<meta http-equiv=refresh content="0;url=` + away + `">`,
		"/": `<script src="` + other.URL + `/cdn.js"></script><iframe src="` + away + `"></iframe><a href="` + away + `">link</a> <a href=/302>302</a> <a href=/meta>meta</a>
<a href="` + away + `" target=_blank>tab</a> <a href=/302 target=_blank rel=noopener>tab302</a> <a href=# onclick="location = '` + away + `'; return false">script</a>
<a href=# onclick="window.open('` + away + `'); return false">popup</a> <form method=post action="` + away + `"><a href=# onclick="this.parentNode.submit(); return false">form</a></form>`,
	})
	site.Handle("/302", http.RedirectHandler(away, http.StatusFound))
	s := start(t, site, executor.Config{AllowDomains: []string{host(site), "*.example.com"}})
	for _, way := range []string{"link", "302", "meta", "tab", "tab302", "script", "popup", "form"} {
		_, _, err := s.visit("/").batch(click(`link "`+way+`"`), call("browser_wait_for", args{"time": 0.2}), call("browser_press_key", args{"key": "a"}))
		require.ErrorIs(t, err, executor.ErrFenced, way)
		require.Equal(t, cause.Fenced.About(host(other)), cause.Of(err))
	}
	_, _, err := s.visit("/").batch(call("browser_navigate", args{"url": away}))
	require.ErrorIs(t, err, executor.ErrFenced)
	pages, err := s.ReadLinks(t.Context(), []string{s.ref(`link "302"`), away}, nil)
	require.NoError(t, err)
	require.ErrorIs(t, pages[0].Err, executor.ErrFenced)
	require.ErrorIs(t, pages[1].Err, executor.ErrFenced)
	assert.Zero(t, other.Hits("/page"))
	assert.Positive(t, other.Hits("/cdn.js"))

	_, err = executor.Open(t.Context(), executor.Config{AllowDomains: []string{"a.test"}, MCPURL: other.URL + "/page"})
	require.ErrorContains(t, err, "cannot be put up")
}

func TestASecretIsTypedButNeverSeen(t *testing.T) {
	t.Parallel()
	const password, seed = `p&ss w"rd/é+1`, "JBSWY3DPEHPK3PXP"
	other := sitetest.New(t, map[string]string{"/": `<input aria-label=Inner oninput="did(this.value)">`})
	site := sitetest.New(t, map[string]string{"/": `<p>Hint: {{PW}}, e2, table2</p><input aria-label=Field id=f><button onclick="did(f.value)">Keep</button>
<button onclick="out.textContent = [f.value, f.value.toUpperCase(), btoa('x:' + unescape(encodeURIComponent(f.value)))].join(' '); document.cookie = 'c=' + encodeURIComponent(f.value);
history.pushState(0, '', '?' + new URLSearchParams({q: f.value}))">Echo</button><p id=out></p><iframe src="` + other.URL + `"></iframe>`})
	config := executor.Config{Secrets: executor.Secrets{{Name: "PW", Value: password, Host: host(site)}, {Name: "PIN", Value: "e2"}, {Name: "APP_TOTP", Value: seed}}}
	s := start(t, site, config).visit("/")
	assert.Contains(t, s.view, "Hint: {{!PW}}, {{PIN}}, table2")
	field, keep := s.ref(`textbox "Field"`), s.ref(`button "Keep"`)
	outcome := s.must(typeIn(field, "{{PIN}}"), click(keep), typeIn(field, "{{!PW}}"), click(keep), typeIn(field, "{{APP_TOTP}}"), click(keep),
		typeIn(field, "{{PW}}"), click(keep), click(s.ref(`button "Echo"`)))
	did := s.Did()
	assert.Equal(t, []string{"e2", "{{PW}}", password}, []string{did[0], did[1], did[3]})
	valid, err := totp.ValidateCustom(did[2], seed, time.Now(), totp.ValidateOpts{Digits: 6, Skew: 2})
	assert.True(t, valid, err)

	page, err := s.Read(t.Context())
	require.NoError(t, err)
	storage, err := s.Storage(t.Context())
	require.NoError(t, err)
	shown := strings.ToLower(outcome.String() + s.look() + page.View(executor.ViewOptions{}).String() + string(storage))
	assert.Contains(t, s.view, `?q={{PW}}`)
	for _, form := range []string{"ss w", url.QueryEscape("p&ss"), base64.StdEncoding.EncodeToString([]byte("x:" + password))[4:12]} {
		assert.NotContains(t, shown, strings.ToLower(form))
	}

	_, _, err = s.batch(typeIn(s.ref(`textbox "Inner"`), "{{PW}}"))
	require.ErrorContains(t, err, "only for "+host(site))
	_, _, err = s.batch(call("browser_navigate", args{"url": other.URL + "/leak?{{PW}}"}))
	require.ErrorContains(t, err, "only for")
	assert.Empty(t, other.Did())
	assert.Zero(t, other.Hits("/leak"))

	site.Page("/cookie", `<script>did(decodeURIComponent(document.cookie))</script>`)
	config.Storage = storage
	start(t, site, config).visit("/cookie")
	assert.Equal(t, "c="+password, site.Did()[4], "a stored cookie gets its secret back")
}

func TestTheGateSeesWhatWillReallyBeSetOff(t *testing.T) {
	s := open(t, `<form method=post action=/submit><label>Sum <input name=sum></label><input type=password aria-label=PIN value=1234><button type=button>Help</button><button>Pay now</button></form>
<div><input aria-label=Message><button>Send</button></div><a href=/wipe>Delete all</a><button onclick="confirm('Sure?')">Ask</button>
<div style="cursor:pointer;display:inline-block" aria-label=Card role=group>Old <button>Remove</button> one</div>`)
	var hits []string
	var form []executor.Field
	gate := func(_ context.Context, r executor.Resolved) error {
		if r.Hit.Role == "" {
			return nil
		}
		if hits = append(hits, r.Hit.Role+" "+r.Hit.Name); r.Posts {
			form = r.Form
		}
		if r.Hit.Name == "Ask" {
			return nil
		}
		return context.Canceled
	}
	for _, c := range []executor.Call{
		call("browser_type", args{"target": s.ref(`textbox "Sum"`), "text": "20", "submit": true}), typeIn(s.ref(`textbox "Message"`), "hi"),
		call("browser_press_key", args{"key": "Control+Enter"}), call("browser_navigate", args{"url": "/wipe"}), click(s.ref(`group "Card"`)),
		click(s.ref(`button "Ask"`)), call("browser_handle_dialog", args{"accept": true}),
	} {
		_, _ = s.Do(t.Context(), c, gated(gate))
	}
	assert.Equal(t, []string{"button Pay now", "button Send", "link Delete all", "button Remove", "button Ask", "dialog Sure?"}, hits)
	assert.Equal(t, []executor.Field{{Name: "Sum", Value: "20"}, {Name: "PIN", Value: "••••"}}, form)
	assert.Empty(t, s.Did())
	assert.Zero(t, s.Hits("/wipe"))
}

func TestJavaScriptRunsOnlyIfAllowedAndOnlyInThePage(t *testing.T) {
	s := open(t, `<title>Here</title>`)
	script := call("browser_evaluate", args{"function": "() => [document.title, typeof process, typeof context]"})
	_, _, err := s.batch(script)
	require.ErrorContains(t, err, "no tool")
	allowed := start(t, s.Site, executor.Config{AllowEval: true}).visit("/")
	assert.JSONEq(t, `["Here","undefined","undefined"]`, string(allowed.must(script).Data))
}
