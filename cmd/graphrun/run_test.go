package main

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/internal/testkit/waittest"
)

// manualReader searches Python's manual, and summarises the top two pages.
func manualReader(byItsOwnBox bool) Script {
	return func(p Prompt) any {
		switch {
		case p.Kind == "extract":
			title := p.Match(`heading "([^"]+)"`)
			return Extraction(Object{"summary": "About " + title}, title)
		case p.N == 0 && byItsOwnBox:
			return Plan(Act(Call("browser_type", "target", p.Ref(`textbox "Quick search"`), "text", "logging cookbook", "submit", true)), Check("Search finished"))
		case p.N == 0:
			return Plan(Act(Call("search", "query", "logging cookbook")), Check("Search finished"))
		case p.N == 1:
			_, results, _ := strings.Cut(p.Page(), "Search finished")
			return Plan(Read(sitetest.Refs(results, `link "`)[:2]...))
		}
		return Pass("Two summaries.", "Logging Cookbook")
	}
}

func TestTheSearchGoalRunsOnPythonsManual(t *testing.T) {
	for _, way := range []string{"its own box", "the search tool"} {
		t.Run(way, func(t *testing.T) {
			u, manual := newUser(t), sitetest.Manual(t)
			model := u.model(manualReader(way == "its own box"))
			args := []string{"--goal", "search logging cookbook, summarise top 2 articles", "--json", "--search-url", manual.URL + "/search.html?q=%s"}
			if way == "its own box" {
				args = append(args, "--url", manual.URL)
			}
			p := u.run(0, args...)
			result := p.result()
			require.Len(t, result.Extracted, 2)
			assert.Contains(t, result.Extracted[0].URL, "/howto/logging-cookbook.html")
			assert.Contains(t, result.Extracted[1].URL, "/library/logging.config.html")
			assert.Len(t, model.Prompts(""), 5)
			for _, prompt := range model.Prompts("") {
				assert.Less(t, prompt.Size, 40_000)
			}
			assert.Regexp(t, `(?s)step 1.*✓ .*"logging cookbook".*step 3.*passed\nrun \S+: 3 steps, 5 model calls`, p.log.String())
			assert.NotContains(t, p.log.String(), "\x1b", "no colour off a terminal")
			left, err := os.ReadDir(u.dir)
			require.NoError(t, err)
			assert.Empty(t, left, "nothing is written into the working folder")
		})
	}
}

func TestAnAnswerDeepInALongRealPageIsInTheFirstView(t *testing.T) {
	u, manual := newUser(t), sitetest.Manual(t)
	view := u.run(0, "snapshot", "--url", manual.URL+"/library/os.html", "--goal", "In which version was os.getrandom added?").out.String()
	assert.Regexp(t, `(?s)getrandom ?\( ?size.{0,1000}New in version 3\.6`, view)
	assert.Less(t, len(view), 16_200)
	view = u.run(0, "snapshot", "--url", manual.URL+"/library/os.html", "--goal", "In which version was os.eventfd added?").out.String()
	entry, _, _ := strings.Cut(view[strings.Index(view, "Create and return an event file")+1:], "Read value from an")
	assert.Contains(t, entry, "New in version 3.10", "the end of a long entry")
}

// supportAgent works the console as its policy says, from what the prompts show.
func supportAgent(p Prompt) any {
	id := regexp.MustCompile(`CASE-\d+`).FindString(p.User)
	fact := func(pattern string) string { return regexp.MustCompile(pattern).FindStringSubmatch(p.User)[1] }
	switch p.N {
	case 0:
		return Plan(Retrieve(Click(p.Ref(`link "ORD`, id)), Call("read_text", "target", `label "Ordered item"`)),
			Retrieve(Click(p.Ref(`link "Stock"`)), Call("read_table", "target", "table")), Act(Click(`link "Inbox"`), Click(`link "`+id+`"`)))
	case 1:
		if item := fact(`/orders/\S+ "([^"]+)"`); fact(item+`","In stock":"(\d+)`) == "0" {
			return GiveUp("needs_human_review", item+" is out of stock.")
		}
	}
	return Pass("Replaced.", "Resolved with Replacement", Act(
		Call("browser_select_option", "target", p.Ref(`combobox "Resolution"`), "values", []string{"Replacement"}),
		Type(p.Ref(`textbox "Internal note"`), "Replacing "+p.Match(`(ORD-\d+)`)), Click(p.Ref(`button "Submit resolution"`))))
}

