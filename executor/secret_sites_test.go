package executor

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASiteIsTheSecretsOwnOnlyIfTheStartSiteRedirectsThereToSignIn(t *testing.T) {
	const home = "https://app.example.com/"
	for _, test := range []struct {
		asked, shown string
		isOwn        bool
	}{
		{"https://accounts.example.com/", "https://accounts.example.com/", true},
		{home + "private", "https://id.test/oauth2/authorize?client_id=1", true},
		{home + "private?next=" + home, "https://id.test/?return=https%3A%2F%2Fapp.example.com%2F", true},
		{"", "https://id.test/login", true}, // by a script
		{home + "manual", "https://docs.test/authors", false},
		{"https://id.test/login", "https://id.test/login", false},
		{home + "out?to=https%3A%2F%2Fid.test%2Flogin", "https://id.test/login", false},
		{home + "out?to=https://short.test/x", "https://id.test/login", false},
		{home + "out/id.test", "https://id.test/login", false},
		{"https://example.com.evil.test/", "https://example.com.evil.test/login", false},
		{"https://app.example.com:8443/", "https://app.example.com:8443/", false},
	} {
		sites := secretSites{SecretMemory: &SecretMemory{}}
		sites.opening(home)
		sites.moved("about:blank", home)
		if test.asked != "" {
			sites.opening(test.asked)
			sites.asked = []string{test.asked}
		}
		sites.moved(home, test.shown)
		assert.Equal(t, test.isOwn, sites.isOwn(test.shown), test)
	}
}
