package nodes

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor"
)

func TestAQuoteOfASavedNameStandsForItsDownload(t *testing.T) {
	const downloaded = "downloaded timelog.csv"
	calls := []CallRecord{{Effects: []executor.Effect{{Kind: executor.SavedAs, Text: "saved as hours.csv"}, {Kind: executor.Downloaded, Text: downloaded}}}}
	for _, quote := range []string{"hours.csv", "saved as hours.csv", "downloaded hours.csv", "saved as hours.csv; " + downloaded} {
		assert.Equal(t, []string{downloaded}, asDownloads([]string{quote}, calls), quote)
	}
	others := []string{"saved as other.csv", "saved", "Uploaded hours.csv"}
	assert.Equal(t, others, asDownloads(others, calls))
}
