package resolve

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/numeral"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
)

// isPeer reports whether n has the role and name of the element that a ref meant, in the same frame.
func isPeer(s *search, n *tree.Node) bool { return s.rows[n] != nil }

func hasRecordedName(s *search, n *tree.Node) bool {
	return n.Role == s.Identity.Role && s.isInFrame(n) && s.isName(n.Label())
}

// kin are the roles that a redesign swaps for one another.
var kin = [][]string{{"button", "link", "menuitem"}, {"textbox", "searchbox", "combobox", "spinbutton"}, {"checkbox", "switch"}, {"table", "grid"}}

func hasRecordedNameInKindredRole(s *search, n *tree.Node) bool {
	areKin := func(roles []string) bool { return n.Is(roles...) && slices.Contains(roles, s.Identity.Role) }
	return slices.ContainsFunc(kin, areKin) && s.isInFrame(n) && s.isName(n.Label()) && !hasBorrowedName(n)
}

// hadRecordedNameInOlderRelease serves a recipe that is older than the guess which now names an element,
// or than the role which its shape now gives it.
func hadRecordedNameInOlderRelease(s *search, n *tree.Node) bool {
	role := s.Identity.Role
	wasPlain := (role == "generic" || role == "button") && (n.Pointer || n.Is("button", "switch", "checkbox", "radio"))
	wasNamedByHint := (n.Role == role || wasPlain) && n.Guessed && s.isName(n.Hint)
	wasNamedByText := wasPlain && role == "generic" && s.isName(n.Label())
	return (wasNamedByHint || wasNamedByText) && s.isInFrame(n)
}

func (s *search) isInFrame(n *tree.Node) bool {
	return s.Identity.Frame == "" || layout.FrameOf(n) == s.Identity.Frame
}

// hasRole reports whether n can be aimed at, and has a written target's role. The roles "text" and "label" have rules of their own.
func (s *search) hasRole(n *tree.Node) bool {
	role := s.Target.Role
	isVariant := role == "textbox" && n.Role == "searchbox" || role == "table" && n.IsTable() || role == "cell" && n.Role == "gridcell"
	return n.Ref != "" && role != "text" && (n.Role == role || isVariant)
}

func isTheUnnamedOne(s *search, n *tree.Node) bool {
	return s.Target.Unnamed && s.Target.In == "" && s.hasRole(n) && n.Label() == ""
}

func hasNameAsWritten(s *search, n *tree.Node) bool {
	return s.hasRole(n) && (s.Target.Name == "" || n.Label() == s.Target.Name && !hasBorrowedName(n))
}

func hasNameInAnySpelling(s *search, n *tree.Node) bool {
	return s.hasRole(n) && !hasBorrowedName(n) && s.isName(n.Label())
}

// bareCount is a number after a word, as in "Mail 12" or "Mail 99+".
var bareCount = regexp.MustCompile(`^(.*\pL) ?\b(\d+)\+?$`)

// withoutCount returns "Mail" for a name of n such as "Mail (12)" or "Mail 12". A bare number is no count where it may say
// which record is meant: in an option, in a table, in the address of its own link, or after the name of a loop's item.
// No number is a count if it may be a year, or if it numbers what is filled in, as in "File (2)".
func (s *search) withoutCount(n *tree.Node, name string) string {
	if year.MatchString(name) || n.Role == "listbox" || n.Has("upload") {
		return name
	}
	parts := bareCount.FindStringSubmatch(name)
	if parts == nil {
		return badge.ReplaceAllString(name, "")
	}
	isInAddress := slices.Contains(numeral.Digits.FindAllString(strings.TrimPrefix(n.URL, weburl.Origin(n.URL)), -1), parts[2])
	isItemsName := s.Target.Item != nil && s.Target.In == ""
	if !n.Actionable() || n.Role == "option" || layout.RowAround(n) != nil || isInAddress || isItemsName {
		return name
	}
	return parts[1]
}

