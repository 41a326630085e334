package agent_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

const projectsPage = `<h1>Projects</h1><table><tr><th>Project<tr><td>Alpha<tr><td>Beta</table>
	<button onclick="did('export'); s.innerText = 'Exported'">Export</button><p role=status id=s></p>`

// tracker serves the issues of the projects, and a form that adds a note. It refuses the note with this title.
func (r *trial) tracker(refused string) {
	issues := map[string]string{"Alpha": "<tr><td>Jam<tr><td>Leak {{KEY}}", "Beta": "<tr><td>Hum"}
	r.site.HandleFunc("GET /p/{name}", func(w http.ResponseWriter, request *http.Request) {
		sitetest.Write(w, "<h1>Issues</h1><table><tr><th>Subject"+issues[request.PathValue("name")]+"</table>")
	})
	r.site.HandleFunc("GET /new", func(w http.ResponseWriter, _ *http.Request) {
		sitetest.Write(w, `<form method=post><label>Title <input name=title></label><label>Key <input type=password name=key></label><button>Add</button></form>`)
	})
	r.site.HandleFunc("POST /new", func(w http.ResponseWriter, request *http.Request) {
		if request.FormValue("title") == refused {
			http.Error(w, "It broke", http.StatusInternalServerError)
			return
		}
		r.site.Record(request.FormValue("title") + " by " + request.FormValue("key"))
		http.Redirect(w, request, fmt.Sprint("/notes/", len(request.FormValue("title"))), http.StatusSeeOther)
	})
	r.site.HandleFunc("GET /notes/{n}", func(w http.ResponseWriter, request *http.Request) {
		sitetest.Write(w, "<p role=status>Added</p><dl><dt>Number<dd>N"+request.PathValue("n")+"</dl>")
	})
}

const addNote = `version: 3
goal: Add the note {{title}}
url: /new
vars: {title: '', kind: Note}
secrets: [KEY]
steps:
  - {tool: browser_type, target: label "Title", args: {text: '{{kind}} {{title}}'}}
  - {tool: browser_type, target: label "Key", args: {text: '{{KEY}}'}}
  - {tool: browser_click, target: button "Add"}
  - {tool: read_text, args: {target: label "Number"}, as: id}
checks: [Added]
`

const noteEachIssue = `version: 3
goal: Note every issue
vars: {title: Mine, kind: Other}
steps:
  - {tool: read_table, args: {target: table}, as: projects}
  - for_each: project in projects
    steps:
      - {tool: browser_navigate, args: {url: '/p/{{project.Project}}'}}
      - {tool: read_table, args: {target: table}, as: issues}
      - for_each: project.issues
        use: parts/add.yaml
        with: {title: '{{project.Project}}/{{item.Subject}}'}
        as: note
answer: '{{title}} {{kind}}'
`

// load writes a recipe and the one that it uses, and reads them. It returns the path of the used one.
func (r *trial) load(main string) (used string) {
	dir := r.t.TempDir()
	used = filepath.Join(dir, "parts", "add.yaml")
	require.NoError(r.t, os.Mkdir(filepath.Dir(used), 0o700))
	require.NoError(r.t, os.WriteFile(used, []byte(addNote), 0o600))
	require.NoError(r.t, os.WriteFile(filepath.Join(dir, "main.yaml"), []byte(main), 0o600))
	loaded, err := recipe.Load(filepath.Join(dir, "main.yaml"))
	require.NoError(r.t, err)
	r.goal.Recipe, r.config.Browser.Secrets = loaded, executor.Secrets{{Name: "KEY", Value: "hunter22"}}
	return used
}

