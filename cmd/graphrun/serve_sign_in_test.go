//go:build server

package main

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/planner"
)

func TestInTheServerAForgottenSignInDoesNotComeBackWhenARunEnds(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, nil)
	var onPay atomic.Pointer[func()]
	site.HandleFunc("/pay", func(w http.ResponseWriter, _ *http.Request) {
		(*onPay.Load())()
		http.SetCookie(w, &http.Cookie{Name: "session", Value: rand.Text()})
		sitetest.Write(w, "All done")
	})
	site.HandleFunc("/desk", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "visit", Value: "1"})
		sitetest.Write(w, `<form method=post action=/pay><button>Pay now</button></form>`)
	})
	const noCookies = `{"cookies": [], "origins": []}`
	u.write("own.json", noCookies)
	s := u.serve("--hold", "1ms", "--storage-state", "own.json")
	s.call(201, "PUT /v1/recipes/press", pressing)

	host := strings.TrimPrefix(site.URL, "http://")
	kept := filepath.Join(u.state, "sign-ins", url.QueryEscape(host)+".json")
	require.NoError(t, os.MkdirAll(filepath.Dir(kept), 0o700))
	keep := func() { require.NoError(t, os.WriteFile(kept, []byte(noCookies), 0o600)) }
	forget := func() { s.call(204, "DELETE /v1/sign-ins/"+host, nil) }
	nothing := func() {}
	pay := func(before, whileParked, whilePaying func()) {
		before()
		onPay.Store(&whilePaying)
		run := s.submit(object{"recipe": "press", "url": site.URL + "/desk"})
		s.parks(run)
		whileParked()
		s.call(200, "POST "+run+"/answer", object{"approve": true})
		s.ends(run, planner.Passed)
	}

	pay(keep, forget, nothing)
	assert.NoFileExists(t, kept)
	own, err := os.ReadFile(filepath.Join(u.dir, "own.json"))
	require.NoError(t, err)
	assert.NotContains(t, string(own), "session", "nor does it move into the server's own file")

	s.kill()
	s = u.serve("--hold", "1ms")
	pay(nothing, keep, forget)
	assert.NoFileExists(t, kept)

	pay(keep, nothing, nothing)
	fresh, err := os.ReadFile(kept)
	require.NoError(t, err)
	assert.Contains(t, string(fresh), "session", "one that is not forgotten is kept fresh")
}
