package nodes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner"
)

// values keeps what is costly to make again for each expression.
type values struct {
	compiled map[string]*expression.Expression
	decoded  map[*byte]any // by the data's first byte, since data is never changed in place
}

func newValues() values {
	return values{compiled: map[string]*expression.Expression{}, decoded: map[*byte]any{}}
}

// names returns those of the variables and of the data that has been read.
func (r *run) names(s *State) []string {
	names := slices.Sorted(maps.Keys(r.Vars))
	for _, e := range s.Extracted {
		if e.Name != "" && !slices.Contains(names, e.Name) {
			names = append(names, e.Name)
		}
	}
	return names
}

// named returns the index of the latest data with a name, or -1.
func (s *State) named(name string) int {
	for i, e := range slices.Backward(s.Extracted) {
		if e.Name == name {
			return i
		}
	}
	return -1
}

// scope returns what a task's expressions can use, with the loop's item in hand.
func (r *run) scope(s *State, task planner.Task) expression.Scope {
	return r.scopeWith(s, task, s.Memo.Loop.Item)
}

func (r *run) scopeWith(s *State, task planner.Task, item json.RawMessage) expression.Scope {
	secrets := r.Browser.Secrets()
	scope := expression.Scope{
		Names: append(r.names(s), expression.Today), Strict: task.Origin.Step > 0, Compiled: r.values.compiled,
		Vars: map[string]string{}, WithSecrets: map[string]string{},
	}
	for _, secret := range secrets {
		scope.Secrets = append(scope.Secrets, secret.Name)
	}
	for name, value := range r.Vars {
		scope.Vars[name] = secrets.Plain(value)
		if slices.ContainsFunc(template.Names(value), func(inner string) bool { return slices.Contains(scope.Secrets, inner) }) {
			scope.WithSecrets[name] = value
		}
	}
	scope.Locale = expression.Locale{Run: r.Browser.Locale(), Zone: r.zone(), Pages: s.languages()}
	var own []string // the names that the loop's body gives
	if item != nil {
		own = namesIn(s.Memo.Loop.Task.Steps)
		scope.Names = slices.Concat(scope.Names, own, []string{expression.Item})
	}
	decode := func(data json.RawMessage) any { return expression.FromJSON([]byte(secrets.Plain(string(data)))) }

	scope.ValueOf = func(name string) (any, bool) {
		index := s.named(name)
		variable, isVariable := scope.Vars[name]
		switch {
		case item != nil && name == expression.Item:
			return decode(item), true
		case slices.Contains(own, name):
			record, _ := decode(item).(map[string]any)
			value, wasRead := record[name]
			return value, wasRead
		case index >= 0:
			data := s.Extracted[index].Data
			if _, known := r.values.decoded[&data[0]]; !known {
				r.values.decoded[&data[0]] = decode(data)
			}
			return r.values.decoded[&data[0]], true
		case isVariable:
			return variable, true
		}
		return expression.DayOf(r.today(s)), name == expression.Today
	}
	return scope
}

// namesIn returns the names that tasks give their data.
func namesIn(tasks []planner.Task) (names []string) {
	for _, task := range tasks {
		if task.As != "" {
			names = append(names, task.As)
		}
		names = slices.Concat(names, namesIn(task.Steps), namesIn(task.Else))
	}
	return names
}

func (r *run) zone() *time.Location { return cmp.Or(r.Timezone, r.Browser.Timezone()) }

// today returns noon of the run's day, since a clock that is put forward may skip midnight. It stays the same day for a run that goes on past midnight.
func (r *run) today(s *State) time.Time {
	s.Memo.Today = cmp.Or(s.Memo.Today, time.Now().In(r.zone()).Format(time.DateOnly))
	noon, _ := time.ParseInLocation(time.DateTime, s.Memo.Today+" 12:00:00", r.zone()) // it was written just so
	return noon
}

// languages returns the Pages of an [expression.Locale]: the language of each name, and of each field that a loop has read on another page.
func (s *State) languages() map[string]string {
	languages := map[string]string{}
	for _, e := range s.Extracted {
		languages[e.Name] = e.Language
		for _, field := range e.Added {
			languages[e.Name+"."+field] = s.Memo.FieldLanguages[field]
		}
	}
	delete(languages, "")
	loop := s.Memo.Loop.Task
	if loop.ForEach == "" {
		return languages
	}
	for _, e := range s.Extracted {
		if e.Name == loop.ForEach || expression.Mentions(loop.ForEach, []string{e.Name}) {
			languages[expression.Item] = e.Language
			for _, field := range e.Added {
				languages[expression.Item+"."+field] = s.Memo.FieldLanguages[field]
			}
		}
	}
	for _, field := range namesIn(loop.Steps) {
		all := s.Memo.FieldLanguages[field]
		latest := all[strings.LastIndex(all, ",")+1:] // which is that of the item in hand
		languages[field], languages[expression.Item+"."+field] = latest, latest
	}
	return languages
}

// noteFieldLanguage remembers the language of a page on which a loop's body has read a field of its item.
func (s *State) noteFieldLanguage(field, language string) {
	if s.Memo.Loop.Item == nil || field == "" {
		return
	}
	if earlier, wasRead := s.Memo.FieldLanguages[field]; wasRead {
		language = expression.WithLanguage(earlier, language)
	}
	languages := map[string]string{} // a stream's reader may hold the old one
	maps.Copy(languages, s.Memo.FieldLanguages)
	languages[field] = language
	s.Memo.FieldLanguages = languages
}

