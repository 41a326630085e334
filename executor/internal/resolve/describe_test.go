package resolve_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/tree/treetest"
	"github.com/graphrun/graphrun/internal/template"
)

// filled returns an identity as a replay with these variables has it.
func filled(id resolve.Identity, vars map[string]string) resolve.Identity {
	fill := func(text string) string { return template.Fill(text, vars, template.Literal) }
	id.Name, id.Section, id.Beside, id.Context = fill(id.Name), fill(id.Section), fill(id.Beside), slices.Clone(id.Context)
	for i, text := range id.Context {
		id.Context[i] = fill(text)
	}
	return id
}

// headed is [rows] for a table whose first line has its headings. The button of the first record has the ref e1.
func headed(headings string, records ...string) *tree.Snapshot {
	outline := "table\n  row\n"
	for heading := range strings.SplitSeq(headings+"|", "|") {
		outline += fmt.Sprintf("    columnheader %q\n", heading)
	}
	for i, record := range records {
		outline += "  row\n"
		for cell := range strings.SplitSeq(record, "|") {
			outline += fmt.Sprintf("    cell %q\n", cell)
		}
		outline += fmt.Sprintf("    cell\n      button \"Delete\" ref=e%d\n", i+1)
	}
	return treetest.Outline(outline)
}

func TestATargetKeepsWhatNamesItsRecordAndNothingThatMoves(t *testing.T) {
	who := map[string]string{"who": "Ann"}
	for name, c := range map[string]struct {
		page    *tree.Snapshot
		use     resolve.Use
		context string
		pins    []string // if they are not the context
	}{
		"the only row":                    {page: headed("Name", "Ann"), context: "Ann"},
		"all that lasts, with no goal":    {page: headed("Name|Item", "Ann|Tea"), context: "Ann|Tea"},
		"the name that the goal gives":    {page: headed("Name|Team", "Ann|Sales"), use: resolve.Use{Goal: "Remove Ann"}, context: "Ann"},
		"another cell that it gives":      {page: headed("Name|Item|Shop", "Ann|Tea|Rome"), use: resolve.Use{Goal: "Cancel the tea"}, context: "Ann|Tea"},
		"an id and the name":              {page: headed("No|Firm|Buyer", "QU-0028|Acme|Di"), context: "QU-0028|Acme"},
		"a key after the name":            {page: headed("Name|Bill", "Ann|Invoice 17"), use: resolve.Use{Goal: "Remind Ann"}, context: "Ann|Invoice 17"},
		"a variable alone":                {page: headed("No|Name|Team", "#4|Ann|Sales"), use: resolve.Use{Vars: who}, context: "{{who}}", pins: []string{}},
		"a value that is there by chance": {page: headed("Item|Stock", "Tea|3"), use: resolve.Use{Goal: "Order 3 tea", Vars: map[string]string{"n": "3"}}, context: "Tea|{{n}}", pins: []string{"Tea"}},
		"no count, age, date or price":    {page: headed("Name|A|B|C|D|Stock", "Ann|3 votes|2 days ago|2027-03-05|$3.10|12"), context: "Ann"},
		"a number that may be a key":      {page: headed("Name|Order", "Ann|1042"), context: "Ann|1042"},
		"no status":                       {page: headed("Status|Name", "Open|Ann"), context: "Ann"},
		"no place in the list":            {page: headed("#|Name", "1|Ann", "2|Bob"), context: "Ann"},
		"no age within a text":            {page: headed("Title|By", "Bug|opened 2 days ago by Di"), context: "Bug|opened {{*}} by Di", pins: []string{"Bug"}},
		"a price that the goal names":     {page: headed("Name|Sum", "Ann|$30"), use: resolve.Use{Goal: "Pay Ann $30"}, context: "Ann|$30"},
		"a price that tells two apart":    {page: headed("Name|Sum", "Ann|$30", "Ann|$45"), use: resolve.Use{Goal: "Pay Ann"}, context: "Ann|$30"},
		"a date that leads the row":       {page: headed("Day|Room", "2027-03-05|Blue"), context: "2027-03-05|Blue"},
		"a price that is all there is":    {page: headed("Sum", "$30"), context: "$30"},
		"no count that the click raises": {
			page: headed("|Idea", "3|Dark mode", "9|Tabs"), use: resolve.Use{After: headed("|Idea", "9|Tabs", "4|Dark mode")}, context: "Dark mode",
		},
		"no such count within the name": {
			page: headed("Idea", "Tea 1 vote"), use: resolve.Use{After: headed("Idea", "Tea 2 votes")}, context: "Tea {{#}} vote{{*}}", pins: []string{},
		},
		"no word that the click changes":  {page: headed("Name|", "Ann|Active"), use: resolve.Use{After: headed("Name|", "Ann|Paused")}, context: "Ann"},
		"the name, if the next one comes": {page: headed("Name|", "Ann|Active"), use: resolve.Use{After: headed("Name|", "Bob|Active")}, context: "Ann|Active"},
		"the key, if the next one comes":  {page: headed("|Name", "INV-7|Ann"), use: resolve.Use{After: headed("|Name", "INV-8|Ann")}, context: "INV-7|Ann"},
		"all, if a namesake is left": {
			page: headed("Name|Item", "Ann|Tea", "Ann|Jam"), use: resolve.Use{After: headed("Name|Item", "Ann|Jam")}, context: "Ann|Tea",
		},
		"the only card, if the variable says nothing of it": {
			page: treetest.Outline("text \"Ann\"\nbutton \"Delete\" ref=e1"), use: resolve.Use{Vars: map[string]string{"why": "left"}}, context: "Ann", pins: []string{},
		},
		"all of a wide row": {page: headed("A|B|C|D|E|F|G|H|I", "Ann|b|c|d|e|f|g|h|Tea"), context: "Ann|b|c|d|e|f|g|h|Tea"},
		"the only card":     {page: treetest.Outline("heading \"Team\"\ntext \"Here they are.\"\ntext \"Ann\"\nbutton \"Delete\" ref=e1\ntext \"Help\""), context: "Ann", pins: []string{}},
	} {
		t.Run(name, func(t *testing.T) {
			c.use.Presses, c.use.Sends = true, true
			sighting := resolve.Describe(c.page.ByRef("e1"), c.use)
			assert.False(t, sighting.Ambiguous)
			assert.Equal(t, c.context, strings.Join(sighting.Target.Context, "|"))
			if c.pins == nil {
				c.pins = sighting.Target.Context
			}
			assert.ElementsMatch(t, c.pins, sighting.Pins)
		})
	}
}

