package planner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
)

// Grouped returns the tasks with each loop as one group that has only a ForEach and its body.
func Grouped(tasks []Task) []Task {
	var grouped []Task
	joins := false // the last loop was made of neighbours
	for _, task := range tasks {
		list := task.ForEach
		if list == "" || task.Type == Group && task.When == "" {
			grouped, joins = append(grouped, task), false
			continue
		}
		if !joins || task.Type == Group || !grouped[len(grouped)-1].takesIn(task) {
			loop := Task{Type: Group, Description: "for each of " + list, ForEach: list, Origin: task.Origin, Place: task.Place}
			if task.Origin.Step > 0 {
				loop.Description = fmt.Sprintf("Go through %s (step %d)", list, task.Origin.Step)
			}
			grouped = append(grouped, loop)
		}
		loop := &grouped[len(grouped)-1]
		loop.Once, loop.Used = cmp.Or(loop.Once, task.Once), cmp.Or(loop.Used, task.Used)
		task.ForEach, task.Once, joins = "", "", task.Type != Group
		loop.Steps = append(loop.Steps, task)
	}
	return grouped
}

// takesIn reports whether a loop and its neighbour go through the same list, by the same keys if both have a once.
func (t Task) takesIn(neighbour Task) bool {
	return t.ForEach == neighbour.ForEach && (t.Once == "" || neighbour.Once == "" || t.Once == neighbour.Once)
}

// Remaining returns the tasks that the past has not done, or that a restart has undone. Of a group
// whose condition has been decided, it returns what remains of the branch that was taken.
func Remaining(tasks []Task, past []Past) []Task {
	latest := map[int]Past{}
	for _, tried := range past {
		latest[tried.Place] = tried
	}
	var left []Task
	for _, task := range tasks {
		tried, wasTried := latest[task.Place]
		switch {
		case !wasTried || tried.Error != "" || tried.Undone:
			left = append(left, task)
		case tried.ConditionMet != nil && *tried.ConditionMet:
			left = append(left, Remaining(Grouped(task.Steps), past)...)
		case tried.ConditionMet != nil:
			left = append(left, Remaining(Grouped(task.Else), past)...)
		}
	}
	return left
}

// A ProgramError is a mistake that can be seen before a program runs.
type ProgramError struct {
	Task Task
	Text string // of the task, that has the mistake
	Err  error
}

func (e *ProgramError) Error() string { return fmt.Sprintf("%q: %v", e.Task.Description, e.Err) }
func (e *ProgramError) Unwrap() error { return e.Err }

// CheckProgram finds each expression that does not compile, or that uses a name or a field which nothing before it
// gives. It returns the names that are known after the tasks. Its error joins a [*ProgramError] for each mistake.
func CheckProgram(tasks []Task, names, secrets []string) ([]string, error) {
	c := checker{names: append(slices.Clone(names), expression.Today, expression.Previous), secrets: secrets, fields: map[string][]string{}}
	c.tasks(tasks)
	return c.names, errors.Join(c.mistakes...)
}

type checker struct {
	names, secrets []string
	fields         map[string][]string // of the lists whose items are known before they are read
	list           string              // of the innermost loop that is being checked
	depth          int                 // how many loops are being checked
	mistakes       []error

	// read has the names that tasks have given their data so far.
	read []string
	// keys has the list and the once of each loop so far, after those of the loops around it, which keysAround has.
	keys       []string
	keysAround string
}

const deepestLoop = 4

func (c *checker) note(task Task, text string, err error) {
	if err != nil {
		c.mistakes = append(c.mistakes, &ProgramError{task, text, err})
	}
}

func (c *checker) tasks(tasks []Task) {
	for _, task := range Grouped(tasks) {
		if task.ForEach != "" {
			c.loop(task)
		} else {
			c.task(task)
		}
	}
}

func (c *checker) scope(task Task) expression.Scope {
	names := c.names
	if task.Given != nil {
		names = slices.AppendSeq(slices.Clip(names), maps.Keys(task.Given.Values))
	}
	return expression.Scope{Names: names, Secrets: c.secrets, Strict: task.Origin.Step > 0}
}

func (c *checker) loop(loop Task) {
	if c.depth == deepestLoop {
		c.note(loop, loop.ForEach, fmt.Errorf("loops can stand %d deep at most", deepestLoop))
		return
	}
	written := loop.ForEach
	loop = loop.WithItemNamed(c.names)
	isTaken := slices.Contains(slices.Concat(c.names, c.secrets, NamesRead(loop.Steps)), loop.ItemName) && loop.ItemName != expression.Item
	if isTaken && loop.Origin.Used == 0 { // a used recipe has been checked by itself, and its names hide the caller's
		c.note(loop, written, fmt.Errorf("the name %q is taken: choose another for the item", loop.ItemName))
	}
	if _, err := c.scope(loop).Compile(loop.ForEach); err != nil && !slices.Contains(c.names, loop.ForEach) {
		c.note(loop, written, fmt.Errorf("for_each needs the name of a list that was read before it: %w", err))
	}
	body := *c
	body.list, body.names, body.depth = loop.ForEach, append(slices.Clip(c.names), expression.Item), c.depth+1
	if loop.ItemName != "" {
		body.names = append(body.names, loop.ItemName)
	}
	body.once(loop)
	body.tasks(loop.Steps)
	c.mistakes, c.keys = body.mistakes, body.keys
}

