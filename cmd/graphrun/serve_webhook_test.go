//go:build server

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

func TestInTheServerWebhooksAreSignedWithAKeptSecretThatIsNotTheToken(t *testing.T) {
	u, hooks, site := newUser(t), newReceiver(t, false), sitetest.New(t, map[string]string{"/": "<h1>Hello</h1>"})
	u.write("greet.yaml", "{version: 3, goal: Greet, steps: [{check: {text: Goodbye}}]}")
	send := func() (*served, delivery) {
		s := u.serve("--recipes", u.dir)
		defer s.kill()
		run := s.submit(object{"recipe": "greet", "url": site.URL, "webhook": hooks.URL})
		s.call(200, "POST "+run+"/cancel", nil)
		for n := 1; ; n++ { // the last server's message may come again
			if sent := hooks.await(t, n, false)[n-1]; strings.Contains(sent.body, filepath.Base(run)) {
				return s, sent
			}
		}
	}

	s, first := send()
	secret, err := os.ReadFile(filepath.Join(u.state, "webhook.secret"))
	require.NoError(t, err)
	// The libraries for JavaScript and Python cut off this prefix, and decode the rest as padded base64.
	require.Regexp(t, `^whsec_[A-Za-z0-9+/]{43}=\n$`, string(secret))
	assert.NotContains(t, s.log.String(), string(secret[6:40]))
	verifier, err := standardwebhooks.NewWebhook(string(secret))
	require.NoError(t, err)
	require.NoError(t, verifier.Verify([]byte(first.body), first.header))
	_, afterRestart := send()
	require.NoError(t, verifier.Verify([]byte(afterRestart.body), afterRestart.header))

	// A receiver from before the upgrade has the token as its key. The changelog has this step for it.
	u.env = append(u.env, "GRAPHRUN_WEBHOOK_SECRET="+s.token)
	_, upgraded := send()
	old, err := standardwebhooks.NewWebhookRaw([]byte(s.token))
	require.NoError(t, err)
	assert.Error(t, old.Verify([]byte(first.body), first.header))
	assert.NoError(t, old.Verify([]byte(upgraded.body), upgraded.header))
}
