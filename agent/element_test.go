package agent_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/internal/testkit/waittest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// doing returns a handler that tells the server of a deed, and confirms it on the page.
func doing(deed string) string {
	return fmt.Sprintf(`onclick="did('%s'); document.body.append('All done')"`, deed)
}

// clicking is a model that clicks one element and claims success. After that it gives up.
func clicking(element string, near ...string) Script {
	return func(p Prompt) any {
		if p.N > 0 {
			return GiveUp("failed", "It did not work.")
		}
		return Pass("Done.", "All done", Act(Click(p.Ref(element, near...))))
	}
}

func TestAReplayTakesNoOtherRecordForTheRecordedOne(t *testing.T) {
	link := func(id int) string {
		return fmt.Sprintf(`<ul><li><a href="#%d" %s>Restart server (%[1]d)</a></ul>`, id, doing(fmt.Sprint(id)))
	}
	row := func(id int) string {
		return fmt.Sprintf(`<table><tr><td>%d<td>Milk<td><button %s>Delete</button><tr><td>5<td>Tea<td><button>Delete</button></table>`, id, doing(fmt.Sprint(id)))
	}
	invoice := func(id int) string {
		return fmt.Sprintf(`<h1>Invoice %d</h1><button %s>Print</button>`, id, doing(fmt.Sprint(id)))
	}
	group := func(id int) string {
		return fmt.Sprintf(`<table><tr><th colspan=2>%s<tr><td>api<td><button %s>Delete</button></table>`, map[int]string{17: "Staging", 18: "Production"}[id], doing(fmt.Sprint(id)))
	}
	for name, test := range map[string]struct {
		page  func(id int) string
		model Script
	}{
		"a number in the name":    {link, clicking(`link "Restart server (17)"`)},
		"a number in the heading": {invoice, clicking(`button "Print"`)},
		"another group of rows":   {group, clicking(`button "Delete"`)},
		"a number in the row":     {row, clicking(`button "Delete"`, "Milk")},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, "", test.model)
			r.config.Approval.Mode = nodes.Auto
			change := r.changing(test.page(17))
			saved, text := r.record()

			change(test.page(18))
			assert.Equal(t, planner.Failed, r.replay(saved, nil).Status, text)
			assert.Equal(t, []string{"17"}, r.site.Did())
		})
	}
}

const staff = `<table><tr><th>Name<th>Manager<th>Action
<tr><td>Ann<td>Eve<td><button onclick="did('Ann'); document.body.append('All done')">Suspend</button>
<tr><td>Carl<td>Bob<td><button onclick="did('Carl'); document.body.append('All done')">Suspend</button></table>`

func TestAVariableFindsItsRowOnlyInTheRecordedColumnWhateverItIsCalled(t *testing.T) {
	for _, name := range []string{"who", "user-name", "кто"} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, staff, clicking(`button "Suspend"`, "Ann"))
			r.config.Approval.Mode = nodes.Auto
			r.goal.Text, r.goal.Vars = "Suspend {{"+name+"}}", map[string]string{name: "Ann"}
			saved, text := r.record()

			assert.Equal(t, planner.Passed, r.replay(saved, map[string]string{name: "Carl"}).Status, text)
			assert.Equal(t, planner.Failed, r.replay(saved, map[string]string{name: "Bob"}).Status, "Bob is only Carl's manager")
			assert.Equal(t, []string{"Ann", "Carl"}, r.site.Did())
		})
	}
}

func TestAValueInTheStartAddressIsPutInAndAnotherValueForAnUnusedVariableIsRefused(t *testing.T) {
	r := newTrial(t, "", clicking(`button "Archive"`))
	r.site.HandleFunc("/users/{id}", func(w http.ResponseWriter, req *http.Request) {
		sitetest.Write(w, `<h1>Profile</h1><button `+doing(req.PathValue("id"))+`>Archive</button>`)
	})
	r.config.Approval.Mode = nodes.Auto
	r.goal.URL, r.goal.Vars = r.site.URL+"/users/41", map[string]string{"id": "41", "why": "left"}
	saved, text := r.record()

	assert.Equal(t, planner.Passed, r.replay(saved, map[string]string{"id": "42"}).Status, text)
	_, err := agent.Run(t.Context(), r.config, agent.Goal{Recipe: saved, Vars: map[string]string{"why": "retired"}})
	require.ErrorContains(t, err, "no step of the recipe uses {{why}}")
	assert.Equal(t, []string{"41", "42"}, r.site.Did())
}

func TestABatchStopsWhereItsOwnCallLeadsToAnotherRecord(t *testing.T) {
	for name, move := range map[string]string{
		"by the query": `location.search = '?id=2'`,
		"by the hash":  `location.hash = 'id=2'`,
		"by pushState": `history.pushState(0, '', '?id=2')`,
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, `<h1>Edit</h1><button onclick="`+move+`">Save and next</button><button onclick="did(location.href)">Delete</button>`, func(p Prompt) any {
				if p.N > 0 {
					return GiveUp("failed", "It stopped.")
				}
				return Plan(Act(Click(p.Ref(`button "Save and next"`)), Click(p.Ref(`button "Delete"`))))
			})
			r.goal.URL += "/?id=1"
			r.config.Approval.Mode = nodes.Auto
			r.run()
			assert.Empty(t, r.site.Did())
			assert.Contains(t, r.lastPlan(), "the address has changed")
		})
	}
}

