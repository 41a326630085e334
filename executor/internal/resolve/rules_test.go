package resolve_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor/internal/agreement"
	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/tree/treetest"
)

// table outlines a table whose Lock buttons have the refs e0, e1 and so on. Its cells are parted by "|". A cell
// with quotes is an element's own line, and one that starts with "!" is its row's header. Without headings it has no such row.
func table(headings string, rows ...string) string {
	outline := "table\n"
	if headings != "" {
		outline += "  row\n"
		for heading := range strings.SplitSeq(headings+"|", "|") {
			outline += fmt.Sprintf("    columnheader %q\n", heading)
		}
	}
	for i, row := range rows {
		outline += "  row\n"
		for cell := range strings.SplitSeq(row, "|") {
			if header, isHeader := strings.CutPrefix(cell, "!"); isHeader {
				outline += fmt.Sprintf("    rowheader %q\n", header)
			} else if strings.Contains(cell, `"`) {
				outline += "    cell\n      " + cell + "\n"
			} else {
				outline += fmt.Sprintf("    cell %q\n", cell)
			}
		}
		outline += fmt.Sprintf("    cell\n      button \"Lock\" ref=e%d\n", i)
	}
	return outline
}

// cards outlines cards in the same way.
func cards(rows ...string) string {
	outline := "generic\n"
	for i, row := range rows {
		outline += "  generic\n"
		for text := range strings.SplitSeq(row, "|") {
			if !strings.Contains(text, `"`) {
				text = fmt.Sprintf("text %q", text)
			}
			outline += "    " + text + "\n"
		}
		outline += fmt.Sprintf("    button \"Lock\" ref=e%d\n", i)
	}
	return outline
}

// found returns the ref that a query finds, with " asks" after it if a change there needs a yes. It returns "" if it finds none.
func found(q resolve.Query, now *tree.Snapshot) string {
	match, err := resolve.Find(q, now)
	switch {
	case err != nil:
		return ""
	case match.ByOtherCell:
		return match.Node.Ref + " asks"
	}
	return match.Node.Ref
}

func written(t *testing.T, text string) resolve.Query {
	target, err := resolve.ParseTarget(text)
	require.NoError(t, err)
	return resolve.Query{Target: target}
}

func TestANameFindsItsOwnElementBeforeAnyNeighbour(t *testing.T) {
	for name, c := range map[string]struct{ target, page, want string }{
		"a count after it":         {`button "Mail"`, "button \"Mail 12\" ref=e1\nbutton \"Notes\" ref=e2 pointer beside=Mail", "e1"},
		"no count before a count":  {`button "Mail"`, "button \"Mail 12\" ref=e1\nbutton \"Mail\" ref=e2", "e2"},
		"two with counts":          {`button "Room"`, "button \"Room 12\" ref=e1\nbutton \"Room 13\" ref=e2", ""},
		"another count":            {`button "Mail 11"`, `button "Mail 12" ref=e1`, ""},
		"a number that is glued":   {`button "MP"`, `button "MP3" ref=e1`, ""},
		"a number in its address":  {`link "Ticket"`, `link "Ticket 7" ref=e1 url=http://site.test/t/7`, ""},
		"a longer option":          {`option "Size"`, `option "Size 10" ref=e1`, ""},
		"a neighbour with words":   {`button "Issues"`, "text \"Issues\"\nbutton \"Boards\" ref=e2 pointer beside=Issues", ""},
		"a link after the words":   {`label "Issues"`, "text \"Issues\"\nlink \"Boards\" ref=e2", ""},
		"an icon after its words":  {`button "Help"`, "text \"Help\"\nbutton \"Help\" ref=e2 guessed beside=Help", "e2"},
		"a field after its label":  {`textbox "City"`, "text \"City\"\ntextbox \"Type here\" ref=e2 beside=City", "e2"},
		"the one field of a group": {`label "Notes"`, "group \"Notes\" ref=e1\n  link \"Edit\"\n  textbox ref=e2\n  checkbox \"Private\" ref=e3", "e2"},
		"a group of two fields":    {`textbox "Name"`, "group \"Name\" ref=e1\n  textbox ref=e2\n  textbox \"Last\" ref=e3", ""},
		"a group's labelled field": {`textbox "Address"`, "group \"Address\" ref=e1\n  textbox \"Zip\" ref=e2", ""},
		"a group of choices":       {`label "Colour"`, "group \"Colour\" ref=e1\n  radio \"Other\" ref=e2\n  textbox ref=e3", "e1"},
		"a field before a group's": {`label "Notes"`, "group \"Notes\" ref=e1\n  textbox ref=e2\ntextbox \"Notes\" ref=e3", "e3"},
		"a choice after its label": {`label "Plan"`, "text \"Plan\"\nbutton \"Pro\" ref=e2 haspopup", "e2"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.want, found(written(t, c.target), treetest.Outline(c.page)))
		})
	}
}

