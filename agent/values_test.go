package agent_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
)

func TestAModelIsToldOfAWipedFormAndSendsItOnceItIsFilledInAgain(t *testing.T) {
	const wipedOnce = `<form method=post action=/submit><label>Name <input name=name></label>
<label>City <input name=city oninput="if (!this.hasWiped) this.form.name.value = ''; this.hasWiped = true"></label><button>Save</button></form>`
	r := newTrial(t, wipedOnce, func(p Prompt) any {
		return Pass("Saved.", "Thank you", Act(Type(p.Ref(`textbox "Name"`), "Ann"), Type(p.Ref(`textbox "City"`), "Oslo"), Click(p.Ref(`button "Save"`))))
	})
	r.pass()
	assert.Contains(t, r.lastPlan(), `the page has changed the field "Name"`)
	assert.Equal(t, []string{"city=Oslo&name=Ann"}, r.site.Did())
}
