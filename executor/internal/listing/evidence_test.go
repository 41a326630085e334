package listing_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor/internal/listing"
	"github.com/graphrun/graphrun/internal/shape"
)

func TestAFootIsASummaryUnlessItReadsLikeARecord(t *testing.T) {
	body := [][]string{{"Ann", "Oslo", "5", ""}, {"Bob", "Rome", "7", "late"}}
	for _, c := range []struct {
		foot                string
		underRows, onItsOwn bool
	}{
		{"Total||12|", false, false},
		{"Total|Total|$12.00|", false, false},
		{"Total|2 cities|12 kg|1", false, true},
		{"Total|0|0.00|0", false, false},
		{"Total||12|EUR", false, true},
		{"Cy|Bern|3|", true, true},
		{"Cy|Bern|0|late", true, true},
	} {
		row := strings.Split(c.foot, "|")
		assert.Equal(t, c.underRows, listing.ReadsLikeARecord(row, body), c.foot)
		assert.Equal(t, c.onItsOwn, listing.ReadsLikeARecord(row, nil), "%s with no body", c.foot)
	}
}

func TestALooseTotalCountsOnlyWhereThePagerBearsItOut(t *testing.T) {
	for _, c := range []struct {
		lines   string
		isPaged bool
		want    int
	}{
		{"Total 63 items|1|2|3", true, 63},
		{"Total 63|1|2|3", false, 63},
		{"Total: 63|1|2|3", true, 63},
		{"63 items|1|2|3", true, 63},
		{"63 orders in total|/ 3", false, 63},
		{"Insgesamt 1.263 Bestellungen|1|2|51", true, 1263},
		{"共 63 项|1|2|3", true, 63},
		{"Total 63 items", true, 63},
		{"Total: 630|Total 63 items|1|2|3", true, 63},

		{"Total 63 items", false, 0},
		{"Total: 63", true, 0},
		{"Total 63 kg", true, 0},
		{"Total: 630|1|2|3", true, 0},
		{"Total: $63|1|2|3", true, 0},
		{"Total: 63.50|1|2|3", true, 0},
		{"Total 25 items", true, 0},
		{"Cart: 63 items|1|2|3", true, 0},
		{"63 items selected|1|2|3", true, 0},
		{"Updated 63 minutes ago|1|2|3", true, 0},
		{"Total 60+ items|1|2|3", true, 0},
	} {
		total, _ := listing.Pages{}.TotalBesidePager(lines(strings.Split(c.lines, "|")...), 25, c.isPaged)
		assert.Equal(t, c.want, total, c.lines)
	}
	total, _ := pagesOf("A B C | D E F", 0).TotalBesidePager(lines("Total 7", "1", "2", "3"), 1, true)
	assert.Equal(t, 7, total, "on a last page that is short")
}

// rowsOf reads "A,1 B,2" as two rows of two values.
func rowsOf(written string) (items []listing.Item) {
	for text := range strings.FieldsSeq(written) {
		item := listing.Item{Text: text}
		for value := range strings.SplitSeq(text, ",") {
			item.Record = append(item.Record, shape.Member{Value: value})
		}
		items = append(items, item)
	}
	return items
}

func TestAPageHasMovedUpOnlyIfItEndsWithAnotherRow(t *testing.T) {
	pages := listing.Pages{{Items: rowsOf("A,open,1s B,open,2s C,open,3s")}}
	for now, want := range map[string]bool{
		"A,open,1s B,open,2s C,open,3s": false,
		"A,open,7s B,open,8s C,open,9s": false,
		"A,open,1s B,open,2s C,done,3s": false,
		"N,open,0s A,open,1s B,open,2s": false,
		"B,open,2s C,open,3s D,open,4s": true,
		"A,open,7s B,open,8s D,open,9s": true,
		"A,open,1s B,open,2s":           true,
		"":                              true,
	} {
		assert.Equal(t, want, pages.MovedUp(0, rowsOf(now)), now)
	}
	for length, want := range map[int][]int{2: {0}, 3: {1, 0}, 4: {2, 1, 0}, 100: {66, 33, 0}} {
		assert.Equal(t, want, make(listing.Pages, length).Samples())
	}
}

func TestANoIsBelievedOnlyIfItIsAboutWhatAListHolds(t *testing.T) {
	for _, c := range []struct {
		heading, text string
		isBelieved    bool
	}{
		{"Inbox", "There are no new messages", true},
		{"Inbox", "No data available in table", true},
		{"Inbox", "No matching records found", true},
		{"Inbox", "No activity yet", true},
		{"Inbox", "None", true},
		{"Mail", "You have no mail", true},
		{"Übersicht", "Keine Bestellungen gefunden", true},
		{"Commandes", "Aucune commande", true},
		{"Обзор", "Нет заказов", true},
		{"注文一覧", "注文がありません", true},
		{"订单管理", "没有订单", true},

		{"Orders", "You have no licence for orders", false},
		{"Orders", "Your account has no subscription", false},
		{"Orders", "No token", false},
		{"Orders", "Sorry, no can do", false},
		{"Orders", "The database gave no answer", false},
		{"Orders", "You don't have any role in this shop", false},
		{"Orders", "Exit code 0", false},
		{"Orders", "Ask your administrator", false},
		{"No licence", "You have no licence", false},
		{"Bestellungen", "Keine Lizenz für Bestellungen", false},
		{"Заказы", "Нет лицензии", false},
		{"订单管理", "没有许可", false},
	} {
		around := listing.Around{Lines: append(lines(c.text), listing.Line{Text: c.heading, Kind: "heading"})}
		assert.Equal(t, c.isBelieved, listing.EmptyList{Around: around}.Problem() == nil, c.text)
	}
}

func TestAnUnknownTextIsHarmlessOnlyIfItIsKnownToStandThere(t *testing.T) {
	written := listing.Usual("Manage your team, all 12 of them. | Help")
	assert.NoError(t, listing.EmptyList{Around: listing.Around{Lines: lines("Manage your team, all 3 of them.")}, Usual: &written}.Problem())

	many := strings.Fields("one two three four five six seven eight nine ten")
	recorded := listing.UsualOf(listing.Around{Lines: lines(many...)})
	assert.NoError(t, listing.EmptyList{Around: listing.Around{Lines: lines(many...)}, Usual: &recorded}.Problem())
	assert.Error(t, listing.EmptyList{Around: listing.Around{Lines: append(lines("Pääsy estetty"), lines(many...)...)}, Usual: &recorded}.Problem())
}
