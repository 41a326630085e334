package xlsx_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/graphrun/graphrun/internal/xlsx"
)

const first = "Sheet1"

func saved(t *testing.T, file *excelize.File) []byte {
	data, err := file.WriteToBuffer()
	require.NoError(t, err)
	return data.Bytes()
}

func TestACellIsReadForComputingOrAsAPersonSeesIt(t *testing.T) {
	const march4 = 46085
	for _, test := range []struct {
		value, format any
		read, shown   string
	}{
		{441234567890, 0, "441234567890", "441234567890"},
		{4.4123456789e17, 11, "441234567890000000", "441234567890000000"},
		{"007", 0, "007", "007"},
		{742, "00000", "00742", "00742"},
		{5550102030, `\(###\)\ ###\-####`, "(555) 010-2030", "(555) 010-2030"},
		{0.30000000000000004, 0, "0.3", "0.3"},
		{12.5, 2, "12.5", "12.50"},
		{12.499, 2, "12.499", "12.499"},
		{1200.5, `#,##0.00\ "€"`, "1200.5", "1200.5"},
		{-5, "0_);(0)", "-5", "-5"},
		{0.155, 9, "15.5%", "15.5%"},
		{march4, 14, "2026-03-04", "2026-03-04"},
		{march4, "dd/mm/yyyy", "2026-03-04", "2026-03-04"},
		{march4, `dd\.mm\.yyyy`, "2026-03-04", "04.03.2026"},
		{march4, "d mmm yyyy", "2026-03-04", "4 Mar 2026"},
		{march4 + 0.75, 22, "2026-03-04 18:00:00", "2026-03-04 18:00:00"},
		{0.75, "hh:mm", "18:00", "18:00"},
		{true, 0, "TRUE", "TRUE"},
	} {
		file, style := excelize.NewFile(), excelize.Style{}
		if custom, isCustom := test.format.(string); isCustom {
			style.CustomNumFmt = &custom
		} else {
			style.NumFmt = test.format.(int)
		}
		id, err := file.NewStyle(&style)
		require.NoError(t, err)
		require.NoError(t, file.SetCellValue(first, "A1", test.value))
		require.NoError(t, file.SetCellStyle(first, "A1", "A1", id))
		data := saved(t, file)

		rows, _, err := xlsx.Read(data, "")
		require.NoError(t, err, test)
		assert.Equal(t, test.read, rows[0].Cells[0], test)
		sheets, err := xlsx.ReadAsShown(data, "")
		require.NoError(t, err, test)
		assert.Equal(t, test.shown, sheets[0].Rows[0].Cells[0], test)
	}
}

func TestFormulasGiveTheirValuesAndAMergedNumberCountsOnce(t *testing.T) {
	file := excelize.NewFile()
	_, err := file.NewSheet("Orders")
	require.NoError(t, err)
	require.NoError(t, file.SetCellStr(first, "A1", "Exported on Monday"))
	require.NoError(t, file.SetSheetRow("Orders", "A1", &[]any{"North", 5, "Ann"}))
	require.NoError(t, file.SetCellStr("Orders", "C2", "Bob"))
	require.NoError(t, file.SetCellFormula("Orders", "D1", "B1*2"))
	require.NoError(t, file.MergeCell("Orders", "A1", "A2"))
	require.NoError(t, file.MergeCell("Orders", "B1", "B2"))

	rows, note, err := xlsx.Read(saved(t, file), "")
	require.NoError(t, err)
	assert.Equal(t, []string{"North", "5", "Ann", "10"}, rows[0].Cells)
	assert.Equal(t, []string{"North", "", "Bob"}, rows[1].Cells)
	assert.Contains(t, note, `the sheet "Orders"`)
	sheets, err := xlsx.ReadAsShown(saved(t, file), "orders")
	require.NoError(t, err)
	assert.Equal(t, []string{"North", "5", "Bob"}, sheets[0].Rows[1].Cells)
	_, _, err = xlsx.Read(saved(t, file), "Bills")
	assert.EqualError(t, err, `it has no sheet "Bills", only ["Sheet1" "Orders"]`)
}

func TestAWrittenTextStaysThatTextAndIsNoFormula(t *testing.T) {
	texts := []string{"=1+1", "@SUM(A1)", "007", "12345678901234567890", "1.50", " a\nb ", "<&>", "_x0041_", "王芳 😀"}
	data, err := xlsx.Write([]string{"=A2", "Sum"}, [][]string{{"a", "1.5"}, {strings.Repeat("😀", 20_000), "441234567890"}}, []bool{false, true})
	require.NoError(t, err)
	rows, _, err := xlsx.Read(data, "")
	require.NoError(t, err)
	assert.Equal(t, []bool{false, true}, rows[1].IsNumber)
	assert.Equal(t, []bool{false, false}, rows[2].IsNumber)
	assert.True(t, strings.HasSuffix(rows[2].Cells[0], "holds no more]"))

	data, err = xlsx.Write(texts, [][]string{texts}, nil)
	require.NoError(t, err)
	file, err := excelize.OpenReader(bytes.NewReader(data))
	require.NoError(t, err)
	shown, err := file.GetRows(first)
	require.NoError(t, err)
	assert.Equal(t, [][]string{texts, texts}, shown)
	formula, err := file.GetCellFormula(first, "A2")
	require.NoError(t, err)
	assert.Empty(t, formula)
}
