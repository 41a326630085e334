package paging

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/graphrun/graphrun/executor/internal/listing"
	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// WeighAbsence returns how long something that the page lacks may yet come, and why it cannot be taken for absent as the page stands.
func WeighAbsence(ctx context.Context, tab Tab) (wait time.Duration, problem, err error) {
	trouble, err := protocol.ListTrouble.Run(ctx, tab.Send, protocol.None{})
	var texts []string
	for n, text := range tab.Snapshot().Root().Texts() {
		namesMenu := func(a *tree.Node) bool { return a.Is("menu", "menubar") && a.Name == text } // "Create…" is no word of loading
		if n.Closest((*tree.Node).IsControl) == nil && n.Closest(namesMenu) == nil {
			texts = append(texts, text)
		}
	}
	problem = listing.DoubtOfAbsence(tab.Status().Status, texts, trouble)
	if errors.Is(problem, listing.ErrBusy) {
		return loadWait, problem, err
	}
	return redrawWait, problem, err
}

// WeighBlank is [WeighAbsence] for a value or a section that shows nothing. Any objection of the page may be the reason for that.
func WeighBlank(ctx context.Context, tab Tab, hasLoader bool) (wait time.Duration, problem, err error) {
	if hasLoader {
		return loadWait, listing.ErrBusy, nil
	}
	if wait, problem, err = WeighAbsence(ctx, tab); problem != nil || err != nil {
		return wait, problem, err
	}
	trouble, err := protocol.ListTrouble.Run(ctx, tab.Send, protocol.None{})
	if len(trouble.Objections) > 0 {
		problem = fmt.Errorf("the page says %q", trouble.Objections[0])
	}
	return wait, problem, err
}

// weighLack is [traversal.weighEmpty] for a list that its page may leave out with no word.
func (p *traversal) weighLack(ctx context.Context, read page) (wait time.Duration, problem, err error) {
	p.isLeftOut = false
	if !read.missing {
		wait, problem, err = p.weighEmpty(ctx, read)
		isCounted := listing.CountIn(read.around.Lines, 0, 0).Total > 0
		if err != nil || problem == nil || isCounted || errors.Is(problem, listing.ErrBusy) {
			return wait, problem, err
		}
	}
	p.isLeftOut = true
	return WeighAbsence(ctx, p.tab)
}
