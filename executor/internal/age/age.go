// Package age reads texts such as "5 minutes ago", which change by themselves while their record stays the same.
package age

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An Age is the time since something happened, as a page has rounded it.
type Age struct {
	Total, Unit time.Duration
}

// The words that stand before or after an age in other languages than English.
var (
	before = []string{"vor ", "il y a ", "hace ", "há "}
	after  = []string{" назад", " geleden", " temu", " sedan", " önce", " 전", "前"}
)

const amount = `(\d+|\ba few\b|\ban?\b)\s*(\pL+)\.?`

var (
	markers = slices.Concat(before, after, []string{" ago", "now"})
	form    = regexp.MustCompile(`(?i)\b(?:` + strings.Join(before, "|") + `)` + amount +
		`|(?:\b(?:about|over|almost|less than) )?` + amount + `(?: ago\b|` + strings.Join(after, "|") + `)|\bjust now\b|^now$`)
)

var units = []struct {
	length time.Duration
	name   *regexp.Regexp
}{
	{time.Second, regexp.MustCompile(`(?i)^(s?$|se[ck]|segund|saniye|сек|秒|초)`)},
	{time.Minute, regexp.MustCompile(`(?i)^(m$|min|dakika|мин|分|분)`)},
	{time.Hour, regexp.MustCompile(`(?i)^(h|st|uur|godz|timm|saat|ч|小时|小時|時間|시간)`)},
	{24 * time.Hour, regexp.MustCompile(`(?i)^(d|tag|jour|gün|д|天|日|일)`)},
}

// longUnit stands for a week and for any longer or unknown unit. A run hardly ever sees such an age grow.
const longUnit = 7 * 24 * time.Hour

// mayHaveOne spares most texts the pattern.
func mayHaveOne(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(markers, func(marker string) bool { return strings.Contains(text, marker) })
}

// Hide returns a text with "some time ago" in the place of each age.
func Hide(text string) string { return Replace(text, "some time ago") }

// Replace returns a text with a mark in the place of each age.
func Replace(text, mark string) string {
	if !mayHaveOne(text) {
		return text
	}
	return form.ReplaceAllLiteralString(text, mark)
}

// In returns the ages in some texts, in their order.
func In(texts ...string) []Age {
	var ages []Age
	for _, text := range texts {
		if !mayHaveOne(text) {
			continue
		}
		for _, parts := range form.FindAllStringSubmatch(text, -1) {
			ages = append(ages, parse(parts[1]+parts[3], parts[2]+parts[4]))
		}
	}
	return ages
}

func parse(count, unit string) Age {
	const most = 10_000 // keeps the product within a Duration
	n, err := strconv.Atoi(count)
	if err != nil { // as in "an hour ago"
		n = 1
	}
	length := longUnit
	for _, known := range units {
		if known.name.MatchString(unit) {
			length = known.length
			break
		}
	}
	return Age{Total: time.Duration(min(n, most)) * length, Unit: length}
}

// CanBecome reports whether a page could show later in the place of a, once some time has elapsed.
// An age never falls. It may gain one unit more than the time, since it is rounded.
func (a Age) CanBecome(later Age, elapsed time.Duration) bool {
	growth := later.Total - a.Total
	return growth >= 0 && growth <= elapsed+max(later.Unit, time.Minute)
}

// IsLikelyToBecome is [Age.CanBecome] without the steps that would be a coincidence. "2 days ago" does turn
// into "3 days ago" within some second, but if that is seen after a second, it is far more likely another record.
// A minute's step is always believed, and a longer one once half of it has elapsed.
func (a Age) IsLikelyToBecome(later Age, elapsed time.Duration) bool {
	step := min(later.Total-a.Total, later.Unit)
	return a.CanBecome(later, elapsed) && (step <= time.Minute || step/2 <= elapsed)
}
