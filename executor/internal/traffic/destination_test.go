package traffic_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor/internal/traffic"
)

func TestARunGoesBackAfterASignInOnlyToAPageThatChangesNothing(t *testing.T) {
	for address, want := range map[string]bool{
		"https://shop.test/orders?page=2":      true,
		"https://shop.test/":                   true,
		"https://shop.test/login?next=/orders": false,
		"https://shop.test/users/delete/7":     false,
		"https://shop.test/u?action=delete":    false,
		"":                                     false,
	} {
		assert.Equal(t, want, traffic.IsDestination(address), address)
	}
}
