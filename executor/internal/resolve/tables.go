package resolve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/numeral"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

// Most tables have no name. A target then names one by the title that it stands under, as
// in table in "Subtasks", or by the heading of one of its columns, as in table "Due date".

func isTableWithThatTitle(s *search, n *tree.Node) bool {
	return n.IsTable() && s.hasRole(n) && n.Name == "" && slices.ContainsFunc(titlesOf(n), s.isName)
}

func isTableUnderThatHeading(s *search, n *tree.Node) bool {
	return n.IsTable() && s.hasRole(n) && n.Name == "" && slices.ContainsFunc(headingsOf(n), s.isName)
}

// isTableWithThatColumn does not apply on a page with a heading of that name. There, table "Orders"
// means the orders, even on a day with none, and not the customers that have a column for their orders.
func isTableWithThatColumn(s *search, n *tree.Node) bool {
	hasColumn := n.IsTable() && s.hasRole(n) && slices.ContainsFunc(layout.ColumnHeadings(n), s.isName)
	return hasColumn && !s.hasHeading(s.isName)
}

func (s *search) hasHeading(isName func(string) bool) bool {
	return slices.ContainsFunc(s.now.Nodes, func(n *tree.Node) bool { return layout.IsHeading(n) && slices.ContainsFunc(namesOfLine(n), isName) })
}

// hasItsColumn holds a table to the column that its identity gives. For a table in a cell, that is the column that it stands in.
func hasItsColumn(s *search, n *tree.Node) bool {
	if s.Identity.Column == "" || !n.IsTable() || layout.ColumnOf(n) != "" {
		return true
	}
	return slices.ContainsFunc(layout.ColumnHeadings(n), exactly(s.Identity.Column))
}

func hasWordsAsTablesTitle(s *search, n *tree.Node) bool {
	return n.IsTable() && len(s.words) == 1 && slices.ContainsFunc(titlesOf(n), s.words[0].is)
}

func hasWordsAsTablesHeading(s *search, n *tree.Node) bool {
	return n.IsTable() && len(s.words) == 1 && slices.ContainsFunc(headingsOf(n), s.words[0].is)
}

// headingsOf returns the names of the nearest heading above a table. A table in a cell, such as a progress bar, does not share that of its row.
func headingsOf(table *tree.Node) []string {
	if row := layout.RowAround(table); table.Section == nil || row != nil && !row.Holds(table.Section) {
		return nil
	}
	return namesOfLine(table.Section)
}

// titlesOf returns the names of the line right before a table.
func titlesOf(table *tree.Node) []string {
	if title := layout.TitleOf(table); title != nil {
		return namesOfLine(title)
	}
	return nil
}

// namesOfLine returns what a title may be called, the shortest first. "Tracker", followed by a link "Details", is called "Tracker" too.
func namesOfLine(line *tree.Node) []string {
	for _, c := range layout.CellsOf(nil, line) {
		if c.Describes() && (c.Control() == nil || layout.IsHeading(line)) {
			return []string{badge.ReplaceAllString(c.Text, ""), c.Text, line.Label()}
		}
	}
	return nil
}

// wordsOfTable returns the texts around a table without those of its neighbours, which are the
// texts under another heading. Where tables have no box of their own, it also drops the texts that follow.
func wordsOfTable(r *layout.Row) *layout.Row {
	headings := layout.HeadingsOver(r.Node)
	cells := filter(r.Cells, func(c layout.Cell) bool {
		heading := c.Node.Closest(layout.IsHeading)
		if heading == nil {
			heading = c.Node.Section
		}
		return r.Run <= 0 && (heading == nil || slices.Contains(headings, heading))
	})
	if len(cells) == len(r.Cells) {
		return r
	}
	return &layout.Row{Node: r.Node, Scope: r.Scope, Section: r.Section, Lone: r.Lone, Run: r.Run, Cells: cells}
}

// lastingTitles keeps the titles and column headings that are likely to be the same on another day.
func lastingTitles(texts []string) []string {
	return filter(texts, func(text string) bool {
		return words.Bare(text) != "" && !numeral.Digits.MatchString(text) && !isSentence(text)
	})
}

// tableClues has the columns and the title of a table with no name.
func (d *describer) tableClues() []*clue {
	if !d.node.IsTable() || d.node.Name != "" || layout.ColumnOf(d.node) != "" {
		return nil
	}
	var clues []*clue
	for _, heading := range lastingTitles(layout.ColumnHeadings(d.node)) {
		if !d.values.HasVariable(d.values.Text(heading)) {
			clues = append(clues, &clue{score: tableColumn, addTo: func(id *Identity) { id.Column = d.values.Text(heading) }})
		}
	}
	if titles := lastingTitles(titlesOf(d.node)); len(titles) > 0 {
		title := d.values.Shown(titles[0])
		clues = append(clues, &clue{score: tableTitle, addTo: func(id *Identity) { id.Context = append(id.Context, title) }})
	}
	return clues
}

// waysToNameTables says, for each of several tables, which written target finds it alone.
func waysToNameTables(tables []*tree.Node) string {
	var ways []string
	for _, table := range tables {
		if target, exists := targetOfTable(table); exists && len(ways) < mostListed {
			ways = append(ways, fmt.Sprintf("%s (%s)", target, table.Ref))
		}
	}
	if len(ways) == 0 {
		return ""
	}
	return "name one by its title or by one of its columns: " + strings.Join(ways, ", ")
}

func targetOfTable(table *tree.Node) (_ Target, exists bool) {
	var targets []Target
	if table.Name != "" {
		targets = append(targets, Target{Name: table.Name})
	}
	for _, title := range lastingTitles(append(titlesOf(table), headingsOf(table)...)) {
		targets = append(targets, Target{In: title})
	}
	for _, heading := range layout.ColumnHeadings(table) {
		targets = append(targets, Target{Name: heading})
	}
	for _, target := range targets {
		target.Role, target.Exact = "table", true
		if s := newSearch(Query{Target: target}, table.Snapshot); s.narrow() == nil && s.candidates[0] == table {
			return target, true
		}
	}
	return Target{}, false
}
