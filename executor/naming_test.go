package executor_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATableWithNoNameIsNamedByItsTitleOrByAColumn(t *testing.T) {
	const (
		tasks = `<table><tr><th>Name<th>Due date<tr><td>Paint<td>May</table>`
		hours = `<table><tr><th>Name<th>Hours<tr><td>Ann<td>3</table>`
		costs = `<table><tr><th>Name<th>Hours<tr><td>Bob<td>5</table>`
	)
	for name, test := range map[string]struct{ html, target, want string }{
		"a column":                        {`<h1>Project</h1>` + hours + tasks, `table "Due date"`, "Paint"},
		"a heading with a link in it":     {`<h3>Spent <a href=/s>Details</a></h3>` + hours + `<h3>Planned <a href=/p>Details</a></h3>` + costs + `<p>The end`, `table in "Planned"`, "Bob"},
		"a line of plain text":            {`<p><b>Spent</b></p>` + hours + `<p><b>Planned</b></p>` + costs + `<p>The end`, `table in "Planned"`, "Bob"},
		"a heading, with tables in cells": {`<h2>Spent</h2>` + hours + `<h2>Planned</h2><table><tr><th>Name<th>Done<tr><td>Cy<td><table><tr><td>50%</table></table>`, `table in "Planned"`, "Cy"},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, test.html)
			read := call("read_table", args{"target": test.target})
			read.Exact = true
			assert.Contains(t, string(s.must(read).Data), test.want)

			s.look()
			_, _, err := s.batch(call("read_table", args{"target": "table"}))
			assert.ErrorContains(t, err, test.target)
		})
	}
}

func TestARecordedTableIsFoundByItsColumnWhereverItStands(t *testing.T) {
	const tasks, hours = `<table><tr><th>Name<th>Due date<tr><td>Paint<td>May</table>`, `<table><tr><th>Name<th>Hours<tr><td>Ann<td>3</table>`
	s := open(t, tasks+hours, "/later", hours+tasks)
	sighting := s.must(call("read_table", args{"target": s.ref("table")})).Sightings("", nil, false)[0]
	require.False(t, sighting.Ambiguous)

	var rows []map[string]string
	require.NoError(t, json.Unmarshal(s.visit("/later").must(call("read_table", args{"target": sighting.Target})).Data, &rows))
	assert.Equal(t, []map[string]string{{"Name": "Paint", "Due date": "May"}}, rows)
}

func TestTheLabelOfAGroupNamesItsOneField(t *testing.T) {
	const toolbar = `<div><a href=#edit>Edit</a> <a href=#preview>Preview</a> <button type=button title=Bold></button></div>`
	for name, inside := range map[string]string{
		"a field with no name":       toolbar + `<textarea name=notes></textarea><label><input type=checkbox> Private notes</label>`,
		"a field with that name":     toolbar + `<textarea name=notes aria-label=Notes></textarea><input aria-label=Hours>`,
		"a field with a placeholder": toolbar + `<textarea name=notes placeholder="Write here"></textarea>`,
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, `<form method=post action=/submit><fieldset><legend>Notes</legend>`+inside+`</fieldset><button>Save</button></form>`)
			s.must(typeIn(`label "Notes"`, "Draft"), typeIn(`textbox "Notes"`, "Done"))
			assert.JSONEq(t, `"Done"`, string(s.must(call("read_text", args{"target": `label "Notes"`})).Data))
			s.must(click(`button "Save"`))
			assert.Equal(t, []string{"notes=Done"}, s.Did())
		})
	}
}
