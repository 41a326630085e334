package pdftext

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sample returns a file for pdf.js to read. That takes Node.js, which the short tests do without.
func sample(t *testing.T, name string) []byte {
	if testing.Short() {
		t.Skip("it needs Node.js")
	}
	data, err := os.ReadFile("testdata/" + name + ".pdf")
	require.NoError(t, err)
	return data
}

func TestFilesOfRealProducersAreReadAsAPersonReadsThem(t *testing.T) {
	for name, wants := range map[string][]string{
		"chromium": {
			"Office staff figures", "first official flight was efficient", "France 67,413,000 453 Malta 519,562 68",
			"The left column begins here and runs over several lines before it comes to its end. The right column follows",
		},
		"typst":          {"first official flight was efficient, and it left the field on time.", "France 67,413,000 453 The right column"},
		"cjk":            {"潮汐的周期是十二小时。", "東京の天気は晴れです。", "서울의 날씨"},
		"form":           {"Name: [f1: Ann Müller] Country: [f2: Malta] Insured: [f3: checked] Smoker: [f4: not checked] Sign below."},
		"restricted":     {"Total due: 120.50"},
		"partly-scanned": {"Total due: 120.50 [page 2 has no text"},
	} {
		text, err := Read(t.Context(), sample(t, name))
		require.NoError(t, err, name)
		for _, want := range wants {
			assert.Contains(t, strings.Join(text.Lines, " "), want, name)
		}
	}
}

func TestAFileThatCannotBeReadSaysWhy(t *testing.T) {
	whole := sample(t, "chromium")
	for want, data := range map[string][]byte{"needs a password": sample(t, "locked"), "a scan": sample(t, "scan"), "damaged": whole[:len(whole)/2]} {
		_, err := Read(t.Context(), data)
		assert.ErrorContains(t, err, want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Read(ctx, whole)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestAFieldStandsWithItsLabel(t *testing.T) {
	p := page{
		Pieces: []piece{{"Yes", 30, 700, false}, {" ", 50, 700, false}, {"No", 130, 700, true}, {"Remarks", 10, 650, true}, {"Thank you", 10, 500, true}},
		Fields: []field{{"a", "not checked", 10, 695, 710}, {"b", "checked", 110, 695, 710}, {"", "None", 10, 600, 640}},
	}
	assert.Equal(t, []string{"[a: not checked] Yes [b: checked] No", "Remarks", "[None]", "Thank you"}, p.lines())
}

func TestNumbersWithSpacesInThemStayInTheirCells(t *testing.T) {
	text, err := Read(t.Context(), sample(t, "spaced"))
	require.NoError(t, err)
	assert.Contains(t, text.Lines, "France | 67 413 000 | 453 | 120")
	assert.Contains(t, text.Lines, "The first flight was on time, and so were all of those that followed it that year.")
}
