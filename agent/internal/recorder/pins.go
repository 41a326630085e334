package recorder

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cells"
	"github.com/graphrun/graphrun/internal/lexicon"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A recipe pins a value if it has a text of the day's data that the goal does not name.
// "Decline the cheapest quote" must not be saved as "decline QU-0028", since tomorrow another quote is the cheapest.

// suspects returns the texts of the day's data by which the steps find their records. A record that the goal names has none.
func (r *recorder) suspects(steps []step) (suspects []string) {
	for _, s := range steps {
		isNamed := func(text string) bool { return isNamedIn(r.goal(), text) || isCommand(text) }
		if len(s.pins) > 0 && !isNamed(s.pins[0]) {
			suspects = append(suspects, slices.DeleteFunc(slices.Clone(s.pins), isNamed)...)
		}
	}
	return suspects
}

// opensUnnamedRecord reports whether a call followed a link to a record, such as /issues/3, whose number the goal does not have.
func opensUnnamedRecord(call nodes.CallRecord, goal string) bool {
	id := path.Base(weburl.Path(call.URL))
	isNew := !strings.Contains(weburl.Path(call.From)+"/", "/"+id+"/")
	return onlyMoves(call) && len(call.Targets) == 1 && digits.FindString(id) == id && isNew && !isNamedIn(goal, id)
}

// isCommand reports whether a text is a word such as Edit. A row that begins with one is a toolbar, and no record.
func isCommand(text string) bool {
	return !strings.Contains(text, " ") && (lexicon.Declines(text) || lexicon.OnButton(text) != "")
}

// Pins returns a sentence for each value of today's that a recipe for a run pins. The suspects are those of the run's draft.
// What the recipe that the run replayed had already is its author's choice.
func Pins(made *recipe.Recipe, run Run, suspects []string) (pins []string) {
	replayed := ""
	if run.Replayed != nil {
		replayed = strings.Join(textsOf(run.Replayed), "\n")
	}
	goal, pages := run.goal(), words.Fold(strings.Join(run.Pages, "\n"))
	for i, s := range made.AllSteps() {
		pin := func(format, text string) {
			if sentence := fmt.Sprintf("step %d "+format, i+1, text); !slices.Contains(pins, sentence) && !strings.Contains(replayed, text) {
				pins = append(pins, sentence)
			}
		}
		aim := words.Fold(aimOf(s))
		for _, suspect := range suspects {
			if strings.Contains(aim, words.Fold(suspect)) {
				pin("acts on %q whatever the page has tomorrow, and the goal does not name that", suspect)
			}
		}
		if text, isText := s.Args["text"].(string); isText && s.Tool == "browser_type" {
			text = withoutPlaceholders(text)
			isData := digits.MatchString(text) || strings.Contains(pages, words.Fold(text)) || slices.ContainsFunc(run.Extracted, func(e nodes.Extracted) bool { return slices.Contains(textsOf(e.Data), text) })
			if isData && !isNamedIn(goal, text) {
				pin("types %q whatever the page says tomorrow, and the goal does not name that", text)
			}
		}
		for _, option := range textsOf(s.Args["values"]) {
			if len(template.All(option)) == 0 && !isNamedIn(goal, option) && (isShownAsData(option, run.Pages) || namesOneRecord(option, run)) {
				pin("chooses %q whatever the page says tomorrow, and the goal does not name that", option)
			}
		}
		if anchor, isText := s.Args["oldText"].(string); isText {
			if anchor = withoutPlaceholders(anchor); !isNamedIn(goal, anchor) {
				pin("edits the text at %q, whatever stands there tomorrow, and the goal does not name that", anchor)
			}
		}
		if address, isText := s.Args["url"].(string); isText && !template.HasWildcard(address) && len(template.All(address)) == 0 {
			record := strings.Join(recordInAddress.FindAllString(strings.TrimPrefix(address, weburl.Origin(address)), -1), " ")
			if record == "" && wasChangedAt(address, run) {
				record = path.Base(weburl.Path(weburl.Origin(run.URL) + strings.TrimPrefix(address, weburl.Origin(address))))
			}
			if !isNamedIn(goal+" "+strings.TrimPrefix(run.URL, weburl.Origin(run.URL)), record) {
				pin("opens %q whatever the page has tomorrow, and the goal does not name that record", address)
			}
		}
		for _, literal := range quoted.FindAllString(s.ForEach+" "+s.When, -1) {
			isData := digits.MatchString(literal) || namesOneRecord(literal[1:len(literal)-1], run)
			if isData && !isNamedIn(run.Goal, literal) { // nor is a variable's value the same tomorrow
				pin("compares with %s, which the goal does not name", literal)
			}
		}
	}
	return pins
}

