package recipe

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/steptitle"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner"
)

// finish makes the answer and the data afresh, from what this run has read.
func (p *replay) finish(retrieved []planner.Retrieved) *planner.Finish {
	var lines []string
	for _, r := range retrieved {
		lines = append(lines, fmt.Sprintf("- %s: %s", steptitle.Bare(r.Task), describe(shape.Decode(r.Data))))
	}
	finish := &planner.Finish{Status: planner.Passed, Checked: true, Answer: cmp.Or(strings.Join(lines, "\n"), "The recipe's steps ran, and its checks hold.")}
	if p.Data == nil {
		return finish
	}
	var missing error
	finish.Data = shape.Encode(shape.Replace(shape.Decode(shape.Encode(p.Data)), func(text string) any {
		m := readValue.FindStringSubmatch(text)
		if m == nil {
			return p.fill(text)
		}
		if n, _ := strconv.Atoi(m[2]); n >= 1 && n <= len(retrieved) {
			value := shape.Decode(retrieved[n-1].Data)
			if number, ok := words.Number(fmt.Sprint(value)); m[1] == "number" && ok {
				return number
			} else if m[1] == "read" {
				return value
			}
		}
		missing = fmt.Errorf("the recipe's data needs %s, which this run has not read", text)
		return nil
	}))
	if missing != nil {
		return &planner.Finish{Status: planner.Failed, Answer: missing.Error()}
	}
	return finish
}

var readValue = regexp.MustCompile(`^\{\{(read|number):(\d+)\}\}$`)

func describe(value any) string {
	switch v := value.(type) {
	case []any:
		return fmt.Sprintf("%d items", len(v))
	case shape.Object:
		var parts []string
		for _, m := range v {
			parts = append(parts, m.Key+": "+describe(m.Value))
		}
		return strings.Join(parts, "; ")
	}
	return fmt.Sprint(value)
}
