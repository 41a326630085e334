package words

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	// A numeral may be grouped by spaces or apostrophes, and may start at its decimal point.
	numeral = regexp.MustCompile(`\d{1,3}(?:[ '’\x{a0}\x{202f}\x{2009}]\d{3}\b)+(?:[.,]\d+)?|\d+(?:[.,]\d+)*`)
	grouped = strings.NewReplacer(" ", "", "'", "", "’", "", "\u00a0", "", "\u202f", "", "\u2009", "")

	withPoint = regexp.MustCompile(`^(?:\d+|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?$`)
	withComma = regexp.MustCompile(`^(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?$`)

	// These look at what stands before and after the numeral.
	startsAtPoint = regexp.MustCompile(`(?:^|[^\pL\d.,])[.,]$`)
	minusBefore   = regexp.MustCompile(`(?:^|[^\pL\d])(?:[-−–](?:\pL{0,3}\p{Sc}|[A-Z]{3})[\s\p{Z}]*|[-−–]|−[\s\p{Z}]*)$|(?:^|\p{Sc})[\s\p{Z}]*[-−–][\s\p{Z}]*\p{Sc}?[\s\p{Z}]*$|^[-−][\pL.]{1,4}[\s\p{Z}]*$`)
	minusAfter    = regexp.MustCompile(`^[-−][\s\p{Z}]*\p{Sc}?$`)
	opensBracket  = regexp.MustCompile(`\([\s\p{Z}]*(?:\pL{0,3}\p{Sc}|[A-Z]{3})?[\s\p{Z}]*$`)
	closesBracket = regexp.MustCompile(`^[\s\p{Z}]*(?:\p{Sc}|%|[A-Z]{3})?[\s\p{Z}]*\)`)
	dollarsBefore = regexp.MustCompile(`(?:[$£¥₹]|USD|GBP)[\s\p{Z}]*[-−(]?$`)
	eurosBeside   = regexp.MustCompile(`[€₽₺]|R\$|\b(?:EUR|kr|zł)`)
	multiplied    = regexp.MustCompile(`^(?:[kKMB]|[\s\p{Z}]*(?:bn|Mio|Mrd|thousand|million|billion))\b|^[万亿]`)
)

// An AmbiguousError says that a text is one number or date in one locale, and another in another.
type AmbiguousError struct {
	Text     string
	Readings []string
}

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("%q can be read as %s", Cut(e.Text, 80), strings.Join(e.Readings, " or as "))
}

// Number is [Locale.Number] for a text whose locale is not known.
func Number(text string) (json.Number, error) { return Locale{}.Number(text) }

// failedFormula matches the errors of spreadsheets that have a digit in them, such as #DIV/0!.
var failedFormula = regexp.MustCompile(`^\s*(#\pL+/0!|Err:\d{3})\s*$`)

// arabicMarks are the decimal mark and the group mark of Arabic digits, which mean the same in every locale.
var arabicMarks = strings.NewReplacer("٫", ".", "٬", ",")

// Number returns the one number in a text such as "-$1,200.50", "(5.00)" or "12,50 €".
// It fails where a person could read the text in two ways.
func (l Locale) Number(text string) (json.Number, error) {
	plain := plainSigns(text)
	if marked := arabicMarks.Replace(plain); marked != plain {
		plain, l.decimal = marked, '.'
	}
	spans := numeral.FindAllStringIndex(plain, 2)
	if len(spans) != 1 || failedFormula.MatchString(plain) {
		return "", fmt.Errorf("%q does not hold exactly one number", text)
	}
	before, digits, after := plain[:spans[0][0]], plain[spans[0][0]:spans[0][1]], plain[spans[0][1]:]
	if startsAtPoint.MatchString(before) {
		digits = "0" + before[len(before)-1:] + digits
		before = before[:len(before)-1]
	}
	readings := l.magnitudes(digits, before, after)
	if len(readings) == 0 || multiplied.MatchString(after) {
		return "", fmt.Errorf("%q can be read as more than one number", text)
	}
	if len(readings) > 1 {
		return "", &AmbiguousError{Text: text, Readings: readings}
	}
	if isNegative(before, digits, after) {
		return json.Number("-" + readings[0]), nil
	}
	return json.Number(readings[0]), nil
}

// magnitudes returns what digits may mean, with a decimal point or with a decimal comma.
func (l Locale) magnitudes(written, before, after string) []string {
	digits := grouped.Replace(written)
	byPoint := withoutLeadingZeros(strings.ReplaceAll(digits, ",", ""))
	byComma := withoutLeadingZeros(strings.NewReplacer(".", "", ",", ".").Replace(digits))
	fitsPoint, fitsComma := withPoint.MatchString(digits), withComma.MatchString(digits)
	if fitsPoint && fitsComma && byPoint != byComma {
		decimal := l.decimalMarkOf(written, before, after)
		fitsPoint, fitsComma = decimal != ',', decimal != '.'
	}
	var readings []string
	if fitsPoint {
		readings = append(readings, byPoint)
	}
	if fitsComma {
		readings = append(readings, byComma)
	}
	return slices.Compact(readings)
}

// decimalMarkOf settles a numeral such as 1.200 or 1,200, or returns 0 if nothing does.
func (l Locale) decimalMarkOf(digits, before, after string) byte {
	var byCurrency byte
	switch {
	case eurosBeside.MatchString(before + after):
		byCurrency = ','
	case dollarsBefore.MatchString(before):
		byCurrency = '.'
	}
	mark := digits[len(digits)-len(".000")]
	switch {
	case grouped.Replace(digits) != digits: // its groups are marked otherwise, as in 1 200,500
		return mark
	case !l.isSure && l.decimal == mark && byCurrency != 0 && byCurrency != mark:
		return 0 // "$1,200" on a German page is hardly a price with three decimals
	case l.decimal == eitherDecimal:
		return 0
	case l.decimal != 0:
		return l.decimal
	case byCurrency == '.', byCurrency == 0 && mark == ',':
		return '.'
	}
	return 0
}

// withoutLeadingZeros makes digits a number of JSON.
func withoutLeadingZeros(digits string) string {
	digits = strings.TrimLeft(digits, "0")
	if digits == "" || digits[0] == '.' {
		return "0" + digits
	}
	return digits
}

// isNegative takes brackets for a minus only around an amount, since "Inbox (5)" is a count.
func isNegative(before, digits, after string) bool {
	if minusBefore.MatchString(before) || minusAfter.MatchString(after) {
		return true
	}
	opening := opensBracket.FindString(before)
	closing := closesBracket.FindString(after)
	isAmount := strings.ContainsAny(digits, ".,") || len(strings.TrimSpace(opening+closing)) > len("()")
	label := strings.TrimSpace(strings.TrimSuffix(before, opening))
	isAlone := Bare(label) == "" || strings.HasSuffix(label, ":")
	return opening != "" && closing != "" && isAmount && isAlone
}
