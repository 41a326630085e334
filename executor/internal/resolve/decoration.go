package resolve

import (
	"regexp"
	"slices"

	"golang.org/x/text/currency"

	"github.com/graphrun/graphrun/executor/internal/tree"
)

// A page decorates its names: the button for "New Template" reads "+ New Template", and the field for "Amount" reads
// "Amount (USD) *". Decoration is dropped from the element's name and never from the target's, so "Wake (12)" does not find "Wake (13)".

// pictures are the arrows, bullets and emoji that stand for an icon.
const pictures = `\p{So}\x{FE0F}\x{200D}←-⇿‹›«»•`

var (
	// leadingSign stands before a word. Before a number a sign has a meaning, and so it has in "@ann", "#news", ".env" or "-v".
	leadingSign = regexp.MustCompile(`^(?:[+＋*` + pictures + `]+ ?|[-−–<>×] )(\pL.*)$`)
	// trailingSign is an icon, or the dots that promise a dialog. The signs of "C++" and "A-" are neither.
	trailingSign = regexp.MustCompile(`^(.+?)(?: ?[` + pictures + `]+| >|…|\.\.\.)$`)
	requiredMark = regexp.MustCompile(`(?i)^(.+?) ?[(（](?:required|optional|\*)[)）]$`)
	// accessKey is the shortcut at the end of a name, as in "Edit [e]".
	accessKey = regexp.MustCompile(`^(.+) \[\pL\]$`)

	// badge is a number at the end of a name, as in "Cart (2)". It may count, or it may name.
	badge = regexp.MustCompile(`\s*[(（]\d+\+?[)）]$`)
	// bracket parts a name from what may be its unit. Any other word there is a part of the name, as in "Address (billing)".
	bracket = regexp.MustCompile(`^(.+?) ?[(（\[](?:in )?([^()（）\[\]]+)[)）\]]$`)
	unit    = regexp.MustCompile(`^(?:[%‰]|[A-Z]{0,2}\p{Sc}|°[CF]?|[kcm]?m[²³]?|[km]?g|m?l|m?s|h|min|lbs?|oz|ft|in|mi|px|pcs|[KkMGT]i?B|kWh?|` +
		`(?i:(?:second|minute|hour|day|week|month|year)s|percent))$`)
)

// hasDecoratedName finds an element whose name is the written one, once its decoration is dropped.
func hasDecoratedName(s *search, n *tree.Node) bool {
	return s.hasRole(n) && !hasBorrowedName(n) && s.isDecorated(n)
}

func isFieldWithDecoratedLabel(s *search, n *tree.Node) bool {
	return s.mayBeLabelled(n) && takesValue(n) && s.isDecorated(n)
}

// fieldsWithDecoratedLabel serves a read, which would otherwise take "(USD) *" for the value of "Amount".
// It returns none if any other text than such a label opens with the target's words.
func fieldsWithDecoratedLabel(q Query, now *tree.Snapshot, opening []*tree.Node) []*tree.Node {
	s := newSearch(q, now)
	fields := filter(now.Nodes, func(n *tree.Node) bool { return n.IsField() && isFieldWithDecoratedLabel(s, n) })
	isLabel := func(text *tree.Node) bool {
		return slices.ContainsFunc(fields, func(field *tree.Node) bool { return reads(text.Name, field.Name) })
	}
	if !all(opening, isLabel) {
		return nil
	}
	return fields
}

func isControlShowingDecoratedText(s *search, n *tree.Node) bool {
	return s.Target.Role == "text" && n.Actionable() && !n.IsField() && !n.Guessed && s.isDecorated(n)
}

// stateMark is a tick or a cross. "✓ Follow" may be "Follow" once it is on, and a press would then undo it.
var stateMark = regexp.MustCompile(`[✓✔☑✅✕✖✗❌×]|^(check|done|close)`)

// hasRecordedNameWithOrnament forgives a recipe's name an icon or a mark. A unit, a count or a tick
// that the recorded name did not have may be a change of meaning, and no model is there to see it.
func hasRecordedNameWithOrnament(s *search, n *tree.Node) bool {
	isLike := n.Role == s.Identity.Role && n.Actionable() && s.isInFrame(n) && !hasBorrowedName(n)
	return isLike && !stateMark.MatchString(n.Label()) && slices.ContainsFunc(plainerNames(n, withoutOrnament), s.isName)
}

func (s *search) isDecorated(n *tree.Node) bool {
	withoutCount := func(name string) string { return s.withoutCount(n, name) }
	return slices.ContainsFunc(plainerNames(n, withoutOrnament, withoutUnit, withoutCount), s.isName)
}

// plainerNames returns what n is called as one piece of decoration after another is dropped.
func plainerNames(n *tree.Node, drops ...func(string) string) []string {
	names := []string{trimLabel(n.Label())}
	if n.Plain != "" {
		names = append(names, trimLabel(n.Plain))
	}
	for i := 0; i < len(names); i++ {
		for _, drop := range drops {
			if shorter := trimLabel(drop(names[i])); shorter != "" && !slices.Contains(names, shorter) {
				names = append(names, shorter)
			}
		}
	}
	return names[1:]
}

func withoutOrnament(name string) string {
	for _, form := range []*regexp.Regexp{leadingSign, requiredMark, accessKey, trailingSign} {
		if parts := form.FindStringSubmatch(name); parts != nil {
			return parts[1]
		}
	}
	return name
}

func withoutUnit(name string) string {
	parts := bracket.FindStringSubmatch(name)
	if parts == nil {
		return name
	}
	money, err := currency.ParseISO(parts[2])
	if isCurrency := err == nil && money.String() == parts[2]; isCurrency || unit.MatchString(parts[2]) {
		return parts[1]
	}
	return name
}