var (
	quoted = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	// recordInAddress is a segment of a path that ends in a number, such as /7 or /QU-28, or the parameter id.
	recordInAddress = regexp.MustCompile(`/(?:[\w]+-)?\d+\b|[?&]ids?(?:\[\]|%5B%5D)?=\d+`)
)

// isShownAsData reports whether a page shows a text in a row, and not only among the options of a select.
func isShownAsData(text string, pages []string) bool {
	for line := range strings.Lines(strings.Join(pages, "\n")) {
		isChoice := strings.Contains(line, "combobox") || strings.Contains(line, "option")
		if !isChoice && sight.Of(line).Shows(text) {
			return true
		}
	}
	return false
}

// namesOneRecord reports whether a text is the value of a field in which no two items of a list that was read are alike, as their titles are not.
func namesOneRecord(text string, run Run) bool {
	for _, e := range run.Extracted {
		var items []map[string]any
		if json.Unmarshal(e.Data, &items) != nil || len(items) < 3 { // in fewer, any field may differ
			continue
		}
		for field := range items[0] {
			values := map[string]bool{}
			for _, item := range items {
				values[fmt.Sprint(item[field])] = true
			}
			if values[text] && text != "" && len(values) == len(items) {
				return true
			}
		}
	}
	return false
}

// wasChangedAt reports whether the run changed something at or under an address such as /t/printer-jams, with no other record named.
func wasChangedAt(address string, run Run) bool {
	page, _, _ := strings.Cut(strings.TrimPrefix(address, weburl.Origin(address)), "?")
	return strings.Count(strings.Trim(page, "/"), "/") > 0 && slices.ContainsFunc(run.Changes, func(c executor.Change) bool {
		isUnder := strings.HasPrefix(weburl.Path(c.URL)+"/", page+"/")
		return isUnder && !c.Lookup && (c.Target == "" || strings.Contains(page, c.Target))
	})
}

func withoutPlaceholders(text string) string {
	return strings.TrimSpace(template.Without(text))
}

// aimOf joins the texts by which a step chooses its record.
func aimOf(s recipe.Step) string {
	return strings.Join(textsOf([]any{s.ForEach, s.When, s.Target, s.To, s.Links, s.Args["target"], s.Args["url"], s.Args["values"]}), "\n")
}

// textsOf returns all the strings in a value.
func textsOf(value any) []string { return shape.Strings(shape.Decode(shape.Encode(value))) }

// onlyReads reports whether a run has changed nothing, apart from signing in, and got no file.
func onlyReads(run Run) bool {
	signsIn := false
	for _, call := range nodes.Calls(withLateChanges(run.Ledger, run.Changes)) {
		signsIn = signsIn || slices.ContainsFunc(template.Names(string(shape.Encode(call.Args))), run.IsSecret)
		if len(acceptedIn(call)) > 0 && !signsIn {
			return false
		}
		signsIn = signsIn && len(acceptedIn(call)) == 0
	}
	return len(run.Downloads) == 0
}

// GivesMore reports whether a replay's data has more in it than that of a run which only read, as a whole list has more than a selection from it.
func GivesMore(run Run, replayed json.RawMessage) bool {
	own := len(textsOf(run.Data))
	return own > 0 && len(textsOf(replayed)) > own && onlyReads(run)
}

// Unread returns the facts that a run's answer has from the page's evidence, and that a replay's result lacks.
// A model can answer from what it sees, but a replay gives only what its steps read.
func Unread(run Run, replayed string) (facts []string) {
	if !onlyReads(run) {
		return nil // its answer only tells of the work
	}
	given := sight.Of(run.Answer, string(run.Data))
	for _, quote := range run.Verified {
		for _, fact := range slices.Concat(number.FindAllString(quote, -1), cells.Split(quote)) {
			isOwn := given.Shows(fact) && !isNamedIn(run.goal(), fact)
			if isOwn && !sight.Of(replayed).Shows(fact) && !slices.Contains(facts, fact) {
				facts = append(facts, fact)
			}
		}
	}
	return facts
}

var number = regexp.MustCompile(`\d+(?:[.,]\d+)*`)
