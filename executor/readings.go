package executor

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/paging"
	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

var countOfSome = regexp.MustCompile(`\([1-9]\d*\)$`)

// weighReading returns how long the text that was read beside a label or under a heading may yet change,
// and why it cannot be taken for the value as the page stands.
func (c *callRun) weighReading(ctx context.Context, a *readTextArgs, label *tree.Node, text string) (wait time.Duration, problem, err error) {
	isInTable := a.Target.Role == "row" || a.Column != "" || label.Closest(func(n *tree.Node) bool { return n.Role == "columnheader" }) != nil
	if isInTable || label.IsField() {
		return 0, nil, nil
	}
	args := protocol.AfterLabelArgs{Words: a.Target.Name, IsSection: a.Target.Role == "heading"}
	if holder := label.Closest(func(n *tree.Node) bool { return n.Ref != "" }); holder != nil {
		args.Ref = holder.Ref
	}
	after, err := protocol.AfterLabel.Run(ctx, c.send, args)
	if err != nil {
		return 0, nil, err
	}
	heading := label.Closest(layout.IsHeading)
	switch {
	case text != "" && after.InHead:
		return 0, fmt.Errorf("%q may belong to the heading, and not be the section; read the section's body by a label, or with read_list", words.Cut(text, 80)), nil
	case text != "" && after.Blank:
		problem = fmt.Errorf("its value seems to be empty, and %q to belong to something else", words.Cut(text, 80))
	case after.Folded, text == "" && after.Hidden:
		problem = errors.New("what follows it is hidden or folded away; open that first")
	case text != "":
		return 0, nil, nil
	case heading != nil && countOfSome.MatchString(heading.Label()):
		problem = fmt.Errorf("nothing is under it, although it says %q", heading.Label())
	}
	wait, doubt, err := paging.WeighBlank(ctx, pagingTab{c}, after.Busy)
	if problem == nil {
		problem = doubt
	}
	return wait, problem, err
}
