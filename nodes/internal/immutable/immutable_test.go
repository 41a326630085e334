package immutable

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTwoListsThatGrowFromOneDoNotShareTheirEnds(t *testing.T) {
	earlier := append(make([]int, 0, 4), 1)
	first, second := Append(earlier, 2), Append(earlier, 3)
	assert.Equal(t, []int{1, 2}, first)
	assert.Equal(t, []int{1, 3}, second)
}
