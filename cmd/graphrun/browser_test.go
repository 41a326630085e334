//go:build linux

package main

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/installed"
	"github.com/graphrun/graphrun/internal/testkit/browsertest"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

func welcomed(Prompt) any { return Pass("In.", "Welcome") }

// daemon runs a program in a process group of its own until the test ends.
func daemon(t *testing.T, cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	require.NoError(t, cmd.Start(), "`make test` installs what is missing")
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	})
}

func TestALoginInAWindowIsUsedKeptFreshAndSeenToExpire(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{"/signin": `<h1>Sign in</h1><input type=password>`})
	var valid atomic.Value
	valid.Store("first")
	site.HandleFunc("/by-hand", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "first"})
		site.Record(r.UserAgent())
	})
	site.HandleFunc("/console", func(w http.ResponseWriter, r *http.Request) {
		if cookie, err := r.Cookie("session"); err != nil || cookie.Value != valid.Load() {
			http.Redirect(w, r, "/signin", http.StatusFound)
			return
		}
		valid.Store(valid.Load().(string) + "+")
		http.SetCookie(w, &http.Cookie{Name: "session", Value: valid.Load().(string)})
		sitetest.Write(w, "Welcome")
	})
	xvfb := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	number, err := xvfb.StdoutPipe()
	require.NoError(t, err)
	daemon(t, xvfb)
	display, err := bufio.NewReader(number).ReadString('\n')
	require.NoError(t, err)
	headless := u.env
	u.env, u.input = append(u.env, "DISPLAY=:"+strings.TrimSpace(display), "GRAPHRUN_BROWSER_PATH="+browsertest.Whole(t)), "\n" // the headless shell has no window
	u.run(0, "login", "--url", site.URL+"/by-hand", "--storage-state", "state.json")
	assert.NotContains(t, site.Did()[0], "Headless")

	u.env = headless
	u.model(welcomed)
	for range 2 { // the second passes only with the cookie that the first was given
		u.run(0, "--goal", "Look", "--url", site.URL+"/console", "--storage-state", "state.json")
	}
	valid.Store("expired")
	u.write("in.jsonl", `{"goal": "Look"}`+"\n"+`{"task": "Look again"}`)
	assert.Contains(t, u.run(2, "batch", "in.jsonl", "--out", "out.jsonl", "--url", site.URL+"/console", "--storage-state", "state.json").log.String(), "graphrun login")
	assert.Equal(t, 1, site.Hits("/signin"))
	assert.Empty(t, u.results())
}

func TestAProfileIsKeptAndHasOneUserAtATime(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{"/": `Welcome<script>did(localStorage.n = Number(localStorage.n || 0) + 1)</script>`})
	args := []string{"--goal", "Look", "--url", site.URL, "--profile", "profile"}
	u.env = append(u.env, "GRAPHRUN_BROWSER_PATH="+browsertest.Whole(t)) // the headless shell does not lock its profile
	u.model(func(p Prompt) any {
		if p.N == 0 {
			assert.Contains(t, u.start(args...).wait().log.String(), "in use by another browser")
			assert.Equal(t, 0, u.start(args[:4]...).wait().code, "a run with no profile passes meanwhile")
		}
		return welcomed(p)
	})
	u.run(0, args...)
	u.run(0, args...)
	assert.Equal(t, []string{"1", "1", "2"}, site.Did())
}

func TestAUsersOwnBrowserIsLeftAsItWasAndOnlyOurTabIsFenced(t *testing.T) {
	u, other := newUser(t), sitetest.New(t, map[string]string{"/mine": `<title>Mine</title><meta http-equiv=refresh content=1>`})
	site := sitetest.New(t, map[string]string{"/": `Welcome <a href="` + other.URL + `/away" target=_blank>Away</a>`})
	program, err := installed.Browser("")
	require.NoError(t, err)
	profile := shortTempDir(t)
	daemon(t, exec.Command(program, "--headless", "--no-sandbox", "--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--remote-debugging-port=0", "--user-data-dir="+profile, other.URL+"/mine"))
	require.Eventually(t, func() bool { return other.Hits("/mine") > 0 }, time.Minute, 20*time.Millisecond)
	port, err := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
	require.NoError(t, err)
	address := "http://127.0.0.1:" + strings.Fields(string(port))[0]

	u.model(func(p Prompt) any {
		if p.N == 0 {
			return Plan(Act(Click(p.Ref(`link "Away"`))))
		}
		before := other.Hits("/mine")
		assert.Eventually(t, func() bool { return other.Hits("/mine") > before }, time.Minute, 20*time.Millisecond)
		return welcomed(p)
	})
	assert.Contains(t, u.run(0, "--goal", "Look", "--url", site.URL, "--cdp", address, "--allow-domain", site.URL[len("http://"):]).log.String(), "outside the fence")
	assert.Zero(t, other.Hits("/away"))
	assert.EventuallyWithT(t, func(t *assert.CollectT) {
		response, err := http.Get(address + "/json/list")
		require.NoError(t, err)
		defer response.Body.Close()
		tabs, _ := io.ReadAll(response.Body)
		assert.Equal(t, 1, strings.Count(string(tabs), `"type": "page"`), string(tabs))
		assert.Contains(t, string(tabs), "/mine")
	}, 10*time.Second, 100*time.Millisecond)
}

func TestAProxyCarriesThePagesAndTheBrowserSendsNothingOfItsOwn(t *testing.T) {
	u, proxy := newUser(t), sitetest.New(t, nil)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		proxy.Record(r.Host + " " + r.UserAgent())
		sitetest.Write(w, "Welcome")
	}))
	defer front.Close()
	u.model(welcomed)
	u.run(0, "--goal", "Look", "--url", "http://intranet.test/", "--proxy", front.URL, "--browser-arg", "--user-agent=Mine")
	assert.Equal(t, []string{"intranet.test Mine"}, proxy.Did())
}

func TestACertificateOfNoAuthorityIsAcceptedOnlyOnRequest(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{"/": "Welcome"})
	secure := httptest.NewTLSServer(site.Config.Handler)
	defer secure.Close()
	assert.Contains(t, u.start("snapshot", "--url", secure.URL).wait().log.String(), "ERR_CERT")
	assert.Zero(t, site.Hits("/"))
	assert.Contains(t, u.run(0, "snapshot", "--url", secure.URL, "--ignore-https-errors").out.String(), "Welcome")
}
