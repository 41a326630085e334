package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/planner/recipe"
)

// An orderDesk lists orders to a user who has signed in. It records each order that is copied, and each note.
type orderDesk struct {
	*sitetest.Site
	mu     sync.Mutex
	orders []string
}

const deskPassword = "tr0ub4dor-and-3"

func newOrderDesk(t *testing.T, orders ...string) *orderDesk {
	d := &orderDesk{orders: orders, Site: sitetest.New(t, map[string]string{
		"/login": `<form method=post action=/session><label>User <input name=user></label><label>Password <input type=password name=password></label><button>Sign in</button></form>`,
	})}
	d.HandleFunc("POST /session", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("password") == deskPassword {
			http.SetCookie(w, &http.Cookie{Name: "user", Value: "ann"})
		}
		http.Redirect(w, r, "/orders", http.StatusSeeOther)
	})
	signedIn := func(pattern string, page func(*http.Request) string) {
		d.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if _, err := r.Cookie("user"); err != nil {
				http.Redirect(w, r, "/login", http.StatusSeeOther)
				return
			}
			d.mu.Lock()
			defer d.mu.Unlock()
			sitetest.Write(w, page(r))
		})
	}
	signedIn("GET /orders", func(*http.Request) string {
		row := func(i int) string { return fmt.Sprintf(`<tr><td><a href=/orders/%s>%[1]s</a><td>open`, d.orders[i-1]) }
		return `<a href=/notes>Notes</a><table><tr><th>Number<th>State` + sitetest.Repeat(len(d.orders), row) + `</table>`
	})
	signedIn("GET /orders/{id}", func(r *http.Request) string {
		return `<form method=post action=/orders/` + r.PathValue("id") + `/copy><button>Copy</button></form>`
	})
	signedIn("POST /orders/{id}/copy", func(r *http.Request) string {
		d.Record("copied " + r.PathValue("id"))
		return `<p role=status>Order copied</p>`
	})
	signedIn("GET /notes", func(*http.Request) string {
		return `<form method=post action=/notes><label>Note <input name=note></label><button>Add</button></form>`
	})
	signedIn("POST /notes", func(r *http.Request) string {
		d.Record("noted " + r.FormValue("note"))
		return `<p role=status>Note added</p>`
	})
	return d
}

func (d *orderDesk) add(order string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.orders = append(d.orders, order)
}

// text makes a call that must succeed, and returns what the client's model is shown.
func (c goClient) text(tool string, args Object) string {
	c.t.Helper()
	result := c.call(tool, args)
	require.False(c.t, result.IsError, result.Content[0].Text)
	return result.Content[0].Text
}

// refusal is text for a call that must fail.
func (c goClient) refusal(tool string, args Object) string {
	c.t.Helper()
	result := c.call(tool, args)
	require.True(c.t, result.IsError, result.Content[0].Text)
	return result.Content[0].Text
}

func (c goClient) signInTo(desk *orderDesk) {
	c.text("browser_navigate", Object{"url": desk.URL + "/orders"})
	c.text("browser_batch", Object{"calls": []Object{Type(`label "User"`, "ann"), Type(`label "Password"`, deskPassword), Click(`button "Sign in"`)}})
}

const copyingProgram = `version: 3
goal: Copy each new order
url: SITE/orders
sign_in:
  - url: SITE/login
    steps:
      - {tool: browser_type, target: label "User", args: {text: ann}}
      - {tool: browser_type, target: label "Password", args: {text: ` + deskPassword + `}}
      - {tool: browser_click, target: button "Sign in"}
steps:
  - {tool: read_table, args: {target: table}, as: orders}
  - for_each: orders
    once: item.Number
    steps:
      - {tool: browser_navigate, args: {url: '/orders/{{item.Number}}'}}
      - {tool: browser_click, target: button "Copy"}
      - check: {text: Order copied}
`

