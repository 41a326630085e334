package program

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// Languages returns the Pages of an [expression.Locale]: the language of each name, and of each field that a loop has read on another page.
func (m *Machine) Languages() map[string]string {
	languages := map[string]string{}
	for _, e := range m.Extracted {
		languages[e.Name] = e.Language
		for _, field := range e.Added {
			languages[e.Name+"."+field] = m.FieldLanguages[field]
		}
	}
	delete(languages, "")
	for _, loop := range m.Loops { // from the outermost, so that "item" is at last the innermost one's
		m.addLanguagesOfItem(languages, loop.Task)
	}
	return languages
}

func (m *Machine) addLanguagesOfItem(languages map[string]string, loop planner.Task) {
	ofFields := map[string]string{}                            // by what follows the item's name, such as ".price"
	for _, name := range slices.Sorted(maps.Keys(languages)) { // so project.issues comes after project
		if name != loop.ForEach && (strings.Contains(name, ".") || !expression.Mentions(loop.ForEach, []string{name})) {
			continue
		}
		ofFields[""] = languages[name]
		if index := ledger.Named(m.Extracted, name); index >= 0 {
			for _, field := range m.Extracted[index].Added {
				ofFields["."+field] = m.FieldLanguages[field]
			}
		}
	}
	for _, field := range planner.NamesRead(loop.Steps) {
		all := m.FieldLanguages[field]
		latest := all[strings.LastIndex(all, ",")+1:] // which is that of the item in hand
		languages[field], ofFields["."+field] = latest, latest
	}
	for field, language := range ofFields {
		languages[expression.Item+field], languages[cmp.Or(loop.ItemName, expression.Item)+field] = language, language
	}
}

// noteFieldLanguage remembers the language of a page on which a loop's body has read a field of its item.
func (m *Machine) noteFieldLanguage(field, language string) {
	if field == "" {
		return
	}
	if earlier, wasRead := m.FieldLanguages[field]; wasRead {
		language = expression.WithLanguage(earlier, language)
	}
	languages := map[string]string{} // a stream's reader may hold the old one
	maps.Copy(languages, m.FieldLanguages)
	languages[field] = language
	m.FieldLanguages = languages
}
