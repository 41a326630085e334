package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
)

func TestAnAddressIsKnownInEachOfItsSpellingsAndNoOtherIs(t *testing.T) {
	seen := ledger.Addresses{}.With(`link url="https://sea.test/tides/" and https://sea.test/p?id=7&n=2&utm_source=feed, ` +
		"https://wiki.test/wiki/Tide_(sea) https://wiki.test/wiki/%E6%BD%AE%E6%B1%90 https://app.test/ui/#/orders/7 www.moon.test/phases")
	for text, isSeen := range map[string]bool{
		"https://sea.test/tides":                       true,
		"See https://sea.test/tides#spring.":           true,
		"(**https://sea.test/tides**), _and_ so on":    true,
		`[Tides](https://sea.test/tides/ "Title")`:     true,
		"<HTTP://WWW.Sea.test/tides>":                  true,
		"|https://sea.test/tides|":                     true,
		"“https://sea.test/tides”":                     true,
		"见https://sea.test/tides了解更多。":                 true,
		"https://sea.test":                             true,
		"https://sea.test/p?id=7&amp;n=2":              true,
		`[x](https://wiki.test/wiki/Tide\_(sea))`:      true,
		"https://wiki.test/wiki/潮汐：":                   true,
		"https://app.test/ui/#/orders/7":               true,
		"https://moon.test/phases":                     true,
		"https://sea.test/tide":                        false,
		"https://sea.test/Tides":                       false,
		"https://sea.test/tides/2":                     false,
		"https://sea.test/tides?page=2":                false,
		"https://sea.test/p?id=8&n=2":                  false,
		"https://sea.test:8443/tides":                  false,
		"https://sea.test.other.test/tides":            false,
		"https://sea.test@other.test/tides":            false,
		"https://wiki.test/wiki/月亮":                    false,
		"https://app.test/ui/#/orders/8":               false,
		"HTTPS://other.test":                           false,
		"at www.other.test":                            false,
		"[https://sea.test/tides](https://other.test)": false,
	} {
		found := weburl.In(text)
		assert.NotEmpty(t, found, text)
		assert.Equal(t, isSeen, len(seen.Lacks(found)) == 0, text)
	}
	assert.Empty(t, weburl.In("Begin it with https://. Awww.That is all of www."))
}

func TestAddressesAreFoundAtAnyDepthOfData(t *testing.T) {
	found := ledger.AddressesInData([]byte(`{"a":[{"b":["x\nhttps://one.test/a, y"]}],"https:\/\/two.test":7}`))
	assert.Equal(t, []string{"https://one.test/a", "https://two.test"}, found)
}

func TestAnAddressIsCheckedToItsEnd(t *testing.T) {
	seen := ledger.Addresses{}.With(`url="https://wiki.test/Moore's_law" https://wiki.test/Ohm%27s_law https://sea.test/p?id[]=7 https://sea.test/q?f%5Bid%5D=7 ` +
		`https://sea.test/tides https://wiki.test/2024年`)
	for text, isSeen := range map[string]bool{
		"https://wiki.test/Moore's_law":           true,
		"https://wiki.test/Moore%27s_law":         true,
		"https://wiki.test/Ohm's_law":             true,
		"https://sea.test/q?f[id]=7":              true,
		"https://sea.test/p?id%5B%5D=7":           true,
		"'https://sea.test/tides', it says":       true,
		"https://sea.test/tides's second part":    true,
		"https://sea.test/tides[1]":               true,
		"https://sea.test:443/tides":              true,
		"https://wiki.test/2024年":                 true,
		"https://wiki.test/Moore's_lie":           false,
		"https://sea.test/p?id[]=8":               false,
		"https://sea.test/tides,https://no.test/": false,
	} {
		assert.Equal(t, isSeen, len(seen.Lacks(weburl.In(text))) == 0, text)
	}
}
