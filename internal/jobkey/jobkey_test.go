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
		var prefix string
		lists, prefix = lists.With(step.name, strings.Fields(step.inUse))
		assert.Equal(t, step.prefix, prefix, step)
	}
}

func TestLongKeysStayApart(t *testing.T) {
	long := strings.Repeat("é", 5000)
	assert.NotEqual(t, Clean(long+"1"), Clean(long+"2"))
	assert.LessOrEqual(t, len(Clean(long)), longest)
	assert.Equal(t, "a b", Clean(" a\x00\n b "))
}
