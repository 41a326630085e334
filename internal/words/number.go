package words

import (
	"encoding/json"
	"regexp"
	"strings"
)

var (
	numeral = regexp.MustCompile(`-?\d+(?:[.,]\d+)*`)
	english = regexp.MustCompile(`^-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?$`)
	german  = regexp.MustCompile(`^-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:\.\d{3})+),\d\d?$`)
)

// Number returns the one number in a text such as "$1,200.50" or "12,50 €".
func Number(text string) (json.Number, bool) {
	found := numeral.FindAllString(text, 2)
	switch {
	case len(found) != 1:
	case english.MatchString(found[0]):
		return json.Number(strings.ReplaceAll(found[0], ",", "")), true
	case german.MatchString(found[0]):
		return json.Number(strings.NewReplacer(".", "", ",", ".").Replace(found[0])), true
	}
	return "", false
}
