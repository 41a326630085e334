//go:build linux

package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/shoptest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/internal/testkit/sizetest"
	"github.com/graphrun/graphrun/internal/testkit/waittest"
	"github.com/graphrun/graphrun/planner"
)

// strike sends a signal to graphrun, or to the server or the browser that works under temp.
func strike(p *process, temp, victim string, signal syscall.Signal) {
	if victim == "graphrun" {
		_ = p.Process.Signal(signal)
		return
	}
	for _, pid := range processesIn(temp) {
		command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
		if strings.Contains(string(command), map[string]string{"server": "cli.js", "browser": "--remote-debugging-pipe"}[victim]) {
			_ = syscall.Kill(pid, signal)
		}
	}
}

func requireNothingLeft(t *testing.T, temp string) {
	require.Eventually(t, func() bool {
		left, _ := filepath.Glob(filepath.Join(temp, "*"))
		return len(processesIn(temp))+len(left) == 0
	}, 20*time.Second, 50*time.Millisecond)
}

func TestAnOrderWhoseReplyWasNeverSeenIsRepeatedOnlyOnAYes(t *testing.T) {
	u, shop, temp, taken := newUser(t), shoptest.New(t), shortTempDir(t), make(chan struct{})
	u.env = append(u.env, "TMPDIR="+temp)
	u.model(shoptest.Buyer("tea"))
	shop.OnOrder.Store(new(func(r *http.Request) { close(taken); <-r.Context().Done() }))
	p := u.start("--goal", "Order tea", "--url", shop.URL, "--approval", "auto", "--run-id", "r", "--allow-domain", "127.0.0.1")
	waittest.For(t, "the order", taken)
	assert.Contains(t, u.run(3, "resume", "r").log.String(), "going in another process")
	strike(p, temp, "server", syscall.SIGSTOP) // even a child that hangs does not outlive us
	strike(p, temp, "graphrun", syscall.SIGKILL)
	p.wait()
	requireNothingLeft(t, temp)
	shop.OnOrder.Store(nil)

	assert.Regexp(t, `r +unfinished .*Order tea`, u.run(0, "runs", "list").out.String())
	assert.Regexp(t, `(?s)may have taken effect.*graphrun resume r --approve`, u.run(2, "resume", "r").log.String())
	assert.Equal(t, []string{"tea"}, shop.Did())
	u.run(0, "runs", "prune", "--older-than", "0s") // which keeps a run that waits
	u.run(0, "resume", "r", "--approve")
	assert.Equal(t, []string{"tea", "tea"}, shop.Did())

	assert.Regexp(t, `(?s)"allow-domain":\["127.0.0.1"\]`, u.run(0, "runs", "show", "r", "--json").out.String())
	u.run(0, "runs", "prune", "r")
	assert.Equal(t, "[]\n", u.run(0, "runs", "list", "--json").out.String())
}

func TestACookieThatCameWithAPageOutlivesAKill(t *testing.T) {
	for _, start := range []string{"/enter", "/lobby"} { // the cookie comes with the start address, or with a link
		t.Run(start, func(t *testing.T) {
			u, shop, reached := newUser(t), shoptest.New(t), make(chan struct{}, 10)
			shop.HandleFunc("GET /lobby", func(w http.ResponseWriter, _ *http.Request) { sitetest.Write(w, `<a href=/enter>Enter</a>`) })
			shop.HandleFunc("GET /enter", func(w http.ResponseWriter, r *http.Request) {
				http.SetCookie(w, &http.Cookie{Name: "cart", Value: "cart-cookie", HttpOnly: true})
				http.Redirect(w, r, "/checkout", http.StatusSeeOther)
			})
			shop.HandleFunc("GET /slow", func(_ http.ResponseWriter, r *http.Request) {
				reached <- struct{}{}
				<-r.Context().Done()
			})
			slow := Call("browser_navigate", "url", shop.URL+"/slow")
			u.model(func(p Prompt) any {
				switch {
				case p.N > 0:
					return shoptest.Buyer("tea")(p)
				case start == "/lobby":
					return Plan(Act(Click(p.Ref(`link "Enter"`)), slow))
				}
				return Plan(Act(slow))
			})
			p := u.start("--goal", "Order tea from "+shop.URL+"/slow", "--url", shop.URL+start, "--approval", "auto", "--run-id", "r")
			waittest.For(t, "the slow page", reached)
			strike(p, "", "graphrun", syscall.SIGKILL)
			p.wait()

			u.run(0, "resume", "r")
			assert.Equal(t, []string{"tea"}, shop.Did())
		})
	}
}

func TestAHungBrowserIsReplacedWithinTheRun(t *testing.T) {
	u, shop, temp := newUser(t), shoptest.New(t), shortTempDir(t)
	u.env = append(u.env, "TMPDIR="+temp)
	u.model(func(p Prompt) any {
		if p.N == 1 {
			strike(nil, temp, "browser", syscall.SIGSTOP)
		}
		return shoptest.Buyer("tea")(p)
	})
	assert.Contains(t, u.run(0, "--goal", "Order tea", "--url", shop.URL, "--approval", "auto").log.String(), "the browser was lost")
	assert.Equal(t, []string{"tea"}, shop.Did())
	requireNothingLeft(t, temp)
}

var kills = flag.Uint64("kills", sizetest.Cases(3, 6), "how many seeded points to kill at; `make test-faults` takes 50")

func TestKillsNeverGiveTwoOrdersAFalsePassOrALeftProcess(t *testing.T) {
	var passed atomic.Int32
	t.Cleanup(func() { t.Logf("%d of %d runs passed; the rest stopped to ask a person", passed.Load(), *kills) })
	for seed := range *kills {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			u, shop, temp, random := newUser(t), shoptest.New(t), shortTempDir(t), rand.New(rand.NewPCG(seed, 3))
			victim, moment := []string{"graphrun", "server", "browser"}[seed%3], random.IntN(4)
			// The kill comes a little after one of the three prompts, or after the order.
			reached := make(chan struct{}, 10)
			u.env = append(u.env, "TMPDIR="+temp)
			u.model(func(p Prompt) any {
				if p.N == moment && moment < 3 {
					reached <- struct{}{}
				}
				return shoptest.Buyer("tea")(p)
			})
			if moment == 3 {
				shop.OnOrder.Store(new(func(*http.Request) { reached <- struct{}{} }))
			}
			p := u.start("--goal", "Order tea", "--url", shop.URL, "--approval", "auto", "--run-id", "r", "--json")
			waittest.For(t, "the moment to kill", reached)
			time.Sleep(time.Duration(random.IntN([]int{400, 400, 30, 100}[moment])) * time.Millisecond)
			strike(p, temp, victim, syscall.SIGKILL)
			if p.wait().code < 0 {
				p = u.start("resume", "r", "--json").wait()
			}
			result := p.result()
			require.LessOrEqual(t, len(shop.Did()), 1)
			if result.Status == planner.Passed {
				require.Len(t, shop.Did(), 1)
				passed.Add(1)
			} else {
				require.NotEqual(t, 2, moment, "once the order's answer was seen, nothing is in doubt: %s", &p.log)
				require.NotNil(t, result.Question, "%s: %s", victim, &p.log)
				require.Equal(t, planner.NeedsHumanReview, result.Status, "%s: %s", victim, &p.log)
			}
			requireNothingLeft(t, temp)
		})
	}
}
