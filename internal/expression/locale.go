package expression

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr/builtin"

	"github.com/graphrun/graphrun/internal/words"
)

// A Locale says how the texts of a run write numbers and dates.
type Locale struct {
	// Run is the run's own locale, such as "de-DE". It reads variables, quoted texts, and pages that state no language.
	Run string
	// Zone is the run's time zone. The default is the system's.
	Zone *time.Location
	// Now is the run's clock, which now() reads. The default is the system's.
	Now func() time.Time
	// Pages has the lang attribute of the page that each name was read from, or "" if the page had none.
	// A field that a loop has read on another page has an entry of its own, such as "orders.total".
	// Data from pages in several languages has them all, as [WithLanguage] joins them.
	Pages map[string]string
}

// DayOf returns the day that a time's own calendar shows, as the value of today. Such a date has no zone,
// so that 24 hours earlier is always the day before.
func DayOf(t time.Time) time.Time {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// WithLanguage adds a language to those of some data, which are joined by commas. The latest comes last.
func WithLanguage(languages, language string) string {
	others := slices.DeleteFunc(strings.Split(languages, ","), func(other string) bool { return other == language })
	return strings.Join(append(others, language), ",")
}

// Number returns the one number in a text that came from pages in these languages.
func (l Locale) Number(text, languages string) (json.Number, error) {
	return readAlike(text, l.localesOf(languages), words.Locale.Number, "give the run the locale that it is written in")
}

func (l Locale) localesOf(languages string) (locales []words.Locale) {
	for language := range strings.SplitSeq(languages, ",") {
		locales = append(locales, words.LocaleOf(language, l.Run))
	}
	return locales
}

// A reader reads the texts that one part of an expression gives.
type reader struct {
	Locale
	own *origin
	// beside is the origin of what the text is compared with, if it is.
	beside *origin
}

// pagesOf returns the locales of the pages that a text came from.
func (l Locale) pagesOf(o *origin) (locales []words.Locale) {
	for _, languages := range l.languagesOf(o) {
		locales = append(locales, l.localesOf(languages)...)
	}
	return slices.Compact(locales)
}

func (l Locale) languagesOf(o *origin) []string {
	var ofNames, ofFields []string
	for _, name := range o.names {
		if language, wasRead := l.Pages[name]; wasRead {
			ofNames = append(ofNames, language)
		}
		for _, field := range o.fields {
			if language, wasRead := l.Pages[name+"."+field]; wasRead {
				ofFields = append(ofFields, language)
			}
		}
	}
	if len(ofFields) > 0 {
		return ofFields
	}
	return ofNames
}

// locales returns those in which the text may be written. In .Due < "01/12/2026", the quoted date
// may be written as the page writes it or as the run does, so the two must agree.
func (r reader) locales() []words.Locale {
	locales := r.pagesOf(r.own)
	if len(locales) > 0 {
		return locales
	}
	if r.beside != nil {
		locales = r.pagesOf(r.beside)
	}
	if len(locales) == 0 || r.Run != "" {
		locales = append(locales, words.LocaleOf("", r.Run))
	}
	return locales
}

// readAlike returns the value that a text has in each of the locales. The way out is for a text that has two.
func readAlike[T any](text string, locales []words.Locale, read func(words.Locale, string) (T, error), wayOut string) (value T, err error) {
	var readings []string
	for _, locale := range locales {
		if value, err = read(locale, text); err != nil {
			break
		}
		readings = append(readings, Text(value))
	}
	if readings = slices.Compact(readings); len(readings) > 1 {
		err = &words.AmbiguousError{Text: text, Readings: readings}
	}
	if _, isAmbiguous := errors.AsType[*words.AmbiguousError](err); isAmbiguous {
		err = fmt.Errorf("%w: %s", err, wayOut)
	}
	return value, err
}

const (
	numberWayOut = `say how it is written, as in number(text, "de") or number(text, "en")`
	dateWayOut   = `say how a page's date is written, as in date(text, "en-GB") or date(text, "en-US"), and write your own as 2026-01-31`
)

func (r reader) date(text string) (time.Time, error) {
	return readAlike(text, r.locales(), words.Locale.Date, dateWayOut)
}

func (r reader) looksLikeDate(text string) bool { return r.locales()[0].LooksLikeDate(text) }

func (l Locale) zone() *time.Location { return cmp.Or(l.Zone, time.Local) }

// onTheClock returns what the run's clock and calendar show at a time. A time in UTC has no zone, and is that already.
func (l Locale) onTheClock(t time.Time) time.Time {
	if t.Location() == time.UTC {
		return t
	}
	_, offset := t.In(l.zone()).Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// number is the function number(text), or number(text, locale).
func number(r reader, args []any) (any, error) {
	if isNumber(args[0]) {
		return json.Number(Text(args[0])).Float64()
	}
	locales := r.locales()
	if len(args) > 1 {
		named, isLocale := words.LocaleNamed(Text(args[1]))
		if !isLocale {
			return nil, fmt.Errorf(`%q is no locale such as "de" or "en-GB"`, Text(args[1]))
		}
		locales = []words.Locale{named}
	}
	found, err := readAlike(Text(args[0]), locales, words.Locale.Number, numberWayOut)
	if err != nil {
		return nil, err
	}
	return found.Float64()
}

// date is the function date(text), or date(text, locale). With a layout of Go's, it is the library's own.
func date(r reader, args []any) (any, error) {
	if given, isDate := args[0].(time.Time); isDate {
		return given, nil
	}
	locales := r.locales()
	if len(args) > 1 {
		named, isLocale := words.LocaleNamed(Text(args[1]))
		if !isLocale {
			return builtin.Builtins[builtin.Index["date"]].Func(args...)
		}
		locales = []words.Locale{named}
	}
	found, err := readAlike(Text(args[0]), locales, words.Locale.Date, dateWayOut)
	if found.Location() != time.UTC {
		found = found.In(r.zone())
	}
	return found, err
}

// now is the function now(), in the run's time zone.
func now(r reader, _ []any) (any, error) {
	if r.Now == nil {
		return time.Now().In(r.zone()), nil
	}
	return r.Now().In(r.zone()), nil
}

// sortKey has sortBy put a page's dates in the order of time, and its amounts in that of size. They stay texts, so that empty cells can be among them.
func sortKey(r reader, args []any) (any, error) {
	if isNumeral(args[0]) && !r.looksLikeDate(Text(args[0])) {
		return amountKey(r, args)
	}
	if !isText(args[0]) || !r.looksLikeDate(Text(args[0])) {
		return args[0], nil
	}
	found, err := r.date(Text(args[0]))
	if _, isAmbiguous := errors.AsType[*words.AmbiguousError](err); err != nil && !isAmbiguous {
		return args[0], nil // such as the title "May 5 meeting"
	}
	return Text(r.onTheClock(found)), err
}

// amountKey returns a text that sorts as an amount does, so that "$9" comes before "$10".
func amountKey(r reader, args []any) (any, error) {
	value, err := number(r, args)
	amount, _ := value.(float64)
	bits := math.Float64bits(amount)
	if math.Signbit(amount) {
		return fmt.Sprintf("0%020d", ^bits), err
	}
	return fmt.Sprintf("1%020d", bits), err
}
