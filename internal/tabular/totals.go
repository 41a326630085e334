package tabular

import (
	"regexp"
	"strings"
)

// totalLabel matches what exports call their last row.
var totalLabel = regexp.MustCompile(`(?i)^((grand )?(totals?|sum)|totale|totaal|totalt|gesamt\pL*|insgesamt|summe|summa|somme|suma|soma|razem|celkem|итого|всего|合計|合计|总计|합계)(\PL|$)`)

// BeginsWithTotal reports whether a cell may name a row of totals, as "Total time" does. So does a company's name such as "Total Energies".
func BeginsWithTotal(cell string) bool { return totalLabel.MatchString(cell) }

// IsTotal reports whether a cell says no more than "Total".
func IsTotal(cell string) bool {
	return BeginsWithTotal(cell) && strings.TrimSpace(totalLabel.ReplaceAllString(cell, "")) == ""
}
