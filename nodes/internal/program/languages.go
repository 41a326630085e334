package program

import (
	"maps"
	"strings"

	"github.com/graphrun/graphrun/internal/expression"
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
	if !m.InLoop() {
		return languages
	}
	loop := m.Loop().Task
	for _, e := range m.Extracted {
		if e.Name == loop.ForEach || expression.Mentions(loop.ForEach, []string{e.Name}) {
			languages[expression.Item] = e.Language
			for _, field := range e.Added {
				languages[expression.Item+"."+field] = m.FieldLanguages[field]
			}
		}
	}
	for _, field := range fieldsReadIn(m.Loops) {
		all := m.FieldLanguages[field]
		latest := all[strings.LastIndex(all, ",")+1:] // which is that of the item in hand
		languages[field], languages[expression.Item+"."+field] = latest, latest
	}
	return languages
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
