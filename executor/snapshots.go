package executor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/reading"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// snapshots keeps the latest snapshot of the current tab, and knows whether the page has moved on since.
// A version is a document's ID and a count of its changes. A tab has one for each frame.
type snapshots struct {
	latest *tree.Snapshot
	// versions are those at which the latest snapshot was taken.
	versions []string
	// hasPassword is true if it has a password field, and language is its lang attribute.
	hasPassword bool
	language    string

	// settledAt has the versions at which the page last came to rest.
	settledAt []string
	// outdated is true if the page is known to have changed since the snapshot.
	outdated bool
	// acted is true if a call has run since then. It may have changed values or styles, which no version shows.
	acted bool
}

// settled notes the versions at which the page has come to rest after an op.
func (s *snapshots) settled(versions []string) {
	s.settledAt = versions
	s.outdated = s.outdated || !slices.Equal(versions, s.versions)
}

// document returns the ID of the top document.
func (s *snapshots) document() string {
	id, _, _ := strings.Cut(strings.Join(s.settledAt, ":"), ":")
	return id
}

var errDialog = errors.New("a dialog opened")

// look takes a new snapshot, after waiting up to wait for the page to change.
func (b *Browser) look(ctx context.Context, wait time.Duration) error {
	var args protocol.LookArgs
	if s := &b.snapshots; s.latest != nil && !s.outdated && !s.acted {
		args = protocol.LookArgs{Versions: s.versions, Wait: wait.Milliseconds()}
	}
	result, err := protocol.Look.Run(ctx, b.send, args)
	if dialog := b.status.Dialog; dialog != nil && err == nil {
		return fmt.Errorf("%w: %s", errDialog, dialog.Message)
	}
	if err != nil || result.Snapshot == nil {
		return err
	}
	return b.accept(ctx, result.Snapshot)
}

// accept makes a snapshot from the driver the latest.
func (b *Browser) accept(ctx context.Context, taken *protocol.Snapshot) error {
	if taken.PDF != nil {
		b.showPDF(ctx, taken)
	}
	next, err := taken.Tree()
	if err != nil {
		return err
	}
	b.refs.follow(b.snapshots.latest, next)
	b.snapshots = snapshots{
		latest: next, versions: taken.Versions, settledAt: taken.Versions,
		hasPassword: taken.Password, language: reading.LanguageTag(taken.Language),
	}
	return nil
}

// showPDF gives the snapshot of a tab that shows a PDF that file's text, a paragraph for each line.
func (b *Browser) showPDF(ctx context.Context, taken *protocol.Snapshot) {
	page := b.readPDF(ctx, taken.URL, taken.PDF)
	b.observer.pdfURL, b.observer.pdfLines = taken.URL, nil
	if page.Err != nil {
		taken.Nodes = []tree.Node{{Role: "text", Name: page.Err.Error()}}
	}
	for _, line := range page.Whole {
		b.observer.pdfLines = append(b.observer.pdfLines, line.Text)
		taken.Nodes = append(taken.Nodes, tree.Node{Role: "paragraph", Name: line.Text})
	}
}
