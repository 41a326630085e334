package executor

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestACodeInItsLastSecondsIsWaitedOut(t *testing.T) {
	const seed = "JBSWY3DPEHPK3PXP"
	usual, slow := Secret{Name: "SHOP_TOTP", Value: seed}, Secret{Name: "CODE", Value: "otpauth://totp/x?period=60&secret=" + seed}
	for _, test := range []struct {
		secret     Secret
		into, wait time.Duration
	}{
		{usual, 0, 0},
		{usual, 25 * time.Second, 0},
		{usual, 25100 * time.Millisecond, 4900 * time.Millisecond},
		{usual, 59 * time.Second, time.Second},
		{slow, 29 * time.Second, 0},
		{slow, 58 * time.Second, 2 * time.Second},
		{Secret{Name: "CODE", Value: "otpauth://totp/x?period=0&secret=" + seed}, 29 * time.Second, time.Second},
		{Secret{Name: "PASSWORD", Value: seed}, 29 * time.Second, 0},
	} {
		assert.Equal(t, test.wait, test.secret.waitForCode(time.Unix(6000, 0).Add(test.into)), "%v after %v", test.secret.Value, test.into)
	}
}
