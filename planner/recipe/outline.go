package recipe

import (
	"cmp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
)

// A PlainStep is one line of a recipe's [Recipe.Outline].
type PlainStep struct {
	// Number is the step's number in errors and summaries. It is 0 for the start, for an else, and for a check of the last page.
	Number int `json:"number,omitempty"`
	// Line is where it begins in the file, and Depth counts the loops and conditions around it.
	Line  int `json:"line"`
	Depth int `json:"depth"`
	// Text says what it does. It has what a step types as the file has it, unless the field is called a password.
	Text string `json:"text"`
	// Notes are the step's own description, and when it is skipped or asked about.
	Notes []string `json:"notes,omitempty"`
	// Changes is set for a step that sent a change when it was recorded. MayChange is set for one that does not say, and presses something.
	Changes   bool `json:"changes,omitempty"`
	MayChange bool `json:"may_change,omitempty"`
}

// Outline returns what a replay does in plain words, in the order of the file. The text is the one that the recipe was parsed from.
func (r *Recipe) Outline(text []byte) []PlainStep {
	text, _ = textfile.Decode(text) // it has been parsed
	root, _ := readYAML(string(text))
	root = cmp.Or(root, &yaml.Node{})

	var o outliner
	if r.URL != "" {
		o.lines = append(o.lines, PlainStep{Line: keyOf(root, "url").Line, Text: "Open " + addressWithoutUser(r.URL)})
	}
	o.add(r.Steps, member(root, "steps"), 0)
	for i, check := range r.Checks {
		line := itemAt(member(root, "checks"), i).Line
		o.lines = append(o.lines, PlainStep{Line: line, Text: describeCheck(executor.Condition{Text: check})})
	}
	return o.lines
}

type outliner struct {
	lines []PlainStep
	last  int // the number of the last step
}

func (o *outliner) add(steps []Step, list *yaml.Node, depth int) {
	for i, s := range steps {
		o.last++
		node, did := itemAt(list, i), cmp.Or(s.Did, &Did{})
		o.lines = append(o.lines, PlainStep{
			Number: o.last, Line: node.Line, Depth: depth, Text: s.inPlainWords(), Notes: s.notes(),
			Changes: len(did.Sends)+len(did.MaySend) > 0, MayChange: s.Did == nil && s.mayChange(),
		})
		o.add(s.Steps, member(node, "steps"), depth+1)
		if len(s.Else) > 0 {
			o.lines = append(o.lines, PlainStep{Line: keyOf(node, "else").Line, Depth: depth, Text: "Otherwise"})
			o.add(s.Else, member(node, "else"), depth+1)
		}
	}
}

// inPlainWords goes by what the step does, and not by its description, which an edit may have left behind.
func (s Step) inPlainWords() string {
	s.Description = ""
	var parts []string
	if s.ForEach != "" {
		parts = append(parts, "for each of "+s.ForEach+after(", once for each ", s.Once))
	}
	if s.When != "" {
		parts = append(parts, "if "+s.When)
	}
	lead := words.OneLine(strings.Join(parts, ", "))
	if lead == "" {
		return s.describeWithText()
	}
	lead = strings.ToUpper(lead[:1]) + lead[1:]
	if s.isGroup() {
		return lead
	}
	return lead + ": " + s.describeWithText()
}

// describeWithText adds to a step's description the text that it types. No variable is filled in.
func (s Step) describeWithText() string {
	const longest = 120 // bytes
	description, text := s.describe(), s.argument("text")
	field, isTyping := strings.CutPrefix(description, "Type into ")
	if !isTyping || conceal.IsPasswordName(s.fieldName()) {
		return description
	}
	return "Type " + quoted(words.Cut(text, longest)) + " into " + field
}

// fieldName returns a text that ends with the name of the step's target.
func (s Step) fieldName() string {
	name, _ := s.Args["target"].(string)
	if s.Target != nil {
		name = s.Target.Name
	}
	return strings.TrimRight(name, `"*: `)
}

func (s Step) notes() (notes []string) {
	if s.Description != "" && s.describe() != s.inPlainWords() {
		notes = append(notes, s.describe())
	}
	if s.Optional {
		notes = append(notes, "Skipped if it is not there")
	}
	if s.Risky {
		notes = append(notes, "Asks first")
	}
	return notes
}

// itemAt returns an item of a list. Of a list that is written in another way, such as its only text, it returns the list itself.
func itemAt(list *yaml.Node, index int) *yaml.Node {
	if items := itemsOf(list); index < len(items) {
		return items[index]
	}
	return list
}

func addressWithoutUser(address string) string {
	address, _ = weburl.CutUser(address)
	return address
}
