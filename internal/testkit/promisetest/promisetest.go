// Package promisetest holds a listing of what is public against the one that was released.
package promisetest

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "add what is new to the listing of what is public")

// Keep fails the test unless the file lists just these lines. With -update it adds the new ones, and never takes one away.
func Keep(t *testing.T, file string, lines []string) {
	text, err := os.ReadFile(file)
	if !errors.Is(err, fs.ErrNotExist) {
		require.NoError(t, err)
	}
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	assert.Empty(t, missing(listed, lines), "%s promises these for good: put them back", file)
	added := missing(lines, listed)
	if *update {
		all := slices.Compact(slices.Sorted(slices.Values(append(listed, added...))))
		require.NoError(t, os.WriteFile(file, []byte(strings.Join(all, "\n")+"\n"), 0o600))
		return
	}
	assert.Empty(t, added, "these are new: if they can be kept for good, run this test with -update")
}

// Same fails the test unless the file holds just this text. With -update it writes the file.
func Same(t *testing.T, file, text string) {
	if *update {
		require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
	}
	published, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, text, string(published), "if this change can be kept for good, run this test with -update")
}

func missing(want, have []string) []string {
	return slices.DeleteFunc(slices.Clone(want), func(line string) bool { return slices.Contains(have, line) })
}