func TestWhatOnlyMovesOrAPlaceNeverTellsTwoRecordsApart(t *testing.T) {
	for name, page := range map[string]*tree.Snapshot{
		"nothing":            headed("Name", "Ann", "Ann"),
		"an age":             headed("Name|Seen", "Ann|2 days ago", "Ann|3 days ago"),
		"a count":            headed("Name|Score", "Ann|2 votes", "Ann|3 votes"),
		"rows with no words": treetest.Outline("listitem\n  button \"Untitled\" ref=e1\nlistitem\n  button \"Untitled\" ref=e2"),
		"plain cards":        treetest.Outline("generic\n  text \"Ann\"\n  button \"Go\" ref=e1\ngeneric\n  text \"Ann\"\n  button \"Go\" ref=e2"),
		"cards of pictures":  treetest.Outline("generic\n  img\n  button \"Go\" ref=e1\ngeneric\n  img\n  button \"Go\" ref=e2"),
		"links":              treetest.Outline("link \"Draft\" ref=e1 url=http://site.test/1\nlink \"Draft\" ref=e2 url=http://site.test/2"),
	} {
		t.Run(name, func(t *testing.T) {
			node := page.ByRef("e1")
			assert.True(t, resolve.Describe(node, resolve.Use{Presses: true, Sends: true}).Ambiguous)
			_, err := resolve.Lookup(resolve.Identity{Role: node.Role, Name: node.Name, Place: "1 of 2"}, page)
			assert.ErrorIs(t, err, resolve.ErrGone)
		})
	}
}

