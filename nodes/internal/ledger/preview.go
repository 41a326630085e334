package ledger

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
)

// Preview shows what was retrieved. Small data is whole; large data shares what is left.
func Preview(all []Extracted, budget int) string {
	const least = 200 // bytes for one entry
	var lines []string
	if hidden := len(all) - max(1, budget/least); hidden > 0 {
		lines, all = []string{fmt.Sprintf("(%d earlier retrievals are not shown; they are in the result)", hidden)}, all[hidden:]
	}
	texts := make([]string, len(all))
	for i, e := range all {
		texts[i] = e.preview()
	}
	share := words.Share(texts, budget)
	for _, text := range texts {
		lines = append(lines, keepEnds(text, share))
	}
	return strings.Join(lines, "\n")
}

func (e Extracted) preview() string {
	text := fmt.Sprintf("- %q from %s", words.Cut(e.Task, 80), words.Cut(e.URL, 400))
	if e.Name != "" {
		text += " as " + e.Name
	}
	if items := ItemsOf(shape.Decode(e.Data)); items != nil {
		text += fmt.Sprintf(", %d items", len(items))
	}
	if e.Partial {
		text += map[bool]string{true: ", partial (the page was too long to read whole)", false: ", partial (there is a next page)"}[e.Cut]
	}
	mostQuotes := 3
	if e.Name != "" { // it may be from several pages, each with its own quotes
		mostQuotes = 12
	}
	if text += ": " + asRows(e.Data); len(e.Evidence) > 0 {
		text += "\n  quotes: " + string(shape.Encode(e.Evidence[:min(len(e.Evidence), mostQuotes)]))
	}
	return text
}

// asRows writes a longer list of like records with its fields' names only once.
func asRows(data json.RawMessage) string {
	const least = 6
	records, _ := shape.Decode(data).([]any)
	if len(records) < least {
		return string(data)
	}
	var fields []string
	rows := make([][]any, len(records))
	for i, record := range records {
		object, _ := record.(shape.Object)
		var names []string
		for _, member := range object {
			names, rows[i] = append(names, member.Key), append(rows[i], member.Value)
		}
		if len(names) == 0 || i > 0 && !slices.Equal(names, fields) {
			return string(data)
		}
		fields = names
	}
	return fmt.Sprintf("with the fields %s, whose values are %s", shape.Encode(fields), shape.Encode(rows))
}
