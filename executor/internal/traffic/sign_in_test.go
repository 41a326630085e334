package traffic_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor/internal/traffic"
)

func TestASaveThatEndsAtASignInIsRefusedUnlessItFirstLedWhereOneThatWorksLeads(t *testing.T) {
	const site = "https://example.org"
	for firstLanding, want := range map[string]traffic.Ending{
		"/login":                 traffic.Refused,
		"/gate?next=/t/7":        traffic.Refused,
		"/auth/start":            traffic.Refused,
		"/t/7":                   traffic.Unknown,
		"/tickets?notice=closed": traffic.Unknown,
	} {
		save := traffic.Request{
			Via: traffic.Document, Method: http.MethodPost, URL: site + "/t/7/close", Page: site + "/t/7",
			Status: http.StatusSeeOther, FirstLanding: site + firstLanding, Landing: site + "/login",
		}
		ending, reason := traffic.Judge(save)
		assert.Equal(t, want, ending, firstLanding)
		assert.True(t, traffic.AsksForSignIn(save.URL, save.Status, reason), firstLanding)
	}
}

func TestA401AsksForASignInUnlessItAnswersOne(t *testing.T) {
	assert.True(t, traffic.AsksForSignIn("https://example.org/api/tickets/7", http.StatusUnauthorized, ""))
	assert.False(t, traffic.AsksForSignIn("https://example.org/api/login", http.StatusUnauthorized, ""))
	assert.False(t, traffic.AsksForSignIn("https://example.org/api/tickets/7", http.StatusForbidden, ""))
}
