package operation_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/operation"
)

func TestAnOperationIsTheSameOnAnotherRecordAndNotWithAnotherVerb(t *testing.T) {
	for _, test := range []struct {
		recorded, now, page string
		isSame              bool
	}{
		{"POST /t/{id}/close", "POST /t/{id}/close", "/t", true},
		{"POST /users/ann/suspend", "POST /users/bray/suspend", "/users", true},
		{"POST /users/{id}/suspend", "POST /users/bray/suspend", "/users", true},
		{"DELETE /users/ann", "DELETE /users/bray", "/users", true},
		{"POST /wiki/Plans", "POST /wiki/Minutes", "/wiki/Minutes/edit", true},
		{"POST /ann/tools/issues/{id}/comments", "POST /bob/site/issues/{id}/comments", "/bob/site/issues/4", true},

		{"POST /t/{id}/close", "POST /t/{id}/archive", "/t/3/archive", false},
		{"POST /tickets/close", "POST /tickets/archive", "/tickets", false},
		{"POST /save", "POST /archive", "/archive", false},
		{"POST /api/users/{id}/lock", "POST /api/groups/{id}/lock", "/groups", false},
		{"PUT /t/{id}", "DELETE /t/{id}", "/t", false},
		{"POST /graphql closeIssue", "POST /graphql lockIssue", "/", false},
		{"POST /save", "POST other.test/save", "/", false},
	} {
		assert.Equal(t, test.isSame, operation.Same(test.recorded, test.now, "https://app.test"+test.page), test)
	}
	assert.Equal(t, "POST /users/{id}/suspend", operation.Merge("POST /users/ann/suspend", "POST /users/bray/suspend"))
}