func TestAClientTeachesTwoJobsWithNoModelAndTheyReplayOnOtherData(t *testing.T) {
	u, desk := newUser(t), newOrderDesk(t, "101", "102")
	client := connect(t, u.overStdio("--recipes", "recipes"), "", nil)
	client.signInTo(desk)
	client.text("read_table", Object{"target": "table"})
	client.refusal("browser_click", Object{"target": `button "No such button"`})
	for _, order := range []string{"101", "102"} {
		client.text("browser_batch", Object{"calls": []Object{Call("browser_navigate", "url", desk.URL+"/orders/"+order), Click(`button "Copy"`)}})
	}
	draft := client.text("browser_save_recipe", Object{"name": "copy", "goal": "Copy each new order"})
	assert.Contains(t, draft, "The recipe is proven.")
	assert.Contains(t, draft, "Warning: the goal says all or every, and the recipe has no loop")
	assert.Contains(t, draft, u.read("recipes/copy.yaml"))

	program := strings.ReplaceAll(copyingProgram, "SITE", desk.URL)
	onlyOne := strings.Replace(program, "for_each: orders", "for_each: take(orders, 1)", 1)
	assert.Contains(t, client.refusal("browser_save_recipe", Object{"name": "copy", "yaml": onlyOne}), "disproven. It did not send POST /orders/{id}/copy for 102")
	assert.Contains(t, draft, u.read("recipes/copy.yaml"), "the file that works has stayed")
	assert.Contains(t, client.text("browser_save_recipe", Object{"name": "copy", "yaml": program}), "The recipe is proven.")

	client.text("browser_batch", Object{"calls": []Object{Call("browser_navigate", "url", desk.URL+"/notes"), Type(`label "Note"`, "Call Bob"), Click(`button "Add"`)}})
	second := client.text("browser_save_recipe", Object{"name": "note", "goal": "Note {{what}}", "vars": Object{"what": "Call Bob"}})
	assert.Contains(t, second, "The recipe is proven.")
	for _, file := range []string{"copy.yaml", "copy.yaml.draft", "note.yaml"} {
		assert.NotContains(t, u.read("recipes/"+file), deskPassword)
	}
	require.Equal(t, []string{"copied 101", "copied 102", "noted Call Bob"}, desk.Did(), "no proof has touched the site")

	desk.add("103")
	u.env = append(u.env, "PASSWORD="+deskPassword)
	u.run(0, "replay", "recipes/copy.yaml", "--secret", "PASSWORD")
	u.run(0, "replay", "recipes/note.yaml", "--secret", "PASSWORD", "--var", "what=Pay Cy")
	assert.Equal(t, []string{"copied 103", "noted Pay Cy"}, desk.Did()[3:])
}

func TestALaterRecipeKeepsBasicAuthenticationAndChecksAJobThatSendsNothing(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, nil)
	site.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != deskPassword {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		sitetest.Write(w, `<button onclick="$('p').append('The list is sorted')">Sort</button><button onclick="did('counted')">Count</button><p></p>`)
	})
	client := connect(t, u.overStdio("--recipes", "recipes"), "", nil)
	client.text("browser_batch", Object{"calls": []Object{Call("browser_navigate", "url", strings.Replace(site.URL, "//", "//ann:"+deskPassword+"@", 1)), Click(`button "Sort"`)}})
	assert.Contains(t, client.text("browser_save_recipe", Object{"name": "sort", "goal": "Sort"}), "checks:\n  - The list is sorted")
	client.text("browser_click", Object{"target": `button "Count"`})
	assert.Contains(t, client.text("browser_save_recipe", Object{"name": "count", "goal": "Count"}), "The recipe is proven.")
	assert.NotContains(t, u.read("recipes/sort.yaml")+u.read("recipes/count.yaml"), deskPassword)

	u.env = append(u.env, "URL_PASSWORD="+deskPassword)
	u.run(0, "replay", "recipes/count.yaml", "--secret", "URL_PASSWORD")
	assert.Equal(t, []string{"counted", "counted"}, site.Did())
}

