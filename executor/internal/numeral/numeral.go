// Package numeral finds the numbers in a text, and tells by their neighbours whether they name something or measure it.
package numeral

import (
	"regexp"
	"strings"
)

// Digits matches a number.
var Digits = regexp.MustCompile(`\d+(?:[.,:]\d+)*`)

// Clock matches a number that is a time.
var Clock = regexp.MustCompile(`^\d\d?:\d\d:\d\d$|^\d\d?:\d\d$`)

var (
	// naming is what stands before a number that names: #17, ORD-17, A17, Invoice 17, order no. 17, id: 17.
	naming = regexp.MustCompile(`(?:[#№]\s?|[A-Za-z][-_/]?|\p{Lu}\pL* |第|(?i:\b(?:id|no|nr|number|nummer|ref)|номер|编号)\.?[:：]? ?)$`)
	// tally is a label that says that its number counts.
	tally = regexp.MustCompile(`(?i)(count|total|showing|found|left|selected|remaining):? $`)
)

// A Slot is the place of a number in a row.
type Slot struct{ Cell, Ordinal int }

// A Number is a run of digits in a text.
type Number struct {
	Slot
	Value, Ahead, After string
}

// Names reports whether the number says which record is meant, as in "Invoice 17" or "#17".
func (n Number) Names() bool {
	return naming.MatchString(n.Ahead) && !tally.MatchString(n.Ahead) && !Clock.MatchString(n.Value)
}

// MayBeKey reports whether nothing shows that the number only measures something.
func (n Number) MayBeKey() bool { return n.Names() || !n.IsMeasure() }

// Replace replaces each number that hide accepts by a mark.
func Replace(text, mark string, hide func(Number) bool) string {
	if !strings.ContainsAny(text, "0123456789") {
		return text
	}
	var b strings.Builder
	done := 0
	for i, span := range Digits.FindAllStringIndex(text, -1) {
		if hide(Number{Slot{Ordinal: i}, text[span[0]:span[1]], text[max(0, span[0]-32):span[0]], text[span[1]:]}) {
			b.WriteString(text[done:span[0]] + mark)
			done = span[1]
		}
	}
	return b.String() + text[done:]
}

// Form returns text with all its numbers hidden.
func Form(text string) string { return Replace(text, "#", func(Number) bool { return true }) }

// In returns the numbers of a text.
func In(text string) []Number {
	var found []Number
	Replace(text, "#", func(n Number) bool {
		found = append(found, n)
		return false
	})
	return found
}

// IsMeasure reports whether a number reads as a clock or an amount. With no other row to compare, a bare number might be a key.
func (n Number) IsMeasure() bool {
	return Clock.MatchString(n.Value) || tally.MatchString(n.Ahead) || unit.MatchString(n.After) || lowerLabel.MatchString(n.Ahead)
}

var (
	unit       = regexp.MustCompile(`^\s*(?:[%\p{Sc}\p{Han}]|\p{Ll}|[KMGT]i?B)`)
	lowerLabel = regexp.MustCompile(`(?:^|\s)\p{Ll}+ $|\p{Sc}\s?$`)
)