func hasIconOfThatName(s *search, n *tree.Node) bool {
	return s.hasRole(n) && n.Hint != "" && s.isName(n.Hint)
}

// addition is what a suggestion puts after the words that were typed, as in "Lisbon, Portugal".
var addition = regexp.MustCompile(`^\s*[,(（，·–—-]`)

func isSuggestionForName(s *search, n *tree.Node) bool {
	if n.Role != "option" || !s.hasRole(n) {
		return false
	}
	rest, isLed := strings.CutPrefix(strings.ToLower(n.Label()), strings.ToLower(s.Target.Name))
	return isLed && addition.MatchString(rest)
}

// isKnownByOneOfItsTexts finds a row, a card or a dialog with no name, as the view names it.
func isKnownByOneOfItsTexts(s *search, n *tree.Node) bool {
	return s.hasRole(n) && n.Name == "" && (n.Actionable() || n.IsRow() || n.IsDialog()) && slices.ContainsFunc(textsIn(n), s.isName)
}

// borrowsNeighboursName finds a field or an icon by the words beside it. An element that shows words
// of its own is called by those alone: "Boards" is not "Issues" for standing next to it.
func borrowsNeighboursName(s *search, n *tree.Node) bool {
	return s.hasRole(n) && (takesValue(n) || words.Bare(n.Label()) == "" || n.Guessed) && s.isName(n.Beside)
}

// hasBorrowedName reports whether n is named after its neighbour. A field's label counts as its own name.
func hasBorrowedName(n *tree.Node) bool { return n.Guessed && n.Name == n.Beside && !takesValue(n) }

func takesValue(n *tree.Node) bool {
	return n.IsField() || n.Is("checkbox", "radio", "switch", "listbox", "radiogroup") || n.Has("upload")
}

// showsTextAsWritten and showsText find, for the role "text", the innermost element that shows these words and no others.
func showsTextAsWritten(s *search, n *tree.Node) bool {
	return showsText(s, n) && n.Text() == s.Target.Name
}

func showsText(s *search, n *tree.Node) bool {
	if s.Target.Role != "text" || n.Ref == "" || !s.shows(n) || slices.ContainsFunc(n.Subtree()[1:], s.shows) {
		return false
	}
	// Where a control shows the words, a field's label that has them too is not meant.
	isControlShowingIt := func(other *tree.Node) bool { return other.Actionable() && s.shows(other) }
	isLabelledByIt := func(other *tree.Node) bool { return other.IsField() && s.isName(other.Name) }
	return n.Closest((*tree.Node).Actionable) != nil || !slices.ContainsFunc(s.now.Nodes, isLabelledByIt) || !slices.ContainsFunc(s.now.Nodes, isControlShowingIt)
}

func (s *search) shows(n *tree.Node) bool {
	if n.Role == "combobox" {
		return s.isName(n.Value) || n.Value == "" && n.Hint == "" && s.isName(n.Name)
	}
	isShort := n.Size < 4*len(s.Target.Name)+80 // spares the reading of large parts
	return n.Role != "text" && !n.IsField() && !n.Guessed && isShort && s.isName(n.Text())
}

// mayBeLabelled reports whether the target has the role "label", and n can be aimed at.
func (s *search) mayBeLabelled(n *tree.Node) bool { return s.Target.Role == "label" && n.Ref != "" }

func isFieldWithLabel(s *search, n *tree.Node) bool {
	return s.mayBeLabelled(n) && takesValue(n) && (s.isName(n.Name) || s.isName(n.Beside))
}

func isOnlyFieldOfGroupWithName(s *search, n *tree.Node) bool {
	return s.hasRole(n) && s.isNamedByGroup(n)
}

func isOnlyFieldOfGroupWithLabel(s *search, n *tree.Node) bool {
	return s.mayBeLabelled(n) && s.isNamedByGroup(n)
}

