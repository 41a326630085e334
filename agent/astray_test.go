package agent_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/internal/testkit/sizetest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

var astrayRuns = flag.Uint64("astray", sizetest.Cases(5, 15), "the number of runs that are led astray before their recipes are saved")

// A board is a small app whose stale cards are to be archived. How it sends and confirms that varies.
type board struct {
	byForm, asksFirst, bySlug bool

	mu    sync.Mutex
	cards []card
	flash string
}

type card struct {
	id        int
	name      string
	state     string
	isStarred bool
}

func (b *board) key(c card) string {
	if b.bySlug {
		return strings.ToLower(c.name[:1] + c.name[3:])
	}
	return fmt.Sprint(c.id)
}

// deal puts new cards on the board, and returns what the server must see of a run that archives the stale ones.
func (b *board) deal(random *rand.Rand, names []string, stale int) (want []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.cards, b.flash = nil, ""
	order := random.Perm(len(names))
	for i, name := range names {
		b.cards = append(b.cards, card{id: 10*random.IntN(90) + i, name: name, state: "fresh"})
		if order[i] < stale {
			b.cards[i].state, want = "stale", append(want, "archive "+name)
		}
	}
	return want
}

func (b *board) page() string {
	rows := ""
	for _, c := range b.cards {
		archive := fmt.Sprintf(`<button onclick="archive(this, '%s')">Archive</button>`, b.key(c))
		rows += fmt.Sprintf(`<tr><td>%s<td class=state>%s<td><button aria-pressed=%t onclick="star(this, '%s')">Star</button> <button onclick="info.showModal()">Details</button> %s`,
			c.name, c.state, c.isStarred, b.key(c), archive)
	}
	return fmt.Sprintf(`<style>[aria-pressed=true] { background: gold }</style><a href=/help>Help</a><p role=status id=say>%s</p>
<table><tr><th>Card<th>State<th>Actions%s</table><form id=form method=post></form>
<dialog id=info><p>Nothing more is known.</p><button onclick="info.close()">Cancel</button></dialog>
<dialog id=ask><p>Put this card away?</p><button onclick="ask.close()">Cancel</button><button id=yes>Put away</button></dialog><script>
const star = (button, key) => fetch('/cards/' + key + '/star', {method: 'POST'}).then(() => button.ariaPressed = button.ariaPressed !== 'true');
const send = async (button, key) => {
  if (%t) { form.action = '/cards/' + key + '/shelve'; return form.submit(); }
  say.innerText = await (await fetch('/cards/' + key + '/shelve', {method: 'POST'})).text();
  button.closest('tr').querySelector('.state').innerText = 'archived';
};
const archive = (button, key) => { if (!%t) return send(button, key); yes.onclick = () => { ask.close(); send(button, key); }; ask.showModal(); };
</script>`, b.flash, rows, b.byForm, b.asksFirst)
}

func (b *board) serve(site *sitetest.Site) {
	site.Page("/help", `<h1>Help</h1><a href=/board>Board</a>`)
	site.HandleFunc("GET /board", func(w http.ResponseWriter, _ *http.Request) {
		b.mu.Lock()
		defer b.mu.Unlock()
		sitetest.Write(w, b.page())
		b.flash = ""
	})
	site.HandleFunc("POST /cards/{key}/{verb}", func(w http.ResponseWriter, request *http.Request) {
		b.mu.Lock()
		defer b.mu.Unlock()
		c := &b.cards[slices.IndexFunc(b.cards, func(c card) bool { return b.key(c) == request.PathValue("key") })]
		if request.PathValue("verb") == "star" {
			c.isStarred = !c.isStarred
			site.Record("star " + c.name)
			return
		}
		c.state = "archived"
		site.Record("archive " + c.name)
		if message := c.name + " was put away"; b.byForm {
			b.flash = message
			http.Redirect(w, request, "/board", http.StatusSeeOther)
		} else {
			fmt.Fprint(w, message)
		}
	})
}

// program is the right recipe for the board, or with another condition, a wrong one.
func (b *board) program(when string) Object {
	confirm := ""
	if b.asksFirst {
		confirm = `, {tool: browser_click, target: button "Put away"}`
	}
	return Object{"recipe": fmt.Sprintf(`{version: 3, goal: Archive, steps: [{tool: read_table, args: {target: table}, as: cards},
  {for_each: cards, when: '%s', steps: [{tool: browser_click, target: 'button "Archive" in "{{item.Card}}"'}%s]}]}`, when, confirm)}
}

// waysToWork are the ways in which a model gets the stale cards archived. Each is a list of plans.
func (b *board) waysToWork(stale []string) [][]Object {
	const isStale = `item.State == "stale"`
	read := with(Retrieve(Call("read_table", "target", "table")), "as", "cards")
	each := func(task Object, when string) Object { return with(task, "for_each", "cards", "when", when) }
	archive := func(name string) Object {
		if b.asksFirst {
			return Act(Click(`button "Archive" in "`+name+`"`), Click(`button "Put away"`))
		}
		return Act(Click(`button "Archive" in "` + name + `"`))
	}
	byHand := []Object{Plan(read)}
	for _, name := range stale {
		byHand = append(byHand, Plan(archive(name)))
	}
	wrongCheck := Object{"type": "check", "description": "Guess", "expect": Object{"expr": `item.State == "gone"`}}
	look := Object{"type": "check", "description": "Look", "expect": Object{"text": "{{item.Card}}"}}
	ways := [][]Object{
		{Plan(read, each(archive("{{item.Card}}"), isStale), each(wrongCheck, isStale)), Plan(each(look, isStale))},
		{Plan(read, each(archive("{{item.Card}}"), `item.Status == "stale"`)), Plan(each(archive("{{item.Card}}"), isStale))},
		byHand,
		{Plan(read, each(archive("{{item.Card}}"), isStale))},
	}
	if b.asksFirst { // the dialog was not foreseen: the first card is confirmed by hand, and a better loop does the others
		unforeseen := Plan(read, each(Act(Click(`button "Archive" in "{{item.Card}}"`)), isStale))
		ways = append(ways, []Object{unforeseen, Plan(Act(Click(`button "Put away"`))), Plan(each(archive("{{item.Card}}"), isStale))})
	}
	return ways
}

