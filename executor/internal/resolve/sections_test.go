package resolve_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree/treetest"
	"github.com/graphrun/graphrun/internal/sight"
)

func TestAHeadingIsNeverTakenForADialog(t *testing.T) {
	for _, heading := range []string{"dialogs", "dialog", "dialog options", "dialog-box", "Dialog"} {
		page := treetest.Outline(fmt.Sprintf("heading %q\nbutton \"Send\" ref=e1", heading))
		button := page.ByRef("e1")
		seen := resolve.Identify(button)
		inDialog, _ := sight.CutSection(seen.Section)
		assert.False(t, inDialog, heading)

		saved := *resolve.Describe(button, resolve.Use{Presses: true, Sends: true}).Target
		written := resolve.Identity{Role: "button", Name: "Send", Section: heading}
		for _, id := range []resolve.Identity{seen, saved, written} {
			_, err := resolve.Lookup(id, page)
			assert.NoError(t, err, id.Section)
		}
	}
}

func TestATargetInADialogIsNotFoundUnderAHeadingThatOnlySoundsLikeIt(t *testing.T) {
	for heading, section := range map[string]string{"dialogs": "dialog", "Dialog": "dialog", "Dialog Options": "dialog Options", "Options": "dialog Options"} {
		page := treetest.Outline(fmt.Sprintf("heading %q\nbutton \"Send\" ref=e1", heading))
		_, err := resolve.Lookup(resolve.Identity{Role: "button", Name: "Send", Section: section}, page)
		assert.Error(t, err, heading)
	}
}
