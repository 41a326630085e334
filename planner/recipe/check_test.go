package recipe_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/planner/recipe"
)

const sound = `version: 3
goal: Close the stale tickets
url: https://example.org/tickets
vars:
  who: Ann
secrets: [KEY]
steps:
  - tool: read_table
    target: {role: table, name: Tickets}
    as: tickets
  - for_each: tickets
    when: item.State == "stale"
    steps:
      - tool: browser_type
        target:
          role: textbox
          name: Note
        args: {text: 'Closed by {{who}}'}

      # The site asks for no confirmation.
      - tool: browser_click
        target: button "Close" in "{{item.Title}}"
        did: {sends: ['POST /t/{id}/close']}
      - check: {text: "Closed"}
  - tool: browser_click
    target: {role: button, name: Export}
checks:
  - 'Thanks, {{who}}'
  - Done
`

// mistakesIn returns what Check says of the sound recipe, after each text has been replaced by the one that follows it.
func mistakesIn(t *testing.T, changes ...string) []string {
	t.Helper()
	text := sound
	for change := range slices.Chunk(changes, 2) {
		require.Contains(t, text, change[0])
		text = strings.Replace(text, change[0], change[1], 1)
	}
	if _, err := recipe.Check([]byte(text)); err != nil {
		return strings.Split(err.Error(), "\n")
	}
	return nil
}

func TestOneMistakeIsReportedOnceAtItsOwnLine(t *testing.T) {
	for want, change := range map[string][2]string{
		`line 16: step 3: there is no role "textbx"; did you mean textbox?`:   {"role: textbox", "role: textbx"},
		`line 26: step 6: there is no role "buton"; did you mean button?`:     {"role: button", "role: buton"},
		`line 22: step 4: there is no role "Button"`:                          {`button "Close"`, `Button "Close"`},
		`line 22: step 4: "Close" is no target`:                               {`button "Close" in "{{item.Title}}"`, `Close`},
		`line 18: the braces of {{who} do not pair`:                           {"{{who}}", "{{who}"},
		`line 22: the braces of {item.Title}} do not pair`:                    {"{{item.Title}}", "{item.Title}}"},
		`line 28: {{woh}} is not among its vars or secrets`:                   {"Thanks, {{who}}", "Thanks, {{woh}}"},
		`line 18: {{whom}} is not among its vars or secrets; did you mean wh`: {"{{who}}", "{{whom}}"},
		`line 8: step 1: there is no tool "read_tabel"; did you mean read_t`:  {"read_table", "read_tabel"},
		`line 21: step 4: there is no tool "click"; did you mean browser_cl`:  {"browser_click", "click"},
		`line 18: step 3: browser_type has no argument "txt"; did you mean`:   {"{text: 'Closed by", "{txt: 'Closed by"},
		`line 18: step 3: wrong arguments for browser_type`:                   {"{text: 'Closed by", "{submit: 3, text: 'Closed by"},
		`line 23: "send" is no key here; did you mean sends?`:                 {"sends", "send"},
		`line 26: "all" is no key here; if it is the rest of a text`:          {"name: Export", "name: Export, all"},
		`line 12: step 2: the expression`:                                     {`== "stale"`, "=="},
		`line 11: step 2: for_each needs the name of a list`:                  {"for_each: tickets", "for_each: ticket"},
		`line 18: the quote ' that opens a text here is not closed`:           {"{{who}}'}", "{{who}}}"},
		`line 24: the quote " that opens a text here is not closed`:           {`"Closed"`, `"Closed`},
		`line 28: the quote ' that opens`:                                     {"Thanks, {{who}}'", "Thanks, {{who}}"},
		`line 28: the quotes do not fit`:                                      {"Thanks,", "It's done,"},
		`line 9: a bracket is not closed: add }`:                              {"Tickets}", "Tickets"},
		`line 6: a bracket is not closed: add ]`:                              {"[KEY]", "[KEY"},
		`line 10: put a space after the colon`:                                {"as: ", "as:"},
		`line 10: a colon is missing`:                                         {"as: ", "as "},
		`line 25: put a space after the dash`:                                 {"\n  - tool: browser_click", "\n  -tool: browser_click"},
		`line 2: put this text in quotes`:                                     {"goal: Close", "goal: Daily: close"},
		`line 29: a single value must be here: put a text that has a colon`:   {"- Done", "- Status: done"},
		`line 28: put text that starts with {{ in quotes`:                     {"'Thanks, {{who}}'", "{{who}} is done"},
		`line 18: between brackets, put a text that has ? or {{ in quotes`:    {"'Closed by {{who}}'", "Closed by {{who}}"},
		`line 30: a second document starts`:                                   {"- Done\n", "- Done\n---\ngoal: More\n"},
		`line 1: put a plain space in place of the no-break space`:            {"version: 3", "version:\u00a03"},
		`line 1: take out this line`:                                          {"version: 3", "```yaml\nversion: 3"},
		`line 30: take out this line`:                                         {"- Done\n", "- Done\n```\n"},
		"line 1: it has no version: add `version: 3`":                         {"version: 3\n", ""},
	} {
		found := mistakesIn(t, change[0], change[1])
		if assert.Len(t, found, 1, want) {
			assert.Contains(t, found[0], want)
		}
	}
}

