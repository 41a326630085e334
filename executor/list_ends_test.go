package executor_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

func TestATablesFootIsNoRecordAndIsNeverLostInSilence(t *testing.T) {
	s := open(t, "")
	const head, body = `<table><thead><tr><th>Name<th>City<th>Sum</thead>`, `<tbody><tr><td>Ann<td>Oslo<td>5<tr><td>Bob<td>Rome<td>7</tbody>`
	const total, cy, both = `<tfoot><tr><td>Total<td><td>12</tfoot>`, `<tfoot><tr><td>Cy<td>Bern<td>3</tfoot>`, "Ann|Oslo|5 Bob|Rome|7"
	// A table that scrolls between a fixed head and foot repeats both with no height.
	const flat = `<tr><th style="padding: 0"><div style="height: 0; overflow: hidden">Name</div><th style="padding: 0"><th style="padding: 0">`
	const scrolling = head + `</table><div><table><thead>` + flat + `<tfoot>` + flat + body + `</table></div><table><tfoot><tr><th>Name<th>City<th>Sum`
	for name, c := range map[string]struct {
		html                string
		foot                any
		want, says, failure string
	}{
		"a total":            {html: head + body + total, want: both, says: `"Sum":"12"`},
		"a total that spans": {html: head + `<tfoot><tr><th colspan=2>Total<td>12</tfoot>` + body, want: both, says: `"Sum":"12"`},
		"a foot apart":       {html: head + `</table><table>` + body + `</table><table>` + total, want: both, says: `"Sum":"12"`},
		"headings apart":     {html: scrolling, want: both},
		"a total of nothing": {html: head + `<tfoot><tr><td>Total<td><td>0.00`, says: `"Sum":"0.00"`},
		"a record":           {html: head + body + cy, failure: `"foot": true`},
		"only a record":      {html: head + cy, failure: `"foot": true`},
		"a record wanted":    {html: head + body + cy, foot: true, want: both + " Cy|Bern|3"},
		"only one wanted":    {html: head + cy, foot: true, want: "Cy|Bern|3"},
		"a record unwanted":  {html: head + body + cy, foot: false, want: both, says: "Bern"},
	} {
		s.show(name, c.html)
		outcome, err := s.Do(t.Context(), call("read_table", args{"target": s.ref("table"), "foot": c.foot}), nil)
		if c.failure != "" {
			assert.ErrorContains(t, err, c.failure, name)
		} else if assert.NoError(t, err, name) {
			assert.Equal(t, c.want, strings.Join(s.rows(outcome), " "), name)
			assert.Contains(t, outcome.String(), c.says, name)
		}
	}

	s.show("other tools", head+body+total)
	list, err := s.readList(nil, "name", "Ann", "sum", "5")
	assert.NoError(t, err)
	assert.Equal(t, []string{"Ann|5|", "Bob|7|"}, s.rows(list))
	assert.JSONEq(t, `"12"`, string(s.must(call("read_text", args{"target": `row "Total"`, "column": "Sum"})).Data))
}

func TestARowThatADeletionMovesOntoAnEarlierPageIsNotSkipped(t *testing.T) {
	for name, c := range map[string]struct {
		start, deleted string
		beforePage     int
	}{
		"from the first page":     {"/list?n=0", "A", 1},
		"at the end of a page":    {"/list?n=0", "C", 3},
		"from a page in between":  {"/list?n=0", "E", 2},
		"where a script turns it": {"/app", "B", 2},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, "")
			all := strings.Fields("A B C D E F G H I J K")
			rest := slices.DeleteFunc(slices.Clone(all), func(row string) bool { return row == c.deleted })
			var isDeleted atomic.Bool
			servePages(s, false, func(page int) []string {
				if isDeleted.CompareAndSwap(false, page == c.beforePage); isDeleted.Load() {
					return rest
				}
				return all
			}, nil)
			outcome := s.visit(c.start).must(call("read_table", args{"next": "auto"}))
			assert.Equal(t, rest, s.rows(outcome))
			assert.False(t, outcome.Partial, outcome.String())
		})
	}
}

