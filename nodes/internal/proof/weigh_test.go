package proof_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/patterns"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/nodes/internal/proof"
)

// factsAfter returns the facts of a run that has typed a name, and pressed a button that turned one page into another.
func factsAfter(before, after sight.Sight, appeared ...string) proof.Facts {
	var record proof.Record
	record.Call(executor.Outcome{Deed: executor.Filled, Typed: []string{"Ann Smith"}}, false)
	change := executor.Change{Appeared: append(after.Beyond(before), appeared...), Gone: before.Beyond(after)}
	record.Call(executor.Outcome{Deed: executor.Pressed, Before: before, Change: change}, false)
	return proof.Facts{Record: record, Page: after, Before: &before, Retrieved: func(string) (bool, bool) { return false, false }}
}

func TestAfterADeedOneQuoteMustBeNews(t *testing.T) {
	before := sight.Sight{Lines: []string{"Your profile", "Bob | admin", "Items: 2"}, Values: []string{"Ann Smith"}}
	after := sight.Sight{Lines: []string{"Your profile", "Items: 3", "Unsaved changes"}, Values: []string{"Ann Smith"}}
	facts := factsAfter(before, after, "Profile kept")
	for _, test := range []struct {
		quotes []string
		why    string
	}{
		{[]string{"Items: 3"}, ""},
		{[]string{"Profile kept"}, ""},
		{[]string{`gone: "Bob"`}, ""},
		{[]string{"Your profile", "Items: 3"}, ""},
		{nil, "no evidence"},
		{[]string{"Your profile"}, "is news"},
		{[]string{"Ann Smith"}, "is news"},
		{[]string{"saved changes"}, "does not show"},
		{[]string{"Items: 3", "Thank you"}, "does not show"},
		{[]string{`gone: "Your profile"`}, "does not show"},
		{[]string{"Items: {{#}}"}, "almost any page"},
		{[]string{"e"}, "almost any page"},
	} {
		if err := proof.Weigh(test.quotes, facts); test.why == "" {
			assert.NoError(t, err, test.quotes)
		} else {
			assert.ErrorContains(t, err, test.why, test.quotes)
		}
	}
}

func TestAToastIsStillNewsOnceItHasGone(t *testing.T) {
	facts := factsAfter(sight.Of("Contacts"), sight.Of("Contacts"), "Contact saved")
	facts.Record.Change(executor.Change{Gone: []string{"Contact saved"}})
	assert.NoError(t, proof.Weigh([]string{"Contact saved"}, facts))
}

func TestForeseenWordsDoNotPassInsideALineThatNoOneHasRead(t *testing.T) {
	for _, test := range []struct {
		line, quote string
		passes      bool
	}{
		{"Saved", "Saved", true},
		{"Saved at 10:45 by you", "Saved", true},
		{"7 | Ann Smith | admin | today", "Ann Smith", true},
		{"Your profile Saved", "Saved", true},
		{"Not saved", "saved", false},
		{"Ann Smith is taken", "Ann Smith", false},
		{"The user could not be created", "created", false},
	} {
		facts := factsAfter(sight.Of("Your profile"), sight.Of("Your profile", test.line))
		facts.Foreseen = true
		assert.Equal(t, test.passes, proof.Weigh([]string{test.quote}, facts) == nil, test.line)
	}
}

func TestAFailedRequestBlocksUntilItsRouteSucceeds(t *testing.T) {
	failed := executor.Request{Method: "POST", URL: "https://shop.test/pay?try=1", Status: 500}
	safe, err := patterns.Compile("safe", []string{"^/pay$"})
	require.NoError(t, err)
	for name, test := range map[string]struct {
		requests []executor.Request
		safe     patterns.List
		blocks   bool
	}{
		"it failed":              {requests: []executor.Request{failed}, blocks: true},
		"another path succeeded": {requests: []executor.Request{failed, {Method: "POST", URL: "https://shop.test/log", Status: 200}}, blocks: true},
		"a second try succeeded": {requests: []executor.Request{failed, {Method: "POST", URL: "https://shop.test/pay?try=2", Status: 200}}},
		"it is safe":             {requests: []executor.Request{failed}, safe: safe},
		"it was another site's":  {requests: []executor.Request{{Method: "POST", URL: "https://ads.test/", Status: 500, OtherSite: true}}},
	} {
		var record proof.Record
		record.Change(executor.Change{Requests: test.requests})
		assert.Equal(t, test.blocks, len(record.Blocking(test.safe)) > 0, name)
	}
}
