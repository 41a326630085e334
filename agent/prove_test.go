package agent_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A proofCase is the steps of a recipe in YAML, and what a proof is to say of it.
type proofCase struct {
	name, steps string
	verdict     agent.Verdict
	reason      string
}

// prove proves each recipe against a run, with no model, and checks that the site's server hears of none of them.
func (r *trial) prove(runID string, cases ...proofCase) (proofs []agent.Proof) {
	r.t.Helper()
	config := r.config
	config.Planner.Model = nil
	hits := r.site.Hits("")
	for _, c := range cases {
		saved, err := recipe.Parse(fmt.Appendf(nil, "version: 3\ngoal: Do the job\nurl: %s\nsteps:%s", r.goal.URL, c.steps))
		require.NoError(r.t, err, c.name)
		proof, err := agent.Prove(r.t.Context(), config, runID, saved)
		require.NoError(r.t, err, c.name)
		assert.Equal(r.t, c.verdict, proof.Verdict, "%s: %s\n%s", c.name, proof.Reason, proof.Replay.Reason)
		assert.Contains(r.t, proof.Reason, c.reason, c.name)
		proofs = append(proofs, proof)
	}
	assert.Equal(r.t, hits, r.site.Hits(""), "the site has heard of a proof")
	return proofs
}

func clickStep(role, name string, row ...string) string {
	if len(row) > 0 {
		return fmt.Sprintf("\n  - {tool: browser_click, target: {role: %s, name: %q, context: [%q]}}", role, name, row[0])
	}
	return fmt.Sprintf("\n  - {tool: browser_click, target: {role: %s, name: %q}}", role, name)
}

func typeStep(name, text string) string {
	return fmt.Sprintf("\n  - {tool: browser_type, target: {role: textbox, name: %q}, args: {text: %q}}", name, text)
}

func checkStep(text string) string { return fmt.Sprintf("\n  - check: {text: %q}", text) }

const deskPassword = "c0rrect h&rse/42"

// serveDesk adds a help desk that is rendered on the server. It has a sign-in, a new token in every form, and a message after each redirect.
func serveDesk(site *sitetest.Site) {
	var mu sync.Mutex
	titles := map[string]string{"7": "Printer", "8": "Laptop", "9": "Phone"}
	closed, starred, tokens, message := map[string]bool{}, map[string]bool{}, map[string]bool{}, ""
	handle := func(pattern string, handler func(http.ResponseWriter, *http.Request) (page, next string)) {
		site.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			if _, err := r.Cookie("session"); err != nil && r.URL.Path != "/login" {
				http.Redirect(w, r, "/login", http.StatusSeeOther)
			} else if r.Method == http.MethodPost && !tokens[r.FormValue("k")] {
				http.Error(w, "forged", http.StatusForbidden)
			} else if page, next := handler(w, r); next != "" {
				http.Redirect(w, r, next, http.StatusSeeOther)
			} else {
				token := rand.Text()
				tokens[token] = true
				sitetest.Write(w, "<p role=status>"+message+"</p>"+strings.ReplaceAll(page, "</form>", "<input type=hidden name=k value="+token+"></form>"))
				message = ""
			}
		})
	}
	handle("GET /login", func(http.ResponseWriter, *http.Request) (string, string) {
		return `<form method=post><label>Code word <input type=password name=w></label><button>Enter</button></form>`, ""
	})
	handle("POST /login", func(w http.ResponseWriter, r *http.Request) (string, string) {
		if r.FormValue("w") == deskPassword {
			http.SetCookie(w, &http.Cookie{Name: "session", Value: rand.Text(), HttpOnly: true})
		}
		return "", "/desk"
	})
	handle("GET /desk", func(http.ResponseWriter, *http.Request) (string, string) {
		page := `<a href=/help>Help</a> <a href=/export>Export</a><table><tr><th>Ticket<th>State<th>`
		for _, id := range []string{"7", "8", "9"} {
			page += fmt.Sprintf(`<tr><td><a href=/t/%s>%s</a><td>%s<td><form method=post action=/t/%[1]s/star><button name=on value=%[4]t>%[5]s</button></form>`,
				id, titles[id], map[bool]string{true: "closed", false: "open"}[closed[id]], !starred[id], map[bool]string{true: "Unstar", false: "Star"}[starred[id]])
		}
		return page + "</table>", ""
	})
	handle("GET /help", func(http.ResponseWriter, *http.Request) (string, string) { return `<a href=/desk>Back</a>`, "" })
	handle("GET /t/{id}", func(_ http.ResponseWriter, r *http.Request) (string, string) {
		id := r.PathValue("id")
		return fmt.Sprintf(`<h1>%s</h1><a href=/desk>Back</a><form method=post action=/t/%s/close><label>Note <input name=note></label><button>Close</button></form>`, titles[id], id), ""
	})
	handle("POST /t/{id}/close", func(w http.ResponseWriter, r *http.Request) (string, string) {
		if r.FormValue("note") == "" {
			w.WriteHeader(http.StatusUnprocessableEntity)
			return `<a href=/desk>Back</a> A note is needed.`, ""
		}
		id := r.PathValue("id")
		closed[id], message = true, titles[id]+" has been closed"
		site.Record("close " + id + ": " + r.FormValue("note"))
		return "", "/desk"
	})
	handle("POST /t/{id}/star", func(_ http.ResponseWriter, r *http.Request) (string, string) {
		starred[r.PathValue("id")] = r.FormValue("on") == "true"
		return "", "/desk"
	})
	site.HandleFunc("GET /export", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=tickets.csv")
		fmt.Fprint(w, "Ticket\nPrinter\n")
	})
}

