//go:build apps

package executor_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/widgettest"
)

func TestAppsRealMasksSendTheValueThatWasTypedOrNothing(t *testing.T) {
	s := start(t, widgettest.New(t), executor.Config{}).visit("/masks")
	for _, test := range []struct{ field, text, saved string }{
		{"Price", "125", "125.00"},
		{"Price", "1234.5", "1,234.50"},
		{"Price", "0.125", ""},
		{"Fee", "-7", "-$ 7.00"},
		{"Preis", "12.5", "12,50 €"},
		{"Preis", "1250", "1.250,00 €"},
		{"Weight", "1250", "1.250,000"},
		{"Weight", "12.5", "12,500"},
		{"Phone", "555-123-4567", "(555) 123-4567"},
		{"Born", "2026-03-04", "04/03/2026"},
		{"Total", "12.50", "12,50"},
		{"Total", "1250", "1.250,00"},
		{"Least", "1", ""},
		{"Mobile", "9161234567", "+7 (916) 123-45-67"},
		{"Start", "2026-03-04", "04.03.2026"},
		{"Menge", "1250", "1.250"},
		{"Menge", "12.5", "12,5"},
		{"Betrag", "1234.5", "1.234,50\u202f€"},
		{"Amount", "125", "$125.00"},
		{"Card", "4111111111111111", "4111 1111 1111 1111"},
		{"Expiry", "2026-03-04", "04/03/2026"},
		{"Valor", "125", "125,00"},
		{"Due date", "2026-03-04", "04/03/2026"},
		{"End date", "2026-03-04", "04.03.2026"},
	} {
		saves := len(s.Did())
		_, _, err := s.batch(typeIn(fmt.Sprintf("textbox %q", test.field), test.text), click(fmt.Sprintf(`button "Save %s"`, test.field)))
		if test.saved == "" {
			assert.Error(t, err, test)
			assert.Empty(t, s.Did()[saves:], test)
		} else {
			assert.NoError(t, err, test)
			assert.Equal(t, []string{test.saved}, s.Did()[saves:], test)
		}
	}
}
