package expression_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/expression"
)

// evalIn evaluates over data from a German, a British, an American and an unmarked page, in Tokyo.
func evalIn(runLocale, source string) (string, error) {
	values := expression.FromJSON([]byte(`{"limit": "1,250", "both": "1,250",
		"de": [{"kg": "1,250 kg", "due": "02.01.2027", "price": "1,500"}, {"kg": "2.000 kg", "due": "15.11.2026", "price": "2,500"}],
		"gb": {"kg": "1,250 kg", "due": "03/04/2026"}, "us": {"due": "03/04/2026"}, "bare": {"kg": "1.250", "due": "03/04/2026"}}`)).(map[string]any)
	values["today"] = time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC)
	scope := expression.Scope{
		Names: slices.Collect(maps.Keys(values)), ValueOf: func(name string) (any, bool) { return values[name], true },
		Locale: expression.Locale{
			Run: runLocale, Zone: time.FixedZone("Tokyo", 9*60*60),
			Pages: map[string]string{"de": "de", "de.price": "en", "gb": "en-GB", "us": "en-US", "bare": "", "both": "de,en"},
		},
	}
	value, err := scope.Eval(source)
	return expression.Text(value), err
}

func TestEachTextIsReadInTheLocaleOfItsOwnPage(t *testing.T) {
	for _, test := range []struct{ run, source, want string }{
		{"", `sum(de, number(.kg)) + number(gb.kg)`, "3251.25"},
		{"en-US", `let row = de[0]; number(split(row.kg, " ")[0])`, "1.25"},
		{"", `sum(de, number(.price))`, "4000"}, // a loop has read this field on an English page
		{"", `count(de, number(.kg) < number(limit))`, "1"},
		{"de-DE", `number(limit)`, "1.25"},
		{"de-DE", `number(bare.kg)`, "1250"},
		{"", `number(bare.kg, "de")`, "1250"},
		{"", `number("$1,200", "de")`, "1.2"},

		{"", `date(gb.due)`, "2026-04-03"},
		{"", `date(bare.due, "en-US")`, "2026-03-04"},
		{"fr", `date(bare.due)`, "2026-04-03"},
		{"", `date(bare.due, "02/01/2006")`, "2026-04-03"},
		{"", `date(today)`, "2026-03-04"},
		{"", `date(gb.due).Format("2 Jan")`, "3 Apr"},
		{"", `date(gb.due) - today > duration("240h")`, "true"},
		{"", `us.due == today && today < gb.due && us.due < gb.due`, "true"},
		{"", `map(filter(de, .due < "01/12/2026"), .due)`, "15.11.2026"},
		{"", `gb.due < "01/12/2026"`, "true"},
		{"", `map(sortBy(de, .due), .due)`, "15.11.2026, 02.01.2027"},
		{"", `"Mar 9, 2026" < "Apr 1, 2026" && "9:30" < "10:00" && "2026-03" < "2026-04"`, "true"},
		{"", `"2026-03-04 18:00" == today`, "true"},
		{"", `"2026-03-03T20:00:00Z" == today`, "true"}, // which is the morning of the 4th in Tokyo
		{"", `now().Format("-07:00")`, "+09:00"},
		{"", `"Ann" < "Bob" && "Set 3" < "Set 4"`, "true"},
	} {
		got, err := evalIn(test.run, test.source)
		assert.NoError(t, err, test.source)
		assert.Equal(t, test.want, got, test.source)
	}
}

func TestATextWithTwoReadingsIsAnErrorThatSaysWhatToDo(t *testing.T) {
	for _, test := range []struct{ run, source, want string }{
		{"", `number(bare.kg)`, `can be read as 1.250 or as 1250: say how it is written, as in number(text, "de")`},
		{"", `number(both)`, "can be read as 1.250 or as 1250"},
		{"", `number(bare.kg, "German")`, `"German" is no locale`},
		{"", `bare.kg < "2.000"`, "put number() around each"},
		{"", `bare.due < "2026-12-01"`, `date(text, "en-GB")`},
		{"en-US", `gb.due < "01/12/2026"`, "can be read as 2026-12-01 or as 2026-01-12"},
		{"", `gb.due < "soon"`, `"soon" is not a date`},
		{"", `"Mar 9" < "Apr 1"`, `"Mar 9" is not a date`},
		{"", `gb.due < "10:00"`, "only a time of day"},
	} {
		_, err := evalIn(test.run, test.source)
		assert.ErrorContains(t, err, test.want, test.source)
	}
}
