package executor

import (
	"context"
	"slices"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

// NewDialog returns the words of a dialog that blocks the page, and that was not open before the last press. It returns "" if there is none.
// An alert, a confirm or a prompt is native: no address can be opened until it is answered.
func (b *Browser) NewDialog(ctx context.Context) (text string, isNative bool) {
	if dialog := b.status.Dialog; dialog != nil {
		return words.Cut(dialog.Message, longestLine), true
	}
	if b.pressedOn == nil || b.look(ctx, 0) != nil { // the next call reports a browser that is lost
		return "", false
	}
	dialog := b.snapshots.latest.Dialog()
	if dialog == nil || dialog.Closest(func(n *tree.Node) bool { return n.Layer }) == nil {
		return "", false
	}
	isSame := func(n *tree.Node) bool {
		return n.IsDialog() && (n.Ref != "" && n.Ref == dialog.Ref || firstText(n) == firstText(dialog))
	}
	if slices.ContainsFunc(b.pressedOn.Nodes, isSame) {
		return "", false
	}
	return words.Cut(dialog.Text(), longestLine), false
}

func firstText(n *tree.Node) string {
	for _, text := range n.Texts() {
		return text
	}
	return ""
}
