package planner

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
)

// A filler puts values into one text of a task.
type filler func(text string, encode func(string) string, sought bool) string

// Expand returns the task with its own texts filled. A value stays text: it is no
// wildcard where it is looked for, and it is escaped where it is part of an address.
// Put fills in one text, each value through encode. Sought says that the text is looked for on a page.
func (t Task) Expand(put func(text string, encode func(string) string, sought bool) string) Task {
	fill := filler(put)
	t.Expect.Text, t.Expect.TextGone = fill.phrase(t.Expect.Text), fill.phrase(t.Expect.TextGone)
	t.Expect.URL = fill(t.Expect.URL, template.Verbatim, true)

	if t.Did != nil {
		did := *t.Did
		did.Message, did.Alerts = fill(did.Message, template.Literal, false), slices.Clone(did.Alerts)
		for i, alert := range did.Alerts {
			did.Alerts[i] = fill(alert, template.Literal, false)
		}
		t.Did = &did
	}

	t.With = maps.Clone(t.With)
	for _, name := range slices.Sorted(maps.Keys(t.With)) {
		t.With[name] = fill(t.With[name], template.Verbatim, false)
	}

	t.Links = slices.Clone(t.Links)
	for i, link := range t.Links {
		t.Links[i] = fill.address(link)
		if identity, isIdentity := shape.Decode([]byte(link)).(shape.Object); isIdentity {
			t.Links[i] = string(shape.Encode(shape.Rewrite(identity, fill.phrase)))
		}
	}
	t.Calls = slices.Clone(t.Calls)
	for i, call := range t.Calls {
		t.Calls[i].Args = fill.args(call.Args, executor.TraitsOf(call.Tool))
		if call.SaveAs != "" {
			t.Calls[i].SaveAs = cmp.Or(fill(call.SaveAs, template.Verbatim, false), "download")
		}
	}
	return t
}

func (fill filler) args(args map[string]any, traits executor.Traits) map[string]any {
	filled := maps.Clone(args)
	for name, value := range args {
		_, isText := value.(string)
		isTarget := name == "target" || slices.Contains(traits.Targets, name)
		switch {
		case slices.Contains(traits.Addresses, name):
			filled[name] = rewritten(value, fill.address)
		case isTarget && isText:
			filled[name] = rewritten(value, fill.inQuotes)
		case isTarget, slices.Contains(traits.Phrases, name):
			filled[name] = rewritten(value, fill.phrase)
		default:
			filled[name] = fill.other(value)
		}
	}
	return filled
}

// other fills a value that may hold targets of its own, as the fields of a form do.
func (fill filler) other(value any) any {
	switch v := value.(type) {
	case map[string]any:
		return fill.args(v, executor.Traits{})
	case []any:
		filled := make([]any, len(v))
		for i, item := range v {
			filled[i] = fill.other(item)
		}
		return filled
	}
	return rewritten(value, func(text string) string { return fill(text, template.Verbatim, false) })
}

func (fill filler) phrase(text string) string { return fill(text, template.Literal, true) }

func (fill filler) inQuotes(text string) string {
	return fill(text, strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace, true)
}

// joinedInAddress is an expression that joins values with a part of an address, as join(ids, "&id=") does.
var joinedInAddress = regexp.MustCompile(`(?s)^(\s*join\(.+,\s*["'])([^"'\\]*[&/][^"'\\]*)(["']\s*\)\s*)$`)

// address escapes each value, unless it is the whole address, or a whole address at the start of a longer one.
// The separator of a join is the program's own text and no value, so it stays as it is written.
func (fill filler) address(text string) string {
	var separators []string // in pairs of a mark that no page can know, and the separator that it stands for
	marked := template.Replace(text, func(p template.Placeholder) string {
		if parts := joinedInAddress.FindStringSubmatch(p.Body); parts != nil {
			mark := rand.Text()
			p.Body, separators = parts[1]+mark+parts[3], append(separators, mark, parts[2])
		}
		return p.String()
	})
	_, isWhole := template.Whole(text)
	isFirst := strings.HasPrefix(text, "{{")
	filled := fill(marked, func(value string) string {
		isAddress := isWhole || isFirst && strings.Contains(value, "://")
		isFirst = false
		if isAddress {
			return value
		}
		return weburl.Escape(value)
	}, false)
	return strings.NewReplacer(separators...).Replace(filled)
}

// rewritten returns a value with each text in it changed. One with no braces is returned as it is.
func rewritten(value any, change func(string) string) any {
	data := shape.Encode(value)
	if !bytes.Contains(data, []byte("{{")) {
		return value
	}
	var changed any
	_ = json.Unmarshal(shape.Encode(shape.Rewrite(shape.Decode(data), change)), &changed) // it was JSON just now
	return changed
}