func TestAClientsProgramIsTriedRunOncePerKeyAndProvenByThatRun(t *testing.T) {
	u, desk := newUser(t), newOrderDesk(t, "101", "102")
	u.env = append(u.env, "PASSWORD="+deskPassword)
	server := func() goClient {
		return connect(t, u.overStdio("--recipes", "recipes", "--secret", "PASSWORD"), "", nil)
	}
	client := server()
	program := strings.NewReplacer("SITE", desk.URL, deskPassword, "'{{PASSWORD}}'", "sign_in:", "secrets: [PASSWORD]\nsign_in:").Replace(copyingProgram)
	tried := client.call("browser_run_task", Object{"recipe": "copy", "yaml": program, "dry_run": true}).StructuredContent
	require.NotNil(t, tried.DryRun, tried.Reason)
	assert.Len(t, tried.DryRun.WouldSend, 2)
	assert.Empty(t, desk.Did())

	request := Object{"recipe": "copy", "yaml": program, "idempotency_key": "monday"}
	var runIDs [2]string
	var both sync.WaitGroup
	for i := range runIDs {
		both.Go(func() { runIDs[i] = client.call("browser_run_task", request).StructuredContent.RunID })
	}
	both.Wait()
	require.NotEmpty(t, runIDs[0])
	assert.Equal(t, runIDs[0], runIDs[1])
	desk.add("103")
	restarted := server()
	again := restarted.call("browser_run_task", request)
	assert.EqualValues(t, "passed", again.StructuredContent.Status)
	assert.Contains(t, again.Content[1].Text, "was used before")
	assert.Contains(t, restarted.refusal("browser_start_task", Object{"recipe": "copy", "yaml": program, "limit": 1, "idempotency_key": "monday"}), "came with another request")
	assert.Equal(t, []string{"copied 101", "copied 102"}, desk.Did())

	assert.Contains(t, client.text("browser_save_recipe", Object{"name": "copy", "yaml": program, "run_id": runIDs[0]}), "The recipe is proven.")
	next := Object{"recipe": "copy", "idempotency_key": "tuesday"}
	started := client.call("browser_start_task", next).StructuredContent.RunID
	assert.Equal(t, started, client.call("browser_start_task", next).StructuredContent.RunID)
	assert.EqualValues(t, "passed", client.call("browser_get_task", Object{"run_id": started, "wait": 50}).StructuredContent.Status)
	assert.Equal(t, []string{"copied 101", "copied 102", "copied 103"}, desk.Did())
}

func TestAYesThatIsSentAgainDoesNotAnswerTheNextQuestion(t *testing.T) {
	u := newUser(t)
	site := sitetest.New(t, map[string]string{"/": giftPage})
	client := connect(t, u.overStdio("--recipes", "recipes", "--approval", "ask"), "", nil)
	program := "version: 3\ngoal: Give and pay\nurl: " + site.URL + `
steps: [{tool: browser_click, target: button "Send gift"}, {tool: browser_click, target: button "Pay"}]
checks: [Paid]`
	parked := client.call("browser_run_task", Object{"recipe": "give", "yaml": program}).StructuredContent
	yes := Object{"run_id": parked.RunID, "approve": true, "idempotency_key": "first"}
	for range 2 {
		assert.Contains(t, client.call("browser_resume_task", yes).StructuredContent.Reason, "Pay")
	}
	assert.Equal(t, []string{"gift"}, site.Did())
}