func TestWordsThatAreNotTheirRowsNameNeedAYes(t *testing.T) {
	for name, c := range map[string]struct{ words, page, want string }{
		"the first cell":              {"Bob", table("", "Bob|Ann"), "e0"},
		"a later cell":                {"Ann", table("", "Bob|Ann"), "e0 asks"},
		"a part of a later cell":      {"Ann", table("", "Bob|Ann Lee"), "e0 asks"},
		"a part of the name":          {"Ann", table("", "Ann Lee|Bob"), "e0"},
		"the name and a later cell":   {"Bob | Ann", table("", "Bob|Ann", "Bob|Cy"), "e0"},
		"her own row before another":  {"Ann", table("", "Bob|Ann", "Ann|Cy"), "e1"},
		"the name after an id":        {"Bob", table("", "U-17|2027-03-05|Bob|Ann"), "e0"},
		"the id before the name":      {"#17", table("", "#17|Bob|Ann"), "e0"},
		"an id after the row's own":   {"#12", table("", "#17|#12|Bob"), "e0 asks"},
		"a login after the row's own": {"ann2", table("", "bob17|ann2"), "e0 asks"},
		"a number after the name":     {"17", table("", "Bob|17"), "e0 asks"},
		"the name after a tick box":   {"Bob", table("", `checkbox "Select row"|img "Portrait"|Bob`), "e0"},
		"the name after a command":    {"Bob", table("", `link "Edit"|Bob`, `link "Edit"|Cy`), "e0"},
		"a cell after a name's link":  {"Ann", table("", `link "Bob"|Ann`, `link "Cy"|Di`), "e0 asks"},
		"a cell after namesakes":      {"Ann", table("Name|Manager", `link "Bob" url=http://a/1|Ann`, `link "Bob" url=http://a/2|Di`), "e0 asks"},
		"the header":                  {"Bob", table("", "Ann|!Bob"), "e0"},
		"words before the header":     {"Ann", table("", "Ann|!Bob"), "e0 asks"},
		"a header that only counts":   {"Bob", table("", "!1|Bob|Ann"), "e0"},
		"any text of a card":          {"Bob", cards("New|Sales|Bob", "Cy"), "e0"},
		"a card's labelled name":      {"Bob", cards("New|Name: Bob", "Cy"), "e0"},
		"a card's labelled id":        {"A-17", cards("Bob|Order: A-17", "Cy"), "e0"},
		"a card's other value":        {"Ann", cards("Bob|Manager: Ann", "Cy"), "e0 asks"},
		"a card's term":               {"Ann", cards(`Bob|term "Manager"|definition "Ann"`, "Cy"), "e0 asks"},
		"a mention in a card":         {"Ann", cards("Bob|Managed by Ann", "Cy"), "e0 asks"},
		"a part of a card's heading":  {"Ann", cards(`New|heading "Order for Ann"`, "Cy"), "e0"},
		"a value in a dialog":         {"Ann", "dialog\n  text \"Sure?\"\n  text \"User: Ann\"\n  button \"Lock\" ref=e0", "e0"},
		"a table of details":          {"Ann", "row\n  cell \"Owner\"\n  cell \"Ann\"\nbutton \"Lock\" ref=e0", "e0"},
		"the heading above the table": {"Staff", "heading \"Staff\"\n" + table("", "Bob|Ann"), "e0"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.want, found(written(t, `button "Lock" in "`+c.words+`"`), treetest.Outline(c.page)))
		})
	}
}

func TestAnIdentityNeedsAYesForAnotherCellOnlyIfItGivesNoColumn(t *testing.T) {
	now := treetest.Outline(table("Name|Manager", "Bob|Ann"))
	id := resolve.Identity{Role: "button", Name: "Lock", Context: []string{"Ann"}}
	assert.Equal(t, "e0 asks", found(resolve.Query{Identity: &id}, now))
	id.Columns = []string{"Manager"}
	assert.Equal(t, "e0", found(resolve.Query{Identity: &id}, now))
}

