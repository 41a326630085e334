package expression

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/expr-lang/expr"

	"github.com/graphrun/graphrun/internal/shape"
)

// A difference has the lists "added", "removed" and "changed".
type difference = map[string]any

var callsDiff = regexp.MustCompile(`\bdiff\s*\(`)

var declareDiff = expr.Function("diff", diff, new(func(any, any) difference), new(func(any, any, any) difference))

// diff compares an earlier list with a later one, in any order. The third argument names the field, or the fields, by which an item is known.
// With none, an item is known by all that it has, as a plain text always is.
//
// Added and changed have items of the later list, and removed has items of the earlier one.
func diff(args ...any) (any, error) {
	earlier, later := itemsOf(args[0]), itemsOf(args[1])
	compared := sharedFields(earlier, later)
	keyFields := compared
	if len(args) > 2 {
		keyFields = textsOf(args[2])
		// An earlier item may lack the key, since the recipe may have been edited. An error would then never go away.
		if err := needFields(later, keyFields); err != nil {
			return nil, err
		}
		compared = slices.Concat(compared, keyFields)
	}

	// Of items that share a key, those that are the same are paired first.
	_, earlier, later = pairUp(earlier, later, compared)
	changed, removed, added := pairUp(earlier, later, keyFields)
	return difference{"added": added, "removed": removed, "changed": changed}, nil
}

// itemsOf takes an empty value for no item, and any other single value for one.
func itemsOf(value any) []any {
	if list, isList := List(value); isList || Text(value) == "" {
		return list
	}
	return []any{value}
}

// sharedFields returns the fields that both lists have. One that only the earlier list has is no change: a loop may be about to read it.
func sharedFields(earlier, later []any) []string {
	fieldsOf := func(items []any) map[string]any {
		fields := map[string]any{}
		for _, item := range items {
			record, _ := item.(map[string]any)
			maps.Copy(fields, record)
		}
		return fields
	}
	inEarlier := fieldsOf(earlier)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(fieldsOf(later))), func(name string) bool {
		_, isShared := inEarlier[name]
		return !isShared
	})
}

func needFields(items []any, fields []string) error {
	for _, item := range items {
		record, isRecord := item.(map[string]any)
		for _, name := range fields {
			if _, has := record[name]; isRecord && !has {
				return fmt.Errorf("diff needs the field %q in each item; there are %q", name, slices.Sorted(maps.Keys(record)))
			}
		}
	}
	return nil
}

// pairUp pairs each later item with an earlier one that has the same values in these fields.
// It returns the later items that were paired, and what is left of each list.
func pairUp(earlier, later []any, fields []string) (paired, earlierLeft, laterLeft []any) {
	paired, earlierLeft, laterLeft = []any{}, []any{}, []any{}
	free := map[string][]int{}
	for i, item := range earlier {
		values := valuesOf(item, fields)
		free[values] = append(free[values], i)
	}
	isTaken := make([]bool, len(earlier))
	for _, item := range later {
		values := valuesOf(item, fields)
		if len(free[values]) == 0 {
			laterLeft = append(laterLeft, item)
			continue
		}
		isTaken[free[values][0]], free[values] = true, free[values][1:]
		paired = append(paired, item)
	}
	for i, item := range earlier {
		if !isTaken[i] {
			earlierLeft = append(earlierLeft, item)
		}
	}
	return paired, earlierLeft, laterLeft
}

// valuesOf writes an item's values in some fields as one text. A field's labels count in any order, and 7 is the same as "7".
func valuesOf(item any, fields []string) string {
	record, isRecord := item.(map[string]any)
	if !isRecord || len(fields) == 0 {
		return Text(item)
	}
	var values [][]string
	for _, name := range fields {
		values = append(values, slices.Sorted(slices.Values(textsOf(itemsOf(record[name])))))
	}
	return string(shape.Encode(values))
}
