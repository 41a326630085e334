package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/redact"
	"github.com/graphrun/graphrun/executor/internal/search"
	"github.com/graphrun/graphrun/executor/internal/traffic"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/view"
	"github.com/graphrun/graphrun/internal/words"
)

const defaultViewBudget = 16_000

// A View is a page as a model reads it.
type View struct {
	URL, Title string
	Text       string
	Partial    bool   // some of the page was left out
	SignIn     bool   // the page asks for a password, to sign in
	Wanted     string // the page that the site has put this sign-in before, if that is known and safe to open
	Screenshot []byte // JPEG, with Config.Vision
}

// String returns the view in a page block, which nothing in it can close.
func (v View) String() string {
	return fmt.Sprintf("<page url=%s title=%s>\n%s\n</page>", view.Quote(words.Cut(v.URL, 600)), view.Quote(words.Cut(v.Title, 200)), v.Text)
}

// Fingerprint is the same for two views that differ only in their refs.
func (v View) Fingerprint() string {
	hash := fnv.New64a()
	fmt.Fprint(hash, v.URL, view.WithoutRefs(v.Text))
	return fmt.Sprintf("%x", hash.Sum64())
}

// ViewOptions say what to show of a page that does not fit.
type ViewOptions struct {
	Budget int    // in bytes; the default is 16,000
	Goal   string // lines that share its rarer words are kept
	Aside  bool   // calls go on using the refs of the view before this one
}

// A viewer chooses the lines of the page that a view shows.
type viewer struct {
	window window
	// results are those of the last search. While their page is open, they are shown in its place.
	results *search.Results
}

// A window is the part of a long page that scroll and find have asked for.
type window struct {
	url             string
	from, to, lines int // the unbroken stretch that was last shown, and the page's length
	find            string
}

// lines renders a snapshot, and forgets the window on any earlier page.
func (v *viewer) lines(s *tree.Snapshot) []view.Line {
	if v.window.url != s.URL {
		v.window = window{url: s.URL}
	}
	if v.results.AreOn(s) {
		return v.results.Lines(s)
	}
	return view.Lines(s.Root(), view.Style{})
}

// fit returns as much of a snapshot as the budget allows, and moves the window there.
func (v *viewer) fit(s *tree.Snapshot, budget int, goal string) (text string, isCut bool) {
	lines := v.lines(s)
	fitted := view.Fit(lines, budget, view.Focus{Goal: goal, Find: v.window.find, From: v.window.from})
	v.window.from, v.window.to, v.window.lines = fitted.From, fitted.To, len(lines)
	return fitted.Text, fitted.Cut
}

// View shows the current page. Calls then use the refs of this view, also those
// of elements that it left out.
func (b *Browser) View(ctx context.Context, options ViewOptions) (View, error) {
	if options.Aside {
		defer func(earlier refs) { b.refs.viewed, b.refs.followed = earlier.viewed, earlier.followed }(b.refs)
	} else {
		b.refs.calls = nil
	}
	b.snapshots.acted = true // styles may have changed with no change to the document
	err := b.look(ctx, 0)
	v := View{URL: b.status.URL}
	notes := b.notes()
	if err != nil {
		if errors.Is(err, ErrLost) || ctx.Err() != nil {
			return v, err
		}
		if !errors.Is(err, errDialog) {
			b.refs.viewed = nil
			notes = append(notes, "the page cannot be read: "+err.Error())
		}
		v.Text = bracket(notes)
		return v, nil
	}
	b.refs.view(b.snapshots.latest)
	v.URL, v.Title = b.snapshots.latest.URL, b.snapshots.latest.Title
	v.SignIn = b.status.Status == 401 || b.snapshots.hasPassword && slices.ContainsFunc(b.snapshots.latest.Nodes, func(n *tree.Node) bool {
		return n.Is("button", "heading") && traffic.SaysSignIn.MatchString(n.Label())
	})
	if v.SignIn && traffic.IsDestination(b.status.Requested) {
		v.Wanted = b.status.Requested
	}

	const cutNote = "the page is longer than shown: use find for any text in it, or scroll"
	budget := cmp.Or(options.Budget, defaultViewBudget) - len(bracket(append(notes, cutNote)))
	text, isCut := b.viewer.fit(b.snapshots.latest, budget, options.Goal)
	if v.Partial = isCut; isCut {
		notes = append(notes, cutNote)
	}
	v.Text = strings.TrimSpace(bracket(notes) + "\n" + text)
	if b.config.Vision {
		if v.Screenshot, err = b.Screenshot(ctx); errors.Is(err, ErrLost) {
			return v, err
		}
	}
	return v, ctx.Err()
}

// Screenshot returns a JPEG of the window, with the secrets covered.
func (b *Browser) Screenshot(ctx context.Context) ([]byte, error) {
	values := b.config.Secrets.values()
	var refs []string
	if len(values) > 0 {
		b.snapshots.acted = true
		if err := b.look(ctx, 0); err != nil {
			return nil, err
		}
		refs = b.refsWithSecrets()
	}
	r, err := protocol.Screenshot.Run(ctx, b.send, protocol.ScreenshotArgs{Values: values, Refs: refs})
	return r.JPEG, err
}

// refsWithSecrets returns the elements from which redaction has taken something.
func (b *Browser) refsWithSecrets() (refs []string) {
	for _, n := range b.snapshots.latest.Nodes {
		holder := n.Closest(func(a *tree.Node) bool { return a.Ref != "" })
		if holder != nil && (b.config.Secrets.firstIn(n.Name+n.Value) != "" || n.Value == redact.Masked) {
			refs = append(refs, holder.Ref)
		}
	}
	return refs
}

func (b *Browser) notes() []string {
	var notes []string
	if len(b.status.Tabs) > 1 {
		notes = append(notes, tabList(b.status.Tabs))
	}
	if b.status.Status >= 400 {
		notes = append(notes, fmt.Sprintf("HTTP %d", b.status.Status))
	}
	if dialog := b.status.Dialog; dialog != nil {
		notes = append(notes, fmt.Sprintf("the %s dialog %s is open: answer it with browser_handle_dialog", dialog.Type, view.Quote(words.Cut(dialog.Message, 1000))))
	}
	notes = append(notes, b.observer.undone...)
	if b.status.Chooser {
		notes = append(notes, "a file chooser is open: answer it with browser_file_upload")
	}
	return notes
}

func bracket(notes []string) string {
	if len(notes) == 0 {
		return ""
	}
	return words.Escape("[" + strings.Join(notes, "]\n[") + "]")
}
