package inmemory

import (
	"slices"

	"github.com/go-shiori/dom"
	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/executor/internal/listing"
	"github.com/graphrun/graphrun/executor/internal/protocol"
)

var (
	isTable      = selector(`table`)
	isRow        = selector(`tr`)
	isHeadingRow = selector(`thead > tr, tr:not(:haschild(td))`)
	isFooterRow  = selector(`tfoot > tr`)
)

func cellsOf(row *html.Node) (cells []string) {
	for _, cell := range dom.Children(row) {
		if !isHidden(cell) {
			cells = append(cells, textOf(cell))
		}
	}
	return cells
}

func (p *page) readTable(ref string) protocol.ReadTableResult {
	el := closest(p.elements[ref], isTable)
	if el == nil {
		return protocol.ReadTableResult{}
	}
	rows := slices.DeleteFunc(within(el, isRow), func(row *html.Node) bool { return !isShown(row) })
	width := 0
	for _, row := range rows {
		width = max(width, len(cellsOf(row)))
	}
	table := &protocol.Table{}
	for _, row := range rows {
		cells := make([]string, width)
		copy(cells, cellsOf(row))
		switch {
		case isFooterRow(row):
			table.Footer = append(table.Footer, cells)
		case isHeadingRow(row) && table.Rows == nil:
			table.Headings = append(table.Headings, cells)
		default:
			table.Rows = append(table.Rows, cells)
		}
	}
	// A counter such as "1 to 20 of 45" shows that the table is only a part.
	for _, neighbour := range []*html.Node{dom.NextElementSibling(el), dom.PreviousElementSibling(el)} {
		if text := textOf(neighbour); text != "" && roleOf(neighbour) != "heading" {
			table.Around.Lines = append(table.Around.Lines, listing.Line{Text: text, Kind: listing.Plain})
		}
	}
	return protocol.ReadTableResult{Table: table}
}

// afterLabel says whether the place of a label's value is empty or hidden, so that the next text is not that value.
func (p *page) afterLabel(args *protocol.AfterLabelArgs) (result protocol.AfterLabelResult) {
	label := p.elements[args.Ref]
	if label == nil || textOf(label) != args.Words {
		return result
	}
	if next := dom.NextElementSibling(label); next != nil {
		result.Hidden = isHidden(next)
		result.Blank = !args.IsSection && next.FirstChild == nil && !dom.IsVoidElement(next)
	}
	return result
}
