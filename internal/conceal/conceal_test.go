package conceal_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/conceal"
)

func TestASessionsTokenLeavesAnAddressAndAllElseStays(t *testing.T) {
	for address, want := range map[string]string{
		"https://a.test/o/7;jsessionid=A1B2C3.node1?tab=2":   "https://a.test/o/7?tab=2",
		"https://a.test/view.php?sid=9f8e7d6c5b4a&id=7":      "https://a.test/view.php?id=7",
		"/del?id=7&csrf_token=a%2Bb/c%3D#top":                "/del?id=7#top",
		"/a?x=1&_wpnonce=0a1b2c3d4e&PHPSESSID=abcd&y=2":      "/a?x=1&y=2",
		"https://a.test/(S(lit3py55t21z5v55vlm25s55))/o.asp": "https://a.test/o.asp",
		"https://a.test/cb#access_token=eyJhbGci.x-y&type=b": "https://a.test/cb#type=b",
		`opened "/list?sesskey=aBcDeFgHiJ", then left.`:      `opened "/list", then left.`,
		"See [Ann](https://a.test/u?sid=9f8e7d6c5b4a).":      "See [Ann](https://a.test/u).",
		"/story?sid=48213":                      "",
		"/agenda?session=keynote":               "",
		"/agenda?session=2026-03-04":            "",
		"/list?pageToken=CiAKGjBpNDd2Nmp2Zml2":  "",
		"/doc?id=9f8e7d6c5b4a9f8e7d6c5b4a&v=12": "",
	} {
		if want == "" {
			want = address
		}
		assert.Equal(t, want, conceal.Line(address, nil))
	}
}

func TestAValueThatBelongsToARecordOrToAWantedLinkStaysInTheData(t *testing.T) {
	for data, stays := range map[string]bool{
		`["/sms?sid=SM9f8e7d6c", "/sms?sid=SM1a2b3c4d"]`:                  true,
		`"https://a.test/invite?token=9f8e7d6c"`:                          true,
		`["/o?id=1&sid=9f8e7d6c", "/o?id=2&sid=9f8e7d6c"]`:                false,
		`["/o?id=1&token=9f8e7d6c", "/o?id=2&token=9f8e7d6c"]`:            false,
		`["/o?id=1&sid=9f8e7d6c"]`:                                        false,
		`["/del?id=1&csrf=9f8e7d6c", "/del?id=2&csrf=1a2b3c4d"]`:          false,
		`["/1?sid=9f8e7d6c", "/2?sid=9f8e7d6c", "/3?sid=1a2b3c4d", "/4"]`: false,
	} {
		var tokens conceal.Tokens
		tokens.LearnData(json.RawMessage(data))
		clean := conceal.Rewrite(json.RawMessage(data), tokens.Dropped)
		assert.Equal(t, stays, strings.Contains(string(clean), "9f8e7d6c"), data)
	}
}

func TestAMarkedAddressGetsTheTokenOfAnotherDay(t *testing.T) {
	known := []string{"https://a.test/home;jsessionid=NEW1", "https://a.test/del?id=1&csrf=ONE1", "https://a.test/del?id=2&csrf=TWO2"}
	for recorded, want := range map[string]string{
		"/orders;jsessionid=OLD1?page=2": "/orders;jsessionid=NEW1?page=2",
		"/del?id=2&csrf=OLD1":            "/del?id=2&csrf=TWO2",
		"/orders?sid=9f8e7d6c&page=2":    "/orders?page=2",
	} {
		var tokens conceal.Tokens
		tokens.Learn(recorded)
		filled, err := conceal.Refill(tokens.Marked(recorded), known)
		require.NoError(t, err)
		assert.Equal(t, want, filled)
	}
	_, err := conceal.Refill("/del?id=3&csrf={{*}}", known)
	assert.ErrorContains(t, err, "2 values of csrf")
}

func TestAPasswordThatIsAlsoAWordSpoilsNoNameAndNoHost(t *testing.T) {
	mask := conceal.Replacer([]conceal.Password{{Value: "admin", Mask: "{{pw}}"}, {Value: `p "w" &d`, Mask: "{{other}}"}}, []string{"admin@a.test"})
	for text, want := range map[string]string{
		`typed "admin"`:                                             `typed "{{pw}}"`,
		`typed "p \"w\" &d" ?q=p+%22w%22+%26d`:                      `typed "{{other}}" ?q={{other}}`,
		"administrator admin@a.test https://admin.a.test {{admin}}": "administrator admin@a.test https://admin.a.test {{admin}}",
	} {
		assert.Equal(t, want, mask(text))
	}
}

func TestRewritingChangesACopyAndNoneOfOurOwnWords(t *testing.T) {
	type status string
	type record struct {
		Status status
		Tool   string
		Args   map[string]any
		Next   *record
		Data   json.RawMessage
	}
	with := func(text string) []record {
		return []record{{Status: "a", Tool: "a", Args: map[string]any{"a": []any{text, 1, nil}}, Next: &record{Data: json.RawMessage(`{"a":"` + text + `"}`)}}}
	}
	original := with("a")
	assert.Equal(t, with("A"), conceal.Rewrite(original, strings.ToUpper))
	assert.Equal(t, with("a"), original)
}
