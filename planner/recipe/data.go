package recipe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/planner"
)

// readsSeveralValues reports whether the default data has each value under its name. That depends on the steps,
// and not on which of them ran, so the data has the same form every day.
func (r *Recipe) readsSeveralValues() bool { return r.countReads(r.Steps) > 1 }

// countReads leaves out the reads in a loop, whose values become fields of its items.
func (r *Recipe) countReads(steps []Step) (count int) {
	for _, step := range steps {
		switch {
		case step.ForEach != "":
		case step.isGroup():
			count += max(r.countReads(step.Steps), r.countReads(step.Else))
		case r.Files[step.Use] != nil:
			count += r.Files[step.Use].countReads(r.Files[step.Use].Steps)
		case step.reads():
			count++
		}
	}
	return count
}

// underNames returns an object with each value under its name, or with none, under its step's title.
// A name that was read twice has its later value, as in an expression. A list that was only looked into is left out.
func underNames(retrieved []planner.Retrieved) json.RawMessage {
	data := shape.Object{}
	keyOfStep := map[planner.Origin]string{}
	for _, read := range retrieved {
		value := shape.Decode(read.Data)
		key, isFurtherPage := keyOfStep[read.Origin]
		switch {
		case read.IsPart:
			continue
		case read.Name != "":
			key = read.Name
		case isFurtherPage:
			value = slices.Concat(asList(data.Get(key)), asList(value))
		default:
			key = freeKey(cmp.Or(read.Origin.Title, read.Task), data, retrieved)
			keyOfStep[read.Origin] = key
		}
		data = data.With(key, value)
	}
	return shape.Encode(data)
}

// freeKey numbers a title that is a key already, or that is the name of another value.
func freeKey(title string, data shape.Object, retrieved []planner.Retrieved) string {
	taken := data.Keys()
	for _, read := range retrieved {
		taken = append(taken, read.Name)
	}
	key := title
	for n := 2; slices.Contains(taken, key); n++ {
		key = fmt.Sprintf("%s %d", title, n)
	}
	return key
}

func asList(value any) []any {
	if list, isList := value.([]any); isList {
		return list
	}
	return []any{value}
}
