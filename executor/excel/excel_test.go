package excel_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyAProgramThatAsksForItLinksTheLibrary(t *testing.T) {
	for pkg, wanted := range map[string]bool{"../../agent": false, ".": true} {
		linked, err := exec.CommandContext(t.Context(), "go", "list", "-deps", pkg).Output()
		require.NoError(t, err)
		assert.Equal(t, wanted, strings.Contains(string(linked), "excelize"), pkg)
	}
}