func TestAUsedRecipeRunsInAnInnerLoopAndResumesWithoutItsFile(t *testing.T) {
	r := newTrial(t, projectsPage, nil)
	r.tracker("")
	used := r.load(noteEachIssue)
	r.config.Planner.Model, r.goal.RunID = nil, "cut"
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var told []string
	r.config.OnProgress = func(p nodes.Progress) {
		if p.Kind == nodes.ItemFinished {
			told = append(told, p.Text)
			stop()
		}
	}
	_, err := agent.Run(ctx, r.config, r.goal)
	require.ErrorIs(t, err, context.Canceled)
	require.NoError(t, os.Remove(used))

	result, err := agent.Resume(t.Context(), r.config, "cut", agent.Continuation{})
	require.NoError(t, err)
	require.Equal(t, planner.Passed, result.Status, result.Reason)
	assert.Equal(t, []string{"Note Alpha/Jam by hunter22", "Note Alpha/Leak {{KEY}} by hunter22", "Note Beta/Hum by hunter22"}, r.site.Did())
	assert.Equal(t, "Mine Other", result.Answer)
	assert.Contains(t, told, "item 1 of 1: Hum | N13, in Beta")
	assert.JSONEq(t, `[{"Project":"Alpha","issues":[{"Subject":"Jam","note_id":"N14"},{"Subject":"Leak {{KEY}}","note_id":"N23"}]},
		{"Project":"Beta","issues":[{"Subject":"Hum","note_id":"N13"}]}]`, string(result.Data))
	assert.JSONEq(t, `{"Subject":"Leak {{KEY}}","note_id":"N23"}`, string(result.Items[0].Items[1].Item))
}

func TestAFailureNamesTheOuterItemAndTheInnerOne(t *testing.T) {
	r := newTrial(t, projectsPage, nil)
	r.tracker("Note Alpha/Jam")
	r.load(noteEachIssue)
	r.config.Planner.Model = nil
	r.config.Browser.Secrets, r.goal.Vars = nil, map[string]string{"KEY": "swordfish"} // a secret may be given as a variable
	result := r.run()
	assert.Equal(t, planner.Failed, result.Status)
	assert.Regexp(t, `Alpha: .* Jam: POST .* got HTTP 500`, result.Reason)
	assert.Equal(t, []string{"failed", "passed"}, statuses(result))
	assert.Contains(t, r.site.Did(), "Note Beta/Hum by swordfish")
	assert.NotContains(t, fmt.Sprintf("%+v", result), "swordfish")
}

func TestAMendedRecipeKeepsItsUseAndGoesOnFromItsOwnPage(t *testing.T) {
	r := newTrial(t, projectsPage, func(Prompt) any { return Pass("Done.", "Exported", Act(Click(`button "Export"`))) })
	r.tracker("")
	r.load(`{version: 3, goal: Note and export, notify: 'note_id != ""', checks: [Exported], steps: [
		{use: parts/add.yaml, with: {title: One}, as: note}, {tool: browser_click, target: button "Gone"}]}`)
	r.goal.Text, r.goal.Recording = "", true
	result := r.pass()
	assert.Equal(t, []string{"Note One by hunter22", "export"}, r.site.Did())

	compiled, err := agent.Compile(t.Context(), r.config, result.RunID)
	require.NoError(t, err)
	assert.Equal(t, agent.Proven, compiled.Verdict, compiled.Reason)
	assert.Equal(t, r.goal.Recipe.Steps[0], compiled.Recipe.Steps[0])
	assert.Equal(t, r.goal.Recipe.Notify, compiled.Recipe.Notify)
	assert.False(t, slices.ContainsFunc(compiled.Recipe.AllSteps(), func(s recipe.Step) bool { return s.Tool == "browser_type" }))
}

func TestAModelsWorkNeverTakesThePlaceOfAUse(t *testing.T) {
	r := newTrial(t, projectsPage, func(Prompt) any {
		return Pass("Done.", "Exported", Act(Call("browser_navigate", "url", "/"), Click(`button "Export"`)))
	})
	r.tracker("")
	r.load(`{version: 3, goal: Note, steps: [{tool: browser_click, target: button "Gone"}, {use: parts/add.yaml, with: {title: One}}]}`)
	r.goal.Recording = true
	_, err := agent.Compile(t.Context(), r.config, r.pass().RunID)
	assert.ErrorContains(t, err, "would take the place of the step that uses parts/add.yaml")
}

