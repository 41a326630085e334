package words

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// A Locale says how a page writes numbers and dates. The zero value knows nothing of that,
// and reads only what can be read without knowing.
type Locale struct {
	language string    // such as "de"
	decimal  byte      // the decimal mark, '.' or ','
	order    dateOrder // of a date that is written in digits
	isSure   bool      // a program has named it for this very text, so a currency does not overrule it
}

// A dateOrder says where the day, the month and the year stand in a date such as 03/04/26.
type dateOrder string

const (
	dayFirst   dateOrder = "dmy"
	monthFirst dateOrder = "mdy"
	yearFirst  dateOrder = "ymd"
)

// These are the places that do not write the day first.
var (
	monthFirstRegions = strings.Fields("US AS GU MH MP PH PR UM VI")
	yearFirstRegions  = strings.Fields("CA CN HU IR JP KP KR LT MN SE TW ZA")
)

// locales keeps each locale that has been asked for, since a list of 50,000 rows asks for the same one each time.
var locales sync.Map

// LocaleOf returns the locale of a page with this lang attribute, in a run with this locale. Either may be empty.
// The run's locale stands in for a page that states none, and gives its region to one that states only the same language.
func LocaleOf(page, run string) Locale {
	key := [2]string{page, run}
	known, isKnown := locales.Load(key)
	if !isKnown {
		page, mark := cutMark(page)
		known = newLocale(tagOf(page), tagOf(run)).withMark(mark)
		locales.Store(key, known)
	}
	return known.(Locale)
}

// tagOf returns [language.Und] for a text that names no language.
func tagOf(name string) language.Tag {
	tag, err := language.Parse(strings.TrimSpace(name))
	if err != nil {
		return language.Und
	}
	return tag
}

func newLocale(tag, run language.Tag) Locale {
	pageLanguage, _, pageRegion := tag.Raw()
	runLanguage, _, _ := run.Raw()
	if tag.IsRoot() || pageLanguage == runLanguage && !pageRegion.IsCountry() {
		tag = run
	}
	if tag.IsRoot() {
		return Locale{}
	}
	base, _ := tag.Base()
	locale := Locale{language: base.String(), decimal: '.', order: orderOf(tag)}
	if strings.Contains(message.NewPrinter(tag).Sprint(1.5), ",") {
		locale.decimal = ','
	}
	return locale
}

// orderOf returns no order for English with no region, since lang="en" stands on both American and British pages.
func orderOf(tag language.Tag) dateOrder {
	base, _ := tag.Base()
	region, confidence := tag.Region()
	switch {
	case base.String() == "en" && confidence != language.Exact:
		return ""
	case slices.Contains(monthFirstRegions, region.String()):
		return monthFirst
	case slices.Contains(yearFirstRegions, region.String()):
		return yearFirst
	}
	return dayFirst
}

// LocaleNamed returns the locale that a program names, such as "de" or "en-GB", and reports whether there is one.
func LocaleNamed(name string) (Locale, bool) {
	locale := LocaleOf(name, "")
	locale.isSure = true
	return locale, locale.language != ""
}

// plainSigns returns text with Latin digits and signs, and without direction marks and other characters that take no room.
func plainSigns(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r <= unicode.MaxASCII:
			return r
		case unicode.Is(unicode.Cf, r):
			return -1
		case unicode.IsDigit(r):
			return '0' + digitValue(r)
		case strings.ContainsRune("‐‑‒﹣", r):
			return '-'
		case '！' <= r && r <= '～': // the full-width forms of ASCII
			return r - '！' + '!'
		}
		return r
	}, text)
}

// digitValue relies on Unicode keeping each script's digits together, from 0 to 9.
func digitValue(digit rune) rune {
	zero := digit
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return (digit - zero) % 10
}
