// Package exports turns a file into data, as the tool read_file gives it. All of it is pure functions.
package exports

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/pdftext"
	"github.com/graphrun/graphrun/internal/filename"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/tabular"
	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/internal/words"
)

// A File is one to read.
type File struct {
	Name string
	Data []byte
	// Sheet chooses one of a workbook's sheets. Encoding is that of a text which is not Unicode, if it is not Windows-1252.
	Sheet, Encoding string
	// Foot says whether a last row that may have totals is a record. If it is nil, a row that leaves room for doubt is an error.
	Foot *bool
	// Language is that of the page which the file came from, and Locale is the run's. Either may be empty.
	Language, Locale string
}

// Content is what a file holds.
type Content struct {
	// Value is a list of records, a text, or whatever a JSON file has.
	Value any
	// Columns are the keys of a table's records, which are known even if it has none.
	Columns []string
	// Mark is the decimal mark of its numbers, as far as the file overrules its page's language.
	Mark words.DecimalMark
	// Notes say what was guessed or left out.
	Notes []string
}

var webPage = regexp.MustCompile(`(?is)^\s*(<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(!doctype html|html|head|body|script|meta|title|form|div|table|h1|p)[\s>]`)

// Read goes by what a file holds where that is certain, and otherwise by its name.
func Read(ctx context.Context, file File) (Content, error) {
	ext := strings.ToLower(filename.Ext(file.Name))
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(file.Data), []byte("%PDF-")):
		text, err := pdftext.Read(ctx, file.Data)
		if text.Partial {
			return Content{}, fmt.Errorf("the PDF is over the limit of %d pages", pdftext.MaxPages)
		}
		return Content{Value: strings.Join(text.Lines, "\n")}, err
	case tabular.IsArchive(file.Data):
		return workbook(file)
	case tabular.IsOldOffice(file.Data):
		return Content{}, errors.New("it is in Office's old format, or has a password: export it as .xlsx or .csv")
	}

	text, guess, err := textfile.DecodeAny(file.Data, file.Encoding)
	if err != nil {
		return Content{}, err
	}
	content, err := fromText(file, text, ext)
	if guess != "" {
		content.Notes = append(content.Notes, "it is not Unicode, and was read as "+guess)
	}
	return content, err
}

func fromText(file File, text, ext string) (Content, error) {
	isTable := slices.Contains([]string{".csv", ".tsv", ".tab", ".xls"}, ext) // some sites call their CSV .xls
	isJSON := slices.Contains([]string{".json", ".jsonl", ".ndjson"}, ext)
	switch {
	case webPage.MatchString(text) && !slices.Contains([]string{".html", ".htm", ".xml", ".md"}, ext):
		return Content{}, errors.New("it is a web page: the site may have sent its sign-in or an error in place of the file")
	case ext == ".pdf", ext == ".xlsx":
		return Content{}, fmt.Errorf("it is no %s file, but a text that begins %.80q", ext, text)
	case (isTable || isJSON) && strings.TrimSpace(text) == "":
		return Content{}, errors.New("it is empty, without even headings")
	case isTable && strings.HasPrefix(strings.TrimSpace(text), "{") && shape.Decode([]byte(text)) != nil:
		return Content{}, fmt.Errorf("it is no table, but a message: %.200s", text)
	case isTable:
		rows, separator := rowsOf(text, ext == ".tsv" || ext == ".tab")
		return tableOf(file, rows, separator)
	case isJSON:
		return fromJSON(text, ext != ".json")
	}
	return Content{Value: strings.TrimSpace(text)}, nil
}

func workbook(file File) (Content, error) {
	if !bytes.Contains(file.Data, []byte("xl/")) {
		return Content{}, errors.New("it is an archive, and no .xlsx workbook")
	}
	if tabular.ReadWorkbook == nil {
		return Content{}, errors.New(`this program cannot read workbooks: it must import _ "github.com/graphrun/graphrun/executor/excel"`)
	}
	rows, note, err := tabular.ReadWorkbook(file.Data, file.Sheet)
	if err != nil {
		return Content{}, err
	}
	content, err := tableOf(file, rows, inSheet)
	if note != "" {
		content.Notes = append(content.Notes, note+`; "sheet" chooses another`)
	}
	return content, err
}

// fromJSON returns a file's value, or the list of the values on its lines. A list that is an object's only member counts as the value.
func fromJSON(text string, hasLines bool) (Content, error) {
	value := shape.Decode([]byte(text))
	if object, _ := value.(shape.Object); len(object) == 1 && !hasLines {
		if list, isList := object[0].Value.([]any); isList {
			value = list
		}
	}
	if value != nil && !hasLines {
		records, _ := value.([]any)
		return Content{Value: value, Mark: decimalMarkIn(records)}, nil
	}
	values := []any{}
	for i, line := range strings.Split(text, "\n") {
		if value := shape.Decode([]byte(line)); value != nil {
			values = append(values, value)
		} else if strings.TrimSpace(line) != "" && hasLines {
			return Content{}, fmt.Errorf("line %d is not JSON", i+1)
		} else if strings.TrimSpace(line) != "" {
			return Content{}, errors.New("it is not JSON, or it is cut short")
		}
	}
	return Content{Value: values, Mark: decimalMarkIn(values)}, nil
}
