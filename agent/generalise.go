package agent

import (
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cells"
	"github.com/graphrun/graphrun/internal/shape"
)

// A generaliser takes out of a run's texts what held for that run alone.
type generaliser struct {
	vars  map[string]string
	names []string // of the variables, the longest value first
	read  []string // the values that were read
	site  string   // the start address's origin
}

func newGeneraliser(run Stored) *generaliser {
	g := &generaliser{vars: run.Goal.Vars}
	g.names = slices.SortedFunc(maps.Keys(g.vars), func(a, b string) int {
		if longer := len(g.vars[b]) - len(g.vars[a]); longer != 0 {
			return longer
		}
		return strings.Compare(a, b)
	})
	for _, e := range run.Extracted {
		if text, ok := shape.Decode(e.Data).(string); ok && text != "" {
			g.read = append(g.read, text)
		}
	}
	if start, err := url.Parse(run.Goal.fill(run.Goal.URL)); err == nil && start.Host != "" {
		g.site = start.Scheme + "://" + start.Host
	}
	return g
}

var anyPlaceholder = regexp.MustCompile(`\{\{[^{}]*\}\}`)

// outside changes the parts of text that are no placeholder.
func outside(text string, change func(string) string) string {
	var b strings.Builder
	done := 0
	for _, span := range anyPlaceholder.FindAllStringIndex(text, -1) {
		b.WriteString(change(text[done:span[0]]) + text[span[0]:span[1]])
		done = span[1]
	}
	return b.String() + change(text[done:])
}

// replaceWord replaces old, in any case, where it is not part of a longer word or number.
func replaceWord(text, old, with string) string {
	joins := func(a, b rune) bool {
		spaced := func(r rune) bool { return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unicode.Is(unicode.Han, r) }
		return spaced(a) && spaced(b)
	}
	first, _ := utf8.DecodeRuneInString(old)
	last, _ := utf8.DecodeLastRuneInString(old)
	if old == "" {
		return text
	}
	pattern := regexp.MustCompile("(?i)" + regexp.QuoteMeta(old))
	return outside(text, func(part string) string {
		for _, span := range slices.Backward(pattern.FindAllStringIndex(part, -1)) {
			before, _ := utf8.DecodeLastRuneInString(part[:span[0]])
			after, _ := utf8.DecodeRuneInString(part[span[1]:])
			if !joins(before, first) && !joins(last, after) {
				part = part[:span[0]] + with + part[span[1]:]
			}
		}
		return part
	})
}

// text puts the variables in place of their values.
func (g *generaliser) text(text string) string {
	for _, name := range g.names {
		if text == g.vars[name] && text != "" {
			return "{{" + name + "}}"
		}
		text = replaceWord(text, g.vars[name], "{{"+name+"}}")
	}
	return text
}

// label is a description that repeats no value that was read.
func (g *generaliser) label(text string) string {
	text = g.text(text)
	for _, value := range g.read {
		text = replaceWord(text, value, "…")
	}
	return text
}

// address is relative on the start address's site, so that another start address moves it too.
func (g *generaliser) address(address string) string {
	if rest, ok := strings.CutPrefix(address, g.site+"/"); ok && g.site != "" {
		address = "/" + rest
	}
	host := regexp.MustCompile(`^\w+://[^/]*`).FindString(address)
	rest := address[len(host):]
	for _, name := range g.names {
		if address == g.vars[name] {
			return "{{" + name + "}}"
		}
		for _, form := range []string{url.QueryEscape(g.vars[name]), url.PathEscape(g.vars[name]), g.vars[name]} {
			rest = replaceWord(rest, form, "{{"+name+"}}")
		}
	}
	return host + rest
}

func (g *generaliser) args(args map[string]any) map[string]any {
	for name, value := range args {
		address, isText := value.(string)
		switch {
		case slices.Contains([]string{"element", "startElement", "endElement", "startTarget", "endTarget"}, name):
			delete(args, name)
		case name == "url" && isText:
			args[name] = g.address(address)
		case !slices.Contains([]string{"key", "action", "direction", "button"}, name):
			args[name] = shape.Rewrite(shape.Decode(shape.Encode(value)), g.text)
		}
	}
	return args
}

var (
	number = regexp.MustCompile(`\d+(?:[.,:]\d+)*`)
	// volatile is a piece of a row that changes while the row stays the same: a price, a count, an age.
	volatile = regexp.MustCompile(`(?i)^[$€£¥]|[$€£¥%]$|^\d+[.,:]\d\d$|^\d{1,2}\.?$|\bago$|\d+ (left|in stock)`)
)

// check returns a quote as a check for another run, or "" if it rests on a value that was read.
func (g *generaliser) check(quote string) string {
	if slices.ContainsFunc(g.read, func(value string) bool {
		return replaceWord(quote, value, "") != quote || strings.Contains(value, quote)
	}) {
		return ""
	}
	quote = g.text(regexp.MustCompile(` ?\[ref=.*`).ReplaceAllString(quote, ""))
	if strings.ContainsAny(quote, `"|`) { // copied from the view, in which no wildcard matches
		return quote
	}
	quote = outside(quote, func(part string) string { return number.ReplaceAllString(part, "{{#}}") })
	if !strings.ContainsFunc(strings.ReplaceAll(quote, "{{#}}", ""), unicode.IsLetter) {
		return ""
	}
	return quote
}

// identity keeps what says which element is meant: the variables if any are in it,
// or else its row's lasting text. A risky step also keeps the section that it is in.
func (g *generaliser) identity(id executor.Identity, risky bool) *executor.Identity {
	hasVar := func(text string) bool { return placeholder.MatchString(text) }
	kept := executor.Identity{Role: id.Role, Name: g.text(id.Name), Frame: id.Frame}
	for _, value := range g.read {
		kept.Name = replaceWord(kept.Name, value, "{{*}}")
	}
	var pieces []string
	for _, text := range id.Context {
		pieces = append(pieces, cells.Split([]string{g.text(text)})...)
	}
	switch section := g.text(id.Section); {
	case risky || hasVar(section):
		kept.Section = section
	case strings.HasPrefix(section, "dialog"):
		kept.Section = "dialog"
	}
	switch {
	case slices.ContainsFunc(pieces, hasVar):
		kept.Context = slices.DeleteFunc(pieces, func(piece string) bool { return !hasVar(piece) })
	case !hasVar(kept.Name):
		kept.Context = slices.DeleteFunc(slices.Clone(pieces), func(piece string) bool {
			return volatile.MatchString(piece) || slices.ContainsFunc(g.read, func(value string) bool { return strings.Contains(piece, value) })
		})
		if len(kept.Context) == 0 {
			kept.Context = pieces
		}
	}
	return &kept
}

func identityIn(target any) (id executor.Identity) {
	_ = json.Unmarshal(shape.Encode(target), &id) // a replay wrote it
	return id
}