func TestASlipOfIndentationIsReportedAtItsOwnLine(t *testing.T) {
	lines := strings.Split(sound, "\n")
	for i, line := range lines {
		isStillRight := i == 4 // the only variable may stand at any depth
		if strings.TrimSpace(line) == "" || strings.Contains(line, "#") || isStillRight {
			continue
		}
		for _, slipped := range []string{" " + line, strings.TrimPrefix(line, " "), "\t" + strings.TrimSpace(line)} {
			if slipped == line {
				continue
			}
			_, err := recipe.Check([]byte(strings.Join(slices.Concat(lines[:i], []string{slipped}, lines[i+1:]), "\n")))
			if assert.Error(t, err, slipped) {
				assert.Regexp(t, fmt.Sprintf(`^line %d: .*indent.*$`, i+1), err.Error(), slipped)
			}
		}
	}
}

func TestEveryMistakeIsReportedAlthoughTheFirstIsNoYAML(t *testing.T) {
	found := mistakesIn(t, "    as:", "     as:", "role: textbox", "role: textbx", "{{who}}", "{{who}", "sends", "send",
		"name: Export}", "name: Export", "- Done", "- '{{when}}'", "item.State", "itme.State")
	var lines []string
	for _, mistake := range found {
		line, _, _ := strings.Cut(mistake, ":")
		lines = append(lines, line)
	}
	assert.Equal(t, []string{"line 10", "line 12", "line 16", "line 18", "line 23", "line 26", "line 29"}, lines, found)
}

func TestWhatOnlyLooksLikeASlipPasses(t *testing.T) {
	for _, change := range [][2]string{
		{"role: textbox", "role: doc-footnote"},
		{"'Closed by {{who}}'", `'{"a": {"who": "{{who}}"}} {who} {{!who}}'`},
		{"{role: table, name: Tickets}", "{Role: table,\n      Name: Tickets}"},
		{"{role: table, name: Tickets}", "table"},
		{"version: 3", `version: "3"`},
		{"version: 3", "---\nversion: 3"},
		{"- Done\n", "- Done\n---\n"},
	} {
		assert.Empty(t, mistakesIn(t, change[0], change[1]), change[1])
	}
	_, err := recipe.Parse([]byte(strings.Replace(sound, "role: button", "role: tabs", 1)))
	assert.NoError(t, err, "a page may state any role")
	_, err = recipe.Parse([]byte(`{version: 1, goal: Go, vars: {who: Ann}, checks: ['{{who}']}`))
	assert.NoError(t, err, "in version 1 that was text")
}

func TestTheSummarySaysWhatARecipeReadsAndChanges(t *testing.T) {
	assert.Equal(t, []string{
		"Reads: tickets (step 1)",
		`Changes: POST /t/{id}/close (step 4, for each of tickets, when item.State == "stale")`,
		`May change something: Click the button "Export" (step 6)`,
		"Variables: who",
		"Secrets: KEY",
	}, parse(t, sound).Summary())
	assert.Equal(t, []string{
		"Reads: the prices (step 1)",
		"Downloads: a file (step 2)",
		"May change something: Call send_mail (step 3)",
		"Variables: day",
		"Needs a model, to extract or shape its data",
		`warning: step 2 has the unusual role "fancy": ` + "`graphrun snapshot` shows the roles of a page",
		"warning: step 3 calls send_mail, which is no tool of the browser's: the program that replays it must add that tool",
	}, parse(t, `{version: 3, goal: 'Go {{day}}', vars: {day: Mon}, steps: [{retrieve: the prices},
		{tool: browser_click, target: {role: fancy}, did: {file: true}}, {tool: send_mail}]}`).Summary())
	assert.Equal(t, []string{"Reads: nothing", "Changes: nothing that its steps show", "Variables: day", "warning: no step uses {{day}}, so a replay refuses another value"},
		parse(t, `{version: 3, goal: Go, vars: {day: Mon}, checks: [Hello]}`).Summary())
}

func FuzzCheckNeverPanicsAndWhatItTakesCanBeWrittenAgain(f *testing.F) {
	f.Add(sound)
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		if r, err := recipe.Check([]byte(text)); err == nil {
			assert.NotEmpty(t, r.Summary())
			_, err := r.YAML()
			assert.NoError(t, err)
		}
	})
}
