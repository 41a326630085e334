package batch_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/batch"
)

func TestAWorkbookGivesTheTasksOfItsOneSheetWithTheHeader(t *testing.T) {
	const goal = "Call {{name}} on {{phone}}"
	file := excelize.NewFile()
	fill := func(sheet string) {
		_, err := file.NewSheet(sheet)
		require.NoError(t, err)
		for cell, row := range map[string][]any{"B1": {"People"}, "B3": {"ID", "Name", "Phone"}, "B4": {1, "Ann", 441234567890}, "B6": {2, "Bob"}, "B7": {3, "#N/A", 5}} {
			require.NoError(t, file.SetSheetRow(sheet, cell, &row))
		}
	}
	require.NoError(t, file.SetCellStr("Sheet1", "A1", "How to fill this in"))
	fill("May")
	data, err := file.WriteToBuffer()
	require.NoError(t, err)
	assert.Equal(t, []string{"1 " + goal + " map[name:Ann phone:441234567890]", "2 " + goal + " map[name:Bob phone:]", `line 7: #N/A under "Name" is t`},
		read(t, "people.xlsx", goal, data.String()))

	fill("June")
	require.NoError(t, file.SetRowVisible("June", 6, false))
	path := filepath.Join(t.TempDir(), "people.xlsx")
	require.NoError(t, file.SaveAs(path))
	for sheet, want := range map[string]string{"": "choose one with --sheet", "June": "hidden rows, such as row 6", "Sheet1": "has no header", "July": "no sheet"} {
		_, err := (&batch.Reader{Path: path, Sheet: sheet, Defaults: agent.Goal{Text: goal}}).All()
		assert.ErrorContains(t, err, want)
	}
}