func (s *search) isNamedByGroup(n *tree.Node) bool {
	if !n.IsField() {
		return false
	}
	group := n.Closest(isGroup)
	return group != nil && s.isName(group.Name) && fieldLabelledBy(group) == n
}

func isGroup(n *tree.Node) bool { return n.Role == "group" }

// fieldLabelledBy returns the field for which a group's name serves as its label, or nil. That is the group's only field,
// if it has no label of its own. A field that follows a choice, as the box for "Other" does, is not what the group is about.
func fieldLabelledBy(group *tree.Node) *tree.Node {
	controls := filter(group.Subtree(), takesValue)
	fields := filter(controls, (*tree.Node).IsField)
	if len(fields) != 1 || fields[0] != controls[0] {
		return nil
	}
	if field := fields[0]; field.Name == "" || field.Name == field.Placeholder {
		return field
	}
	return nil
}

func standsBesideLabel(s *search, n *tree.Node) bool {
	return s.mayBeLabelled(n) && n.Actionable() && s.isName(n.Beside)
}

func isGroupOrButtonWithLabel(s *search, n *tree.Node) bool {
	return s.mayBeLabelled(n) && n.Is("group", "button") && s.isName(n.Name)
}

// followsLabel finds the first control after a plain text. An entry of a menu is no such control: its
// neighbour is the entry before it. The page script has already judged the words before a box that acts as a button.
func followsLabel(s *search, n *tree.Node) bool {
	isEntry := n.Is("link", "tab", "menuitem", "treeitem") || n.Role == "button" && n.Pointer
	if !s.mayBeLabelled(n) || isEntry || hasOwnName(n) || !n.Actionable() && !takesValue(n) {
		return false
	}
	const furthest = 8 // nodes from a label to its control
	for _, other := range slices.Backward(s.now.Nodes[max(0, n.Index-furthest):n.Index]) {
		if other.Role == "text" {
			owner := other.Closest((*tree.Node).Actionable)
			return s.isName(other.Name) && (owner == nil || owner.Holds(n) || takesValue(n))
		}
		if other.Actionable() || takesValue(other) {
			break
		}
	}
	return false
}

// hasOwnName reports whether n has words that name it. A placeholder names nothing,
// and a switch may show its state, or a dropdown its choice, in place of a name.
func hasOwnName(n *tree.Node) bool {
	if n.Is("checkbox", "switch") && slices.Contains([]string{"on", "off"}, words.Bare(n.Name)) {
		return false
	}
	if takesValue(n) && n.Beside != "" {
		return true
	}
	isDropdown := n.Role == "button" && n.Has("haspopup")
	return words.Bare(n.Name) != "" && !n.Guessed && n.Name != n.Placeholder && !isDropdown
}

// reads reports whether a text is the wanted one in any case and spacing. A history line cuts a long text with "…".
func reads(text, want string) bool {
	start, isCut := strings.CutSuffix(want, "…")
	dotted := func(s string) string { return strings.ReplaceAll(bareLabel(s), "…", "...") }
	return dotted(text) == dotted(want) || isCut && strings.HasPrefix(words.Fold(text), words.Fold(start))
}

// exactly returns a test for a text with wildcards. A label's colon or asterisk makes no difference.
func exactly(text string) func(string) bool {
	matches := template.Compile(trimLabel(text)).Exactly()
	return func(other string) bool { return matches(trimLabel(other)) }
}

// trimLabel also drops the characters of an icon font, which an older recipe may have in a name.
func trimLabel(text string) string {
	return strings.TrimFunc(strings.TrimRight(text, " :*："), func(r rune) bool { return r == ' ' || unicode.Is(unicode.Co, r) })
}

func bareLabel(text string) string { return words.Fold(trimLabel(text)) }

func textsIn(n *tree.Node) []string {
	var texts []string
	for _, text := range n.Texts() {
		texts = append(texts, text)
	}
	return texts
}
