package listing_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor/internal/listing"
)

func lines(texts ...string) (all []listing.Line) {
	for _, text := range texts {
		all = append(all, listing.Line{Text: text, Kind: listing.Plain})
	}
	return all
}

func TestACounterIsKnownInAnyLanguage(t *testing.T) {
	for text, total := range map[string]int{
		"1–25 of 63":                   63,
		"26 - 50 of 1,263 items":       1263,
		"(1-25/63)":                    63,
		"1 to 25 of 2000":              2000,
		"1–20 of 63":                   63,
		"Showing 25 of 63":             63,
		"63 results":                   63,
		"1 bis 25 von 1.263 Einträgen": 1263,
		"1 à 25 sur 1\u202f263":        1263,
		"Mostrando 1 a 25 de 63":       63,
		"Записи с 1 до 25 из 63":       63,
		"1–25 kaikkiaan 63":            63,
		"63 kayıttan 1 - 25 arası":     63,
		"63件中 1〜25件を表示":                63,
		"第 1-25 条，共 63 条":              63,
		"共 63 条":                       63,
		"\u200f١–٢٥ من ٦٣":             63,
		"Rows per page: 25 1–25 of 63": 63,
		"Showing 1 to 25 of 63 entries (filtered from 900 total entries)": 63,

		"1–25 of about 1,200":      0,
		"1–25 of 100+":             0,
		"1–25 of many":             0,
		"1–25 March 2026":          0,
		"1 to 25 of March, 2026":   0,
		"01-25-2026":               0,
		"25 of 100 seats used":     0,
		"25 of 63 rows selected":   0,
		"Step 2 of 4":              0,
		"$1–25, was $63":           0,
		"Ships in 2-3 days, 24/7":  0,
		"Open 9-17, 7 days a week": 0,
		"3 items":                  0,
	} {
		assert.Equal(t, total, listing.CountIn(lines(text), 25, 25).Total, text)
	}
	for _, text := range []string{"Page 2 of 7", "Seite 2 von 7", "第 2 / 7 页", "Page 2/7"} {
		count := listing.CountIn(lines(text), 25, 50)
		assert.Equal(t, []int{2, 7, 0}, []int{count.Page, count.Pages, count.Total}, text)
	}
}

// pagesOf reads "A B | B C" as two pages of two items.
func pagesOf(written string, total int) (pages listing.Pages) {
	for part := range strings.SplitSeq(written, "|") {
		page := listing.Page{Count: listing.Count{Total: total}}
		for text := range strings.FieldsSeq(part) {
			page.Items = append(page.Items, listing.Item{Text: text})
		}
		pages = append(pages, page)
	}
	return pages
}

func TestARowIsDroppedOnlyWhereThePagerItselfShowsItTwice(t *testing.T) {
	for _, c := range []struct {
		pages   string
		total   int
		want    string
		reread  []int
		isShort bool
	}{
		{pages: "A B | C D", want: "ABCD"},
		{pages: "A B | B C", want: "ABBC", reread: []int{0}},
		{pages: "A B | B C | C D", want: "ABBCCD", reread: []int{0, 1}},
		{pages: "A B B | B B C", want: "ABBBBC", reread: []int{0}},
		{pages: "A B | C A", want: "ABCA", reread: []int{0}},
		{pages: "A A B | C A", want: "AABCA"},
		{pages: "A B C | B C D", want: "ABCD", reread: []int{0}},
		{pages: "A B C | B C D", total: 6, want: "ABCBCD", reread: []int{0}},
		{pages: "A B | B C", total: 3, want: "ABC", reread: []int{0}},
		{pages: "P A | P B", total: 3, want: "PAB", reread: []int{0}},
		{pages: "A B | C", total: 4, want: "ABC", isShort: true},
		{pages: "A B | C A", total: 3, want: "ABCA", reread: []int{0}, isShort: true},
	} {
		pages := pagesOf(c.pages, c.total)
		got := ""
		for _, item := range pages.Joined() {
			got += item.Text
		}
		assert.Equal(t, c.want, got, c.pages)
		assert.Equal(t, c.reread, pages.ToReread(), c.pages)
		assert.Equal(t, c.isShort, pages.Shortfall() != nil, c.pages)
	}
}

func TestAnEmptyListIsBelievedBesideAnHonestMessageAndNotBesideARefusal(t *testing.T) {
	recorded := listing.UsualOf(listing.Around{Lines: lines("3 open, updated at 9:15", "You need permission to delete")})
	for text, isBelieved := range map[string]bool{
		"No orders yet":                            true,
		"You have no open tickets":                 true,
		"You don't have any access tokens":         true,
		"No failed jobs":                           true,
		"We couldn't find any orders":              true,
		"Nothing to show":                          true,
		"You're all caught up!":                    true,
		"0 results":                                true,
		"Keine Einträge vorhanden":                 true,
		"Aucun résultat":                           true,
		"暂无数据":                                     true,
		"0 open, updated at 10:40":                 true,
		"You need permission to delete":            true,
		"You have no permission":                   false,
		"You have no access to this project":       false,
		"You do not have the required rights.":     false,
		"No results: the list could not be loaded": false,
		"No internet connection":                   false,
		"Keine Berechtigung":                       false,
		"Нет доступа":                              false,
		"暂无权限":                                     false,
		"Ask your administrator":                   false,
	} {
		empty := listing.EmptyList{Around: listing.Around{Lines: lines(text)}, Usual: &recorded}
		assert.Equal(t, isBelieved, empty.Problem() == nil, text)
	}

	unrecorded := func(text string) error {
		return listing.EmptyList{Around: listing.Around{Lines: lines(text)}}.Problem()
	}
	assert.NoError(t, unrecorded("No orders today"))
	assert.ErrorContains(t, unrecorded("Pääsy estetty"), `"beside"`)
	assert.Error(t, unrecorded("You have no permission"))
}
