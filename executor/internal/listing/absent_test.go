package listing_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor/internal/listing"
)

func TestPagesOfOneKindAreSiblings(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"/issues/7", "/issues/8"}:       true,
		{"/ann/repos", "/bob/repos"}:     true,
		{"/item?id=1", "/item?id=2"}:     true,
		{"/#/users/ann", "/#/users/bob"}: true,
		{"/issues/7", "/issues"}:         false,
		{"/issues/7", "/user/login"}:     false,
		{"/issues/7", "/users/7"}:        false,
		{"/item?id=1", "/login"}:         false,
		{"/#/users/ann", "/#/login"}:     false,
	} {
		assert.Equal(t, want, listing.AreSiblingPages("https://example.org"+pair[0], "https://example.org"+pair[1]), pair)
	}
}
