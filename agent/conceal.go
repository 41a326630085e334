package agent

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/agent/internal/recorder"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A concealer knows one run's passwords and the tokens of its sessions, and keeps them out of all that the run hands on.
// A password gets a name, and stands as {{name}} just as a secret does.
type concealer struct {
	tokens conceal.Tokens
	names  []string // those that the passwords were given
	vars   []string // the variables that hold one
	// values has the passwords by those names and variables.
	values map[string]string

	// inData masks only the passwords that the user gave. One that the run has read or made up may be what the user asked for.
	inData, elsewhere func(string) string
}

// newConcealer goes by what a run has typed and opened. The names of its secrets are taken already.
func newConcealer(goal Goal, s nodes.State, secrets []string) *concealer {
	c := &concealer{tokens: conceal.Tokens{Witnessed: s.Memo.Secrets.Tokens}, values: map[string]string{}}
	c.tokens.Learn([]any{goal, goal.start(), s.Goal, s.Ledger, s.Current, s.Items, s.Page, s.Question, s.Reason})
	c.tokens.LearnData(s.Answer)
	c.tokens.LearnData(s.Data)
	for _, e := range s.Extracted {
		c.tokens.Learn(e.URL)
		c.tokens.LearnData(e.Data)
	}
	keys := c.tokens.Given([]any{goal.Text, goal.URL, stepsOf(goal.Recipe)}, slices.Collect(maps.Values(goal.Vars)))

	var all, given []conceal.Password
	wording := string(shape.Encode([]any{s.Goal, s.Steering, goal}))
	for _, value := range slices.Concat(passwordsOf(goal, s), keys) {
		base := "PASSWORD"
		if slices.Contains(keys, value) {
			base = "URL_TOKEN"
		}
		password := conceal.Password{Value: value, Mask: template.Of(c.name(value, base, goal.Vars, secrets))}
		if all = append(all, password); strings.Contains(wording, strings.Trim(string(shape.Encode(value)), `"`)) {
			given = append(given, password)
		}
	}
	var others []string
	for name, value := range goal.Vars {
		if !slices.Contains(c.vars, name) {
			others = append(others, value)
		}
	}
	c.inData, c.elsewhere = conceal.Replacer(given, others), conceal.Replacer(all, others)
	return c
}

func stepsOf(r *recipe.Recipe) []recipe.Step {
	if r == nil {
		return nil
	}
	return r.StepsWithUsed()
}

// passwordsOf returns what a run has typed into password fields, and the variables that stand in for a recipe's secrets.
// A run that has not passed may never have come to its password field, so there a variable's name counts too.
func passwordsOf(goal Goal, s nodes.State) []string {
	passwords := slices.Clone(s.Memo.Secrets.Passwords)
	for _, name := range slices.Sorted(maps.Keys(goal.Vars)) {
		value := goal.Vars[name]
		isPassword := goal.Recipe != nil && slices.Contains(goal.Recipe.Secrets, name) || s.Status != planner.Passed && conceal.IsPasswordName(name)
		if isPassword && value != "" && len(template.Names(value)) == 0 && !slices.Contains(passwords, value) {
			passwords = append(passwords, value)
		}
	}
	return passwords
}

// name returns the name of the variable that holds a password, or else a new one that is made from base.
func (c *concealer) name(value, base string, vars map[string]string, secrets []string) string {
	holders := slices.DeleteFunc(slices.Sorted(maps.Keys(vars)), func(name string) bool { return vars[name] != value })
	c.vars = append(c.vars, holders...)
	name := base
	if len(holders) > 0 {
		name = holders[max(0, slices.IndexFunc(holders, conceal.IsPasswordName))]
	} else {
		taken := slices.Concat(c.names, secrets, slices.Collect(maps.Keys(vars)))
		for n := 2; slices.Contains(taken, name); n++ {
			name = fmt.Sprint(base, "_", n)
		}
	}
	c.names = append(c.names, name)
	for _, holder := range append(holders, name) {
		c.values[holder] = value
	}
	return name
}

