package resolve

import (
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/age"
	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/numeral"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/cells"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
)

// findRecord decides whose words name the element's record: those of its own row, or those of a wider row in which it is one of several.
func (d *describer) findRecord() {
	own := d.page.own
	d.row = own
	if layout.IsContainer(d.node) || d.node.IsTable() || own.Lone {
		return
	}
	ownPieces := cells.Split(strings.Join(textsOf(ownWords(own)), "|"))
	isSmallPart := len(ownPieces) <= 1 && (own.Run != 0 || own.Scope.Role != "row")
	if !isSmallPart && len(d.twins()) == 1 && !d.isOnNamedChip() {
		return
	}
	record := d.page.recordRow(d.node)
	if record == nil || !isOneOfRecords(record.Scope, d.node) {
		return
	}
	if len(peersIn(record.Scope, d.node)) > 1 || record.Scope != own.Scope || d.isOnNamedChip() {
		d.row, d.isNested = record, true
	}
}

func textsOf(cells []layout.Cell) []string { return (&layout.Row{Cells: cells}).Texts() }

// isOnNamedChip reports whether the element is the cross or the icon of a chip that the goal names. Its record may have only that chip today.
func (d *describer) isOnNamedChip() bool {
	neighbour, has := neighbourIn(d.page.own)
	box := d.node.Parent
	if !has || box.IsRow() && box == d.page.own.Scope || len(layout.CellsOf(d.node, box)) != 1 || !box.Holds(neighbour.Node) {
		return false
	}
	isWordless := words.Bare(d.node.Label()) == "" || d.node.Guessed
	isNamed := d.isInGoal(neighbour.Text) || d.values.HasVariable(d.values.Text(neighbour.Text))
	return isWordless && isNamed && d.page.own.FirstWords().Cell != neighbour
}

// twins returns the element with those of its peers that stand side by side with it.
func (d *describer) twins() []*tree.Node {
	peers := d.page.before
	first := slices.Index(peers, d.page.own)
	last := first
	isPair := func(i int) bool { return areTwins([]*tree.Node{peers[i].Node, peers[i+1].Node}) }
	for first > 0 && isPair(first-1) {
		first--
	}
	for last+1 < len(peers) && isPair(last) {
		last++
	}
	var twins []*tree.Node
	for _, r := range peers[first : last+1] {
		twins = append(twins, r.Node)
	}
	return twins
}

// clues returns all that a target with this name can say of the element, each with its score.
func (d *describer) clues(name string) []*clue {
	ofRow := d.wordClues(name)
	isNamedByRow := d.values.HasVariable(name) || slices.ContainsFunc(ofRow, func(c *clue) bool { return c.score == needed && !d.row.Lone })
	return slices.Concat(d.sectionClues(isNamedByRow), d.columnClues(name), d.tableClues(), d.twinClues(), ofRow)
}

// columnClues has the element's own column. A variable's value may stand in another column of another row, so then it is needed.
func (d *describer) columnClues(name string) []*clue {
	column := layout.ColumnOf(d.node)
	if column == "" {
		return nil
	}
	c := &clue{score: ownColumn, addTo: func(id *Identity) { id.Column = column }}
	if d.values.HasVariable(name) || d.isNested && d.row.Scope.Role == "row" {
		c.score = needed
	}
	return []*clue{c}
}

// twinClues has what tells the element from others of its name in the same record.
func (d *describer) twinClues() []*clue {
	twins := d.twins()
	neighbour, hasNeighbour := neighbourIn(d.page.own)
	option := d.ownOption()
	c := &clue{}
	switch {
	case option != "":
		c.score, c.addTo = optionOfSelect, func(id *Identity) { id.Option = d.values.Shown(option) }
	case hasNeighbour && len(twins) == 1 && d.isNested:
		pattern := withoutAges(d.values.Shown(neighbour.Text))
		c.addTo, c.pins = func(id *Identity) { id.Beside = pattern }, d.pinsOf(neighbour.Text, pattern)
		if d.node.IsField() { // the words beside a field are its label
			c.pins = nil
		}
	case len(twins) > 1:
		c.score, c.addTo = placeAmongTwins, func(id *Identity) { id.Place = placeAmong(twins, d.node) }
	case d.page.isBlankFieldOfLines(d.node, nodesOf(d.page.before)):
		return []*clue{{score: placeAmongTwins, addTo: func(id *Identity) { id.Place = placeAmong(nodesOf(d.page.before), d.node) }}}
	default:
		return nil
	}
	// Among twins, the one that is left tomorrow may be another one. But for a bare cell of a table, only such a clue gives the context to the whole record.
	if len(twins) > 1 || d.isNested && (hasNeighbour || d.row.Scope.Role != "row") {
		c.score = needed
	}
	if c.score != needed && !d.isNested && len(ownWords(d.row)) > 0 {
		return nil // a row's words tell it apart, or nothing does
	}
	return []*clue{c}
}

