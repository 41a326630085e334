package words

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	// The groups are the hour, the minute, the second, the a or p of "pm", and the offset from UTC.
	timeOfDay = regexp.MustCompile(`(?i)T?(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?[\s\p{Z}]*(?:([ap])\.? ?m\b\.?)?[\s\p{Z}]*(Z\b|(?:UTC|GMT)(?:[+-]\d\d?(?::?\d\d)?)?|[+-]\d\d:?\d\d\b)?`)
	digitRun  = regexp.MustCompile(`\d+`)
	fullYear  = regexp.MustCompile(`\b\d{4}\b`)

	dayInDigits   = regexp.MustCompile(`(?:^|\D)(?:\d{4}[-/.年년] ?\d\d?[-/.月월] ?\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d{4}|\d\d?[-/]\d\d?[-/]\d\d|\d\d\.\d\d\.\d\d)(?:\D|$)`)
	monthInDigits = regexp.MustCompile(`^(?:\d{4}[-/年]\d\d?月?|\d\d?[-/]\d{4})$`)
	dayWithNoYear = regexp.MustCompile(`^(?:\d\d?/\d\d?|\d\d?\.\d\d?\.|\d\d?月\d\d?日)$`)
)

// LooksLikeDate reports whether a text has a date or a time of day, although it may be one that [Locale.Date] cannot read.
func (l Locale) LooksLikeDate(text string) bool {
	text = strings.TrimSpace(plainSigns(text))
	if !digitRun.MatchString(text) {
		return false
	}
	isInDigits := dayInDigits.MatchString(text) || monthInDigits.MatchString(text) || dayWithNoYear.MatchString(text)
	if l.language == "" && !fullYear.MatchString(text) {
		l.language = "en" // "Set 3" is no date, although "set" is a month in Italian
	}
	return isInDigits || timeOfDay.MatchString(text) || l.monthNamedIn(text) != 0
}

// Date returns the one date in a text such as "Due 04.03.2026", "Mar 4, 2026 5:30 PM" or "2026-03-04T17:30:00Z".
// It fails where a person could read the text in two ways.
//
// The date is in UTC unless the text states an offset. A month with no day gives its first day, and a time with no date is in the year 0.
func (l Locale) Date(text string) (time.Time, error) {
	rest, clock, isValid := cutTimeOfDay(strings.TrimSpace(plainSigns(text)))
	var days []time.Time
	switch month := l.monthNamedIn(rest); {
	case !isValid:
	case rest == "" && strings.Contains(text, ":"):
		return clock, nil
	case dayInDigits.MatchString(rest), monthInDigits.MatchString(rest):
		days = l.daysInDigits(rest)
	case month != 0:
		days = daysInMonth(digitRun.FindAllString(rest, -1), month)
	}
	switch len(days) {
	case 0:
		return time.Time{}, fmt.Errorf("%q is not a date with a day, a month and a year", Cut(text, 80))
	case 1:
		year, month, day := days[0].Date()
		return time.Date(year, month, day, clock.Hour(), clock.Minute(), clock.Second(), 0, clock.Location()), nil
	}
	return time.Time{}, &AmbiguousError{Text: text, Readings: []string{days[0].Format(time.DateOnly), days[1].Format(time.DateOnly)}}
}

// cutTimeOfDay returns a text without its time of day, and that time in the year 0. With no time it gives midnight.
func cutTimeOfDay(text string) (rest string, clock time.Time, isValid bool) {
	parts := timeOfDay.FindStringSubmatch(text)
	if parts == nil {
		return text, time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC), true
	}
	hour, minute, second := integer(parts[1]), integer(parts[2]), integer(parts[3])
	isAfternoon := strings.EqualFold(parts[4], "p") || afternoon.MatchString(text)
	if isAfternoon || parts[4] != "" || forenoon.MatchString(text) {
		hour %= 12
	}
	if isAfternoon {
		hour += 12
	}
	clock = time.Date(0, 1, 1, hour, minute, second, 0, zoneOf(parts[5]))
	return strings.TrimSpace(strings.Replace(text, parts[0], " ", 1)), clock, hour < 24 && minute < 60 && second < 60
}

// Chinese, Japanese and Korean write the half of the day before the time.
var (
	forenoon  = regexp.MustCompile(`上午|午前|오전`)
	afternoon = regexp.MustCompile(`下午|午後|오후`)
)

// zoneOf reads an offset such as "Z", "GMT+2" or "-05:00". A stated zone is never [time.UTC], which stands for none.
func zoneOf(offset string) *time.Location {
	if offset == "" {
		return time.UTC
	}
	digits := strings.Join(digitRun.FindAllString(offset, -1), "")
	minutes := integer(digits) * 60
	if len(digits) > 2 {
		minutes = integer(digits)/100*60 + integer(digits)%100
	}
	if strings.Contains(offset, "-") {
		minutes = -minutes
	}
	return time.FixedZone(offset, minutes*60)
}

// daysInDigits returns the days that a text such as "03/04/2026" may mean.
func (l Locale) daysInDigits(text string) []time.Time {
	numbers := digitRun.FindAllString(text, -1)
	switch {
	case len(numbers) == 2 && len(numbers[0]) == 4:
		return daysOf(append(numbers, "1"), yearFirst)
	case len(numbers) == 2:
		return daysOf([]string{numbers[1], numbers[0], "1"}, yearFirst)
	case len(numbers) != 3:
		return nil
	case len(numbers[0]) == 4, l.order == yearFirst && len(numbers[2]) < 4:
		return daysOf(numbers, yearFirst)
	}
	hasDots := strings.Contains(text, numbers[0]+".")
	order := l.order
	switch {
	case hasDots && order == monthFirst, !hasDots && order == yearFirst: // the page does not write dates as its locale does
		order = ""
	case hasDots: // no locale writes the month first with dots
		order = dayFirst
	}
	if days := daysOf(numbers, order); len(days) > 0 {
		return days
	}
	return daysOf(numbers, dayFirst, monthFirst)
}

// daysInMonth returns the day that the numbers beside a month's name mean.
func daysInMonth(numbers []string, month time.Month) []time.Time {
	monthNumber := strconv.Itoa(int(month))
	switch {
	case len(numbers) == 1 && len(numbers[0]) == 4:
		return daysOf([]string{numbers[0], monthNumber, "1"}, yearFirst)
	case len(numbers) != 2:
		return nil
	case len(numbers[0]) == 4:
		return daysOf([]string{numbers[0], monthNumber, numbers[1]}, yearFirst)
	}
	return daysOf([]string{numbers[0], monthNumber, numbers[1]}, dayFirst)
}

// daysOf returns each different day that three numbers give in one of the orders.
func daysOf(numbers []string, orders ...dateOrder) (days []time.Time) {
	for _, order := range orders {
		if order == "" {
			continue
		}
		part := func(letter string) string { return numbers[strings.Index(string(order), letter)] }
		layout := "2006-1-2"
		if len(part("y")) == 2 {
			layout = "06-1-2"
		}
		day, err := time.Parse(layout, part("y")+"-"+part("m")+"-"+part("d"))
		if err == nil && !slices.ContainsFunc(days, day.Equal) {
			days = append(days, day)
		}
	}
	return days
}

func integer(digits string) int {
	number, _ := strconv.Atoi(digits) // a part that is left out is 0
	return number
}
