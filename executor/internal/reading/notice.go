package reading

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/tree"
)

var (
	declines = regexp.MustCompile(`(?i)^(reject|decline|refuse|deny|no,? thanks|not now|maybe later|(only |use )?(necessary|essential)|close\b|dismiss|[×✕✖x]$|icon: (close|times|x)|` +
		`(alle )?ablehnen|schließen|отклонить|закрыть|拒绝|关闭)`)
	accepts = regexp.MustCompile(`(?i)^(ok(ay)?$|got it|(i )?(accept|agree|understand)|allow|(alle )?akzeptieren|принять|понятно|同意|接受|知道了)`)
)

// Dismisser returns the button that declines or closes the page's notice, or nil.
// It agrees to nothing but a cookie notice that leaves no other way.
func Dismisser(s *tree.Snapshot) *tree.Node {
	find := func(within *tree.Node, words *regexp.Regexp) *tree.Node {
		for _, n := range within.Subtree() {
			if n.Role == "button" && n.Ref != "" && words.MatchString(n.Label()) {
				return n
			}
		}
		return nil
	}
	notice := cmp.Or(s.Dialog(), consentNotice(s), s.Root())
	if button := find(notice, declines); button != nil && (notice != s.Root() || len(strings.Fields(button.Label())) == 1 && button.Closest((*tree.Node).IsRow) == nil) {
		return button
	}
	if button := find(notice, accepts); button != nil && button.Parent.Size < longestNotice && strings.Contains(strings.ToLower(cmp.Or(button.Parent.Parent, button.Parent).Text()), "cookie") {
		return button
	}
	return nil
}

// Dismisses reports whether a click on n only got a notice out of the way. A consent notice may
// tell its server of the answer. Any other button that sends something does more than close.
func Dismisses(n *tree.Node, sent bool) bool {
	if n.Closest((*tree.Node).IsRow) != nil || !n.Is("button", "link") {
		return false
	}
	if consentButton.MatchString(n.Label()) || accepts.MatchString(n.Label()) || declines.MatchString(n.Label()) {
		if notice := consentNotice(n.Snapshot); notice != nil && notice.Holds(n) && notice.Parent != nil || mentionsCookies(n) {
			return true
		}
	}
	return !sent && closes.MatchString(n.Label())
}

var closes = regexp.MustCompile(`(?i)^(no,? thanks|not now|maybe later|got it|dismiss|close( (banner|dialog|popup|notice))?|[×✕✖x]|icon: (close|times|x)|schließen|закрыть|понятно|关闭|知道了)$`)

func mentionsCookies(button *tree.Node) bool {
	return button.Parent.Size < longestNotice && strings.Contains(strings.ToLower(button.Parent.Text()), "cookie")
}