func TestAPlansLoopInALoopNamesItsOuterItemAndIsSavedSo(t *testing.T) {
	r := newTrial(t, projectsPage, func(p Prompt) any {
		if p.N > 0 {
			return Pass("Done.", "Added")
		}
		readTable := Call("read_table", "target", "table")
		add := Act(Call("browser_navigate", "url", "/new"), Call("browser_type", "target", `label "Title"`, "text", "{{project.Project}}/{{item.Subject}}"), Click(`button "Add"`))
		return Pass("Done.", "Added", with(Retrieve(readTable), "as", "projects"),
			with(Retrieve(Call("browser_navigate", "url", "/p/{{project.Project}}"), readTable), "as", "issues", "for_each", "project in projects"),
			with(add, "for_each", "project.issues", "when", `len(item.Subject) == 3`))
	})
	r.tracker("")
	r.goal.Text = "In every project, note every short issue"
	saved, text := r.record()
	want := []string{"Alpha/Jam by ", "Beta/Hum by "}
	assert.Equal(t, want, r.site.Did())
	assert.Contains(t, text, "for_each: project in projects")

	result := r.replay(saved, nil)
	require.Equal(t, planner.Passed, result.Status, "%s\n%s", result.Reason, text)
	assert.Equal(t, slices.Concat(want, want), r.site.Did())
}

func TestRecipesThatUseRecipesKeepTheirNamesApart(t *testing.T) {
	r := newTrial(t, projectsPage, nil)
	r.tracker("")
	files := map[string]string{
		"add.yaml": addNote,
		// It has the names of its caller, a loop of its own, and no url.
		"each.yaml": `{version: 3, goal: Note each, vars: {name: '', skip: none}, secrets: [PASS], steps: [
			{tool: browser_navigate, args: {url: '/p/{{name}}'}}, {tool: read_table, args: {target: table}, as: rows},
			{for_each: row in rows, when: 'not (row.Subject startsWith skip)', use: add.yaml, with: {title: '{{name}}/{{row.Subject}}', KEY: '{{PASS}}'}}]}`,
	}
	read := func(path string) ([]byte, error) { return []byte(files[path]), nil }
	main, err := recipe.Reader{ReadFile: read}.Parse("main.yaml", []byte(`{version: 3, goal: Note all, vars: {name: Mine}, steps: [
		{tool: read_table, args: {target: table}, as: rows},
		{for_each: row in rows, use: each.yaml, with: {name: '{{row.Project}}', skip: Leak}},
		{when: len(rows) > 5, use: each.yaml, with: {name: Alpha}},
		{use: each.yaml, with: {name: Beta}, as: last}], answer: '{{name}} {{len(rows)}} {{last_rows[0].add_id}}'}`))
	require.NoError(t, err)
	r.config.Browser.Secrets = executor.Secrets{{Name: "PASS", Value: "hunter22"}}
	r.goal.Recipe, r.config.Planner.Model = main, nil
	result := r.pass()
	assert.Equal(t, []string{"Note Alpha/Jam by hunter22", "Note Beta/Hum by hunter22", "Note Beta/Hum by hunter22"}, r.site.Did())
	assert.Equal(t, "Mine 2 N13", result.Answer)
}

func TestARunThatIsCutOffWithinAUsedRecipeAddsNothingTwice(t *testing.T) {
	for _, tasks := range []int{2, 4, 6} { // while it types, once it has sent, and before the way back
		t.Run(fmt.Sprint("after ", tasks), func(t *testing.T) {
			r := newTrial(t, projectsPage, nil)
			r.tracker("")
			r.load(`{version: 3, goal: Note and export, checks: [Exported], steps: [{use: parts/add.yaml, with: {title: One}}, {tool: browser_click, target: button "Export"}]}`)
			r.config.Planner.Model, r.goal.RunID = nil, "cut"
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			finished := 0
			r.config.OnProgress = func(p nodes.Progress) {
				if p.Kind == nodes.TaskFinished {
					if finished++; finished >= tasks {
						stop()
					}
				}
			}
			_, err := agent.Run(ctx, r.config, r.goal)
			require.ErrorIs(t, err, context.Canceled)
			result, err := agent.Resume(t.Context(), r.config, "cut", agent.Continuation{})
			require.NoError(t, err)
			assert.Equal(t, planner.Passed, result.Status, result.Reason)
			assert.Equal(t, []string{"Note One by hunter22", "export"}, r.site.Did())
		})
	}
}

func TestOnceSkipsAUsedRecipeForTheInnerItemsThatAreDone(t *testing.T) {
	r := newTrial(t, projectsPage, nil)
	r.tracker("")
	r.load(strings.Replace(noteEachIssue, "        use:", "        once: project.Project + item.Subject\n        use:", 1))
	r.config.Planner.Model, r.goal.Job = nil, "notes"
	r.pass()
	r.pass()
	assert.Len(t, r.site.Did(), 3)
}
