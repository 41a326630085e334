package exports_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	_ "github.com/graphrun/graphrun/executor/excel"
	"github.com/graphrun/graphrun/executor/internal/exports"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/internal/xlsx"
)

// read returns a file's value as JSON, or its error.
func read(file exports.File, content string) string {
	file.Data = []byte(content)
	got, err := exports.Read(context.Background(), file)
	if err != nil {
		return err.Error()
	}
	return string(shape.Encode(got.Value))
}

func TestATableAsSitesExportItGivesTheSameRows(t *testing.T) {
	const clean = "Name,Sum\n\"Müller, J\",\"1,50\"\nAnn,007\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	workbook, err := xlsx.Write([]string{"Name", "Sum"}, [][]string{{"Müller, J", "1,50"}, {"Ann", "007"}}, nil)
	require.NoError(t, err)
	for name, content := range map[string]string{
		"clean":            clean,
		"from Windows":     "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"ISO-8859-1":       strings.ReplaceAll(clean, "ü", "\xfc"),
		"UTF-16":           utf16,
		"semicolons":       "Name;Sum\nMüller, J;1,50\nAnn;007",
		"stated":           "sep=|\nName|Sum\nMüller, J|1,50\nAnn|007",
		"tabs":             "Name\tSum\t\nMüller, J\t1,50\t\nAnn\t=\"007\"\t\n",
		"with a title":     "Orders of May\n\n" + clean + ",\n\n",
		"with totals":      clean + "Total,\"8,50\"\n",
		"headings again":   strings.Replace(clean, "Ann", "Name,Sum\nAnn", 1),
		"a workbook":       string(workbook),
		"unnamed totals":   clean + ",\"8,50\"\n",
		"totals set apart": clean + "\nSumme:,\"8,5\"\n",
	} {
		assert.Equal(t, `[{"Name":"Müller, J","Sum":"1,50"},{"Name":"Ann","Sum":"007"}]`, read(exports.File{Name: "a.csv"}, content), name)
	}
}

func TestEachKindOfFileGivesItsValueOrSaysWhatItIs(t *testing.T) {
	for _, test := range []struct{ name, content, want string }{
		{"a.csv", "Sum\n1,50\n2,25\n", `[{"Sum":"1,50"},{"Sum":"2,25"}]`},
		{"a.csv", "A,B\n", `[]`},
		{"a.csv", "A,A,\n1,2,3\n", `[{"A":"1","A 2":"2","column 3":"3"}]`},
		{"a.json", `{"orders": [{"id": 12345678901234567890}]}`, `[{"id":12345678901234567890}]`},
		{"a.jsonl", "{\"a\":1}\n\n{\"a\":2}\n", `[{"a":1},{"a":2}]`},
		{"a.txt", " hello\r\n", `"hello"`},
		{"a.csv", "A,B\n1,2\n3,4,5\n", "line 3 has 3 cells under 2 headings"},
		{"a.csv", "A,B\n1,2\n3,\"cut sho", "line 3: a quote in it is not closed"},
		{"a.csv", "", "it is empty"},
		{"a.csv", `{"error": "no access"}`, "it is no table, but a message"},
		{"a.xlsx", "<!doctype html><h1>Sign in", "it is a web page"},
		{"a.json", `[{"a":`, "it is not JSON"},
		{"a.xls", "\xD0\xCF\x11\xE0", "old format"},
		{"a.xlsx", "PK\x03\x04xl/", "damaged"},
		{"a.pdf", "%PDF-1.4 cut", "PDF"},
		{"a.png", "\x89PNG\r\n\x1a\n\x00\x00\x01", "it is not text"},
	} {
		assert.Contains(t, read(exports.File{Name: test.name}, test.content), test.want, test.content)
	}
	assert.Equal(t, `[{"Имя":"Да"}]`, read(exports.File{Name: "a.csv", Encoding: "windows-1251"}, "\xc8\xec\xff\n\xc4\xe0"))
}

func TestANumberWithTwoReadingsIsReadAsTheFilesOtherNumbersAre(t *testing.T) {
	const asked = "can be read as"
	for _, test := range []struct{ page, content, want string }{
		{"de", "kg;n\n1.250;a", "1250"},
		{"de", "kg,n\n1.250,a\n0.5,b", "1.250"},
		{"de", "kg,price\n1.250,9.99", "1.250"},
		{"de", "kg;version\n1.250;2.4\n0,5;2.5", "1250"},
		{"de", "kg;day;note\n1.250;04.03.2026;see section 2.4", "1250"},
		{"en", "kg;n\n1,250;a\n0,5;b", "1.250"},
		{"", "kg;n\n1,250 kg;a\n1.200,5 kg;b", "1.250"},
		{"en", "kg,n\n\"1,250\",a", "1250"},
		{"de", "kg,n\n1.250,a", asked},
		{"en", "kg;n\n1,250;a", asked},
		{"en", "kg,n\n1.250,a\n0.5,b\n\"0,5\",c", asked},
	} {
		got, err := exports.Read(t.Context(), exports.File{Name: "a.csv", Data: []byte(test.content), Language: test.page})
		require.NoError(t, err, test)
		cell := got.Value.([]any)[0].(shape.Object).Get("kg").(string)
		number, err := words.LocaleOf(words.WithMark(test.page, got.Mark), "").Number(cell)
		if test.want == asked {
			assert.ErrorContains(t, err, asked, test)
		} else {
			assert.EqualValues(t, test.want, number, test)
		}
	}
}

func TestALastRowOfTotalsIsNoRecordAndARecordIsNeverTakenForOne(t *testing.T) {
	const body = "Name,Town,Sum\nAnn,Oslo,2\nBob,Rome,3\n"
	yes, no := true, false
	for _, test := range []struct {
		last string
		foot *bool
		want string
	}{
		{"Total,,5", nil, "2 rows"},
		{"Total time,,5.00", nil, "2 rows"},
		{",,5", nil, "2 rows"},
		{"Total,,5", &yes, "3 rows"},
		{"Cy,Bern,5", nil, "3 rows"},
		{"Total,Paris,5", nil, "3 rows"},
		{"Total Energies,,9", nil, "3 rows"},
		{"Cy,,9", nil, "3 rows"},
		{"Yhteensä,,5", nil, "may have totals"},
		{"Total,,5\nExported on Monday,,\nPage 1,,", nil, "2 rows"},
		{"Total,,9\nExported on Monday,,", nil, "may have totals"},
		{"Eve,Paris,5\nZoe,,", nil, "4 rows"},
		{"Total,,9", nil, "may have totals"},
		{"Yhteensä,,5", &no, "2 rows"},
		{"Cy,Bern,5", &no, "3 rows"},
	} {
		got, err := exports.Read(t.Context(), exports.File{Name: "a.csv", Data: []byte(body + test.last), Foot: test.foot})
		rows, _ := got.Value.([]any)
		assert.Contains(t, fmt.Sprint(len(rows), " rows ", err), test.want, test.last)
		assert.Equal(t, test.want == "may have totals", err != nil, test.last)
	}
}

func TestALastRowWhoseNameOnlyBeginsWithTotalIsNotDroppedUnasked(t *testing.T) {
	_, err := exports.Read(t.Context(), exports.File{Name: "a.csv", Data: []byte("Name,Amount\nAnn,10\nBob,20\nTotal Gas Ltd,30\n")})
	assert.ErrorContains(t, err, "may have totals")
}
