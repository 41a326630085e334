package reading

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/ledongthuc/pdf"

	"github.com/graphrun/graphrun/executor/internal/view"
	"github.com/graphrun/graphrun/internal/words"
)

// maxPDFPages bounds the time that one file can take.
const maxPDFPages = 500

// PDF returns the lines of a file's text as a view has them, and whether pages were left unread.
func PDF(data []byte) (lines []view.Line, partial bool, err error) {
	texts, partial, err := pdfLines(data)
	for _, text := range texts {
		for _, piece := range view.Split(words.Escape(text)) {
			lines = append(lines, view.Line{Text: piece})
		}
	}
	return lines, partial, err
}

// PDFText returns all of a file's text.
func PDFText(data []byte) (string, error) {
	lines, partial, err := pdfLines(data)
	if partial {
		return "", fmt.Errorf("the PDF is over the limit of %d pages", maxPDFPages)
	}
	return strings.Join(lines, "\n"), err
}

func pdfLines(data []byte) (lines []string, partial bool, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the library panics on damage
			lines, err = nil, fmt.Errorf("the PDF is damaged: %v", cause)
		}
	}()
	file, err := pdf.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, false, fmt.Errorf("the PDF cannot be opened: %w", err)
	}
	for number := 1; number <= min(file.NumPage(), maxPDFPages); number++ {
		for text := range strings.Lines(pageText(file.Page(number))) {
			if text = words.OneLine(strings.ToValidUTF8(text, "")); text != "" {
				lines = append(lines, text)
			}
		}
	}
	if len(lines) == 0 {
		return nil, false, errors.New("the PDF has no text: it is probably a scan, which needs OCR")
	}
	return lines, file.NumPage() > maxPDFPages, nil
}

// pageText joins a page's glyphs. A PDF often has no spaces or line ends, only positions.
func pageText(page pdf.Page) string {
	var b strings.Builder
	var last pdf.Text
	for _, glyph := range page.Content().Text {
		switch {
		case math.Abs(glyph.Y-last.Y) > last.FontSize/2:
			b.WriteByte('\n')
		case last.W > 0 && glyph.X-last.X-last.W > last.FontSize/6:
			b.WriteByte(' ')
		}
		if glyph.S != "\n" {
			b.WriteString(glyph.S)
			last = glyph
		}
	}
	return b.String()
}
