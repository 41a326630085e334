package agent_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// exporting serves a file at /export that the test can replace, and gives the run a folder for its downloads.
func (r *trial) exporting(name, content string) (replace func(name, content string)) {
	var file atomic.Value
	file.Store([2]string{name, content})
	r.site.HandleFunc("/export", func(w http.ResponseWriter, request *http.Request) {
		now := file.Load().([2]string)
		w.Header().Set("Content-Disposition", fmt.Sprintf("attachment; filename=%q", now[0]))
		_, _ = io.WriteString(w, now[1]+request.FormValue("more"))
	})
	r.config.Browser.SaveDir = filepath.Join(r.t.TempDir(), "kept")
	return func(name, content string) { file.Store([2]string{name, content}) }
}

// kept returns the contents of the files in the run's folder for downloads, by their names.
func (r *trial) kept() map[string]string {
	files := map[string]string{}
	entries, _ := os.ReadDir(r.config.Browser.SaveDir)
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(r.config.Browser.SaveDir, entry.Name()))
		require.NoError(r.t, err)
		files[entry.Name()] = string(content)
	}
	return files
}

func (r *trial) replayOf(steps string) agent.Result {
	r.t.Helper()
	return r.replay(parse(r.t, "version: 3\ngoal: Do the job\nurl: "+r.goal.URL+"\nsteps:"+steps), nil)
}

func savedAs(name string, call Object) Object {
	call["args"].(Object)["save_as"] = name
	return call
}

const exportPage = `<a href=/export>Export</a> <button>Idle</button>`

func TestAnExportIsTotalledAndKeptUnderTheDateOnEveryDay(t *testing.T) {
	today := time.Now().Format(time.DateOnly)
	for _, name := range []string{"orders-{{today}}.csv", "orders-" + today} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, `<script>document.documentElement.lang = "de"</script>`+exportPage, func(p Prompt) any {
				if p.N == 0 {
					return Plan(Act(savedAs(name, Click(`link "Export"`))))
				}
				read := with(Retrieve(Call("read_file", "file", "orders-"+today+".csv")), "as", "orders")
				return Pass("{{sum(orders, number(.Betrag))}} in all", "Müller", read)
			})
			const first, second = "Kunde;Betrag\r\nM\xfcller;1.200\r\nAnn;0,50\r\n", "Kunde;Betrag\nBob;7\n"
			replace := r.exporting("export-4f2a-Dec.csv", first)
			r.goal.Recording = true
			run := r.pass()
			assert.Equal(t, "1200.5 in all", run.Answer)
			assert.Equal(t, []string{filepath.Join(r.config.Browser.SaveDir, "orders-"+today+".csv")}, run.Downloads)

			config := r.config
			config.Planner.Model = nil
			compiled, err := agent.Compile(t.Context(), config, run.RunID)
			require.NoError(t, err)
			require.Equal(t, agent.Proven, compiled.Verdict, compiled.Reason)
			assert.Contains(t, compiled.Recipe.Steps[0].SaveAs, "orders-{{today}}")
			assert.Equal(t, map[string]any{"file": "orders-{{today}}.csv"}, compiled.Recipe.Steps[1].Args)
			r.prove(run.RunID, proofCase{"not saved", clickStep("link", "Export") + "\n  - {tool: read_file, args: {file: '*.csv'}, as: orders}", agent.Disproven, "did not save a file as orders-"})
			assert.Equal(t, map[string]string{"orders-" + today + ".csv": first}, r.kept())

			replace("export-9c1b-Jan.csv", second)
			for range 2 {
				again := r.replay(compiled.Recipe, nil)
				assert.Equal(t, "7 in all", again.Answer, again.Reason)
				assert.Equal(t, map[string]string{"orders-" + today + ".csv": first, "orders-" + today + "-2.csv": second}, r.kept())
			}
		})
	}
}