// wrongTurns are plans after which all is as it was.
func wrongTurns(name string) [][]Object {
	return [][]Object{
		{Plan(Act(Click(`link "Help"`))), Plan(Act(Click(`link "Board"`)))},
		{Plan(Act(Click(`button "Details" in "` + name + `"`))), Plan(Act(Click(`button "Cancel"`)))},
		{Plan(Act(Click(`button "Star" in "` + name + `"`))), Plan(Act(Click(`button "Star" in "` + name + `"`)))},
		{Plan(Act(Click("e9999")))},
	}
}

func TestEveryProvenRecipeOfARunThatWentAstrayIsRightOnAnotherDay(t *testing.T) {
	for seed := range *astrayRuns {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 24))
			b := &board{byForm: random.IntN(2) == 0, asksFirst: random.IntN(2) == 0 || seed%5 == 4, bySlug: random.IntN(2) == 0}
			names := []string{"Budget", "Launch", "Retreat", "Survey"}
			var stale []string
			for _, done := range b.deal(random, names, 2+random.IntN(2)) {
				stale = append(stale, strings.TrimPrefix(done, "archive "))
			}
			var plans []Object
			for _, turn := range wrongTurns(names[random.IntN(len(names))]) {
				if random.IntN(2) == 0 {
					plans = append(plans, turn...)
				}
			}
			plans = append(plans, b.waysToWork(stale)[seed%5]...)
			plans = append(plans, Pass("Done.", stale[len(stale)-1]+" was put away"))
			rewrites := []Object{b.program("true"), b.program(`item.State == "stale"`)}

			r := newTrial(t, "", func(p Prompt) any {
				switch {
				case p.Kind == "recipe" && seed%5 == 2: // the cards were archived by hand
					return rewrites[p.N]
				case p.Kind == "recipe":
					return Object{"flaw": "", "recipe": ""}
				}
				return plans[min(p.N, len(plans)-1)]
			})
			b.serve(r.site)
			r.goal, r.config.Approval.Mode = agent.Goal{Text: "Archive the stale cards", URL: r.site.URL + "/board"}, nodes.Auto
			runID := r.pass().RunID
			seen := len(r.site.Did())
			compiled, err := agent.Compile(t.Context(), r.config, runID)
			require.NoError(t, err)
			text, _ := compiled.Recipe.YAML()
			require.Equal(t, agent.Proven, compiled.Verdict, "%s\n%s", compiled.Reason, text)
			assert.Empty(t, compiled.Warnings, string(text))
			require.Len(t, r.site.Did(), seen, "a proof does not touch the site")

			want := b.deal(random, []string{"Audit", "Hiring", "Picnic", "Roadmap", "Training"}, random.IntN(5))
			result := r.replay(parse(t, string(text)), nil)
			assert.Equal(t, planner.Passed, result.Status, "%s\n%s", result.Reason, text)
			assert.Equal(t, strings.Join(want, ", "), strings.Join(r.site.Did()[seen:], ", "), string(text))
		})
	}
}

func TestAConditionThatTheRunMetByLookingIsWrittenIntoTheRecipe(t *testing.T) {
	const flaw = "It archives Budget whatever its state is."
	const isStale = `item.Card == "Budget" && item.State == "stale"`
	for name, test := range map[string]struct{ when, warning string }{
		"the model mends the draft": {when: isStale},
		"the model cannot mend it":  {when: "false", warning: flaw},
	} {
		t.Run(name, func(t *testing.T) {
			b := &board{cards: []card{{id: 1, name: "Budget", state: "stale"}, {id: 2, name: "Launch", state: "fresh"}}}
			r := newTrial(t, "", func(p Prompt) any {
				switch {
				case p.Kind == "recipe":
					return with(b.program(test.when), "flaw", flaw)
				case p.N == 0:
					return Plan(Act(Click(`button "Archive" in "Budget"`)))
				}
				return Pass("Done.", "Budget was put away")
			})
			b.serve(r.site)
			r.goal, r.config.Approval.Mode = agent.Goal{Text: "Archive Budget once it is stale", URL: r.site.URL + "/board"}, nodes.Auto
			compiled, err := agent.Compile(t.Context(), r.config, r.pass().RunID)
			require.NoError(t, err)
			require.Equal(t, agent.Proven, compiled.Verdict, compiled.Reason)
			if test.warning != "" {
				assert.Contains(t, strings.Join(compiled.Warnings, "\n"), test.warning)
				return
			}
			assert.Empty(t, compiled.Warnings)

			b.deal(rand.New(rand.NewPCG(1, 1)), []string{"Budget", "Launch"}, 0)
			assert.Equal(t, planner.Passed, r.replay(compiled.Recipe, nil).Status)
			assert.Equal(t, []string{"archive Budget"}, r.site.Did(), "the second day's Budget is fresh")
		})
	}
}
