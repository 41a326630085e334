package verdict

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes"
)

// This file compares the data of a run with that of its replay. The two need not have one form: a model may have
// written {"price": 3.1} where a step reads "$3.10". So each is taken apart into its pieces, the texts and numbers in it.

// missingData finds a piece of the run's data that the replay has not read.
func (f Facts) missingData() string {
	got := piecesOf(f.Replay.Data)
	if !f.StatesData {
		got = append(got, piecesRead(f.Replay.Extracted)...)
		for _, item := range f.Replay.Outcomes() {
			got = append(got, piecesOf(item.Item)...)
		}
	}
	have := newPieces(got)
	wanted, isStated := f.wantedData()
	for _, piece := range wanted {
		// What the goal itself says is no piece that had to be read.
		if !have.has(piece) && (f.StatesData || !sight.Of(f.Run.Goal).Shows(piece)) {
			return fmt.Sprintf("It did not read %q, which the run's data has.", words.Cut(piece, longestValue))
		}
	}
	if isStated && f.StatesData {
		return otherForm("its data", shape.Decode(f.Run.Data), shape.Decode(f.Replay.Data))
	}
	return ""
}

// wantedData returns the pieces that a replay must read. If the run's finish stated its data, that is all of it. Otherwise the result has
// all that the run looked at. A run that made changes is then judged by those. Of any other, the last read counts, and what its answer quotes.
func (f Facts) wantedData() (wanted []string, isStated bool) {
	stated, read := piecesOf(f.Run.Data), piecesRead(f.Run.Extracted)
	if len(stated) == 0 || !slices.Equal(stated, read) {
		return stated, true
	}
	if len(f.Made)+len(f.NotMade) > 0 {
		return nil, false
	}
	answer := sight.Of(f.Run.Answer)
	quoted := slices.DeleteFunc(read, func(piece string) bool { return !answer.Shows(piece) })
	return append(piecesOf(f.Run.Extracted[len(f.Run.Extracted)-1].Data), quoted...), false
}

func piecesRead(all []nodes.Extracted) (pieces []string) {
	for _, extracted := range all {
		pieces = append(pieces, piecesOf(extracted.Data)...)
	}
	return pieces
}

// piecesOf leaves out true and false, which no page shows as such.
func piecesOf(data json.RawMessage) (pieces []string) {
	var walk func(any)
	walk = func(value any) {
		switch v := value.(type) {
		case shape.Object:
			for _, member := range v {
				walk(member.Value)
			}
		case []any:
			for _, item := range v {
				walk(item)
			}
		case string, json.Number:
			if text := words.OneLine(fmt.Sprint(v)); text != "" {
				pieces = append(pieces, text)
			}
		}
	}
	walk(shape.Decode(data))
	return pieces
}

// pieces is a set of them, in which a piece can be looked up as a text, as a number, or as words of a longer text.
type pieces struct {
	texts   map[string]bool
	numbers map[float64]bool
}

func newPieces(all []string) pieces {
	p := pieces{texts: map[string]bool{}, numbers: map[float64]bool{}}
	for _, piece := range all {
		p.texts[piece] = true
		for _, number := range numbersIn(piece) {
			p.numbers[number] = true
		}
	}
	return p
}

func (p pieces) has(piece string) bool {
	number, err := strconv.ParseFloat(piece, 64)
	return p.texts[piece] || err == nil && p.numbers[number] || sight.Of(slices.Collect(maps.Keys(p.texts))...).Shows(piece)
}

// numbersIn returns the numbers in a text, read both with a decimal point and with a decimal comma.
func numbersIn(text string) (numbers []float64) {
	isOfNumber := func(r rune) bool { return '0' <= r && r <= '9' || strings.ContainsRune("-.,", r) }
	for written := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isOfNumber(r) }) {
		written = strings.TrimRight(written, "-.,")
		withPoint, withComma := strings.ReplaceAll(written, ",", ""), strings.NewReplacer(".", "", ",", ".").Replace(written)
		for _, spelling := range []string{withPoint, withComma} {
			if number, err := strconv.ParseFloat(spelling, 64); err == nil {
				numbers = append(numbers, number)
			}
		}
	}
	return numbers
}

// otherForm finds a place at which both have data, and not the same: a list of another length, or another value under the same name.
func otherForm(place string, wanted, got any) string {
	switch w := wanted.(type) {
	case shape.Object:
		g, _ := got.(shape.Object)
		for _, member := range w {
			if reason := otherForm(member.Key, member.Value, g.Get(member.Key)); reason != "" {
				return reason
			}
		}
	case []any:
		if g, isList := got.([]any); isList && len(g) != len(w) {
			return fmt.Sprintf("It gave %d items for %s, where the run had %d.", len(g), place, len(w))
		}
	case bool:
		if g, isBool := got.(bool); isBool && g != w {
			return fmt.Sprintf("It gave %t for %s, where the run had %t.", g, place, w)
		}
	case string, json.Number:
		piece, given := words.OneLine(fmt.Sprint(w)), piecesOf(shape.Encode(got))
		if piece != "" && len(given) == 1 && !newPieces(given).has(piece) {
			return fmt.Sprintf("It gave %q for %s, where the run had %q.", words.Cut(given[0], longestValue), place, words.Cut(piece, longestValue))
		}
	}
	return ""
}
