package agent_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/planner"
)

func all(pattern, text string) []string {
	var found []string
	for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, m[1])
	}
	return found
}

func TestLongAddressesComeOutByteForByte(t *testing.T) {
	href := func(i int) string {
		return fmt.Sprintf("/item?id=%d&sig=%s&x=a%%2Fb", i, strings.Repeat(fmt.Sprintf("%04X", i*7919), 50))
	}
	r := newTrial(t, "<ul>"+sitetest.Repeat(20, func(i int) string { return fmt.Sprintf(`<li><a href="%s">Item %d</a>`, href(i), i) })+"</ul>", func(p Prompt) any {
		switch {
		case p.Kind == "extract":
			links := all(`link "Item \d+" url="([^"]+)"`, p.Page())
			links[3] = strings.ReplaceAll(links[3], "&", "&amp;") // a slip that can be mended
			return Extraction(links, "Item 20")
		case p.N == 0:
			return Plan(Read())
		}
		return Pass("Twenty links.", "Item 1")
	})
	var links []string
	require.NoError(t, json.Unmarshal(r.pass().Data, &links))
	require.Len(t, links, 20)
	for i, link := range links {
		assert.Equal(t, r.site.URL+href(i+1), link)
	}
}

func TestThePagesOfATableAddUp(t *testing.T) {
	for name, pages := range map[string]int{"all of them": 5, "only some": 2} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, "", func(p Prompt) any {
				if p.N > 0 {
					return Pass("Read.", "Part 101")
				}
				read := Call("read_table", "target", p.Ref("table"))
				calls := []Object{read, read} // a page read twice counts once
				for range pages - 1 {
					calls = append(calls, Click(`link "Next"`), read)
				}
				return Plan(Retrieve(calls...))
			})
			r.site.HandleFunc("/parts", func(w http.ResponseWriter, req *http.Request) {
				page, _ := strconv.Atoi(req.FormValue("page"))
				html := "<h1>Parts</h1><table><tr><th>Name" + sitetest.Repeat(100, func(i int) string { return fmt.Sprint("<tr><td>Part ", page*100+i) }) + "</table>"
				if page < 4 {
					html += fmt.Sprintf(`<a href="?page=%d">Next</a>`, page+1)
				}
				sitetest.Write(w, html)
			})
			r.goal.URL = r.site.URL + "/parts"
			result := r.run()
			require.Len(t, result.Extracted, 1)
			assert.Equal(t, pages < 5, result.Extracted[0].Partial)
			assert.JSONEq(t, "["+sitetest.Repeat(100*pages, func(i int) string { return fmt.Sprintf(`,{"Name":"Part %d"}`, i) })[1:]+"]", string(result.Extracted[0].Data))
			if pages < 5 {
				assert.Contains(t, result.Reason, "only a part of the list")
				return
			}
			assert.Equal(t, planner.Passed, result.Status, result.Reason)
			assert.JSONEq(t, string(result.Extracted[0].Data), string(result.Data))
			assert.Equal(t, 2, result.Usage.ModelCalls)
		})
	}
}

func TestALongListIsReadWholeInChunksOrMarkedPartial(t *testing.T) {
	list := "<ul>" + sitetest.Repeat(500, func(i int) string { return fmt.Sprintf("<li>Item-%d %s", i, strings.Repeat("<b>tag</b> ", 40)) }) + "</ul>"
	for name, c := range map[string]struct{ whole, spoiled bool }{"whole": {true, false}, "one chunk fails": {true, true}, "one call": {}} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, list, func(p Prompt) any {
				switch {
				case p.Kind == "extract" && c.spoiled && strings.Contains(p.Page(), "Item-250 "):
					return "no JSON here"
				case p.Kind == "extract":
					return Extraction(Object{"items": all(`(Item-\d+)`, p.Page())})
				case p.N == 0:
					return Plan(Object{"type": "retrieval", "description": "All items", "whole": c.whole})
				}
				return Pass("Read.", "Item-1")
			})
			result := r.run()
			items, complete := all(`(Item-\d+)`, string(result.Data)), c.whole && !c.spoiled
			assert.Equal(t, complete, result.Status == planner.Passed, result.Reason)
			assert.Equal(t, !complete, result.Extracted[0].Partial)
			assert.Equal(t, complete, len(items) == 500 && items[499] == "Item-500")
			for _, prompt := range r.model.Prompts("") {
				assert.Less(t, prompt.Size, 40_000)
			}
		})
	}
}

func TestAnInventedQuoteOrAddressIsRejectedAndThenFails(t *testing.T) {
	for want, extraction := range map[string]Object{
		"does not have the quote":   Extraction("cheap", "Price: 1"),
		"does not have the address": Extraction(Object{"url": "http://127.0.0.1:1/offer"}, "Price: 99"),
	} {
		t.Run(want, func(t *testing.T) {
			r := newTrial(t, `<p>Price: 99</p>`, func(p Prompt) any {
				switch {
				case p.Kind == "extract":
					return extraction
				case p.N == 0:
					return Plan(Read())
				}
				return GiveUp("failed", "No luck.")
			})
			result := r.run()
			assert.Equal(t, planner.Failed, result.Status)
			assert.Empty(t, result.Extracted)
			require.Len(t, r.model.Prompts("extract"), 3)
			assert.Contains(t, r.model.Prompts("extract")[1].User, want)
			assert.Contains(t, r.lastPlan(), want)
		})
	}
}

func TestShortPagesCostOneCallAndKeepTheirOwnSources(t *testing.T) {
	rooms := []string{"Amber", "Birch", "Cedar"}
	r := newTrial(t, `<a href="/Amber">Amber</a> <a href="/Birch">Birch</a> <a href="/Cedar">Cedar</a>`, func(p Prompt) any {
		switch {
		case p.Kind == "extract":
			name := p.Match(`Room (\w+)`)
			return Extraction(Object{"name": name}, "Room "+name)
		case p.N == 0:
			return Plan(Read(sitetest.Refs(p.Page(), `link "`)...))
		}
		return Pass("Three rooms.", "Room Birch")
	})
	for _, name := range rooms {
		r.site.Page("/"+name, "<h1>Room "+name+"</h1><p>It is free on Friday.")
	}
	result := r.pass()
	assert.Equal(t, 3, result.Usage.ModelCalls, "two plans and one extraction")
	require.Len(t, result.Extracted, len(rooms))
	for i, name := range rooms {
		assert.Equal(t, r.site.URL+"/"+name, result.Extracted[i].URL)
		assert.JSONEq(t, `{"name":"`+name+`"}`, string(result.Extracted[i].Data))
	}
}