func TestTheDemoResolvesOneCaseAndLeavesTheOtherToAPerson(t *testing.T) {
	u := newUser(t)
	u.model(supportAgent)
	resolved := u.run(0, "demo", "CASE-4107")
	assert.Contains(t, resolved.log.String(), "has CASE-4107 as Resolved with Replacement\naudit log: CASE-4107 resolved with Replacement: Replacing ORD-1042")
	assert.True(t, strings.HasPrefix(resolved.out.String(), "Replaced.\n"))

	u.model(supportAgent)
	left := u.run(2, "demo", "--case", "CASE-4108", "--json")
	assert.Contains(t, left.log.String(), "has CASE-4108 as Open\nthe report is at", "and no audit entry")
	var keys map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(left.out.Bytes(), &keys))
	for _, key := range strings.Fields("run_id status reason answer data extracted downloads steps usage history") {
		assert.NotContains(t, []string{"", "null"}, string(keys[key]), key)
	}
}

func TestWithNoModelTheDemoFollowsThePolicyForAnyCase(t *testing.T) {
	u := newUser(t)
	assert.Contains(t, u.run(0, "demo", "CASE-4106").log.String(), "audit log: CASE-4106 resolved with Replacement: Order ORD-1039: Desk lamp ordered")
	left := u.run(2, "demo", "CASE-4108").log.String()
	assert.Contains(t, left, `stock is "0"`)
	assert.Contains(t, left, "has CASE-4108 as Open")
}

func TestCtrlCClosesTheBrowserAndPrintsWhatWasGathered(t *testing.T) {
	u, site, waiting := newUser(t), sitetest.New(t, map[string]string{"/": "<p>Code: K-9</p>"}), make(chan struct{})
	temp := shortTempDir(t)
	u.env = append(u.env, "TMPDIR="+temp, "OPENAI_API_KEY=sk-private")
	u.model(func(p Prompt) any {
		if p.N == 0 {
			return Plan(Retrieve(Call("read_text", "target", `label "Code"`)))
		}
		close(waiting)
		return http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	})
	p := u.start("--goal", "Read the code", "--url", site.URL)
	waittest.For(t, "the second prompt", waiting)
	children := processesIn(temp)
	if _, err := os.Stat("/proc/self"); err == nil {
		require.NotEmpty(t, children)
	}
	for _, pid := range children {
		environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
		assert.NotContains(t, string(environment), "sk-private")
	}
	require.NoError(t, p.Process.Signal(os.Interrupt))
	assert.Equal(t, 130, p.wait().code)
	assert.Contains(t, p.out.String(), "K-9")
	assert.Eventually(t, func() bool { return len(processesIn(temp)) == 0 }, 10*time.Second, 50*time.Millisecond)
	left, _ := os.ReadDir(temp)
	assert.Empty(t, left)
}

// shortTempDir is short enough for the browser to be started in it.
func shortTempDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "g")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// processesIn finds the server and the browser, which work in a folder under dir.
func processesIn(dir string) []int {
	var pids []int
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		var pid int
		if cwd, _ := os.Readlink(link); strings.HasPrefix(cwd, dir+"/") {
			_, _ = fmt.Sscanf(link, "/proc/%d", &pid)
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestARunningServerIsUsedAndLeftRunning(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{"/": `<button onclick="did('go'); this.after('Gone')">Go</button>`})
	browser := regexp.MustCompile(`browser: (.*)`).FindStringSubmatch(u.run(3, "doctor").out.String())[1] // doctor also installs the server
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	scripts, _ := filepath.Glob(filepath.Join(cache, "graphrun/playwright-mcp-*/node_modules/@playwright/mcp/cli.js"))
	_, port, _ := net.SplitHostPort(freeAddress(t))
	server := exec.Command("node", scripts[0], "--host", "127.0.0.1", "--port", port, "--allowed-hosts", "127.0.0.1:"+port, "--headless", "--isolated", "--no-sandbox", "--executable-path", browser)
	server.Dir = t.TempDir()
	require.NoError(t, server.Start())
	defer func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	}()
	awaitPort(t, "127.0.0.1:"+port)

	u.model(func(p Prompt) any { return Pass("Went.", "Gone", Act(Click(p.Ref(`button "Go"`)))) })
	for range 2 {
		u.run(0, "run", "--goal", "Go", "--url", site.URL, "--mcp-url", "http://127.0.0.1:"+port+"/mcp")
	}
	assert.Equal(t, []string{"go", "go"}, site.Did())
}
