package lexicon

import (
	"regexp"
	"slices"
	"strings"
)

const (
	amount        = `\d(?:[\d.,'\x{a0}\x{202f}]*\d)?`
	currencyCodes = `USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|INR|BRL|MXN|PLN|SEK|NOK|DKK|CZK|HUF|RUB|KRW|SGD|HKD|ZAR|AED`
	currencyUnits = `(?:TRY|TL|kr|[Ee]uros?|dollars?)\b|zł|Kč|руб|円|元|원`
	space         = `\p{Zs}?`
)

var (
	sumOfMoney = regexp.MustCompile(`(?:\p{Sc}|\b(?:` + currencyCodes + `|Rs\.?|kr\.?))` + space + amount +
		`|` + amount + space + `(?:\p{Sc}|(?:` + currencyCodes + `)\b|` + currencyUnits + `)`)
	// priceRange matches "$25–50", "$25 to $50", "25 – 50 €" and "$100+", once each sum has been replaced by ¤.
	priceRange = regexp.MustCompile(`¤\s?(?:[-–—~]|to)\s?[¤\d]|^\d[\d.,]*\s?[-–—~]\s?¤|¤\+|[<>≤≥]\s?¤`)
)

// Price returns the first sum of money in a text that may be paid or moved. A range or a limit, such as a filter has, is none.
func Price(text string) string {
	for line := range strings.Lines(text) {
		sum := sumOfMoney.FindString(line)
		if sum == "" || priceRange.MatchString(sumOfMoney.ReplaceAllString(line, "¤")) {
			continue
		}
		before, after, _ := strings.Cut(line, sum)
		if !slices.ContainsFunc(languages(), func(l language) bool { return l.bounds(split(before), split(after)) }) {
			return sum
		}
	}
	return ""
}

// bounds reports whether a sum is a limit or a running total, by the words that stand right before or after it.
func (l language) bounds(before, after phrase) bool {
	for i := range before {
		if l.Bounds.at(before[i:]) == len(before)-i {
			return true
		}
	}
	return len(after) > 0 && l.Bounds.cover(after)
}
