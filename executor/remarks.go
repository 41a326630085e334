package executor

import (
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/view"
	"github.com/graphrun/graphrun/internal/words"
)

// longestCopy is how many bytes of a copied text an outcome has.
const longestCopy = 1000

// noteCopied adds the text that the page has put on the clipboard. It is empty if it may not be shown.
func (c *callRun) noteCopied(text string) {
	if text == "" {
		c.outcome.add(Informational, "copied a text that is not shown, since it has a password or is too long")
		return
	}
	message := "copied " + view.Quote(words.Cut(text, longestCopy))
	c.outcome.add(Informational, "%s", message)
	// What the run has typed is no news from the site.
	if !slices.ContainsFunc(c.observer.requests.given.Typed, func(typed string) bool { return strings.Contains(text, typed) || strings.Contains(typed, text) }) {
		c.tell(message)
	}
}

// addRemarks tells of what the page does not show: the values that it has undone since the call began, and a request for data that led to nothing.
func (c *callRun) addRemarks(undoneBefore []string) {
	o := &c.outcome
	if o.Interaction == Pressed && o.ShowedNothing() && len(o.Changes) == 0 && len(o.reads) > 0 {
		o.add(Remark, "%s", sentUnseen(o.reads))
	}
	for _, undone := range c.observer.undone {
		if !slices.Contains(undoneBefore, undone) {
			o.add(Remark, "%s", undone)
		}
	}
}

// sentUnseen words the outcome of a call that did nothing but send these requests.
func sentUnseen(requests []Change) string {
	const most = 3
	var operations []string
	for _, request := range requests {
		if operation := words.Cut(request.Operation, longestLine); len(operations) < most && !slices.Contains(operations, operation) {
			operations = append(operations, operation)
		}
	}
	return "it sent " + strings.Join(operations, ", ") + ", and the page looks the same"
}
