package executor

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // for machines that have no zones of their own

	"github.com/go-shiori/dom"
	"golang.org/x/net/html"
	"golang.org/x/text/language"
)

// Locale returns the locale that the browser was opened with. It is empty if that is the system's.
func (b *Browser) Locale() string { return b.config.Locale }

// Timezone returns the time zone that the browser was opened with, or else the system's.
func (b *Browser) Timezone() *time.Location { return b.zone }

// Language returns the lang attribute of the page that was last looked at, such as "de". It is empty if the page has none.
func (b *Browser) Language() string { return b.language }

func zoneNamed(name string) (*time.Location, error) {
	if name == "" {
		return time.Local, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("there is no time zone %q: give one such as Europe/Berlin or UTC", name)
	}
	return zone, nil
}

// languageTag returns a lang attribute in its usual spelling, or "" if it names no language.
func languageTag(attribute string) string {
	tag, err := language.Parse(strings.TrimSpace(attribute))
	if err != nil || tag.IsRoot() {
		return ""
	}
	base, _, region := tag.Raw()
	if !region.IsCountry() && !region.IsGroup() {
		return base.String()
	}
	return base.String() + "-" + region.String()
}

func languageOf(doc *html.Node) string {
	root := dom.DocumentElement(doc)
	if root == nil {
		return ""
	}
	return languageTag(dom.GetAttribute(root, "lang"))
}