func TestLookingBackOverAListThatHoldsStillCostsTwoPagesAtMost(t *testing.T) {
	s := open(t, "")
	var requests atomic.Int32
	servePages(s, false, func(int) []string {
		age := int(requests.Add(1))
		return strings.Fields(sitetest.Repeat(18, func(i int) string { return fmt.Sprintf(" N%d<td>%ds", i, age+i) }))
	}, nil)
	outcome := s.visit("/list?n=0").must(call("read_table", args{"next": "auto"}))
	assert.Len(t, s.rows(outcome), 18)
	assert.False(t, outcome.Partial, outcome.String())
	assert.EqualValues(t, 6+2+1, requests.Load(), "six pages, two of them again, and the way back to the first")
}

func TestAListFallsShortOfATotalBesideItsPagerAndNotOfASum(t *testing.T) {
	s := open(t, "")
	const deadPager = `<ul><li><span>%s</span><li>1<li>2<li>3</ul>`
	three := tableOf("Ann", "Bob", "Cy")
	for name, c := range map[string]struct{ html, stopped string }{
		"a total of items": {three + fmt.Sprintf(deadPager, "Total 8 items"), "Total 8 items"},
		"a bare total":     {three + fmt.Sprintf(deadPager, "Total: 8"), "Total: 8"},
		"a cart":           {three + `<p>Total 8 items</p><p>Total: 63</p>`, ""},
	} {
		s.show(name, c.html)
		outcome := s.must(call("read_table", args{"next": "auto"}))
		assert.Contains(t, outcome.Stopped, c.stopped, name)
		assert.Equal(t, c.stopped != "", outcome.Partial, name)
	}
}

func TestAutoPressesAFormsButtonOnlyIfItAsksForTheRestOfTheList(t *testing.T) {
	s := open(t, "")
	all := strings.Fields("A B C D E F G")
	s.HandleFunc("/recent", func(w http.ResponseWriter, r *http.Request) {
		from, _ := strconv.Atoi(r.FormValue("offset"))
		html := `<form method=post>` + tableOf(all[from:min(from+3, len(all))]...)
		if from+3 < len(all) {
			html += fmt.Sprintf(`<button name=offset value=%d>less recent &gt;&gt;</button>`, from+3)
		}
		sitetest.Write(w, html)
	})
	outcome := s.visit("/recent").must(call("read_table", args{"next": "auto"}))
	assert.Equal(t, all, s.rows(outcome))
	assert.False(t, outcome.Partial, outcome.String())

	s.show("wizard", `<form method=post action=/recent>`+tableOf("Ann", "Bob")+`<button name=step value=2>Continue &gt;&gt;</button>`)
	outcome = s.must(call("read_table", args{"next": "auto"}))
	assert.Equal(t, []string{"Ann", "Bob"}, s.rows(outcome))
	assert.Contains(t, outcome.Stopped, "may lead to more")
}

func TestAPageThatIsUnavailableIsWaitedForOnlyIfItSaysHowLong(t *testing.T) {
	s := open(t, "")
	var retryAfter atomic.Value
	var asked atomic.Int32
	all := strings.Fields("A B C D E")
	servePages(s, true, func(int) []string { return all }, func(page int, w http.ResponseWriter) bool {
		if page == 0 || asked.Add(1) > 1 {
			return true
		}
		w.Header().Set("Retry-After", retryAfter.Load().(string))
		w.WriteHeader(http.StatusServiceUnavailable)
		return false
	})
	for _, start := range []string{"/list?n=0", "/app"} {
		for header, isWaitedFor := range map[string]bool{"1": true, "Wed, 21 Oct 2015 07:28:00 GMT": true, "": false} {
			asked.Store(0)
			retryAfter.Store(header)
			outcome := s.visit(start).must(call("read_table", args{"next": "auto"}))
			if isWaitedFor {
				assert.Equal(t, all, s.rows(outcome), start, header)
				assert.Empty(t, outcome.Stopped, start, header)
				assert.EqualValues(t, 2, asked.Load(), start, header)
			} else {
				assert.Contains(t, outcome.Stopped, "HTTP 503", start)
				assert.EqualValues(t, 1, asked.Load(), start)
			}
		}
	}
}
