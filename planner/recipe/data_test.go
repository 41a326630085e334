package recipe_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/planner"
)

func TestSeveralValuesStandUnderTheirNames(t *testing.T) {
	const read = `{tool: read_text, target: label "A"}`
	named := func(name, data string) planner.Retrieved { return planner.Retrieved{Name: name, Data: []byte(data)} }
	titled := func(step int, title, data string) planner.Retrieved {
		return planner.Retrieved{Origin: planner.Origin{Step: step, Title: title}, Data: []byte(data)}
	}
	type reads = []planner.Retrieved
	for name, c := range map[string]struct {
		version, steps string
		read           reads
		want           string // or "" where the data is left to the nodes, which join all that was read
	}{
		"two names":              {"3", read + "," + read, reads{named("b", `"1"`), named("a", `[]`)}, `{"b":"1","a":[]}`},
		"one of two is skipped":  {"3", read + `, {when: 1 > 2, steps: [` + read + `]}`, reads{named("a", `"1"`)}, `{"a":"1"}`},
		"a name is read again":   {"3", read + "," + read, reads{named("a", `"1"`), named("a", `"2"`)}, `{"a":"2"}`},
		"titles repeat":          {"3", read + "," + read, reads{titled(1, "a", `1`), titled(2, "a", `2`), named("a", `3`)}, `{"a 2":1,"a 3":2,"a":3}`},
		"a step reads two pages": {"3", read + "," + read, reads{titled(1, "a", `1`), titled(1, "a", `[2]`)}, `{"a":[1,2]}`},
		"a part of a list":       {"3", read + "," + read, reads{{Name: "a", Data: []byte(`[1]`), IsPart: true}, named("b", `2`)}, `{"b":2}`},
		"one value":              {"3", read, reads{named("a", `"1"`)}, ""},
		"a loop adds to items":   {"3", read + `, {for_each: 1..2, steps: [` + read + `]}`, reads{named("a", `[1]`)}, ""},
		"version 2 joins them":   {"2", read + "," + read, reads{named("a", `"1"`), named("b", `"2"`)}, ""},
	} {
		r := parse(t, `{version: `+c.version+`, goal: Go, steps: [`+c.steps+`]}`)
		done := []planner.Past{{Origin: planner.Origin{Step: 1}}}
		plan, _, err := r.Planner(nil, nil).Plan(t.Context(), planner.PlanRequest{Past: done, Retrieved: c.read})
		require.NoError(t, err)
		assert.Equal(t, c.want, string(plan.Finish.Data), name)
	}
}
