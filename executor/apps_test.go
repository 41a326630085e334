//go:build apps

package executor_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/giteatest"
	"github.com/graphrun/graphrun/internal/testkit/widgettest"
)

func TestAppsOfRealLibrariesTakeEachIntentInOneCall(t *testing.T) {
	contract := filepath.Join(t.TempDir(), "contract.txt")
	require.NoError(t, os.WriteFile(contract, []byte("terms"), 0o600))
	const code = "function next() {\n  return 2;\n}"
	for page, steps := range map[string][]struct {
		call       executor.Call
		did, shows string
	}{
		"antd": {
			{choose(`label "Plan"`, "Pro"), "Plan=Pro", `combobox "Plan" value="Pro"`},
			{choose(`label "Depot"`, "Depot 187"), "Depot=Depot 187", `value="Depot 187"`},
			{choose(`label "Region"`, "Depot 19"), "Region=Depot 19", `value="Depot 19"`},
			{choose(`label "Tags"`, "vip", "late"), "Tags=vip,late", `value="vip, late"`},
			{switchOn(`label "Newsletter"`), "Newsletter=true", `switch "Newsletter" checked`},
			{switchOn(`checkbox "I agree"`), "Terms=true", `checkbox "I agree" checked`},
			{switchOn(`radio "M"`), "Size=M", `radio "M" checked`},
			{switchOn(`radio "Weekly"`), "View=Weekly", `radio "Weekly" checked`},
			{typeIn(`label "Start"`, "2027-03-05"), "Start=2027-03-05", `value="2027-03-05"`},
			{typeIn(`label "Renewal"`, "2024-02-29"), "Renewal=2024-02-29", `value="2024-02-29"`},
			{typeIn(`label "Volume"`, "73"), "Volume=73", `slider "Volume" value="73"`},
			{typeIn(`label "Seats"`, "12"), "Seats=12", `value="12"`},
			{typeIn(`label "Code"`, "493817"), "Code=493817", `value="7"`},
			{call("browser_file_upload", args{"target": `text "Drop the contract here"`, "paths": []string{contract}}), "Contract=contract.txt", "contract.txt"},
			{choose(`button "More"`, "Export"), "menu=Export", ""},
			{click(`button "Save"`), "saved", ""},
			{click(`button "Invite"`), "saved", "dialog \"Invite a user\""},
			{choose(`label "Role"`, "Admin"), "Role=Admin", "the page behind is hidden"},
			{click(`button "OK" in "Invite a user"`), "invited", `tab "Orders" selected`},
		},
		"mui": {
			{choose(`label "Stage"`, "Live"), "Stage=Live", `value="Live"`},
			{choose(`label "Teams"`, "Design", "Legal"), "Teams=Design,Legal", `value="Design, Legal"`},
			{choose(`label "Office"`, "City 140"), "Office=City 140", `value="City 140"`},
			{choose(`label "Markets"`, "City 2", "City 77"), "Markets=City 2,City 77", "City 77"},
			{switchOn(`label "Public"`), "Public=true", `"Public" checked`},
			{switchOn(`label "Billable"`), "Billable=true", `checkbox "Billable" checked`},
			{typeIn(`label "Budget"`, "65"), "Budget=65", `slider "Budget" value="65"`},
			{click(`tab "Files"`), "Budget=65", `textbox "Owner" invalid`},
			{click(`button "Close project"`), "Budget=65", "the page behind is hidden"},
			{click(`button "Yes"`), "closed", `tab "Files" selected`},
		},
		"editor": {
			{typeIn(`label "Source"`, code), "", `value="function next() {\n  return 2;\n}"`},
			{call("browser_type", args{"target": "textbox", "oldText": "2", "text": "3"}), "", "return 3"},
			{click(`button "Save"`), "function next() {\n  return 3;\n}", ""},
		},
		"board": {
			{drag(`text "Fix login"`, `generic "Done"`), "Fix login=done 0", ""},
			{drag(`text "Write tests"`, `generic "Doing"`), "Write tests=doing 1", ""},
			{drag(`text "Write tests"`, `text "Draw logo"`), "Write tests=doing 0", ""},
		},
		"grid": {
			{typeIn(`cell "14" in "P-3"`, "55"), "P-3=55", "1000 rows"},
			{choose(`cell "red" in "P-5"`, "blue"), "P-5=blue", ""},
		},
	} {
		t.Run(page, func(t *testing.T) {
			s := start(t, widgettest.New(t), executor.Config{Files: []string{contract}}).visit("/" + page)
			t.Log(s.view)
			for _, step := range steps {
				outcome, _, err := s.batch(step.call)
				assert.NoError(t, err, step.call)
				t.Log(step.call.Args, "→", outcome)
				assert.Equal(t, step.did, s.lastDid(), step.call)
				assert.Contains(t, withoutRefs(s.look()), step.shows, step.call)
			}
		})
	}
}

func TestAppsGridsAreReadWholeUnderTheirHeadings(t *testing.T) {
	s := start(t, widgettest.New(t), executor.Config{})
	read := func(page string) (rows []map[string]string) {
		outcome := s.visit(page).must(call("read_table", args{"target": "table"}))
		require.NoError(t, json.Unmarshal(outcome.Data, &rows))
		assert.False(t, outcome.Partial)
		return rows
	}
	parts := read("/grid")
	require.Len(t, parts, 1000)
	assert.Equal(t, map[string]string{"Part": "P-1000", "Stock": "63", "Shelf": "S3", "Maker": "Maker 4", "Colour": "blue", "Price": "999.5"}, parts[999])
	sales := read("/wide")
	require.Len(t, sales, 3)
	assert.Len(t, sales[2], 31)
	assert.Equal(t, []string{"West", "315", "330"}, []string{sales[2]["Shop"], sales[2]["Week 15"], sales[2]["Week 30"]})
	assert.Len(t, read("/tables?virtual"), 95)
	orders := read("/antd")
	require.Len(t, orders, 8)
	assert.Equal(t, "70", orders[7]["Total"])
}