// ownOption returns an option of a select whose peers have other options altogether. Only the first one, such as "All", may be shared.
func (d *describer) ownOption() string {
	options := optionsOf(d.node)
	shared := map[string]bool{}
	for _, peer := range d.page.before {
		if peer.Node != d.node && (!d.isNested || d.row.Scope.Holds(peer.Node)) {
			for _, option := range optionsOf(peer.Node) {
				shared[option] = true
			}
		}
	}
	if len(options) > 0 && shared[options[0]] {
		options = options[1:]
	}
	if len(options) == 0 || slices.ContainsFunc(options, func(option string) bool { return shared[option] }) {
		return ""
	}
	// An option with a variable would change with it, and the select would not.
	options = filter(options, func(option string) bool { return !d.values.HasVariable(d.values.Text(option)) })
	return append(options, "")[0]
}

// sectionClues has the dialog that the element is in, and each heading above it.
func (d *describer) sectionClues(isNamedByRow bool) []*clue {
	var clues []*clue
	inDialog := layout.InDialog(d.node)
	if inDialog {
		clues = append(clues, &clue{score: needed, addTo: func(id *Identity) { id.Section = sight.Section(true, "") }})
	}
	headings := layout.HeadingsOver(d.row.Anchor())
	isUnderByline := len(headings) > 0 && d.isByline(headings[0])
	for i, heading := range headings {
		title := d.patternOfHeading(heading.Label())
		c := &clue{score: outerSection, pins: d.keysIn(heading.Label()), addTo: func(id *Identity) { id.Section = sight.Section(inDialog, title) }}
		switch {
		case isUnderByline && i == 1 && d.Risky && !d.isPageOfVariable():
			c.score = needed // this is the heading of the record
		case isUnderByline || i > 0:
		case d.needsSection(heading, title, isNamedByRow):
			c.score = needed
		case d.node.IsTable():
			c.score = tableSection
		default:
			c.score = nearestSection
		}
		clues = append(clues, c)
		if c.score == needed {
			break // a target has one section
		}
	}
	return clues
}

var timestamp = regexp.MustCompile(`\d:\d\d:\d\d`)

// moment is a sign of a time or a date in a text.
var moment = regexp.MustCompile(`(?i)\d:\d\d|\b(19|20)\d\d\b|\b(today|yesterday|now|last (week|month|year))\b`)

// isByline reports whether a heading is the line over a comment, such as "Ann commented 2 days ago", and the element belongs
// to a form below that comment. The line then says who wrote last, and when. It does not say which record the form is for.
func (d *describer) isByline(heading *tree.Node) bool {
	isDated := moment.MatchString(heading.Label()) || len(age.In(heading.Label())) > 0
	if !isDated || heading.Level == 1 || heading.End > d.node.Index || heading.Parent.Holds(d.node) || d.isInGoal(heading.Label()) {
		return false
	}
	linksToAuthor := slices.ContainsFunc(heading.Subtree(), func(n *tree.Node) bool { return n.Role == "link" })
	return linksToAuthor && slices.ContainsFunc(d.node.Snapshot.Nodes[heading.Parent.End:d.node.End], (*tree.Node).IsField)
}

// needsSection reports whether the nearest heading may say which record is meant.
func (d *describer) needsSection(heading *tree.Node, title string, isNamedByRow bool) bool {
	isInGoal := d.isInGoal(heading.Label())
	switch {
	case d.Risky, d.values.HasVariable(title), d.row.Lone && d.hasRaisedOwnCount():
		return true
	case !isInGoal && d.isPageOfVariable(): // it may well differ from value to value
		return false
	case !isInGoal && (timestamp.MatchString(title) || len(age.In(title)) > 0): // such as the line over a comment, which says when and not which
		return false
	case isNamedByRow:
		return d.Sends && (numeral.Digits.MatchString(title) || isOneOfSections(heading))
	}
	return d.Sends || d.Presses && isInGoal && !layout.InNavigation(d.node)
}

