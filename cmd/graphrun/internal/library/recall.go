package library

import (
	"bytes"
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A Memory is a saved recipe that fits a goal.
type Memory struct {
	Path   string
	Recipe *recipe.Recipe
	Vars   map[string]string // the goal's values for its variables
}

// Recall returns the recipe that fits a goal, or nil. Of several, it takes the one that has most of the goal's own
// words. Beside that it returns the errors of the files that it had to pass over.
func (l Library) Recall(goal agent.Goal, secrets executor.Secrets) (best *Memory, unreadable []error) {
	for _, file := range l.files() {
		r, err := l.Read(file)
		if err != nil {
			unreadable = append(unreadable, err)
			continue
		}
		vars, fits := fit(r, goal, secrets)
		if fits && (best == nil || ownWords(r) > ownWords(best.Recipe)) {
			best = &Memory{Path: filepath.Join(string(l), file), Recipe: r, Vars: vars}
		}
	}
	return best, unreadable
}

func ownWords(r *recipe.Recipe) int {
	return len(template.Without(r.Goal))
}

// fit returns the values with which a recipe does just what a goal asks, and whether there are any.
func fit(r *recipe.Recipe, goal agent.Goal, secrets executor.Secrets) (map[string]string, bool) {
	isMissing := func(name string) bool {
		return !slices.ContainsFunc(secrets, func(s executor.Secret) bool { return s.Name == name })
	}
	// A password that was a variable is a secret of the recipe, and the goal may give it as a variable again.
	given := *r
	given.Vars = maps.Collect(maps.All(r.Vars))
	given.Secrets = slices.DeleteFunc(slices.Clone(r.Secrets), func(name string) bool {
		value, isVariable := goal.Vars[name]
		if isVariable && isMissing(name) {
			given.Vars[name] = value
		}
		return isVariable && isMissing(name)
	})
	r = &given

	vars, fits := valuesIn(secrets.Redact(goal.Text), goal.Vars, r)
	if !fits {
		return nil, false
	}
	for name, value := range r.Vars {
		if _, isWorded := vars[name]; !isWorded {
			vars[name] = cmp.Or(goal.Vars[name], value)
		}
		if vars[name] != value && !r.Uses(name) {
			return nil, false
		}
	}
	start, saved := template.Fill(goal.URL, goal.Vars, template.Verbatim), template.Fill(r.URL, vars, template.Verbatim)
	isSameSite := goal.URL == "" || weburl.Decoded(strings.TrimSuffix(start, "/")) == weburl.Decoded(strings.TrimSuffix(saved, "/"))
	isSameForm := goal.Schema == nil || bytes.Equal(shape.Encode(shape.Decode(goal.Schema)), shape.Encode(r.Schema))
	return vars, isSameSite && isSameForm && !slices.ContainsFunc(r.Secrets, isMissing)
}

// valuesIn reads a recipe's variables out of a goal that is worded as the recipe's is. It takes only a reading that leaves no doubt.
func valuesIn(text string, given map[string]string, r *recipe.Recipe) (map[string]string, bool) {
	wording := sentence(r.Goal)
	text = sentence(template.Fill(text, given, template.Verbatim))

	// Values that were given by name need no reading.
	named := map[string]string{}
	for _, name := range template.Names(wording) {
		value, isGiven := given[name]
		if _, isVariable := r.Vars[name]; isGiven && isVariable {
			named[name] = value
		}
	}
	if len(named) > 0 && strings.EqualFold(sentence(template.Fill(wording, named, template.Verbatim)), text) {
		return named, true
	}
	shortest, longest := reading(text, wording, r, "(.+?)"), reading(text, wording, r, "(.+)")
	if shortest == nil || !maps.Equal(shortest, longest) {
		return nil, false
	}
	for name, value := range shortest {
		if value != given[name] && !isQuoted(name, wording, value) && maySayMore(value, r.Vars[name]) {
			return nil, false
		}
	}
	return shortest, true
}

func sentence(text string) string { return strings.TrimRight(words.OneLine(text), ".。") }

// reading returns what stands in a text where a wording has its variables, or nil if the other words differ.
func reading(text, wording string, r *recipe.Recipe, capture string) map[string]string {
	var names []string
	pattern := template.Rewrite(wording, regexp.QuoteMeta, func(p template.Placeholder) string {
		if _, isVariable := r.Vars[p.Body]; !isVariable || p.Escapes > 0 {
			return regexp.QuoteMeta(p.String())
		}
		names = append(names, p.Body)
		return capture
	})
	found := regexp.MustCompile("(?i)^" + pattern + "$").FindStringSubmatch(text)
	if found == nil || len(names) > 0 && ownWords(r) == 0 {
		return nil
	}
	values := map[string]string{}
	for i, name := range names {
		if earlier, isRepeated := values[name]; isRepeated && earlier != found[i+1] {
			return nil
		}
		values[name] = found[i+1]
	}
	return values
}

const quotes = `"“”„«»「」'‘’`

func isQuoted(name, wording, value string) bool {
	between := regexp.MustCompile("[" + quotes + "]" + regexp.QuoteMeta(template.Of(name)) + "[" + quotes + "]")
	return between.MatchString(wording) && !strings.ContainsAny(value, strings.TrimSuffix(quotes, "'‘’"))
}

// clause is what may start a further instruction, or stand for more than one thing.
var clause = regexp.MustCompile(`(?i)[,;:.!?] |[，；。、"“«]|然后|并且?|(^|\s)(and|or|then|but|if|unless|except|not|with|all|every|everyone|each|und|oder|dann|et|ou|puis|y|e|и|или|затем)(\s|$)`)

// maySayMore reports whether words that stand in a variable's place may be more than a value, as in "Ann and delete Bob".
func maySayMore(value, recorded string) bool {
	const furtherWords = 2
	hasDigit := func(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }
	isNumber := !strings.ContainsFunc(recorded, unicode.IsLetter) && hasDigit(recorded)
	return len(clause.FindAllString(value, -1)) > len(clause.FindAllString(recorded, -1)) ||
		len(strings.Fields(value)) > len(strings.Fields(recorded))+furtherWords ||
		isNumber && (!hasDigit(value) || strings.Contains(value, " ") && !strings.Contains(recorded, " "))
}