func TestAListThatMovesOnWhileTheModelThinksIsNotClicked(t *testing.T) {
	for name, draw := range map[string]string{
		"another invoice has the same lines": `['Bolts', 'Nuts'].map((item) => [1001 + shown, item])`,
		"the list rolls":                     `[0, 1].map((i) => [1001 + 2 * shown + i, 'Bolts'])`,
	} {
		t.Run(name, func(t *testing.T) {
			asked, drawn := make(chan struct{}), make(chan struct{})
			r := newTrial(t, `<table id=list></table><script>let shown = 0;
const draw = () => list.innerHTML = (`+draw+`).map(([id, item]) => '<tr><td>' + id + '<td>' + item + '<td><button onclick="did(' + id + ')">Delete</button>').join('');
draw(); setTimeout(() => fetch('/asked').then(() => { shown++; draw(); fetch('/drawn') }), 700)</script>`, func(p Prompt) any {
				if p.N > 0 {
					return GiveUp("failed", "It is gone.")
				}
				close(asked)
				waittest.For(t, "the list to be drawn again", drawn)
				return Plan(Act(Click(p.Ref(`button "Delete"`, "1001"))))
			})
			r.site.HandleFunc("/asked", func(http.ResponseWriter, *http.Request) { waittest.For(t, "the first prompt", asked) })
			r.site.HandleFunc("/drawn", func(http.ResponseWriter, *http.Request) { close(drawn) })
			r.config.Approval.Mode = nodes.Auto
			r.run()
			assert.Empty(t, r.site.Did())
		})
	}
}

func TestWhatIsSavedReplaysOrSavingNamesTheStep(t *testing.T) {
	const nameless = `<button style="width: 20px; height: 20px" %s></button>`
	t.Run("a nameless control that is alone", func(t *testing.T) {
		r := newTrial(t, fmt.Sprintf(nameless, doing("it")), clicking(`button ""`))
		saved, text := r.record()
		assert.Equal(t, planner.Passed, r.replay(saved, nil).Status, text)
		assert.Equal(t, []string{"it", "it"}, r.site.Did())
	})
	t.Run("a nameless control beside its twin", func(t *testing.T) {
		r := newTrial(t, fmt.Sprintf(nameless+nameless, doing("first"), doing("second")), clicking(`button ""`))
		saved, text := r.record()
		assert.Equal(t, planner.Passed, r.replay(saved, nil).Status, text)
		assert.Equal(t, []string{"first", "first"}, r.site.Did())
	})
	t.Run("two rows that read the same", func(t *testing.T) {
		r := newTrial(t, fmt.Sprintf("<ul><li>Ann "+nameless+"<li>Ann "+nameless+"</ul>", doing("first"), doing("second")), clicking(`button`))
		r.goal.Text = "Press Ann's button"
		stored, err := agent.Load(t.Context(), r.config, r.pass().RunID)
		require.NoError(t, err)
		_, warnings, err := agent.Record(stored)
		require.NoError(t, err)
		require.Len(t, warnings, 1)
		assert.Contains(t, warnings[0], "step 1 will not replay")
	})
	t.Run("a run that was parked", func(t *testing.T) {
		r, shop := shopping(t)
		require.NotNil(t, r.run().Question)
		require.Equal(t, planner.Passed, r.resume(yes).Status)
		stored, err := agent.Load(t.Context(), r.config, r.goal.RunID)
		require.NoError(t, err)
		saved, _, err := agent.Record(stored)
		require.NoError(t, err)

		r.config.Approval.Mode = nodes.Auto
		assert.Equal(t, planner.Passed, r.replay(saved, nil).Status)
		assert.Equal(t, []string{"tea", "tea"}, shop.Did())
	})
}

func TestARecipesRowIsNotOneThatOnlyHoldsItsWords(t *testing.T) {
	r := newTrial(t, fmt.Sprintf(`<table><tr><td>Mary Ann Lee<td><button %s>Edit</button><tr><td>Bob<td><button>Edit</button></table>`, doing("Mary")), nil)
	edit, err := recipe.Parse([]byte("version: 2\ngoal: Edit\nurl: " + r.site.URL + `
vars: {who: Ann}
steps: [{tool: browser_click, target: 'button "Edit" in "{{who}}"'}]
checks: [All done]`))
	require.NoError(t, err)
	assert.EqualValues(t, "failed", r.replay(edit, nil).Status)
	assert.Empty(t, r.site.Did())
	assert.EqualValues(t, "passed", r.replay(edit, map[string]string{"who": "Mary Ann Lee"}).Status)
}
