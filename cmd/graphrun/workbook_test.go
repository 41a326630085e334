package main

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/internal/xlsx"
)

func (u *user) sheet(name string) (cells [][]string) {
	rows, _, err := xlsx.Read([]byte(u.read(name)), "")
	require.NoError(u.t, err)
	for _, row := range rows {
		cells = append(cells, row.Cells)
	}
	return cells
}

func TestABatchGoesFromWorkbookToWorkbookAndDoesNothingTwice(t *testing.T) {
	u := newUser(t)
	site := u.inviting()
	people, err := xlsx.Write([]string{"Name", "Code"}, [][]string{{"=Ann", "007"}, {"Bob"}}, nil)
	require.NoError(t, err)
	u.write("in.xlsx", string(people))
	u.write("mine.xlsx", string(people))
	args := []string{"batch", "in.xlsx", "--recipe", "invite.yaml", "--approval", "auto", "--out"}

	for out, want := range map[string]string{"mine.xlsx": "is not a file of results", "{{today}}.xlsx": "takes no {{today}}"} {
		assert.Contains(t, u.run(3, append(args, out)...).log.String(), want)
	}
	for range 2 {
		u.run(0, append(args, "out.xlsx")...)
		rows := u.sheet("out.xlsx")
		require.Len(t, rows, 3)
		assert.Equal(t, [][]string{{"Name", "Code", "status"}, {"=Ann", "007", "passed"}, {"Bob", "", "passed"}}, [][]string{rows[0][:3], rows[1][:3], rows[2][:3]})
		assert.Equal(t, []string{"=Ann", "Bob"}, site.Did())
	}
}

func TestADownloadAndTheOutputAreKeptUnderTheDateOfTheRunsZone(t *testing.T) {
	u := newUser(t)
	site := sitetest.New(t, map[string]string{"/": `<a href=/export>Export</a>`})
	export, err := xlsx.Write([]string{"Name", "Sum"}, [][]string{{"=Ann", "1.25"}, {"Bob", "2"}, {"Total", "3.25"}}, []bool{false, true})
	require.NoError(t, err)
	site.HandleFunc("/export", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="../x.xlsx"`)
		_, _ = w.Write(export)
	})
	u.write("export.yaml", "version: 3\ngoal: Export\nurl: "+site.URL+`
steps:
  - {tool: browser_click, target: {role: link, name: Export}, save_as: 'orders-{{today}}'}
  - {tool: read_file, args: {file: '*.xlsx'}, as: orders}
answer: '{{sum(orders, number(.Sum))}}'`)
	// At any time, one of these two zones has another date than UTC.
	zone := map[bool]string{true: "Pacific/Pago_Pago", false: "Pacific/Kiritimati"}[time.Now().UTC().Hour() < 10]
	location, err := time.LoadLocation(zone)
	require.NoError(t, err)
	today := time.Now().In(location).Format(time.DateOnly)
	args := []string{"replay", "export.yaml", "--json", "--timezone", zone, "--downloads", "kept", "--output"}

	assert.Contains(t, u.run(3, append(args, "{{date}}.xlsx")...).log.String(), "--output takes {{today}}, and not {{date}}")
	assert.Equal(t, "3.25", u.run(0, append(args, "rows-{{today}}.xlsx")...).result().Answer)
	want := [][]string{{"Name", "Sum"}, {"=Ann", "1.25"}, {"Bob", "2"}}
	assert.Equal(t, want, u.sheet("rows-"+today+".xlsx"))
	kept, err := os.ReadFile(filepath.Join(u.dir, "kept", "orders-"+today+".xlsx"))
	require.NoError(t, err)
	assert.Equal(t, export, kept)

	u.write("export.yaml", "version: 3\ngoal: Export\nurl: "+site.URL+"\nsteps: [{tool: read_file, args: {file: '*.xlsx'}, as: orders}]")
	u.run(1, append(args, "rows-{{today}}.xlsx")...)
	assert.Equal(t, want, u.sheet("rows-"+today+".xlsx"), "a run with no data must leave the table")
}
