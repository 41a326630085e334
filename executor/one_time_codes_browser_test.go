package executor_test

import (
	"context"
	"testing"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

func TestACodeThatIsApprovedInItsLastSecondsGivesWayToTheNext(t *testing.T) {
	t.Parallel()
	const seed, period = "JBSWY3DPEHPK3PXP", 4 * time.Second
	site := sitetest.New(t, map[string]string{"/": `<form onsubmit="did(code.value); return false"><input id=code aria-label=Code><button>Go</button></form>`})
	s := start(t, site, executor.Config{Secrets: executor.Secrets{{Name: "CODE", Value: "otpauth://totp/x?period=4&secret=" + seed}}}).visit("/")

	var runsOut time.Time
	slowPerson := func(context.Context, executor.Resolved) error {
		if runsOut.IsZero() { // the second question is about Enter
			runsOut = time.Now().Add(period).Truncate(period)
			time.Sleep(time.Until(runsOut.Add(-time.Second)))
		}
		return nil
	}
	_, err := s.Do(t.Context(), call("browser_type", args{"target": `textbox "Code"`, "text": "{{CODE}}", "submit": true}), gated(slowPerson))
	require.NoError(t, err)
	var later []string
	for at := runsOut; at.Before(time.Now()); at = at.Add(period) {
		code, err := totp.GenerateCodeCustom(seed, at, totp.ValidateOpts{Period: 4, Digits: otp.DigitsSix})
		require.NoError(t, err)
		later = append(later, code)
	}
	assert.Contains(t, later, s.lastDid())
}
