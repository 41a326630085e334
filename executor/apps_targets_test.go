//go:build apps

package executor_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/widgettest"
)

func TestAppsOfVueLibrariesTakePlainNamesInOneCall(t *testing.T) {
	for _, page := range []string{"element", "vuetify"} {
		t.Run(page, func(t *testing.T) {
			s := start(t, widgettest.New(t), executor.Config{}).visit("/" + page)
			t.Log(s.view)
			for _, step := range []executor.Call{
				typeIn(`label "Weight"`, "7"), choose(`label "Plan"`, "Pro"), switchOn(`label "Alerts"`), switchOn(`text "I agree"`), click(`button "New Template"`),
			} {
				_, _, err := s.batch(step)
				assert.NoError(t, err, step)
			}
			assert.Equal(t, []string{"Weight=7", "Plan=Pro", "Alerts=true", "Terms=true", "New=true"}, s.Did())
		})
	}
}