func (c *concealer) isIdle() bool { return len(c.names) == 0 && !c.tokens.Found() }

func (c *concealer) text(text string) string { return c.elsewhere(c.tokens.Dropped(text)) }

func (c *concealer) data(text string) string { return c.inData(c.tokens.Dropped(text)) }

func (c *concealer) result(r Result) Result {
	if c.isIdle() {
		return r
	}
	clean := conceal.Rewrite(r, c.text)
	clean.Answer, clean.Data, clean.Downloads = c.data(r.Answer), conceal.Rewrite(r.Data, c.data), r.Downloads
	clean.Extracted, clean.Items = slices.Clone(clean.Extracted), slices.Clone(clean.Items)
	for i, e := range r.Extracted {
		clean.Extracted[i].Data = conceal.Rewrite(e.Data, c.data)
	}
	for i, item := range r.Items {
		clean.Items[i].Item = conceal.Rewrite(item.Item, c.data)
	}
	clean.Passwords = c.vars
	return clean
}

func (c *concealer) goal(g Goal) Goal {
	if c.isIdle() {
		return g
	}
	clean := conceal.Rewrite(g, c.text)
	clean.Schema, clean.Settings = g.Schema, g.Settings
	if g.Recipe != nil { // its own value for such a variable is an earlier password
		replayed := *clean.Recipe
		replayed.Vars = maps.Clone(replayed.Vars)
		for _, name := range c.vars {
			if _, has := replayed.Vars[name]; has {
				replayed.Vars[name] = clean.Vars[name]
			}
		}
		clean.Recipe = &replayed
	}
	return clean
}

func (s Stored) concealer() *concealer { return newConcealer(s.header.Goal, s.state, s.header.Secrets) }

func (s Stored) concealed() Stored {
	c := s.concealer()
	s.Result, s.Goal = c.result(s.Result), c.goal(s.Goal)
	return s
}

// forRecipe returns what the recorder is given: a run in which each password is a secret, and each token a mark
// that a replay fills from its own page. The goal is one that has been concealed.
func (c *concealer) forRecipe(goal Goal, s nodes.State, isSecret func(string) bool) recorder.Run {
	masks, vars := map[string]string{}, maps.Clone(goal.Vars)
	for _, name := range c.vars {
		masks[name] = vars[name]
		delete(vars, name)
	}
	fill := func(text string) string { return template.Fill(text, masks, template.Verbatim) }
	run := recorder.Run{
		Goal: fill(goal.Text), URL: fill(goal.URL), Vars: vars, Expect: conceal.Rewrite(goal.Expect, fill), Schema: goal.Schema, State: s,
		Changes: s.Memo.Program.AllChanges(s.Items), WrittenAnswer: s.Memo.WrittenAnswer, WrittenData: s.Memo.WrittenData, PageQuotes: s.Memo.PageQuotes,
		IsSecret: func(name string) bool {
			return isSecret(name) || slices.Contains(c.names, name) || slices.Contains(c.vars, name)
		},
	}
	if !c.isIdle() {
		marked := func(text string) string { return c.elsewhere(c.tokens.Marked(text)) }
		run.State, run.Changes = conceal.Rewrite(s, marked), conceal.Rewrite(run.Changes, marked)
		run.WrittenData = conceal.Rewrite(run.WrittenData, marked)
		run.WrittenAnswer, run.PageQuotes = marked(run.WrittenAnswer), conceal.Rewrite(run.PageQuotes, marked)
	}
	if goal.Recipe != nil {
		replayed := *goal.Recipe
		replayed.Vars = maps.Clone(replayed.Vars)
		maps.DeleteFunc(replayed.Vars, func(name, _ string) bool { return slices.Contains(c.vars, name) })
		run.Replayed = &replayed
	}
	return run
}