// expand is the first stage of a call: it puts the values into a task's texts.
func (r *run) expand(s *State, task planner.Task) (_ planner.Task, err error) {
	if task.Verbatim {
		return task, nil
	}
	scope, written, aimsByValue := r.scope(s, task), task.Calls, false
	task = task.Expand(func(text string, encode func(string) string, sought bool) string {
		filled, failed := scope.Fill(text, func(value string) string {
			aimsByValue = aimsByValue || sought
			if sought && strings.TrimSpace(value) == "" {
				err = cmp.Or(err, fmt.Errorf("a value in %q is empty, so that would fit anything", text))
			}
			return encode(value)
		})
		err = cmp.Or(failed, err)
		return filled
	})
	// Only a model that sees the page may name a row by a part of a text. A released recipe's read may too.
	for i, call := range task.Calls {
		task.Calls[i].Exact, task.Calls[i].Numbers = aimsByValue, numbersIn(written[i], scope)
		if !s.Memo.Loop.isActive() {
			task.Calls[i].Exact = (aimsByValue || task.Origin.Step > 0) && !executor.TraitsOf(call.Tool).Reads && aimsInWords(call)
		}
	}
	return task, err
}

// numbersIn returns what is known of the numbers that a call types. The call is as it was written, with its placeholders.
func numbersIn(call executor.Call, scope expression.Scope) (numbers []executor.Number) {
	if !typesText(call) {
		return nil
	}
	shape.Rewrite(shape.Decode(shape.Encode(call.Args)), func(text string) string {
		if value, isComputed := scope.NumberIn(text); value != "" {
			filled, _ := scope.Fill(text, template.Verbatim) // its one expression has just been evaluated
			numbers = append(numbers, executor.Number{Text: filled, Value: value, Computed: isComputed})
		}
		return text
	})
	return numbers
}

func typesText(call executor.Call) bool {
	return call.Tool == "browser_type" || call.Tool == "browser_fill_form"
}

// announce tells the browser of the calls that are left. Those of the task in hand have their values, and are just as it will get them.
func (r *run) announce(s *State) {
	task := &s.Tasks[0]
	modelLooksNext := !isReplayed(*task) && !s.Memo.Loop.isActive() && s.Finish == nil
	calls := slices.Concat(task.Calls, callsOf(s.Tasks[1:]))
	for i, call := range task.Calls {
		calls[i].Last = typesText(call) && !modelLooksNext && !actsOnThisPage(calls[i+1:])
	}
	task.Calls = slices.Clip(calls[:len(task.Calls)])
	r.Browser.Announce(calls)
}

// actsOnThisPage reports whether one of the calls can set something off before another page is opened.
func actsOnThisPage(calls []executor.Call) bool {
	for _, call := range calls {
		if strings.HasPrefix(call.Tool, "browser_navigate") {
			return false
		}
		if executor.TraitsOf(call.Tool).Commits {
			return true
		}
	}
	return false
}

func callsOf(tasks []planner.Task) (calls []executor.Call) {
	for _, task := range tasks {
		calls = append(calls, slices.Concat(task.Calls, callsOf(task.Steps), callsOf(task.Else))...)
	}
	return calls
}

// aimsInWords reports whether a call has a target in words, as opposed to a recorded identity.
func aimsInWords(call executor.Call) bool {
	return slices.ContainsFunc(executor.TraitsOf(call.Tool).Targets, func(name string) bool {
		_, isWords := call.Args[name].(string)
		return isWords
	})
}

// checkExpression tests a guard, and if it fails, says with which values.
func (r *run) checkExpression(s *State, task planner.Task) error {
	scope, source := r.scope(s, task), task.Expect.Expr
	holds, err := scope.Holds(source)
	if err != nil || holds {
		return err
	}
	e, _ := scope.Compile(source) // it has just run
	var with []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(e.Names))) {
		value, _ := scope.ValueOf(name)
		with = append(with, fmt.Sprintf("%s is %q", name, words.Cut(expression.Text(value), 120)))
	}
	s.Current.Held = &holds
	return fmt.Errorf("%s does not hold: %s", source, strings.Join(with, ", "))
}

// fillFinish puts the values into a model's answer and data. A replay has made its own.
func (r *run) fillFinish(s *State, finish *planner.Finish) (err error) {
	if finish.Checked {
		return nil
	}
	scope := r.scope(s, planner.Task{})
	if found, _ := scope.In(finish.Answer); len(found) > 0 {
		s.Form = finish.Answer
		finish.Answer, err = scope.Fill(finish.Answer, template.Verbatim)
	}
	if found, _ := scope.In(flatten(finish.Data)); len(found) > 0 {
		finish.Data = shape.Encode(shape.Replace(shape.Decode(finish.Data), func(text string) any {
			if p, isWhole := template.Whole(text); isWhole && s.named(p.Body) >= 0 {
				return shape.Decode(s.Extracted[s.named(p.Body)].Data) // with its fields in their order
			}
			value, failed := scope.Value(text)
			err = cmp.Or(err, failed)
			return value
		}))
	}
	return err
}
