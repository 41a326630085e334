package words_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/words"
)

func TestANumberIsReadInTheLocaleOfItsPageOrElseOfTheRun(t *testing.T) {
	for _, test := range []struct{ page, run, text, want string }{
		{"de", "", "1,250 kg", "1.250"},
		{"de", "en-US", "1.250 kg", "1250"},
		{"de", "", "1,859 €", "1.859"},
		{"de", "", "12.50", "12.50"}, // it has only one reading
		{"de-CH", "", "1.250", "1.250"},
		{"en", "de-DE", "1,250", "1250"},
		{"en", "", "€1,250", "1250"},
		{"", "de-DE", "1.250", "1250"},
		{"{{lang}}", "fr", "1,250", "1.250"},
		{"es", "es-MX", "1,250", "1250"},
		{"pt_BR", "", "R$ 1.250", "1250"},
		{"", "", "1 200,500", "1200.500"},
		{"he", "", "\u200f\u200e-1,234.50\u00a0\u200f₪", "-1234.50"},
		{"he", "", "\u200e-\u200e5", "-5"},
		{"", "", "\u2066−\u2069\u206612\u2069", "-12"},
		{"sv", "", "−1\u00a0250,5 kr", "-1250.5"},
		{"", "", "-Rs. 500", "-500"},
		{"ar", "", "\u061c-١٬٢٥٠٫٧٥", "-1250.75"},
		{"ar-MA", "", "١٫٢٥٠", "1.250"},
		{"fa", "", "۱۲۳ تومان", "123"},
		{"hi", "", "₹१,२०,०००", "120000"},
		{"ja", "", "－１，２００円", "-1200"},
	} {
		got, err := words.LocaleOf(test.page, test.run).Number(test.text)
		assert.NoError(t, err, test)
		assert.EqualValues(t, test.want, got, test)
	}
}

func TestAPriceThatContradictsItsPageIsRefusedWithBothReadings(t *testing.T) {
	_, err := words.LocaleOf("de", "").Number("$1,200")
	assert.EqualError(t, err, `"$1,200" can be read as 1200 or as 1.200`)
	_, err = words.LocaleOf("en", "").Number("1.200 €")
	assert.EqualError(t, err, `"1.200 €" can be read as 1.200 or as 1200`)
}

func TestADateIsReadAsItsPageWritesIt(t *testing.T) {
	for want, texts := range map[string][]string{
		"2026-03-04 00:00:00": {
			"|2026-03-04", "|2026/3/4", "en-GB|04/03/2026", "en-US|3/4/26", "fr|04/03/2026", "nl|4-3-2026", "|04.03.2026", "de|Fällig am 04.03.26", "cs|4. 3. 2026",
			"|March 4th, 2026", "en|Wed, 4 Mar 2026", "|04-MAR-26", "de|Mittwoch, 4. März 2026", "|4. März 2026", "es|4 de marzo de 2026", "ru|4 марта 2026 г.",
			"pl|4 marca 2026", "hu|2026. március 4.", "ja|2026年3月4日", "ja|26/03/04", "ko|2026. 3. 4.", "ar|٤\u200f/٣\u200f/٢٠٢٦", "de|Mar 4, 2026",
		},
		"2026-12-25 00:00:00": {"|25/12/2026", "|12/25/2026", "en-US|25/12/2026"},
		"2026-05-05 00:00:00": {"|05/05/2026"},
		"2026-08-04 00:00:00": {"es|mar, 4 ago 2026"},
		"2026-09-01 00:00:00": {"en|Sept 1, 2026", "|2026-09", "|09/2026", "|September 2026"},
		"2026-11-04 00:00:00": {"pl|4 listopada 2026"},
		"2026-03-04 17:30:00": {"|2026-03-04T17:30", "en-US|3/4/2026, 5:30\u202fPM", "de|04.03.2026 17:30 Uhr", "zh|2026/3/4 下午5:30", "|2026-03-04T18:30:00.5+01:00"},
		"2026-03-04 00:05:00": {"|Mar 4, 2026 at 12:05 a.m."},
	} {
		for _, test := range texts {
			page, text, _ := strings.Cut(test, "|")
			got, err := words.LocaleOf(page, "").Date(text)
			assert.NoError(t, err, test)
			assert.Equal(t, want, got.UTC().Format(time.DateTime), test)
		}
	}
}

func TestADateThatIsUnclearOrIncompleteIsRefused(t *testing.T) {
	for want, texts := range map[string][]string{
		"can be read as 2026-04-03 or as 2026-03-04": {"|03/04/2026", "en|03/04/2026", "en-US|03.04.2026", "en-CA|03/04/2026"},
		"is not a date": {"|", "|soon", "|Mar 4", "|31/02/2026", "|2026-03-04 to 2026-03-09", "|3 days ago", "|2026-03-04 25:00", "|1.2.3", "|4 listopad 2026"},
	} {
		for _, test := range texts {
			page, text, _ := strings.Cut(test, "|")
			_, err := words.LocaleOf(page, "").Date(text)
			assert.ErrorContains(t, err, want, test)
		}
	}
}

func TestTheErrorOfAFormulaIsNoNumber(t *testing.T) {
	for _, text := range []string{"#DIV/0!", "#ДЕЛ/0!", "Err:502"} {
		_, err := words.Number(text)
		assert.Error(t, err, text)
	}
}
