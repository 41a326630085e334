package report_test

import (
	"strings"
	"testing"

	"github.com/rivo/uniseg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/report"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

func TestDataFollowsTheAnswerOnlyIfItWasAskedFor(t *testing.T) {
	type reads = []nodes.Extracted
	type history = []nodes.Entry
	const (
		rows, table = `[{"id":1,"who":"安娜"},{"id":22,"who":"Bo"}]`, "id  who\n--  ----\n1   安娜\n22  Bo\n"
		summaries   = `[{"gist":"Up"},{"gist":"Down"}]`
		cites       = "See https://a.test."
	)
	articles := reads{{Task: "Sum up", URL: "https://a.test", Data: []byte(`{"gist":"Up"}`)}, {Task: "Sum up", URL: "https://b.test", Data: []byte(`{"gist":"Down"}`)}}
	followed := history{{Type: planner.Retrieval, URLs: []string{"https://a.test", "https://b.test"}}}
	list := reads{{Name: "people", Exact: true, Data: []byte(rows)}}
	pressed := nodes.Entry{Type: planner.Action, Calls: []nodes.CallRecord{{Activity: executor.Activity{Changes: []executor.Change{{}}}}}}
	for name, c := range map[string]struct {
		answer, data string
		read         reads
		history      history
		hasSchema    bool
		want         string // after the answer
	}{
		"summaries":                 {cites, summaries, articles, followed, false, ""},
		"summaries under one name":  {cites, summaries, reads{{Name: "all", Data: []byte(summaries)}}, followed, false, ""},
		"summaries that are copied": {cites, `[{"text":"Up"},{"text":"Down"}]`, articles, followed, false, ""},
		"key points":                {cites, `["a","b","c"]`, reads{{Name: "all", Data: []byte(`["a","b","c"]`)}}, followed, false, ""},
		"an answer with no source":  {"Up.", summaries, articles, followed, false, "\nSources:\n- https://a.test\n- https://b.test\n"},
		"summaries with a schema":   {cites, summaries, articles, followed, true, "\ngist\n----\nUp\nDown\n"},
		"a list":                    {"Two.", rows, list, nil, false, "\npeople:\n" + table},
		"a list that a model read":  {cites, rows, reads{{Task: "People", Data: []byte(rows)}}, nil, false, "\nPeople:\n" + table},
		"a part of a list":          {"One.", `[{"who":"Bo"}]`, list, nil, false, "\nwho\n---\nBo\n"},
		"a list in the answer":      {"- 1: 安娜\n- 22: Bo", rows, list, nil, false, ""},
		"a list that was a means":   {"Closed.", rows, list, history{{Type: planner.Retrieval}, pressed}, false, ""},
		"a recipe's list":           {"Closed.", rows, list, history{{Origin: planner.Origin{Step: 1}}, pressed}, false, "\npeople:\n" + table},
		"nested data": {"Done.", `{"by":{"name":"Al"},"all":[{"tags":["a","b"],"parts":[{"n":1},{"n":2}]}],"none":[]}`, nil, nil, true,
			"\nby.name: Al\n\nall:\ntags  parts\n----  ----------\na, b  n: 1; n: 2\n\nnone: no items\n"},
	} {
		result := agent.Result{Status: planner.Passed, Answer: c.answer, Data: []byte(c.data), Extracted: c.read, History: c.history}
		assert.Equal(t, c.answer+"\n"+c.want, report.Text(result, report.Options{HasSchema: c.hasSchema}), name)
		file, err := report.As("out.md", result, report.Options{HasSchema: c.hasSchema})
		require.NoError(t, err)
		assert.Equal(t, c.want == "", string(file) == c.answer+"\n", name)
	}
	assert.Equal(t, "people:\n"+table, report.Text(agent.Result{Data: []byte("{}"), Extracted: list}, report.Options{}), "a run that was cut off")
}

func TestATerminalWrapsByWidthAndNeverSplitsAnAddress(t *testing.T) {
	const address = "https://sea.test/spring-tides/and_neap_tides,2024.html?a=1&copy=2"
	chinese := strings.Repeat("潮汐是海水的涨落，", 8)
	result := agent.Result{
		Status: planner.Passed, Data: []byte(`[{"url":"` + address + `","gist":"` + chinese + `"}]`),
		Answer: "# Tides\n\n1. **" + chinese + "** [Read on](" + address + ")\n2. " + address + "\n\n| a | b |\n|---|---|\n| <" + address + "> | x |",
	}
	shown := report.Text(result, report.Options{Width: 30, HasSchema: true})
	assert.Equal(t, 4, strings.Count(shown, address), shown)
	assert.Equal(t, 16, strings.Count(shown, "潮"))
	assert.True(t, strings.HasPrefix(shown, "Tides\n\n1. 潮汐是海水的涨落，潮汐是海\n   水的涨落，"), shown)
	for line := range strings.SplitSeq(shown, "\n") {
		assert.True(t, uniseg.StringWidth(line) <= 30 || strings.Contains(line, address), line)
		assert.False(t, strings.HasPrefix(strings.TrimSpace(line), "，"), line)
	}
}

func TestAPagesTextCannotDriveTheTerminalOrBreakATable(t *testing.T) {
	result := agent.Result{
		Status: planner.Passed, Answer: "a\x1b[2J &#27;[2J \u009b2J \u202e <b>b</b> [x](https://a.test/&#27;c)",
		Data:  []byte(`[{"na|me\u001b":"x|y\nz\u001b]0;t\u0007 <img src=x>","url":"https://a.test/a_b"}]`),
		Items: []nodes.Item{{Item: []byte(`"\u001b"`), Status: planner.Failed, Reason: "\x1b[2J"}}, Downloads: []string{"\x1b.csv"},
	}
	for _, width := range []int{0, 80} {
		shown := report.Text(result, report.Options{Width: width, HasSchema: true})
		assert.False(t, strings.ContainsAny(shown, "\x1b\a\u009b\u202e"), "%q", shown)
		assert.Contains(t, shown, "<b>b</b>")
		assert.Contains(t, shown, "x|y↵z")
	}
	file, err := report.As("out.md", result, report.Options{HasSchema: true})
	require.NoError(t, err)
	assert.Contains(t, string(file), "| na\\|me | url |\n| --- | --- |\n| x\\|y z\\]0;t &lt;img src=x> | <https://a.test/a_b> |\n")
}

func TestMarksWithinAnAddressAreNotTakenForMarkdown(t *testing.T) {
	for _, address := range []string{"https://docs.test/library/__main__.html", "http://localhost:3000/_a_/b", "https://archive.test/web/*/sea.test/*/x"} {
		for _, form := range []string{"See @ now.", "来源：@", "**@**", "[x](@)", "[@](@)", "<@>", "`@`", "```\n@\n```", "| a |\n|---|\n| 见@ |"} {
			answer := strings.ReplaceAll(form, "@", address)
			shown := report.Text(agent.Result{Status: planner.Passed, Answer: answer, Data: []byte("{}")}, report.Options{Width: 80})
			assert.Equal(t, 1, strings.Count(shown, address), "%s is shown as %s", answer, shown)
		}
	}
}

func TestAListOfOneItemIsShownAsALongerOneIs(t *testing.T) {
	const rows = `[{"id":7,"who":"Bo"}]`
	result := agent.Result{Status: planner.Passed, Answer: "One is open.", Data: []byte(rows), Extracted: []nodes.Extracted{{Name: "tickets", Data: []byte(rows)}}}
	assert.Contains(t, report.Text(result, report.Options{}), "7   Bo")
}