func TestAClientsRecipeIsCheckedAndStaysInItsFolder(t *testing.T) {
	u := newUserWithNoBrowser(t)
	folder := filepath.Join(u.dir, "recipes")
	require.NoError(t, os.Mkdir(folder, 0o700))
	u.write("outside.yaml", "untouched")
	for _, link := range []string{"linked.yaml", "drafted.yaml.draft"} {
		require.NoError(t, os.Symlink("../outside.yaml", filepath.Join(folder, link)))
	}
	client := connect(t, u.overStdio("--recipes", "recipes"), "", nil)
	const good = "version: 3\ngoal: Read it\nurl: https://example.org\nsteps:\n  - {tool: read_table, args: {target: table}, as: rows}\n"
	for _, name := range []string{"../outside", filepath.Join(u.dir, "outside"), `..\outside`, "a/b", ".hidden", "", "linked", "drafted"} {
		client.refusal("browser_save_recipe", Object{"name": name, "yaml": good})
		client.refusal("browser_check_recipe", Object{"name": name})
	}
	assert.Equal(t, "untouched", u.read("outside.yaml"))

	for mistake, line := range map[string]string{"  - {tool: browser_clik, target: button \"Go\"}": "line 6", "  - {use: ../outside.yaml}": "outside the folder", "checkz: [Done]": "line 6"} {
		for _, tool := range []string{"browser_check_recipe", "browser_save_recipe"} {
			assert.Contains(t, client.refusal(tool, Object{"name": "rows", "yaml": good + mistake}), line)
		}
	}
	assert.Contains(t, client.refusal("browser_save_recipe", Object{"name": "rows", "goal": "Read it"}), "do the job first")
	withPassword := strings.ReplaceAll(copyingProgram, "SITE", "https://example.org")
	assert.Contains(t, client.refusal("browser_save_recipe", Object{"name": "rows", "yaml": withPassword}), "type {{PASSWORD}} there")
	assert.Contains(t, client.refusal("browser_save_recipe", Object{"name": "rows", "yaml": strings.Replace(good, "//", "//ann:hunter22@", 1)}), "password in its url")
	withSecret := strings.Replace(withPassword, deskPassword, "'{{PASSWORD}}'", 1) + "secrets: [PASSWORD]"
	assert.Contains(t, client.text("browser_save_recipe", Object{"name": "copy", "yaml": withSecret}), "needs the secret PASSWORD")
	assert.NoFileExists(t, filepath.Join(folder, "rows.yaml"))

	assert.Contains(t, client.text("browser_save_recipe", Object{"name": "rows", "yaml": good}), "The recipe is unproven.")
	assert.Contains(t, client.refusal("browser_save_recipe", Object{"name": "rows.yaml", "yaml": strings.Replace(good, "Read it", "Another", 1)}), "replaces no recipe")
	assert.Contains(t, client.text("browser_check_recipe", Object{"name": "rows"}), "goal: Read it")
	assert.Contains(t, connect(t, u.overStdio(), "", nil).refusal("browser_save_recipe", Object{"name": "rows", "yaml": good}), "--recipes DIR")
}

func TestTheMCPServerAnswersToAnotherHostOnlyIfItIsTold(t *testing.T) {
	u := newUserWithNoBrowser(t)
	assert.Contains(t, u.run(3, "mcp", "--http", "127.0.0.1:0", "--allow-host", "mcp.example.org").log.String(), "needs a token")
	for flags, byHost := range map[string]map[string]int{
		"":             {"localhost": 200, "mcp.example.org": 403},
		"--token open": {"localhost": 200, "mcp.example.org": 403},
		"--token open --allow-host mcp.example.org": {"localhost": 200, "MCP.example.org:443": 200, "mcp.example.org.example.com": 403},
	} {
		p := u.start(append([]string{"mcp", "--http", "127.0.0.1:0"}, strings.Fields(flags)...)...)
		t.Cleanup(func() { p.wait() })
		address := p.await(`serving MCP at (\S+)`)[1]
		for host, status := range byHost {
			const hello = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
			request, _ := http.NewRequest(http.MethodPost, address, strings.NewReader(hello))
			request.Host, request.Header = host, http.Header{"Authorization": {"Bearer open"}, "Content-Type": {"application/json"}}
			response, err := http.DefaultClient.Do(request)
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
			assert.Equal(t, status, response.StatusCode, "%s with %q", host, flags)
		}
	}
}

func TestTheSkillHasItsFormatAndTeachesOnlyRecipesAndToolsThatExist(t *testing.T) {
	u := newUserWithNoBrowser(t)
	text := u.run(0, "skill").out.String()
	parts := strings.SplitN(text, "---\n", 3)
	require.Empty(t, parts[0])
	var front struct{ Name, Description string }
	require.NoError(t, yaml.Unmarshal([]byte(parts[1]), &front))
	assert.Equal(t, "graphrun", front.Name)
	assert.NotEmpty(t, front.Description)
	assert.LessOrEqual(t, len(front.Description), 1024)
	assert.Less(t, strings.Count(text, "\n"), 500)
	assert.NotContains(t, text, "<language>")

	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(text, -1)
	require.NotEmpty(t, examples)
	for _, example := range examples {
		_, err := recipe.Check([]byte(example[1]))
		assert.NoError(t, err, example[1])
	}
	var offered []string
	for tool, err := range connect(t, u.overStdio("--recipes", "recipes"), "", nil).Tools(t.Context(), nil) {
		require.NoError(t, err)
		offered = append(offered, tool.Name)
	}
	for _, name := range regexp.MustCompile(`\b(browser|read)_[a-z_]+`).FindAllString(text, -1) {
		assert.True(t, slices.Contains(offered, name), name)
	}
}
