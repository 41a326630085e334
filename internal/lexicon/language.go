package lexicon

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/graphrun/graphrun/internal/words"
)

// A language is one file of the languages folder. A term is one word or several, and * stands for any ending.
type language struct {
	// VerbLast says that a command may follow its object, as in "Konto löschen".
	VerbLast bool `yaml:"verbLast"`

	Commands  terms // verbs that pay, delete, send or cannot be undone
	Ambiguous terms // such verbs that are also nouns: order, refund
	Places    terms // those of them that name a page when they stand alone in a menu: trash

	Confirms, Acts terms // together they commit: "confirm deletion", "place order"
	Ends, Holdings terms // and so do these: "cancel subscription"

	Looks       terms // verbs that only show something: view, print
	Heads       terms // nouns that make a noun of the word before them: "order history"
	Things      terms // phrases that hold a command and name a thing: "purchase order"
	Trifles     terms // what can be removed with no harm: a filter
	Determiners terms // words that make a verb of the word before them: "order now"
	Fillers     terms // words that may stand around a command: permanently
	Joins       terms // words that part two commands: and
	Pointers    terms // words by which a command points at what the page shows: this, selected
	Bounds      terms // words that make a sum of money a limit or a running total, and not a price: under, cart
	Consent     terms // words that make a text about cookies a site's notice: we use, privacy

	Agrees, Declines terms // a dialog's answers
	Negations        terms
	Warnings         terms // how a question says that something will be destroyed
}

//go:embed languages/*.yaml
var files embed.FS

var languages = sync.OnceValue(func() []language {
	names, _ := fs.Glob(files, "languages/*.yaml") // the pattern is valid
	all := make([]language, len(names))
	for i, name := range names {
		data, _ := files.ReadFile(name) // it has just been listed
		decoder := yaml.NewDecoder(bytes.NewReader(data))
		decoder.KnownFields(true)
		if err := decoder.Decode(&all[i]); err != nil {
			panic(fmt.Sprintf("lexicon: %s: %v", name, err))
		}
	}
	return all
})

// A phrase is a text as words in lower case. In a script without spaces, each character is a word.
type phrase []string

func split(text string) phrase {
	var found phrase
	for _, word := range wordForm.FindAllString(strings.ToLower(strings.ReplaceAll(text, "’", "'")), -1) {
		if !strings.ContainsFunc(word, words.Unspaced) {
			found = append(found, word)
			continue
		}
		found = append(found, strings.Split(word, "")...)
	}
	return found
}

var wordForm = regexp.MustCompile(`[\pL\pN][\pL\pM\pN']*\*?|[🗑×✕✖]`)

func (p phrase) String() string {
	if strings.ContainsFunc(p[0], words.Unspaced) {
		return strings.Join(p, "")
	}
	return strings.Join(p, " ")
}

type terms []phrase

func (p *phrase) UnmarshalYAML(node *yaml.Node) error {
	*p = split(node.Value)
	return nil
}

// at returns the number of words that the longest term takes at the start of p, or 0.
func (t terms) at(p phrase) int {
	longest := 0
	for _, term := range t {
		if len(term) > longest && len(term) <= len(p) && slices.EqualFunc(term, p[:len(term)], sameWord) {
			longest = len(term)
		}
	}
	return longest
}

func sameWord(term, word string) bool {
	if stem, open := strings.CutSuffix(term, "*"); open {
		return strings.HasPrefix(word, stem)
	}
	return term == word
}

// A span is where a term stands in a phrase.
type span struct{ from, to int }

// find returns the first place of a term in p.
func (t terms) find(p phrase) (span, bool) {
	for i := range p {
		if length := t.at(p[i:]); length > 0 {
			return span{i, i + length}, true
		}
	}
	return span{}, false
}

// findInflected is find for a word that may also have another ending than its term.
func (t terms) findInflected(p phrase) (span, bool) {
	if at, found := t.find(p); found {
		return at, true
	}
	const shortestStem, longestEnding = 4, 2
	i := slices.IndexFunc(p, func(word string) bool {
		return slices.ContainsFunc(t, func(term phrase) bool {
			letters := []rune(term[0])
			stem := string(letters[:min(len(letters), max(shortestStem, len(letters)-longestEnding))])
			return len(term) == 1 && len(letters) >= shortestStem && strings.HasPrefix(word, stem) && utf8.RuneCountInString(word) <= len(letters)+longestEnding
		})
	})
	return span{i, i + 1}, i >= 0
}

func (t terms) in(p phrase) bool {
	_, found := t.find(p)
	return found
}

// cover reports whether p is nothing but terms.
func (t terms) cover(p phrase) bool {
	for len(p) > 0 {
		length := t.at(p)
		if length == 0 {
			return false
		}
		p = p[length:]
	}
	return true
}
