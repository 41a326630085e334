package recorder

import (
	"cmp"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/generalise"
	"github.com/graphrun/graphrun/internal/loopbody"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// expression puts the variables in place of their values.
func (r *recorder) expression(source string) string {
	r.isProgram = r.isProgram || source != ""
	return expression.WithNames(source, func(text string) string {
		p, _ := template.Whole(r.values.Text(text))
		return p.Body
	})
}

// text is generalise.Run.Text for a text whose braces may hold expressions.
func (r *recorder) text(written string) string {
	return template.Replace(r.values.Text(written), func(p template.Placeholder) string {
		if r.isExpression(p) {
			p.Body = r.expression(p.Body)
		}
		return p.String()
	})
}

func (r *recorder) isExpression(p template.Placeholder) bool {
	names := slices.AppendSeq([]string{expression.Today, expression.Item}, maps.Keys(r.Vars))
	names = append(names, r.itemNames...)
	for _, e := range r.Extracted {
		names = append(names, e.Name)
	}
	_, isVariable := r.Vars[p.Body]
	return !isVariable && p.Escapes == 0 && !r.IsSecret(p.Body) && (slices.Contains(names, p.Body) || expression.Mentions(p.Body, names))
}

func (r *recorder) hasExpression(value any) (has bool) {
	shape.Rewrite(shape.Decode(shape.Encode(value)), func(text string) string {
		has = has || slices.ContainsFunc(template.All(text), r.isExpression)
		return text
	})
	return has
}

// asWritten returns a call of an entry with its expressions in place of their values.
func (r *recorder) asWritten(entry nodes.Entry, i int) nodes.CallRecord {
	call := entry.Calls[i]
	if entry.Written != nil && i < len(entry.Written.Calls) && r.hasExpression(entry.Written.Calls[i].Args) {
		call.Args, r.isProgram = entry.Written.Calls[i].Args, true
	}
	if entry.Written != nil && i < len(entry.Written.Calls) {
		call.SaveAs = entry.Written.Calls[i].SaveAs
	}
	return call
}

func (r *recorder) aimsByValue(call nodes.CallRecord) bool {
	return r.isProgram && slices.ContainsFunc(executor.TraitsOf(call.Tool).Targets, func(name string) bool { return r.hasExpression(call.Args[name]) })
}

// writtenArgs returns all of a call's arguments, its targets too, with the variables in them.
func (r *recorder) writtenArgs(call executor.Call) map[string]any {
	traits, args := executor.TraitsOf(call.Tool), map[string]any{}
	for name, value := range call.Args {
		text, _ := value.(string)
		switch {
		case slices.Contains(traits.Keywords, name):
			args[name] = value
		case slices.Contains(traits.Addresses, name):
			args[name] = r.text(r.values.Address(text))
		default:
			args[name] = shape.Rewrite(shape.Decode(shape.Encode(value)), r.text)
		}
	}
	return args
}

// completeRead gives a read its name, and a list what finds it and its further pages on another day.
func (r *recorder) completeRead(s *recipe.Step, entry nodes.Entry, call nodes.CallRecord) {
	isLast := reflect.DeepEqual(call.Effects, entry.Calls[len(entry.Calls)-1].Effects)
	isNamed := entry.Written != nil && entry.Written.As != "" && isLast
	if isNamed {
		s.As, s.Description = entry.Written.As, ""
	}
	if call.Tool != "read_list" && call.Tool != "read_table" {
		return
	}
	s.To = nil
	for name, value := range call.Lasting {
		s.Args[name] = value
	}
	maps.DeleteFunc(s.Args, func(_ string, value any) bool { return value == nil })

	// A list that had one page today may have two tomorrow.
	wasWhole := !slices.ContainsFunc(r.Extracted, func(e nodes.Extracted) bool { return e.Partial && e.URL == call.URL })
	isOnlyRead := len(slices.DeleteFunc(slices.Clone(r.Ledger), func(e nodes.Entry) bool { return !readsWith(e, call.Tool) })) == 1
	wantsAll := call.Tool == "read_list" || isNamed || saysAll.MatchString(r.Goal) && isOnlyRead
	if s.Args["next"] == nil && s.Args["max"] == nil && wasWhole && wantsAll && entry.Origin.Step == 0 {
		s.Args["next"] = "auto"
	}
	// The run has passed with a part of the list, so it only looked something up there.
	isAPart := func(e nodes.Extracted) bool { return e.MissingStart+e.MissingEnd != "" && e.Task == entry.Description }
	if s.Args["next"] == nil && s.Args["max"] == nil && slices.ContainsFunc(r.Extracted, isAPart) {
		s.Args["next"] = "none"
	}
	r.isProgram = r.isProgram || call.Tool == "read_list" || s.Args["next"] != nil || s.Args["max"] != nil
}

func readsWith(entry nodes.Entry, tool string) bool {
	return slices.ContainsFunc(entry.Calls, func(c nodes.CallRecord) bool { return c.Tool == tool && c.Read })
}

func (r *recorder) guard(expect executor.Condition, otherwise planner.Status) recipe.Step {
	check := executor.Condition{Text: r.text(expect.Text), TextGone: r.text(expect.TextGone), URL: r.text(expect.URL), Expr: r.expression(expect.Expr)}
	r.isProgram = r.isProgram || otherwise != ""
	return recipe.Step{Check: &check, Otherwise: otherwise}
}

// conditional returns the step of a task with a condition: as it ran, or if it was skipped, as it was written.
func (r *recorder) conditional(entry nodes.Entry) []step {
	group := step{Step: recipe.Step{When: r.expression(entry.Written.When)}}
	var ran trail
	r.addTask(&ran, entry)
	for _, s := range ran.steps {
		group.Steps, group.warning = append(group.Steps, s.Step), cmp.Or(group.warning, s.warning)
	}
	if entry.ConditionMet != nil {
		group.Steps = r.written(*entry.Written)
		if hasRef.Match(shape.Encode(group.Steps)) {
			group.warning = "was skipped, so its element is known only by a ref: write it as a role and a name"
		}
	}
	if len(group.Steps) == 0 {
		return nil
	}
	return []step{group}
}

var hasRef = regexp.MustCompile(`arget":"(f\d+)?e\d+"`)

// written returns the steps of a task as it was written, without its condition.
func (r *recorder) written(task planner.Task) (steps []recipe.Step) {
	for _, call := range task.Calls {
		if !executor.TraitsOf(call.Tool).Unrecorded {
			step := recipe.Step{Tool: call.Tool, Args: r.writtenArgs(call)}
			r.nameFiles(&step, call)
			steps = append(steps, step)
		}
	}
	for i := len(steps) - 1; i >= 0 && task.Risky; i-- {
		if executor.TraitsOf(steps[i].Tool).Commits {
			steps[i].Risky = true
			break
		}
	}
	reads := len(steps) > 0 && executor.TraitsOf(steps[len(steps)-1].Tool).Reads && len(task.Links) == 0
	switch {
	case task.Type == planner.Check && task.Expect != executor.Condition{}:
		steps = append(steps, r.guard(task.Expect, task.Otherwise))
	case reads:
		steps[len(steps)-1].As = task.As
	case task.Type == planner.Retrieval:
		retrieval := recipe.Step{Retrieve: r.values.Text(task.Description), As: task.As, Whole: task.Whole}
		for _, link := range task.Links {
			retrieval.URLs = append(retrieval.URLs, r.values.Address(link))
		}
		steps = append(steps, retrieval)
	}
	return steps
}

// loop returns a loop as it was written, without the steps that failed for every item that came to them, and those that no item reached for that.
// The entries are those of its items. Neighbours with one condition share it.
func (r *recorder) loop(written planner.Task, entries []nodes.Entry) recipe.Step {
	byPlace := map[int][]nodes.Entry{}
	for _, entry := range entries {
		byPlace[entry.Place] = append(byPlace[entry.Place], entry)
	}
	loop := recipe.Step{ForEach: r.expression(written.ForEach), Once: written.Once, Steps: []recipe.Step{}}
	if written.ItemName != "" {
		loop.ForEach = written.ItemName + " in " + loop.ForEach
	}
	r.itemNames = append(r.itemNames, written.WithItemNamed(nil).ItemName)
	isCutOff := false
	for i, group := range loopbody.Of(written) {
		if group.ForEach != "" {
			if !isCutOff {
				loop.Steps = append(loop.Steps, r.loop(group, entries))
			}
			continue
		}
		var steps []recipe.Step
		for _, task := range group.Steps {
			tried := byPlace[task.Place]
			hasFailed := len(tried) > 0 && !slices.ContainsFunc(tried, hasWorked)
			if isCutOff = isCutOff || hasFailed; hasFailed || isCutOff && len(tried) == 0 {
				continue
			}
			for _, step := range r.written(task) {
				r.learn(&step, tried)
				steps = append(steps, step)
			}
		}
		n := len(loop.Steps)
		switch {
		case group.When == "" || len(steps) == 0:
			loop.Steps = append(loop.Steps, steps...)
		case n > 0 && loop.Steps[n-1].When != "" && written.Steps[i-1].When == group.When && written.Steps[i-1].As == "":
			loop.Steps[n-1].Steps = append(loop.Steps[n-1].Steps, steps...)
		default:
			loop.Steps = append(loop.Steps, recipe.Step{When: r.expression(group.When), Steps: steps})
		}
	}
	if len(loop.Steps) == 1 && loop.Steps[0].When != "" && loop.Steps[0].ForEach == "" {
		loop.When, loop.Steps = loop.Steps[0].When, loop.Steps[0].Steps
	}
	return loop
}

// checkEachItem ends a loop's body with those of the model's quotes that appeared for every item that was done.
func (r *recorder) checkEachItem(loop *recipe.Step, values generalise.Run) {
	list := planner.Task{ForEach: loop.ForEach}.WithItemNamed(nil).ForEach
	done := slices.DeleteFunc(r.Outcomes(), func(item nodes.Item) bool { return item.List != list || item.Status != planner.Passed })
	last := len(loop.Steps) - 1
	if len(done) < 2 || last < 0 || loop.Steps[last].Tool == "" {
		return
	}
	for _, quote := range r.Verified {
		check := values.Check(quote)
		lacks := func(item nodes.Item) bool {
			_, outcome, _ := strings.Cut(strings.Join(item.Calls[max(0, len(item.Calls)-1):], ""), "appeared: ")
			appeared, _, _ := strings.Cut(outcome, "; gone: ")
			return !template.Compile(check).In(appeared)
		}
		if isSaid := loop.Steps[last].Did != nil && loop.Steps[last].Did.Message == check; check != "" && !isSaid && !slices.ContainsFunc(done, lacks) {
			loop.Steps = append(loop.Steps, recipe.Step{Check: &executor.Condition{Text: check}})
		}
	}
}
