package words

import (
	"encoding/json"
	"fmt"
	"regexp"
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
	minusBefore   = regexp.MustCompile(`(?:^|[^\pL\d])(?:[-−–](?:\pL{0,3}\p{Sc}|[A-Z]{3})[\s\p{Z}]*|[-−–]|−[\s\p{Z}]*)$|(?:^|\p{Sc})[\s\p{Z}]*[-−–][\s\p{Z}]*\p{Sc}?[\s\p{Z}]*$`)
	minusAfter    = regexp.MustCompile(`^[-−][\s\p{Z}]*\p{Sc}?$`)
	opensBracket  = regexp.MustCompile(`\([\s\p{Z}]*(?:\pL{0,3}\p{Sc}|[A-Z]{3})?[\s\p{Z}]*$`)
	closesBracket = regexp.MustCompile(`^[\s\p{Z}]*(?:\p{Sc}|%|[A-Z]{3})?[\s\p{Z}]*\)`)
	dollarsBefore = regexp.MustCompile(`(?:[$£¥₹]|USD|GBP)[\s\p{Z}]*[-−(]?$`)
	eurosBeside   = regexp.MustCompile(`[€₽₺]|R\$|\b(?:EUR|kr|zł)`)
	multiplied    = regexp.MustCompile(`^(?:[kKMB]|[\s\p{Z}]*(?:bn|Mio|Mrd|thousand|million|billion))\b|^[万亿]`)
)

// Number returns the one number in a text such as "-$1,200.50", "(5.00)" or "12,50 €".
// It fails where a person could read the text in two ways.
func Number(text string) (json.Number, error) {
	spans := numeral.FindAllStringIndex(text, 2)
	if len(spans) != 1 {
		return "", fmt.Errorf("%q does not hold exactly one number", text)
	}
	before, digits, after := text[:spans[0][0]], text[spans[0][0]:spans[0][1]], text[spans[0][1]:]
	if startsAtPoint.MatchString(before) {
		digits = "0" + before[len(before)-1:] + digits
		before = before[:len(before)-1]
	}
	value, ok := magnitude(digits, before, after)
	if !ok || multiplied.MatchString(after) {
		return "", fmt.Errorf("%q can be read as more than one number", text)
	}
	if isNegative(before, digits, after) {
		value = "-" + value
	}
	return json.Number(value), nil
}

// magnitude reads digits with a decimal point or a decimal comma. Where both fit, as in 1.200, the currency must settle it.
func magnitude(written, before, after string) (string, bool) {
	digits := grouped.Replace(written)
	byPoint, byComma := withPoint.MatchString(digits), withComma.MatchString(digits)
	if byPoint && byComma && strings.ContainsAny(digits, ".,") {
		if eurosBeside.MatchString(before+after) || strings.Contains(digits, ".") && !dollarsBefore.MatchString(before) {
			return "", false
		}
	}
	switch {
	case byPoint:
		digits = strings.ReplaceAll(digits, ",", "")
	case byComma:
		digits = strings.NewReplacer(".", "", ",", ".").Replace(digits)
	default:
		return "", false
	}
	digits = strings.TrimLeft(digits, "0") // JSON has no leading zeros
	if digits == "" || digits[0] == '.' {
		digits = "0" + digits
	}
	return digits, true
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
