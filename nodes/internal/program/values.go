package program

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// Names returns those of the variables and of the data that has been read.
func (m *Machine) Names() []string {
	names := slices.Sorted(maps.Keys(m.Vars))
	for _, e := range m.Extracted {
		if e.Name != "" && !slices.Contains(names, e.Name) {
			names = append(names, e.Name)
		}
	}
	return names
}

// Scope returns what a task's expressions can use where the run now stands.
func (m *Machine) Scope(task planner.Task) expression.Scope { return m.scopeIn(m.Loops, task) }

// scopeIn returns what a task's expressions can use within these loops, each with its item in hand.
func (m *Machine) scopeIn(loops []Loop, task planner.Task) expression.Scope {
	if n := len(loops); n > 0 && !loops[n-1].hasItem() {
		loops = loops[:n-1]
	}
	if m.Cache.compiled == nil {
		m.Cache.compiled, m.Cache.decoded = map[string]*expression.Expression{}, map[*byte]any{}
	}
	vars, sources := m.variables(loops, task.Given)
	scope := expression.Scope{
		Names: append(m.Names(), expression.Today, expression.Previous), Strict: IsReplayed(task), Compiled: m.Cache.compiled,
		Vars: map[string]string{}, WithSecrets: map[string]string{}, Sources: sources,
		Locale: expression.Locale{Run: m.Locale, Zone: m.Today.Location(), Now: m.Now, Pages: m.Languages()},
	}
	for _, secret := range m.Secrets {
		scope.Secrets = append(scope.Secrets, secret.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		scope.Names = append(scope.Names, name)
		if languages := sources[name].Languages; languages != nil {
			scope.Locale.Pages[name] = strings.Join(languages, ",")
		}
	}
	for name, value := range vars {
		scope.Vars[name] = m.Secrets.Plain(value)
		if slices.ContainsFunc(template.Names(value), func(inner string) bool { return slices.Contains(scope.Secrets, inner) }) {
			scope.WithSecrets[name] = value
		}
	}
	if len(loops) > 0 {
		scope.Names = slices.Concat(scope.Names, fieldsReadIn(loops), itemNames(loops), []string{expression.Item})
	}
	scope.ValueOf = func(name string) (any, bool) {
		if _, isGiven := sources[name]; isGiven {
			return scope.Vars[name], true
		}
		return m.valueOf(name, loops)
	}
	return scope
}

// valueOf looks a name up from the innermost item outwards, and then among the run's data and variables.
func (m *Machine) valueOf(name string, loops []Loop) (_ any, isKnown bool) {
	decode := func(data json.RawMessage) any { return expression.FromJSON([]byte(m.Secrets.Plain(string(data)))) }
	for _, loop := range slices.Backward(loops) {
		if name == expression.Item || name == loop.Task.ItemName {
			return decode(loop.Frame.Item), true
		}
		if slices.Contains(planner.NamesRead(loop.Task.Steps), name) {
			record, _ := decode(loop.Frame.Item).(map[string]any)
			value, wasRead := record[name]
			return value, wasRead
		}
	}
	if index := ledger.Named(m.Extracted, name); index >= 0 {
		data := m.Extracted[index].Data
		if _, isDecoded := m.Cache.decoded[&data[0]]; !isDecoded {
			m.Cache.decoded[&data[0]] = decode(data)
		}
		return m.Cache.decoded[&data[0]], true
	}
	if variable, isVariable := m.Vars[name]; isVariable {
		return m.Secrets.Plain(variable), true
	}
	if name == expression.Previous {
		m.UsesJob = true
		if m.Cache.previous == nil {
			m.Cache.previous = expression.PreviousOf([]byte(m.Secrets.Plain(string(m.Previous))))
		}
		return m.Cache.previous, true
	}
	return expression.DayOf(m.Today), name == expression.Today
}

// fieldsReadIn returns the names that the bodies of loops give their data.
func fieldsReadIn(loops []Loop) (names []string) {
	for _, loop := range loops {
		names = append(names, planner.NamesRead(loop.Task.Steps)...)
	}
	return names
}

// itemNames returns the names that loops give their items.
func itemNames(loops []Loop) (names []string) {
	for _, loop := range loops {
		if loop.Task.ItemName != "" {
			names = append(names, loop.Task.ItemName)
		}
	}
	return names
}

// described returns the description of a recipe's step with the values in it. Braces that have no value stay as they are.
func (m *Machine) described(task planner.Task) string {
	if !IsReplayed(task) || task.Type == planner.Group || !strings.Contains(task.Description, "{{") {
		return task.Description
	}
	scope := m.Scope(task)
	return template.Replace(task.Description, func(p template.Placeholder) string {
		if value, err := scope.Fill(p.String(), words.OneLine); err == nil {
			return words.Cut(value, 200)
		}
		return p.String()
	})
}

// expand is the first stage of a call: it puts the values into a task's texts.
func (m *Machine) expand(task planner.Task) (_ planner.Task, err error) {
	scope, written, aimsByValue := m.Scope(task), task.Calls, false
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
		if !m.InLoop() {
			task.Calls[i].Exact = (aimsByValue || IsReplayed(task)) && !executor.TraitsOf(call.Tool).Reads && aimsInWords(call)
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

// typesText reports whether a call puts text into a field.
func typesText(call executor.Call) bool {
	return call.Tool == "browser_type" || call.Tool == "browser_fill_form"
}

// aimsInWords reports whether a call has a target in words, as opposed to a recorded identity.
func aimsInWords(call executor.Call) bool {
	return slices.ContainsFunc(executor.TraitsOf(call.Tool).Targets, func(name string) bool {
		_, isWords := call.Args[name].(string)
		return isWords
	})
}

// CheckExpression tests the expression of a check. If it is false, the error says with which values.
func (m *Machine) CheckExpression(task planner.Task) (isFalse bool, _ error) {
	scope, source := m.Scope(task), task.Expect.Expr
	holds, err := scope.Holds(source)
	if err != nil || holds {
		return false, err
	}
	e, _ := scope.Compile(source) // it has just run
	var with []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(e.Names))) {
		value, _ := scope.ValueOf(name)
		with = append(with, name+" is "+valueInWords(value))
	}
	return true, fmt.Errorf("%s does not hold: %s", source, strings.Join(with, ", "))
}

// FillFinish puts the values into a model's answer and data. A replay has made its own.
// It returns the answer as it was written, if that had expressions.
func (m *Machine) FillFinish(finish *planner.Finish) (written string, err error) {
	if finish.Checked {
		return "", nil
	}
	if broken := m.brokenExpression(finish.Answer + " " + ledger.Flatten(finish.Data)); broken != "" {
		return "", fmt.Errorf("%q is no expression that can be read, so it would stay text: write a simpler one", broken)
	}
	scope := m.Scope(planner.Task{})
	if found, _ := scope.In(finish.Answer); len(found) > 0 {
		written = finish.Answer
		finish.Answer, err = scope.Fill(finish.Answer, template.Verbatim)
	}
	if found, _ := scope.In(ledger.Flatten(finish.Data)); len(found) > 0 {
		finish.Data = shape.Encode(shape.Replace(shape.Decode(finish.Data), func(text string) any {
			if p, isWhole := template.Whole(text); isWhole && ledger.Named(m.Extracted, p.Body) >= 0 {
				return shape.Decode(m.Extracted[ledger.Named(m.Extracted, p.Body)].Data) // with its fields in their order
			}
			value, failed := scope.Value(text)
			err = cmp.Or(err, failed)
			return value
		}))
	}
	return written, err
}

// Notifies evaluates a recipe's notify at the end of a run. If a model has finished the run, it may not have read
// what the expression needs. Nobody can then say that there is no news, so the result is true.
func (m *Machine) Notifies(source string, finish planner.Finish) (bool, error) {
	if source == "" {
		return false, nil
	}
	condition := planner.Task{When: source}
	holds, err := m.Scope(condition).Holds(source)
	if err = cmp.Or(m.checkListsOf(condition), err); err == nil {
		return holds, nil
	}
	if !finish.Checked {
		return true, nil
	}
	return false, fmt.Errorf("its notify cannot be decided: %w", err)
}

// brokenExpression returns the start of double braces that use the run's data and do not pair, or "".
func (m *Machine) brokenExpression(text string) string {
	for _, rest := range strings.Split(template.Without(text), "{{")[1:] {
		start, _, _ := strings.Cut(rest, "{")
		if expression.Mentions(start, m.Names()) {
			return words.Cut("{{"+rest, 80)
		}
	}
	return ""
}