func (c *checker) task(task Task) {
	for _, condition := range []string{task.When, task.Expect.Expr} {
		if condition == "" {
			continue
		}
		e, err := c.scope(task).Compile(condition)
		if err == nil {
			err = c.itemHas(e)
		}
		c.note(task, condition, err)
	}
	task.Expand(func(text string, _ func(string) string, _ bool) string {
		found, err := c.scope(task).In(text)
		for _, e := range found {
			err = cmp.Or(err, c.itemHas(e))
		}
		c.note(task, text, err)
		return text
	})
	c.refs(task)
	c.savedNames(task)
	if task.Once != "" {
		c.note(task, task.Once, errOnceAlone)
	}
	keysBefore := c.keys
	c.tasks(task.Steps)
	keysIfMet := c.keys
	c.keys = keysBefore // only one branch runs, so the two may share their keys
	c.tasks(task.Else)
	c.keys = slices.Concat(c.keys, keysIfMet[len(keysBefore):])
	c.name(task)
}

// savedNames checks the names that a task gives its downloads, as they are written. A value in one is made safe when it is known.
func (c *checker) savedNames(task Task) {
	for _, call := range task.Calls {
		switch {
		case call.SaveAs != "" && executor.TraitsOf(call.Tool).Reads:
			c.note(task, call.SaveAs, fmt.Errorf("%s downloads nothing: save_as belongs to the call that does", call.Tool))
		case strings.ContainsAny(template.Without(call.SaveAs), `/\`):
			c.note(task, call.SaveAs, fmt.Errorf("save_as is a file's name, and %q has a folder in it", call.SaveAs))
		}
	}
}

func (c *checker) itemHas(e *expression.Expression) error {
	fields, known := c.fields[c.list]
	for _, field := range e.ItemFields {
		if _, has := expression.FieldNamed(field, fields); known && !has {
			return fmt.Errorf("an item of %s has no field %q; it has %q", c.list, field, fields)
		}
	}
	return nil
}

var ref = regexp.MustCompile(`^(?:.*\[ref=|\[|ref=)?(?:f\d+)?e\d+(?:\].*)?$`)

// refs refuses a ref in a loop, where it would mean one item's element for every item.
func (c *checker) refs(task Task) {
	targets := slices.Clone(task.Links)
	for _, call := range task.Calls {
		targets = append(targets, targetsIn(shape.Decode(shape.Encode(call.Args)), executor.TraitsOf(call.Tool).Targets)...)
	}
	if i := slices.IndexFunc(targets, ref.MatchString); i >= 0 && c.list != "" {
		c.note(task, targets[i], fmt.Errorf(`in a loop, write a target such as button "Edit" in "{{item.name}}", and not the ref %s`, targets[i]))
	}
}

func targetsIn(value any, names []string) (targets []string) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			targets = append(targets, targetsIn(item, names)...)
		}
	case shape.Object:
		for _, member := range v {
			if text, isText := member.Value.(string); isText && (member.Key == "target" || slices.Contains(names, member.Key)) {
				targets = append(targets, text)
			}
			targets = append(targets, targetsIn(member.Value, names)...)
		}
	}
	return targets
}

// name makes a task's data known to the tasks after it.
func (c *checker) name(task Task) {
	switch {
	case task.As == "":
		return
	case task.As == expression.Item || task.As == expression.Today:
		c.note(task, task.As, fmt.Errorf("the name %q is taken: choose another", task.As))
		return
	case c.list != "" && c.fields[c.list] != nil:
		c.fields[c.list] = append(c.fields[c.list], task.As)
	case c.list == "":
		delete(c.fields, task.As)
		if fields := fieldsOf(task); fields != nil {
			c.fields[task.As] = fields
		}
	}
	c.names, c.read = append(slices.Clip(c.names), task.As), append(slices.Clip(c.read), task.As)
}

// fieldsOf returns the fields of the list that a task reads by example, or nil.
func fieldsOf(task Task) []string {
	if len(task.Calls) == 0 || task.Calls[len(task.Calls)-1].Tool != "read_list" {
		return nil
	}
	var fields []struct{ Name string }
	_ = json.Unmarshal(shape.Encode(task.Calls[len(task.Calls)-1].Args["fields"]), &fields) // Validate has checked their form
	names := []string{"url"}
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return names
}