func TestOnlyTheRunsOwnDownloadsAndTheGivenFilesAreRead(t *testing.T) {
	r := newTrial(t, exportPage, nil)
	replace := r.exporting("orders.csv", "Day\nyesterday\n")
	r.config.Browser.DownloadDir = t.TempDir()
	read := func(file string) string {
		return fmt.Sprintf("\n  - {tool: read_file, args: {file: %q}, as: rows}", file)
	}
	yesterday := r.replayOf(clickStep("link", "Export") + read("orders.csv"))
	require.Len(t, yesterday.Downloads, 1, yesterday.Reason)

	replace("orders.csv", "Day\ntoday\n")
	for _, file := range []string{"*.csv", "orders.csv", yesterday.Downloads[0], "../kept/orders.csv"} {
		assert.Contains(t, r.replayOf(read(file)).Reason, "there is no file "+file)
	}
	assert.JSONEq(t, `[{"Day":"today"}]`, string(r.replayOf(clickStep("link", "Export")+read("orders.csv")).Data))

	given := filepath.Join(t.TempDir(), "codes.json")
	require.NoError(t, os.WriteFile(given, []byte(`[{"code":"a hunter2hunter2"}]`), 0o600))
	r.config.Browser.Files, r.config.Browser.Secrets = []string{given}, executor.Secrets{{Name: "WORD", Value: "hunter2hunter2"}}
	assert.JSONEq(t, `[{"code":"a {{WORD}}"}]`, string(r.replayOf(read("*.json")).Data))

	replace("orders.csv", "<!DOCTYPE html><title>Sign in</title>")
	assert.Contains(t, r.replayOf(clickStep("link", "Export")+read("*.csv")).Reason, "cannot read orders.csv: it is a web page")
}

func TestEachItemOfALoopSavesAndReadsItsOwnFileInsideTheFolder(t *testing.T) {
	page := `<table><tr><th>Name<th>File`
	for i, name := range []string{"../up", `..\back`, "/tmp/root", "NUL"} {
		page += fmt.Sprintf(`<tr><td>%s<td><a href="/export?more=%d">Get</a>`, name, i)
	}
	r := newTrial(t, page+"</table>", func(Prompt) any {
		return Object{"finish": Object{"status": "passed", "answer": `{{join(map(rows, .text), " ")}}`}, "tasks": []Object{
			with(Retrieve(Call("read_table", "target", "table")), "as", "rows"),
			with(Act(savedAs("{{item.Name}}.txt", Click(`link "Get" in "{{item.Name}}"`))), "for_each", "rows"),
			with(Retrieve(Call("read_file", "file", "note.txt")), "for_each", "rows", "as", "text"),
		}}
	})
	r.exporting("note.txt", "n")
	saved, text := r.record()
	want := map[string]string{"__up.txt": "n0", "__back.txt": "n1", "_tmp_root.txt": "n2", "_NUL.txt": "n3"}
	assert.Equal(t, want, r.kept())

	r.config.Browser.SaveDir = t.TempDir()
	assert.Equal(t, "n0 n1 n2 n3", r.replay(saved, nil).Answer, text)
	assert.Equal(t, want, r.kept())
}

func TestAStepThatSavesWaitsForItsFileAndFailsWithNone(t *testing.T) {
	r := newTrial(t, exportPage+`<button onclick="setTimeout(() => location = '/export', 4000)">Prepare</button>`, nil)
	r.exporting("orders.csv", "Day\n")
	r.config.Browser.SaveDir = ""
	step := "\n  - {tool: browser_click, target: {role: button, name: %s}, save_as: mine.csv}"

	late := r.replayOf(fmt.Sprintf(step, "Prepare"))
	require.Equal(t, planner.Passed, late.Status, late.Reason)
	require.Len(t, late.Downloads, 1)
	assert.Equal(t, "mine.csv", filepath.Base(late.Downloads[0]))
	assert.FileExists(t, late.Downloads[0])

	none := r.replayOf(clickStep("link", "Export") + fmt.Sprintf(step, "Idle"))
	assert.Equal(t, planner.Failed, none.Status)
	assert.Contains(t, none.Reason, `it got no file to save as "mine.csv"`)
}