// inTurn is a model that makes these plans, and then passes with a quote.
func inTurn(quote string, plans ...Object) Script {
	return func(p Prompt) any {
		if p.N < len(plans) {
			return plans[p.N]
		}
		return Pass("Done.", quote)
	}
}

func newDeskTrial(t *testing.T, script Script) *trial {
	r := newTrial(t, "", script)
	serveDesk(r.site)
	r.goal.URL, r.config.Approval.Mode = r.site.URL+"/desk", nodes.Auto
	r.config.Browser.Secrets = executor.Secrets{{Name: "WORD", Value: deskPassword}}
	return r
}

var (
	signingIn  = Plan(Act(Type(`label "Code word"`, "{{WORD}}"), Click(`button "Enter"`)))
	signInStep = typeStep("Code word", "{{WORD}}") + clickStep("button", "Enter")
)

func closing(title, note string) Object {
	return Plan(Act(Click(fmt.Sprintf("link %q", title)), Type(`label "Note"`, note), Click(`button "Close"`)))
}

func closeSteps(title, note string) string {
	return clickStep("link", title) + typeStep("Note", note) + clickStep("button", "Close") + checkStep(title+" has been closed")
}

const usesWord = "\nsecrets: [WORD]"

func TestARecipeIsProvenOnlyIfItMakesTheRunsChangesOnAServerRenderedApp(t *testing.T) {
	r := newDeskTrial(t, inTurn("Laptop has been closed",
		signingIn,
		Plan(Act(Click(`link "Help"`), Click(`link "Back"`))),
		Plan(Act(Click(`link "Printer"`), Click(`button "Close"`))), // refused, since it has no note
		Plan(Act(Click(`link "Back"`))),
		closing("Printer", "fixed"),
		closing("Laptop", "replaced"),
	))
	run := r.pass()
	require.Equal(t, []string{"close 7: fixed", "close 8: replaced"}, r.site.Did())

	printer, laptop := signInStep+closeSteps("Printer", "fixed"), closeSteps("Laptop", "replaced")
	const readState = "\n  - {tool: read_text, args: {target: 'row \"Printer\"', column: State}, as: state}"
	proofs := r.prove(run.RunID,
		proofCase{"without the detours", signInStep + readState + closeSteps("Printer", "fixed") + strings.Replace(readState, "as: state", "as: after", 1) + laptop + usesWord, agent.Proven, ""},
		proofCase{"a change is missing", printer + usesWord, agent.Disproven, "It did not send POST /t/{id}/close for 8, which the run did."},
		proofCase{"another value", printer + closeSteps("Laptop", "lost") + usesWord, agent.Disproven, `sent POST /t/{id}/close for 8 with note "lost", where the run had "replaced".`},
		proofCase{"another record", printer + laptop + clickStep("button", "Star", "Phone") + usesWord, agent.Disproven, "sent POST /t/{id}/star for 9, which the run did not."},
		proofCase{"a change twice", printer + closeSteps("Printer", "fixed") + usesWord, agent.Disproven, "sent POST /t/{id}/close for 7 more often than the run did."},
		proofCase{"a check that fails", printer + laptop + checkStep("All done") + usesWord, agent.Disproven, `does not show "All done"`},
		proofCase{"a page that the run never saw", printer + clickStep("link", "Phone") + clickStep("link", "Back") + laptop + usesWord, agent.Unproven, "It needed the page " + r.site.URL + "/t/9"},
	)
	require.Len(t, proofs[0].Replay.Extracted, 2)
	assert.JSONEq(t, `"open"`, string(proofs[0].Replay.Extracted[0].Data))
	assert.JSONEq(t, `"closed"`, string(proofs[0].Replay.Extracted[1].Data), "the same address answers otherwise after the change")

	r.config.Browser.Secrets = nil
	r.prove(run.RunID, proofCase{"with a made-up secret", printer + laptop + usesWord, agent.Proven, ""})
	runs, err := agent.List(t.Context(), r.config)
	require.NoError(t, err)
	assert.Len(t, runs, 1, "a proof stores no run")
}