// fieldsOf reads "Name=Bob|State=new". The records of a table have the column of its buttons, and those of cards a link.
func fieldsOf(text string) agreement.Record {
	fields := agreement.Record{"url": ""}
	if text[0] <= 'Z' || strings.HasPrefix(text, "column") {
		fields = agreement.Record{fmt.Sprint("column ", strings.Count(text, "|")+2): "Lock"}
	}
	for field := range strings.SplitSeq(text, "|") {
		key, value, _ := strings.Cut(field, "=")
		fields[key] = value
	}
	return fields
}

func TestAnItemIsFoundOnlyInARowThatAgreesWithIt(t *testing.T) {
	const here, nextPage = "http://site.test/", "http://site.test/?page=2"
	card := func(name, state string) string {
		return fmt.Sprintf("  generic\n    text %q\n    text %q\n", name, state)
	}
	for name, c := range map[string]struct {
		item, other string // the other is one more record of the list
		readAt      string
		changed     bool
		page, want  string
	}{
		"beside its namesake":                     {item: "Name=Bob|State=old", page: table("Name|State", "Bob|new", "Bob|old"), want: "e1"},
		"an unread namesake":                      {item: "Name=Bob|State=old", readAt: nextPage, page: table("Name|State", "Bob|new")},
		"a namesake with a part of it":            {item: "Name=Bob|State=Not paid", readAt: nextPage, page: table("Name|State", "Bob|Paid")},
		"a namesake with another sum":             {item: "Name=Bob|Due=1.25", readAt: nextPage, page: table("Name|Due", "Bob|12.5")},
		"a namesake with no mark":                 {item: "Name=Bob|State=old", readAt: nextPage, page: table("Name|State", "Bob|")},
		"a namesake by a switch":                  {item: "Name=Bob|On=true", other: "Name=Bob|On=false", page: table("Name|On", `Bob|switch "On"`)},
		"the same table at another path":          {item: "Name=Bob|State=old", readAt: here + "old", page: table("Name|State", "Bob|new")},
		"in its own later column":                 {item: "Name=Cy|Manager=Bob", page: table("Name|Manager", "Bob|Di", "Cy|Bob"), want: "e1"},
		"in another column":                       {item: "Name=Bob|Manager=Cy", page: table("Name|Manager", "Cy|Bob")},
		"in another column elsewhere":             {item: "Name=Bob|Mail=b@x", readAt: "http://other.test/", page: table("Name|Manager", "Cy|Bob")},
		"another table with that heading":         {item: "Name=Bob|State=old", readAt: here + "old", page: table("Team|Name|State", "Sales|Bob|new"), want: "e0"},
		"another table on its page":               {item: "Name=Bob|State=old", page: table("Name|Role|Since", "Bob|admin|May"), want: "e0"},
		"the same table on another site":          {item: "Name=Bob|State=old", readAt: "http://other.test/", page: table("Name|State", "Bob|new"), want: "e0"},
		"a table with no headings":                {item: "column 1=Bob|column 2=old", page: table("", "Bob|new", "Bob|old"), want: "e1"},
		"after its own change":                    {item: "Name=Bob|State=old", changed: true, page: table("Name|State", "Bob|new"), want: "e0"},
		"changed to be like a namesake":           {item: "Name=Bob|State=old", other: "Name=Bob|State=new", changed: true, page: table("Name|State", "Bob|new")},
		"changed, with its own address":           {item: "Name=Bob|State=old|Mail=b2@x", other: "Name=Bob|State=new|Mail=b1@x", changed: true, page: table("Name|State|Mail", "Bob|new|b1@x", "Bob|new|b2@x"), want: "e1"},
		"changed, but with another id":            {item: "Name=Bob|ID=7", changed: true, page: table("Name|ID", "Bob|8")},
		"a minute older":                          {item: "Name=Bob|Seen=1 minute ago", page: table("Name|Seen", "Bob|2 minutes ago"), want: "e0"},
		"a day older on its own page":             {item: "Name=Bob|Seen=2 days ago", page: table("Name|Seen", "Bob|3 days ago"), want: "e0"},
		"a namesake that is a day older":          {item: "Name=Bob|Seen=2 days ago", other: "Name=Bob|Seen=3 days ago", page: table("Name|Seen", "Bob|3 days ago")},
		"moved up in a numbered list":             {item: "Place=2|Name=Bob", page: table("Place|Name", "1|Bob", "2|Cy"), want: "e0"},
		"moved up under a heading for ids":        {item: "No.=2|Name=Bob", other: "No.=1|Name=Ann", page: table("No.|Name", "1|Bob"), want: "e0"},
		"a namesake with a lower id":              {item: "No.=2|Name=Bob", other: "No.=1|Name=Bob", page: table("No.|Name", "1|Bob")},
		"a namesake beside a card with no button": {item: "name=Bob|state=old", readAt: nextPage, page: "generic\n" + card("Bob", "new") + "    button \"Lock\" ref=e0\n" + card("Cy", "old")},
		"a card with another link":                {item: "name=Bob|url=http://site.test/u/7", readAt: nextPage, page: cards(`link "Bob" url=http://site.test/u/8`, "Cy")},
		"a card with its link":                    {item: "name=Bob|url=http://site.test/u/7", page: cards(`link "Bob" url=http://site.test/u/8`, `link "Bob" url=http://site.test/u/7`), want: "e1"},
		"a card with one more label":              {item: "name=Bob|tag=", other: "name=Bob|tag=admin", page: cards("Bob|admin", "Cy")},
		"a card that only mentions it":            {item: "name=Bob|team=Sales", other: "name=Cy|team=Sales", page: cards("Cy|Bob|Sales", "Di")},
		"a known namesake at any address":         {item: "name=Bob|state=old", other: "name=Bob|state=new", readAt: here + "all", page: cards("Bob|new", "Cy")},
		"a page about it":                         {item: "name=Bob|state=old", readAt: here + "all", page: "heading \"Bob\"\nbutton \"Lock\" ref=e0", want: "e0"},
		"a dialog about it":                       {item: "name=Bob|state=old", page: "dialog\n  text \"Bob\"\n  button \"Lock\" ref=e0", want: "e0"},
		"a second list on its page":               {item: "task=Paint|owner=Bob", page: "listitem\n  text \"Paint\"\n  text \"Bob\"\n" + cards("Bob|Sales", "Cy|Sales"), want: "e0"},
	} {
		t.Run(name, func(t *testing.T) {
			now := treetest.Outline(c.page)
			item := agreement.Item{Fields: fieldsOf(c.item), Address: cmp.Or(c.readAt, here), Read: now.Taken, MayDiffer: c.changed}
			if item.List = []agreement.Record{item.Fields}; c.other != "" {
				item.List = []agreement.Record{fieldsOf(c.other), item.Fields}
			}
			q := written(t, `button "Lock" in "Bob"`)
			q.Target.Exact, q.Target.Item = true, &item
			assert.Equal(t, c.want, found(q, now))
		})
	}
}

