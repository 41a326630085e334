package expression_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/shape"
)

func scopeOf(values map[string]string) expression.Scope {
	scope := expression.Scope{ValueOf: func(name string) (any, bool) { return expression.FromJSON([]byte(values[name])), true }}
	for name := range values {
		scope.Names = append(scope.Names, name)
	}
	return scope
}

func TestDiffTellsWhatWasAddedRemovedAndChanged(t *testing.T) {
	const ann, bob, paid = `{"n":"1","s":"open"}`, `{"n":"2","s":"open"}`, `{"n":"1","s":"paid"}`
	for _, test := range []struct{ name, old, now, key, added, removed, changed string }{
		{name: "the first run", now: ann + "," + bob, key: `, "n"`, added: ann + "," + bob},
		{name: "an emptied list", old: ann, key: `, "n"`, removed: ann},
		{name: "another order", old: ann + "," + bob, now: bob + "," + ann, key: `, "n"`},
		{name: "a change", old: ann + "," + bob, now: paid, key: `, "n"`, removed: bob, changed: paid},
		{name: "no key", old: ann + "," + bob, now: bob + "," + paid, added: paid, removed: ann},
		{name: "a key of two fields", old: ann, now: paid, key: `, ["n", "s"]`, added: paid, removed: ann},
		{name: "twins that swap places", old: ann + "," + paid, now: paid + "," + ann, key: `, "n"`},
		{name: "a new twin", old: ann, now: paid + "," + ann, key: `, "n"`, added: paid},
		{name: "one of two twins goes", old: ann + "," + ann, now: ann, key: `, "n"`, removed: ann},
		{name: "plain texts", old: `"a","b"`, now: `"c","a"`, added: `"c"`, removed: `"b"`},
		{name: "plain texts with a key", old: `"a"`, now: `"c","a"`, key: `, "n"`, added: `"c"`},
		{name: "a field that a loop adds later", old: `{"n":"1","s":"open","note":"x"}`, now: ann, key: `, "n"`},
		{name: "a key that was renamed", old: `{"id":"1","s":"open"}`, now: ann, key: `, "n"`, added: ann, removed: `{"id":"1","s":"open"}`},
		{name: "no field in common", old: `{"id":"1"}`, now: ann, added: ann, removed: `{"id":"1"}`},
		{name: "labels in another order", old: `{"n":1,"s":["a","b"]}`, now: `{"n":"1","s":["b","a"]}`, key: `, "n"`},
		{name: "one label or a list of one", old: `{"n":"1","s":["open"]}`, now: ann, key: `, "n"`},
	} {
		got, err := scopeOf(map[string]string{"old": "[" + test.old + "]", "rows": "[" + test.now + "]"}).Eval("diff(old, rows" + test.key + ")")
		require.NoError(t, err, test.name)
		assert.JSONEq(t, `{"added":[`+test.added+`],"removed":[`+test.removed+`],"changed":[`+test.changed+`]}`, string(shape.Encode(got)), test.name)
	}
}

func TestDiffRefusesAKeyThatTheItemsLack(t *testing.T) {
	_, err := scopeOf(map[string]string{"rows": `[{"Number":"1"}]`}).Eval(`diff([], rows, "number")`)
	assert.ErrorContains(t, err, `diff needs the field "number" in each item; there are ["Number"]`)
}

func TestDiffWorksWithinOtherExpressionsAndCanStillBeAName(t *testing.T) {
	scope := scopeOf(map[string]string{"rows": `[{"n":"1"},{"n":"2"}]`, "price": `"5"`})
	for source, want := range map[string]string{
		`join(map(diff([], rows, "n").added, .n), "+")`:                    "1+2",
		`let d = diff(rows[:1], rows, "n"); len(d.added) + len(d.removed)`: "1",
		`len(diff([], price).added) + len(diff("5", price).added)`:         "1",
		`let diff = number(price) - 2; diff * 2`:                           "6",
	} {
		got, err := scope.Eval(source)
		assert.NoError(t, err, source)
		assert.Equal(t, want, expression.Text(got), source)
	}
	got, err := scopeOf(map[string]string{"diff": `"7"`}).Eval(`number(diff) + 1`)
	require.NoError(t, err)
	assert.EqualValues(t, 8, got)
}
