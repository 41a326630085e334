package resolve

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/currency"

	"github.com/graphrun/graphrun/executor/internal/tree"
)

// A page decorates its names: the button for "New Template" reads "+ New Template", and the field for "Amount" reads
// "Amount (USD) *". Decoration is dropped from the element's name and never from the target's, so "Wake (12)" does not find "Wake (13)".
// A recipe's recorded name is forgiven nothing: a site that has changed its button has changed, and no model is there to see how.

// pictures are the signs that stand for a thing, such as a pencil, a bin or a basket. Any other sign may negate,
// judge or point, as in "✗ Approved", "Vote 👎" or "Vote ↓", and so it is a part of the name.
const pictures = `•✎✏📝🗑💾🔍🔎⚙🔧⚿🔑📎🔗📁📂📄📋📅📊📦📷🖨✉📧📞💬🏠👤👥🛒💳\x{FE0F}`

var (
	// leadingSign stands before a word. Before a number a sign has a meaning, and so it has in "@ann", "#news", ".env" or "-v".
	leadingSign = regexp.MustCompile(`^[+＋*` + pictures + `]+ ?(\pL.*)$`)
	// trailingSign is an icon, or the dots that promise a dialog. The signs of "C++" and "A-" are neither.
	trailingSign = regexp.MustCompile(`^(.+?)(?: ?[` + pictures + `]+|…|\.\.\.)$`)
	requiredMark = regexp.MustCompile(`(?i)^(.+?) ?[(（](?:required|optional|\*)[)）]$`)
	// accessKey is the shortcut at the end of a name, as in "Edit [e]".
	accessKey = regexp.MustCompile(`^(.+) \[\pL\]$`)
	// judgingIcon is an icon whose word or description negates or judges, as "thumb_down" and "notifications_off" do.
	judgingIcon = regexp.MustCompile(`(?i)(?:^|\PL)(?:no|not|off|block(?:ed)?|ban|cancel|close|clear|cross|remove|minus|undo|disabled?|` +
		`check|tick|done|verified|thumbs?|(?:dis)?like)(?:\PL|$)|[^\pL\pN\pP ` + pictures + `]`)

	// year may end a name as a count does, but it says which one is meant.
	year = regexp.MustCompile(`\b(?:19|20)\d\d[)）]?$`)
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

// isDecorated drops a unit only from a field: "Remove (ALL)" is no sum in Albanian lek.
func (s *search) isDecorated(n *tree.Node) bool {
	drop := func(name string) string { return s.withoutCount(n, name) }
	if n.IsField() {
		drop = withoutUnit
	}
	return slices.ContainsFunc(plainerNames(n, withoutOrnament, drop), s.isName)
}

// plainerNames returns what n is called as one piece of decoration after another is dropped.
func plainerNames(n *tree.Node, drops ...func(string) string) []string {
	names := []string{trimLabel(n.Label())}
	if n.Plain != "" && !judgingIcon.MatchString(strings.Replace(n.Label(), n.Plain, " ", 1)) {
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