func TestAnItemsLinkIsNotANamesakesLink(t *testing.T) {
	q := written(t, `link "Bob"`)
	q.Target.Item = &agreement.Item{Fields: fieldsOf("Name=Bob|State=old"), Address: "http://site.test/?page=2"}
	const active, expired = `link "Bob" ref=e8 url=http://site.test/u/8|new`, `link "Bob" ref=e7 url=http://site.test/u/7|old`
	assert.Empty(t, found(q, treetest.Outline(table("Name|State", active))))
	assert.Equal(t, "e7", found(q, treetest.Outline(table("Name|State", active, expired))))
}

func TestAnItemsCounterMayDifferOnceItWasSeenToTick(t *testing.T) {
	at := func(load int) *tree.Snapshot {
		return treetest.Outline(table("Name|Load", fmt.Sprintf("Bob|%d%%", load), "Cy|7%"))
	}
	q := written(t, `button "Lock" in "Bob"`)
	q.Target.Item = &agreement.Item{Fields: fieldsOf("Name=Bob|Load=81%"), Address: "http://site.test/"}
	_, err := resolve.Find(q, at(85))
	require.ErrorIs(t, err, resolve.ErrNumbers)

	q.Watch = resolve.Watch{From: at(85), To: at(92)}
	assert.Equal(t, "e0", found(q, q.Watch.To))
}

func TestASectionIsADialogOnlyIfThatIsItsFirstWord(t *testing.T) {
	now := treetest.Outline("heading \"dialogs\"\nbutton \"Lock\" ref=e0")
	for section, want := range map[string]string{"dialogs": "e0", "dialog": "", "dialog dialogs": ""} {
		assert.Equal(t, want, found(resolve.Query{Identity: &resolve.Identity{Role: "button", Name: "Lock", Section: section}}, now), section)
	}
}
