package words

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/goodsign/monday"
)

var letterRun = regexp.MustCompile(`[\pL\pM]+`)

// monthNames has the months of each language, by their long and short names in lower case.
var monthNames = sync.OnceValue(func() map[string]map[string]time.Month {
	all := map[string]map[string]time.Month{}
	for _, locale := range monday.ListLocales() {
		language, _, _ := strings.Cut(string(locale), "_")
		if all[language] == nil {
			all[language] = map[string]time.Month{}
		}
		for month := time.January; month <= time.December; month++ {
			// After a day, some languages give the month another ending.
			for _, layout := range []string{"January", "Jan", "2 January", "2 Jan"} {
				name := letterRun.FindString(monday.Format(time.Date(2000, month, 1, 0, 0, 0, 0, time.UTC), layout, locale))
				if !strings.ContainsFunc(name, isMonthCounter) {
					all[language][strings.ToLower(name)] = month
				}
			}
		}
	}
	return all
})

// isMonthCounter reports whether r follows a month's number, in a language whose months have no names.
func isMonthCounter(r rune) bool { return r == '月' || r == '월' }

// monthNamedIn returns the month that a text names, or 0. The last name counts, since a weekday comes first
// and may look like a month: "mar., 4 ago. 2026" is a Tuesday in August.
func (l Locale) monthNamedIn(text string) time.Month {
	names := monthNames()
	for _, word := range slices.Backward(letterRun.FindAllString(strings.ToLower(text), -1)) {
		month := cmp.Or(monthCalled(word, names[l.language]), monthCalled(word, names["en"]))
		if month == 0 && names[l.language] == nil {
			month = monthInAnyLanguage(word)
		}
		if month != 0 {
			return month
		}
	}
	return 0
}

// monthInAnyLanguage returns 0 where languages differ: "listopad" is November in Polish and October in Croatian.
func monthInAnyLanguage(word string) (found time.Month) {
	for _, months := range monthNames() {
		month := months[word]
		if month != 0 && found != 0 && found != month {
			return 0
		}
		found = cmp.Or(month, found)
	}
	return found
}

// monthCalled also takes any start of a name that has three letters or more and fits one month alone, such as "Sept".
func monthCalled(word string, months map[string]time.Month) (found time.Month) {
	if month := months[word]; month != 0 || len([]rune(word)) < 3 {
		return month
	}
	for name, month := range months {
		if !strings.HasPrefix(name, word) {
			continue
		}
		if found != 0 && found != month {
			return 0
		}
		found = month
	}
	return found
}