func TestAMistakeThatWasUndoneMayBeLeftOutOnlyAsAPair(t *testing.T) {
	r := newDeskTrial(t, inTurn("Printer has been closed",
		signingIn, Plan(Act(Click(`button "Star" in "Phone"`))), Plan(Act(Click(`button "Unstar" in "Phone"`))), closing("Printer", "fixed"),
	))
	star, unstar, work := clickStep("button", "Star", "Phone"), clickStep("button", "Unstar", "Phone"), closeSteps("Printer", "fixed")+usesWord
	r.prove(r.pass().RunID,
		proofCase{"left out", signInStep + work, agent.Proven, ""},
		proofCase{"repeated", signInStep + star + unstar + work, agent.Proven, ""},
		proofCase{"half of it", signInStep + star + work, agent.Disproven, "only one half of a mistake"},
	)
}

func TestAProofComparesFilesAndDataAndWritesNoneOfTheUsers(t *testing.T) {
	r := newDeskTrial(t, func(p Prompt) any {
		if p.N == 0 {
			return signingIn
		}
		finish := Object{"status": "passed", "answer": "Exported.", "data": Object{"last": "Phone"}}
		return Object{"tasks": []Object{Act(Click(`link "Export"`))}, "finish": finish}
	})
	r.config.Browser.DownloadDir, r.config.StorageFile = t.TempDir(), filepath.Join(t.TempDir(), "storage.json")
	require.NoError(t, os.WriteFile(r.config.StorageFile, []byte(`{"cookies":[]}`), 0o600))
	run := r.pass()
	require.NoError(t, os.Remove(r.config.StorageFile))

	read := func(row string) string {
		return fmt.Sprintf("\n  - {tool: read_text, args: {target: 'link %q'}, as: last}", row)
	}
	r.prove(run.RunID,
		proofCase{"both", signInStep + read("Phone") + clickStep("link", "Export") + usesWord, agent.Proven, ""},
		proofCase{"no file", signInStep + read("Phone") + usesWord, agent.Disproven, "It did not get the file tickets.csv"},
		proofCase{"other data", signInStep + read("Laptop") + clickStep("link", "Export") + usesWord, agent.Disproven, `It did not read "Phone"`},
	)
	files, err := os.ReadDir(r.config.Browser.DownloadDir)
	require.NoError(t, err)
	assert.Len(t, files, 1)
	assert.NoFileExists(t, r.config.StorageFile)
}

func TestARecordingGoesOnAcrossAParkAndIsRemovedWithItsRun(t *testing.T) {
	asking := Plan(Act(Call("ask_user", "question", "Which note?")))
	r := newDeskTrial(t, inTurn("Laptop has been closed", signingIn, closing("Printer", "fixed"), asking, closing("Laptop", "replaced")))
	r.config.StoreKey = rand.Text()
	parked := r.run()
	require.NotNil(t, parked.Question, parked.Reason)
	resumed, err := agent.Resume(t.Context(), r.config, parked.RunID, agent.Continuation{Reply: &nodes.Reply{Text: "replaced"}})
	require.NoError(t, err)
	require.EqualValues(t, "passed", resumed.Status, resumed.Reason)

	both := signInStep + closeSteps("Printer", "fixed") + closeSteps("Laptop", "replaced") + usesWord
	r.prove(parked.RunID, proofCase{"both browsers' changes", both, agent.Proven, ""})
	r.config.StoreKey = "another"
	r.prove(parked.RunID, proofCase{"another key", both, agent.Unproven, "encrypted with another key"})

	require.NoError(t, agent.Remove(t.Context(), r.config, parked.RunID))
	assert.Empty(t, agent.StoredNames(t, r.config))
}

func TestARunWithNoRecordingProvesNothing(t *testing.T) {
	r := newTrial(t, `<button onclick="did('it'); this.textContent = 'It is done'">Go</button>`, inTurn("It is done", Plan(Act(Click(`button "Go"`)))))
	r.config.NoRecording = true
	run := r.pass()
	assert.False(t, slices.Contains(agent.StoredNames(t, r.config), run.RunID+"/recording"))
	r.prove(run.RunID, proofCase{"no recording", clickStep("button", "Go") + checkStep("It is done"), agent.Unproven, "has no recording"})
}
