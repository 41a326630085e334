package jobkey

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAListKeepsItsKeysWhenItIsRenamedAndSharesThemWithNoOther(t *testing.T) {
	var lists Lists
	for _, step := range []struct{ name, inUse, prefix string }{
		{"orders", "orders", ""},
		{"invoices", "orders invoices", "invoices/"},
		{"bills", "orders bills", "invoices/"},
		{"rows", "rows bills", ""},
		{"invoices", "rows bills invoices", "invoices/invoices/"},
		{"bills", "bills", "invoices/"},
	} {
		var inUse []Loop
		for name := range strings.FieldsSeq(step.inUse) {
			inUse = append(inUse, Loop{Source: Source{Name: name}})
		}
		var keys Keys
		lists, keys = lists.With(Loop{Source: Source{Name: step.name}}, step.name, inUse)
		assert.Equal(t, step.prefix, keys.Prefix, step)
	}
}

func TestLongKeysStayApart(t *testing.T) {
	long := strings.Repeat("é", 5000)
	assert.NotEqual(t, Clean(long+"1"), Clean(long+"2"))
	assert.LessOrEqual(t, len(Clean(long)), longest)
	assert.Equal(t, "a b", Clean(" a\x00\n b "))
}

func TestTheKeysOfAUsedRecipeFollowItsFileAndItsValues(t *testing.T) {
	shop := func(file, name string) Loop {
		return Loop{Source: Source{Name: "orders", File: file, Values: map[string]string{"shop": name}}}
	}
	north, south, west, moved := shop("one", "north"), shop("one", "south"), shop("one", "west"), shop("two", "south")
	var lists Lists
	for i, step := range []struct {
		loop, beside Loop
		want         Keys
	}{
		{north, south, Keys{}},
		{south, north, Keys{Prefix: "x/"}},
		{north, south, Keys{}},
		{west, south, Keys{Prefix: "x/x/", IsFresh: true}},
		{moved, west, Keys{Prefix: "x/"}},
	} {
		var keys Keys
		lists, keys = lists.With(step.loop, "x", []Loop{step.loop, step.beside})
		assert.Equal(t, step.want, keys, i)
	}
}

func TestAnEditedOnceIsToldFromASecondLoop(t *testing.T) {
	var lists Lists
	earlier := func(onces ...string) []string {
		var loops []Loop
		for _, once := range onces {
			loops = append(loops, Loop{Source{Name: "orders"}, once})
		}
		var keys Keys
		lists, keys = lists.With(loops[0], "orders", loops)
		return keys.Earlier
	}
	assert.Empty(t, earlier("a"))
	assert.Empty(t, earlier("second", "a"))
	assert.Equal(t, []string{"a"}, earlier("b", "second"))
	assert.Equal(t, []string{"b", "a"}, earlier("c", "second"))
	assert.Empty(t, earlier("second", "c"))
	settled, hadEdits := lists.Settled()
	lists = settled
	assert.True(t, hadEdits)
	assert.Empty(t, earlier("c", "second"))
}
