package generalise_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/generalise"
)

func TestACheckOverlooksCountsAndCodesButNoNumberThatIsTheResult(t *testing.T) {
	for quote, want := range map[string]string{
		"3 rows imported, 0 errors": "{{+}} rows imported, 0 errors",
		"Ann has order ORD-17":      "{{who}} has order ORD-{{#}}",
		"Responded with status 200": "Responded with status 200",
		"Upload 100% complete":      "Upload 100% complete",
		"Imported 3 of 3 rows":      "Imported 3 of 3 rows",
	} {
		assert.Equal(t, want, generalise.Run{Vars: map[string]string{"who": "Ann"}}.Check(quote))
	}
}

func TestATextIsKeptOnlyIfTheGoalNamesItsVariableElsewhere(t *testing.T) {
	for goal, want := range map[string]string{
		"Send {{who}} to Ann Arbor": "{{who}} is in Ann Arbor",
		"Send Ann to Ann Arbor":     "{{who}} is in Ann Arbor",
		"Write to Ann Arbor":        "{{who}} is in {{who}} Arbor",
	} {
		run := generalise.Run{Vars: map[string]string{"who": "Ann"}}.Keeping(goal, []string{"Ann", "Ann Arbor"})
		assert.Equal(t, want, run.Text("Ann is in Ann Arbor"), goal)
	}
}
