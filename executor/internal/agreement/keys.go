package agreement

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/layout"
)

// identifier is an e-mail address, or an id such as #17 or ORD-17.
var identifier = regexp.MustCompile(`[\w.+-]+@[\w.-]+|(?:#|\b\p{Lu}+-)\d+`)

// Entered has the identifiers that a run has itself given to the site, such as a user's new e-mail address.
type Entered map[string]bool

// With adds the identifiers in a text.
func (e Entered) With(text string) Entered {
	if e == nil {
		e = Entered{}
	}
	for _, id := range identifier.FindAllString(text, -1) {
		e[id] = true
	}
	return e
}

// isKey reports whether a field's name says that it stays the same for as long as its record exists.
func isKey(field string) bool { return field == urlField || layout.KeyHeading.MatchString(field) }

// ShowsKey reports whether the row shows a link, an id or an e-mail address that the item has, and no other record of its list.
func (c Comparison) ShowsKey() bool {
	for key, value := range c.item.Fields {
		isShared := func(other Record) bool { return other[key] == value && !maps.Equal(other, c.item.Fields) }
		isIdentifying := value != "" && (isKey(key) || identifier.FindString(value) == value)
		if isIdentifying && c.agreement(key, value) == shows && !slices.ContainsFunc(c.item.List, isShared) {
			return true
		}
	}
	return false
}

// HasOtherIdentifier reports whether the row has lost an identifier of some earlier texts, and has gained one that the run did not enter.
func (c Comparison) HasOtherIdentifier(earlier []string) bool {
	was := identifier.FindAllString(strings.Join(earlier, " "), -1)
	is := identifier.FindAllString(strings.Join(c.Row.Texts(), " "), -1)
	isLost := func(id string) bool { return !slices.Contains(is, id) }
	isGained := func(id string) bool { return !slices.Contains(was, id) && !c.item.Entered[id] }
	return slices.ContainsFunc(was, isLost) && slices.ContainsFunc(is, isGained)
}

// HasTwin reports whether the list has another record that reads just as the item does. Two with one link are the same record.
func (item *Item) HasTwin() bool {
	isSame := func(other Record) bool { return maps.Equal(other, item.Fields) }
	first := slices.IndexFunc(item.List, isSame)
	return item.Fields[urlField] == "" && slices.ContainsFunc(item.List[first+1:], isSame)
}

// TextsOf returns the texts of all the fields of some records, in no order.
func TextsOf(records ...Record) (texts []string) {
	for _, record := range records {
		texts = slices.AppendSeq(texts, maps.Values(record))
	}
	return texts
}