func TestADryRunReadsItsDownloadAndKeepsNone(t *testing.T) {
	r := newTrial(t, exportPage, nil)
	r.exporting("orders.csv", "Day\ntoday\n")
	r.goal = agent.Goal{DryRun: true, Recipe: parse(t, "version: 3\ngoal: Export\nurl: "+r.goal.URL+`
steps:
  - {tool: browser_click, target: {role: link, name: Export}, save_as: mine.csv}
  - {tool: read_file, args: {file: mine.csv}, as: rows}`)}
	run := r.pass()
	assert.JSONEq(t, `[{"Day":"today"}]`, string(run.Data))
	assert.Equal(t, []string{"mine.csv"}, run.Downloads)
	assert.NoDirExists(t, filepath.Join(r.config.StateDir, "runs", run.RunID, "downloads"))
	assert.NoDirExists(t, r.config.Browser.SaveDir)
}

func TestADownloadIsUploadedToAnotherSiteAfterAResumeAndOnAnotherDay(t *testing.T) {
	for saveAs, want := range map[string][]string{"": {"scan-0131.txt: one", "scan-0201.txt: two"}, "mine.txt": {"mine.txt: one", "mine.txt: two"}} {
		t.Run("saved as "+saveAs, func(t *testing.T) {
			archive := sitetest.New(t, map[string]string{
				"/": `<form method=post action=/files enctype=multipart/form-data><label>File <input type=file name=f></label><button>Attach</button></form>`,
			})
			archive.HandleFunc("POST /files", func(w http.ResponseWriter, request *http.Request) {
				if file, header, err := request.FormFile("f"); assert.NoError(t, err) {
					content, _ := io.ReadAll(file)
					archive.Record(header.Filename + ": " + string(content))
				}
				sitetest.Write(w, "<p role=status>The file has been filed</p>")
			})
			r := newTrial(t, exportPage, func(p Prompt) any {
				if p.N == 0 {
					return Plan(Act(savedAs(saveAs, Click(`link "Export"`))), Act(Call("ask_user", "question", "Go on?")))
				}
				name, _, _ := strings.Cut(want[0], ":")
				return Pass("Filed.", "The file has been filed", Act(
					Call("browser_navigate", "url", archive.URL), Call("browser_file_upload", "target", `label "File"`, "paths", []string{name}), Click(`button "Attach"`)))
			})
			replace := r.exporting("scan-0131.txt", "one")
			r.goal.Recording, r.config.Approval.Mode = true, nodes.Auto
			parked := r.run()
			require.NotNil(t, parked.Question, parked.Reason)
			resumed, err := agent.Resume(t.Context(), r.config, parked.RunID, agent.Continuation{Reply: &nodes.Reply{Text: "yes"}})
			require.NoError(t, err)
			require.Equal(t, planner.Passed, resumed.Status, r.lastPlan())

			r.config.Planner.Model = nil
			compiled, err := agent.Compile(t.Context(), r.config, parked.RunID)
			require.NoError(t, err)
			assert.Equal(t, agent.Proven, compiled.Verdict, compiled.Reason)
			replace("scan-0201.txt", "two")
			again := r.replay(compiled.Recipe, nil)
			assert.Equal(t, planner.Passed, again.Status, again.Reason)
			assert.Equal(t, want, archive.Did())
		})
	}
}

func TestAnItemWhoseFileDoesNotComeIsNotGivenTheFileOfTheItemBefore(t *testing.T) {
	r := newTrial(t, `<table><tr><th>Name<th>File<tr><td>Ann<td><button onclick="location = '/export'">Get</button><tr><td>Bob<td><button>Get</button></table>`, nil)
	r.exporting("invoice.txt", "for Ann")
	result := r.replayOf(`
  - {tool: read_table, args: {target: table}, as: rows}
  - for_each: rows
    steps:
      - {tool: browser_click, args: {target: 'button "Get" in "{{item.Name}}"'}}
      - {tool: read_file, args: {file: '*.txt'}, as: text}`)
	require.Len(t, result.Items, 2, result.Reason)
	assert.Contains(t, string(result.Items[0].Item), "for Ann")
	assert.Contains(t, result.Items[1].Reason, "there is no file *.txt")
}
