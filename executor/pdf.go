package executor

import (
	"context"
	"crypto/sha256"

	"github.com/graphrun/graphrun/executor/internal/pdftext"
	"github.com/graphrun/graphrun/executor/internal/reading"
)

// A parsedPDF is the result of reading a file. The last one is kept, since each snapshot of a PDF's tab brings the file again.
type parsedPDF struct {
	sum  [sha256.Size]byte
	text pdftext.Text
	err  error
}

func (b *Browser) readPDF(ctx context.Context, address string, data []byte) *reading.Page {
	parsed := b.observer.lastPDF
	if sum := sha256.Sum256(data); sum != parsed.sum {
		parsed.sum = sum
		parsed.text, parsed.err = pdftext.Read(ctx, data)
		if ctx.Err() == nil {
			b.observer.lastPDF = parsed
		}
	}
	page := reading.PDFPage(address, parsed.text, b.redactor.Incoming)
	page.Err = parsed.err
	return page
}