func TestAVariableThatFitsTwoRowsIsReported(t *testing.T) {
	page, use := headed("Name|Team", "Ann|Sales", "Ann|Legal"), resolve.Use{Vars: map[string]string{"who": "Ann"}}
	sighting := resolve.Describe(page.ByRef("e1"), use)
	assert.Equal(t, []string{"{{who}}", "Sales"}, sighting.Target.Context)
	assert.True(t, sighting.BeyondVariables)
	use.Goal = "Remove Ann of Sales"
	assert.False(t, resolve.Describe(page.ByRef("e1"), use).BeyondVariables)
}

func TestANameAndAHeadingAreWrittenSoThatTheyLast(t *testing.T) {
	const liked = "listitem\n  text \"Tea\"\n  button \"%s\" ref=e1\nlistitem\n  text \"Jam\"\n  button \"Like (7)\""
	for name, c := range map[string]struct {
		page, after, target string
		pins                []string
	}{
		"a count in the button":     {page: fmt.Sprintf(liked, "Like (3)"), after: fmt.Sprintf(liked, "Like (4)"), target: `"name":"Like ({{#}})","context":["Tea"]`, pins: []string{"Tea"}},
		"the count of a whole page": {page: "heading \"Tea\"\nbutton \"3 likes\" ref=e1", after: "heading \"Tea\"\nbutton \"4 likes\"", target: `"name":"{{#}} like{{*}}","section":"Tea"`},
		"the next record's":         {page: `button "Wake (12)" ref=e1`, after: `button "Wake (13)" ref=e1`, target: `"name":"Wake (12)"`},
		"a key in the name":         {page: `button "Decline QU-0028" ref=e1`, target: `"name":"Decline QU-0028"`, pins: []string{"QU-0028"}},
		"a row itself":              {page: "row ref=e1\n  cell \"Ann\"\n  cell \"3 votes\"\nrow\n  cell \"Bob\"\n  cell \"1 vote\"", target: `"name":"{{*}}","context":["Ann"]`, pins: []string{"Ann"}},
		"a record's own page":       {page: "heading \"Invoice 17\"\nbutton \"Send\" ref=e1", target: `"section":"Invoice 17"`, pins: []string{"Invoice 17"}},
		"a count in the heading":    {page: "heading \"Cart with 3 items\"\nbutton \"Send\" ref=e1", target: `"section":"Cart with {{#}} item{{*}}"`},
		"a heading like a mark":     {page: "heading \"dialog\"\nbutton \"Send\" ref=e1", target: `"section":"Dialog"`},
		"a dialog":                  {page: "button \"Send\"\ndialog\n  button \"Send\" ref=e1", target: `"section":"dialog"`},
	} {
		t.Run(name, func(t *testing.T) {
			use := resolve.Use{Presses: true, Sends: true}
			if c.after != "" {
				use.After = treetest.Outline(c.after)
			}
			sighting := resolve.Describe(treetest.Outline(c.page).ByRef("e1"), use)
			written, err := json.Marshal(sighting.Target)
			require.NoError(t, err)
			assert.Contains(t, string(written), c.target)
			assert.False(t, sighting.Ambiguous)
			assert.Equal(t, c.pins, sighting.Pins)
		})
	}
}

// A cast has records that each hold several elements of one name. An element's key is that of its record and its own.
type cast struct {
	kind, layout string
	wrapsParts   bool
}

var tags = []string{"bug", "docs", "ui", "срочно"}

