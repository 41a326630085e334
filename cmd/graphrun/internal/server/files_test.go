package server

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/agent"
)

func TestTwoDownloadsOfOneNameCanBothBeFetched(t *testing.T) {
	result := agent.Result{Downloads: []string{"downloads/a.csv", "downloads/saved/a.csv"}}
	assert.Equal(t, []string{"a.csv", "2-a.csv"}, FileNames(result))
}