func TestAppsGridsAreScrolledToARowThatIsNotDrawn(t *testing.T) {
	s := start(t, widgettest.New(t), executor.Config{}).visit("/grid")
	assert.JSONEq(t, `"63"`, string(s.must(stockOf("P-1000")).Data))
}

func TestAppsPagedTablesAreReadToTheirEndOrSayThatTheyGoOn(t *testing.T) {
	s := start(t, widgettest.New(t), executor.Config{})
	read := func(page, next string) executor.Outcome {
		return s.visit(page).must(call("read_table", args{"next": next}))
	}
	assert.Len(t, s.rows(read("/paged", `button "Next Page"`)), 120)
	assert.Len(t, s.rows(read("/tables", `button "right"`)), 95)
	assert.Len(t, s.rows(read("/tables", "auto")), 95)
	assert.True(t, read("/tables", "").Partial)
	assert.NotEmpty(t, read("/tables", `button "Onward"`).Stopped)
}

// signIn opens a browser that is signed in to Gitea.
func signIn(t testing.TB, gitea *giteatest.Gitea, config executor.Config) *session {
	s := start(t, widgettest.New(t), config)
	s.settled(call("browser_navigate", args{"url": gitea.URL + "/user/login"}))
	s.settled(typeIn(`label "Username or Email Address"`, giteatest.User), typeIn(`label "Password"`, giteatest.Password), click(`button "Sign In"`))
	return s
}

// settled runs calls that must leave no request unanswered, and looks at the page.
func (s *session) settled(calls ...executor.Call) {
	s.t.Helper()
	outcome := s.must(calls...)
	assert.False(s.t, outcome.Has(executor.Unanswered))
	s.look()
}

func TestAppsGiteaIsSignedInToLabelledAndClosed(t *testing.T) {
	gitea := giteatest.Start(t)
	repository := gitea.Repository("shop", []string{"Printer jams", "Billing fails"}, func(int) []string { return []string{"stale"} })
	gitea.API(http.MethodPost, "/repos/"+giteatest.User+"/shop/milestones", args{"title": "Spring"}, nil)
	s := signIn(t, gitea, executor.Config{})
	s.settled(call("browser_navigate", args{"url": repository + "/issues"}))
	s.settled(click(`link "Billing fails"`))
	s.settled(choose(`text "Labels"`, "bug", "docs"), choose(`combobox "Milestone"`, "Spring"), choose(`combobox "Assignees"`, giteatest.User))
	s.settled(choose(`text "Labels"`, "bug", "docs")) // which it has by now
	s.settled(click(`button "Close Issue"`))

	closed := gitea.Issues("shop", "closed")
	require.Len(t, closed, 1)
	assert.Equal(t, "Billing fails", closed[0].Title)
	assert.Len(t, closed[0].Labels, 2)
}

func TestAppsGiteasEditorTakesAWholeFileOrAPartOfOne(t *testing.T) {
	gitea := giteatest.Start(t)
	repository := gitea.Repository("shop", nil, nil)
	s := signIn(t, gitea, executor.Config{})
	contentOf := func(name string) string {
		var file struct{ Content []byte }
		gitea.API(http.MethodGet, "/repos/"+giteatest.User+"/shop/contents/"+name, nil, &file)
		return string(file.Content)
	}
	for name, text := range map[string]string{
		"short.txt": "One line",
		"code.py":   "def total(items):\n    if items:\n        return sum(items)\n    return 0",
		"long.md":   "# Title\n" + strings.Repeat("A line that is long enough to be wrapped. ", 9) + strings.Repeat("\n- item", 400),
	} {
		s.settled(call("browser_navigate", args{"url": repository + "/_new/main/"}))
		s.settled(typeIn(`textbox "Name your file…"`, name))
		s.settled(typeIn(`textbox "Editor content"`, text))
		s.settled(click(`button "Commit Changes"`))

		assert.Equal(t, text, contentOf(name))
	}

	long := contentOf("long.md")
	s.settled(call("browser_navigate", args{"url": repository + "/_edit/main/long.md"}))
	s.settled(call("browser_type", args{"target": `textbox "Editor content"`, "oldText": "# Title", "text": "# Heading"}))
	s.settled(click(`button "Commit Changes"`))
	assert.Equal(t, strings.Replace(long, "# Title", "# Heading", 1), contentOf("long.md"))
}

// BenchmarkGiteaSettles gives the time of a whole call that opens a page, over the time to that page's load event.
func BenchmarkGiteaSettles(b *testing.B) {
	gitea := giteatest.Start(b)
	titles := slices.Repeat([]string{"Printer jams"}, 25)
	repository := gitea.Repository("shop", titles, func(int) []string { return []string{"bug"} })
	s := signIn(b, gitea, executor.Config{AllowEval: true})
	timeOfLoad := call("browser_evaluate", args{"function": `() => performance.getEntriesByType('navigation')[0].loadEventEnd`})
	for _, page := range []string{"issues", "issues/1", "labels", "settings"} {
		b.Run(page, func(b *testing.B) {
			var loads float64 // in ms
			for b.Loop() {
				s.must(call("browser_navigate", args{"url": repository + "/" + page}))
				b.StopTimer()
				var load float64
				require.NoError(b, json.Unmarshal(s.must(timeOfLoad).Data, &load))
				loads += load
				b.StartTimer()
			}
			b.ReportMetric(float64(b.Elapsed().Milliseconds())/loads, "x-load")
		})
	}
}