// draw shows these people, each with these parts. It returns the keys by their refs.
func (c cast) draw(records []int, parts map[int][]int) (*tree.Snapshot, map[string]int) {
	var b strings.Builder
	line := func(depth int, format string, args ...any) {
		fmt.Fprintf(&b, strings.Repeat("  ", depth)+format+"\n", args...)
	}
	keys := map[string]int{}
	line(0, `heading "Records" level=1`)
	for _, record := range records {
		depth := 1
		switch c.layout {
		case "alone":
			depth = 0
		case "row":
			line(0, "row\n  cell %q\n  cell", people[record])
			depth = 2
		default:
			line(0, "%s\n  text %q", c.layout, people[record])
		}
		for _, part := range parts[record] {
			key, inner := 10*(record+1)+part, depth
			keys[fmt.Sprint("e", key)] = key
			if c.wrapsParts {
				line(depth, "generic")
				inner++
			}
			switch c.kind {
			case "chips":
				line(inner, "text %q", tags[part])
				line(inner, `button "×" ref=e%d`, key)
			case "selects":
				line(inner, "combobox ref=e%d", key)
				line(inner+1, `option "All" selected`)
				line(inner+1, "option %q", tags[part])
			default:
				line(inner, `button "Ab" ref=e%d`, key)
			}
		}
	}
	return treetest.Outline(b.String()), keys
}

func TestNoTargetAmongElementsOfOneNameLeadsToTheWrongOneTomorrow(t *testing.T) {
	for _, kind := range []string{"chips", "selects", "twins"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			var count tally
			for seed := range seeds {
				d := newDice(seed)
				c := cast{kind: kind, layout: d.pick("alone", "row", "listitem", "generic"), wrapsParts: d.IntN(2) == 0}
				// Twins keep their order, since nothing could show that they had changed it.
				day := func(fewest int) ([]int, map[int][]int) {
					records, parts := d.Perm(4)[:fewest+d.IntN(3)], map[int][]int{}
					if c.layout == "alone" {
						records = []int{0}
					}
					for _, record := range records {
						if parts[record] = d.Perm(len(tags))[:2+d.IntN(2)]; kind == "twins" {
							parts[record] = []int{0, 1, 2}[:len(parts[record])]
						}
					}
					return records, parts
				}
				// A plain card is known as one of a list only by its neighbour.
				fewest := map[bool]int{true: 2, false: 1}[c.layout == "generic"]
				records, parts := day(fewest)
				today, _ := c.draw(records, parts)
				record := records[d.IntN(len(records))]
				part := parts[record][d.IntN(len(parts[record]))]
				s := scene{meant: 10*(record+1) + part}
				sighting := resolve.Describe(today.ByRef(fmt.Sprint("e", s.meant)), resolve.Use{Presses: true, Sends: true})
				require.False(t, sighting.Ambiguous, "seed %d: %+v %#v", seed, c, *sighting.Target)

				laterRecords, later := day(fewest)
				if kind != "twins" && d.IntN(3) == 0 {
					later[laterRecords[0]] = later[laterRecords[0]][:1]
				}
				tomorrow, keys := c.draw(laterRecords, later)
				s.hasOneAnswer = slices.Contains(later[record], part) && (kind != "twins" || len(later[record]) == len(parts[record]))
				match, err := resolve.Lookup(*sighting.Target, tomorrow)
				count.add(s, keyOf(match, keys), err, func() string {
					return fmt.Sprintf("seed %d, %+v, %#v: %v, then %v", seed, c, *sighting.Target, parts, later)
				})
			}
			count.judge(t)
		})
	}
}

// BenchmarkDescribe shows what a model's click pays for its target.
func BenchmarkDescribe(b *testing.B) {
	for _, size := range []int{50, 500, 5000} {
		texts := make([]string, size)
		for i := range texts {
			texts[i] = fmt.Sprintf("P-%d|Part of kind %d|%d.50", i, i%7, i)
		}
		before, after := rows(texts...), rows(texts[1:]...)
		b.Run(fmt.Sprintf("rows=%d", size), func(b *testing.B) {
			for b.Loop() {
				require.False(b, resolve.Describe(before.ByRef("e40"), resolve.Use{Sends: true, After: after}).Ambiguous)
			}
		})
	}
}
