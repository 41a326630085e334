package executor

import (
	"slices"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/template"
)

// Many sites draw no table on a day with no rows. A recipe therefore keeps where its table stood, and which columns it had.

// recordedPlace returns where the rows of the table stood, or nil if the call does not say.
func (a *readTableArgs) recordedPlace() *protocol.ListPattern {
	if a.Place == "" {
		return nil
	}
	return &protocol.ListPattern{Item: string(a.Place), Under: a.Under, Within: string(a.Within)}
}

// mayBeEmptyOn reports whether a table that is not on a page may be missing only since it has no rows.
// That is not so on another record's page, which lacks the words around the target, or if the table is there and only no longer fits its target.
func (a *readTableArgs) mayBeEmptyOn(page *tree.Snapshot) bool {
	landmarks := []string{template.Literal(a.Target.In)}
	if id := a.Target.identity; id != nil {
		_, heading := sight.CutSection(id.Section)
		landmarks = append([]string{heading}, id.Context...)
	}
	if slices.ContainsFunc(landmarks, func(text string) bool { return text != "" && !shows(page, text) }) {
		return false
	}
	isItsColumn := func(n *tree.Node) bool { return n.Role == "columnheader" && slices.Contains(a.Columns, n.Label()) }
	hasTablesLikeIt := a.Under != nil
	return hasTablesLikeIt || !slices.ContainsFunc(page.Nodes, isItsColumn)
}

// shows reports whether one whole text of a page fits a phrase.
func shows(page *tree.Snapshot, phrase string) bool {
	fits := template.Compile(phrase).Exactly()
	for _, text := range page.Root().Texts() {
		if fits(text) {
			return true
		}
	}
	return slices.ContainsFunc(page.Nodes, func(n *tree.Node) bool { return fits(n.Label()) })
}