// isPageOfVariable reports whether a variable's value is in the page's address or text, so that the page may be another one for each value.
func (d *describer) isPageOfVariable() bool {
	if len(d.Vars) == 0 {
		return false
	}
	page := d.node.Snapshot
	shown := textsOf(filter(layout.CellsOf(nil, page.Root()), func(c layout.Cell) bool { return !isOfField(c) }))
	return d.values.HasVariable(d.values.Start(page.URL)) || d.values.HasVariable(d.values.Text(strings.Join(shown, "\n")))
}

// isOneOfSections reports whether a section is one of several like it, among which an item may move.
func isOneOfSections(section *tree.Node) bool {
	return section.IsBand() || section.Role == "heading" && slices.ContainsFunc(section.Snapshot.Nodes, func(n *tree.Node) bool {
		return n != section && n.Role == "heading" && n.Level == section.Level && n.Depth == section.Depth
	})
}

// isInGoal reports whether the goal has a text as whole words.
func (d *describer) isInGoal(text string) bool {
	text = strings.Trim(text, "#() ")
	return d.Goal != "" && words.Bare(text) != "" && template.Compile(template.Literal(text)).In(d.Goal)
}

// isByVariable reports whether a variable says which record is meant.
func (d *describer) isByVariable(name string) bool {
	return d.values.HasVariable(name) || slices.ContainsFunc(d.terms, func(t *term) bool { return t.kind == variable })
}

// wordClues scores the texts of the row. Which of them are needed depends on what is known to name the record.
func (d *describer) wordClues(name string) []*clue {
	isNeeded := d.neededTerms(name)
	usable := filter(d.terms, func(t *term) bool { return t.kind != moving })
	if !slices.ContainsFunc(usable, isNeeded) && !d.isNamedWithoutRow(name) {
		// With no name to go by, any text of the row is better than none.
		if usable = filter(usable, func(t *term) bool { return t.kind != label }); len(usable) == 0 {
			usable = filter(d.terms, func(t *term) bool { return !t.hasChanged && (t.kind != label || t.Cell.IsIcon()) && d.commits() })
		}
		isNeeded = func(*term) bool { return true }
	}
	var clues []*clue
	for _, t := range usable {
		c := &clue{score: plainWord, term: t}
		switch {
		case isNeeded(t):
			c.score = needed
		case t.isInGoal:
			c.score = wordOfGoal
		case t.kind == key || t.isInName:
			c.score = namingWord
		case t.kind == value || t.kind == label:
			c.score = valueOfRow
		}
		if c.pins = d.pinsOf(t.Text, t.pattern); t.kind == label || d.row.Lone || d.node.IsTable() {
			c.pins = d.keysIn(t.Text) // the rest may be the application's own words
		}
		clues = append(clues, c)
	}
	return clues
}

// isNamedWithoutRow reports whether the element needs no text of a row to say which record is meant.
func (d *describer) isNamedWithoutRow(name string) bool {
	return d.row.Lone || d.node.IsTable() || d.values.HasVariable(name) || d.isTitle()
}

// isTitle reports whether the element is a link that only opens its record, and whose own name is that of the record.
func (d *describer) isTitle() bool {
	leads := !slices.ContainsFunc(d.row.Cells, func(c layout.Cell) bool { return c.Node.Index < d.node.Index && !c.IsIcon() })
	return d.node.Role == "link" && leads && len(d.page.before) == 1 && !d.commits() && d.isInGoal(d.node.Label())
}

// neededTerms returns a test for the texts of the row that name its record.
func (d *describer) neededTerms(name string) func(*term) bool {
	isNamed := func(t *term) bool { return t.isInGoal && t.kind != label && t.kind != moving }
	isGoalNamed := slices.ContainsFunc(d.terms, isNamed)
	hasID := slices.ContainsFunc(d.terms, func(t *term) bool { return t.isID })
	isRegion := d.row.Scope.Role != "row" && (d.isNested || len(d.terms) > smallCard)
	switch {
	case d.isByVariable(name):
		// The goal's own name for the row stays, since a value such as a quantity may stand in a row by chance.
		return func(t *term) bool {
			return t.kind == variable || isNamed(t) && t.isInName && !d.values.HasVariable(name)
		}
	case d.node.IsTable(), d.isTitle(), d.row.Lone && (!d.commits() || d.isPageOfVariable()):
		return isNamed
	case isGoalNamed, hasID, isRegion:
		return func(t *term) bool {
			return isNamed(t) || t.kind == key || t.isInName && (t.kind != value || !isGoalNamed)
		}
	}
	// Nothing says which of the texts was meant, so all that last are kept.
	return func(t *term) bool { return t.kind == key || t.kind == plain || t.isInName || t.isPrice && d.Risky }
}
