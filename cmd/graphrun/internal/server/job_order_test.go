package server

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestJobsAreSortedWithTheirNumbersInOrder(t *testing.T) {
	want := []string{"audit", "Shop", "Shop 2", "shop 03", "Shop 10", "Shop 10 b9", "Shop 10 b11", "Shop east"}
	names := slices.Clone(want)
	slices.Reverse(names)
	slices.SortFunc(names, compareNames)
	assert.Equal(t, want, names)
}
