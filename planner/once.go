package planner

import (
	"errors"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/internal/expression"
)

// A OnceLoop is a loop whose items a job remembers.
type OnceLoop struct {
	// List is the name of the data that the loop goes through, and Once the expression of its keys.
	List, Once string
	// ItemName is the loop's own name for its item, if it has one.
	ItemName string
	// Sends lists the operations that the loop's body is known to send.
	Sends []string
	// Used is nil unless the loop stands in a used recipe.
	Used *Used
}

// Used says in which used recipe a loop with a once stands. Its job knows it by that, and not by the place of the step that uses it.
type Used struct {
	// File is that recipe's name, after those of the used recipes that lead to it. Prefix is what stands before its names.
	File   string `json:"file"`
	Prefix string `json:"prefix"`
	// Values has a digest of each variable of those recipes, as it is written.
	Values map[string]string `json:"values,omitempty"`
}

// OnceLoops returns the loops with a once among the tasks, and within them.
func OnceLoops(tasks []Task) (loops []OnceLoop) {
	var names []string
	for _, task := range flat(tasks) {
		if task.Once != "" {
			task = task.WithItemNamed(names)
			loop := OnceLoop{List: expression.ListIn(task.ForEach, names), Once: task.Once, ItemName: task.ItemName, Used: task.Used}
			for _, inner := range flat(task.Steps) {
				if inner.Did != nil {
					loop.Sends = slices.Concat(loop.Sends, inner.Did.Sends, inner.Did.MaySend)
				}
			}
			loops = append(loops, loop)
		}
		names = append(names, task.As)
	}
	return loops
}

func flat(tasks []Task) (all []Task) {
	for _, task := range Grouped(tasks) {
		all = slices.Concat(all, []Task{task}, flat(task.Steps), flat(task.Else))
	}
	return all
}

var errOnceAlone = errors.New("once gives the items of a loop their keys, so it belongs beside a for_each")

// once checks the once of a loop. The checker is that of the loop's body, before anything has been read in it.
func (c *checker) once(loop Task) {
	if loop.Once == "" {
		return
	}
	e, err := c.scope(loop).Compile(loop.Once)
	if err == nil {
		err = c.itemHas(e)
	}
	if err == nil && !slices.Contains(e.Names, expression.Item) && !slices.Contains(e.Names, loop.ItemName) {
		err = fmt.Errorf("%q is the same for every item, so only the first would ever be done: use a field of the item, such as item.Number", loop.Once)
	}
	if err != nil {
		c.note(loop, loop.Once, fmt.Errorf("once: %w", err))
		return
	}
	list := expression.ListIn(loop.ForEach, c.read)
	c.keysAround += list + "\n" + loop.Once + "\n"
	if slices.Contains(c.keys, c.keysAround) {
		const wayOut = "Make one loop of the two, or give this one keys of its own"
		c.note(loop, loop.Once, fmt.Errorf(`an earlier loop over %s has the same once, so this one would skip all that it has done. %s: once: '"second " + string(%s)'`, list, wayOut, loop.Once))
	}
	c.keys = append(slices.Clip(c.keys), c.keysAround)
}
