package library_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/library"
)

func TestARecipeReachesOnlyThoseInItsFolder(t *testing.T) {
	const head = "version: 3\ngoal: Greet\nchecks: [Hello]\nsteps:\n"
	outside := t.TempDir()
	folder := filepath.Join(outside, "recipes")
	require.NoError(t, os.MkdirAll(filepath.Join(folder, "parts"), 0o700))
	for _, path := range []string{filepath.Join(outside, "other.yaml"), filepath.Join(folder, "parts", "own.yaml")} {
		require.NoError(t, os.WriteFile(path, []byte(head+"- check: {text: Hi}"), 0o600))
	}
	for link, target := range map[string]string{"in.yaml": "parts/own.yaml", "out.yaml": "../other.yaml", "up": ".."} {
		require.NoError(t, os.Symlink(target, filepath.Join(folder, link)))
	}

	for path, isReached := range map[string]bool{
		"parts/own.yaml": true, "./parts/../parts/own.yaml": true, "in.yaml": true,
		"../other.yaml": false, filepath.Join(outside, "other.yaml"): false, "out.yaml": false, "up/other.yaml": false,
	} {
		_, err := library.Library(folder).Parse("main.yaml", []byte(head+"- use: "+path))
		assert.Equal(t, isReached, err == nil, "%s: %v", path, err)
	}
	_, err := library.Library(folder).Read("in")
	require.NoError(t, err)
	_, err = library.Library(folder).Read("out")
	assert.ErrorContains(t, err, "out.yaml is no file within the folder")
}
