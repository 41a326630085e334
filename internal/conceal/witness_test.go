package conceal_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/conceal"
)

func TestAValueThatTheBrowserHoldsIsATokenUnlessItNamesARecord(t *testing.T) {
	const (
		random = "9f8e7d6c5b4a"
		uuid   = "3f2b8c1e-7a4d-4e9b-b1c2-9f8e7d6c5b4a"
		commit = "23e19e6a9f8e7d6c5b4a9f8e7d6c5b4a9f8e7d6c"
	)
	cookie := func(name, value string) conceal.Held { return conceal.Held{Name: name, Value: value, Cookie: true} }
	for name, c := range map[string]struct {
		held                conceal.Held
		order, before, page string // in which @ stands for the value
		isToken             bool
	}{
		"a cookie of any name":           {held: cookie("s", random), page: "/a?id=1&s=@ /a?id=2&s=@", isToken: true},
		"beside a search":                {held: cookie("s", random), page: "/a?s=@ /find?s=shoes", isToken: true},
		"a session's cookie with a UUID": {held: cookie("app_session", uuid), page: "/a?id=@", isToken: true},
		"an anti-forgery field":          {held: conceal.Held{Name: "csrfmiddlewaretoken", Value: commit}, page: "/a?k=@", isToken: true},
		"a stored key":                   {held: conceal.Held{Name: "access_token", Value: random}, page: "/a?k=@", isToken: true},
		"a hidden ID":                    {held: conceal.Held{Name: "order", Value: random}, page: "/a?order=@"},
		"a remembered UUID":              {held: cookie("org", uuid), page: "/a?org=@"},
		"a remembered commit":            {held: cookie("ref", commit), page: "/a?ref=@"},
		"a remembered ID":                {held: cookie("last", random), page: "/a?orderId=@"},
		"one record of a list":           {held: cookie("last", random), page: "/a?doc=@ /a?doc=1a2b3c4d5e6f"},
		"one record of the page before":  {held: cookie("last", random), before: "/a?doc=@ /a?doc=1a2b3c4d5e6f", page: "/a?doc=@"},
		"what the run searched for":      {held: cookie("last", random), order: `{"text":"@"}`, page: "/a?q=@"},
		"a preference":                   {held: cookie("tz", "Europe/Berlin"), page: "/a?tz=@"},
		"a slug":                         {held: cookie("campaign", "summer-sale-2026"), page: "/a?c=@"},
	} {
		with := func(text string) []byte { return []byte(strings.ReplaceAll(text, "@", c.held.Value)) }
		var witness conceal.Witness
		witness.Asked(with(c.order))
		witness.Saw(with(c.before), true, nil)
		tokens := witness.Saw(with(c.page), true, []conceal.Held{c.held})
		line := conceal.Line(string(with(c.page)), nil, tokens...)
		assert.Equal(t, c.isToken, !strings.Contains(line, c.held.Value), "%s: %s", name, line)
	}
}

func TestASessionsNextTokenIsNoOtherRecord(t *testing.T) {
	var witness conceal.Witness
	witness.Asked(nil)
	for _, token := range []string{"9f8e7d6c5b4a", "1a2b3c4d5e6f"} {
		assert.Equal(t, []string{token}, witness.Saw([]byte("/a?s="+token), true, []conceal.Held{{Name: "s", Value: token, Cookie: true}}))
	}
}
