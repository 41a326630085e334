//go:build unix

package executor_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/browsertest"
)

// The pinned Playwright starts a program that only writes its arguments down. Its own lists come first, and Chromium would read the last.
func TestTheUsersFeaturesAreAddedToOursAndToThoseOfThePinnedPlaywright(t *testing.T) {
	t.Parallel()
	browsertest.Need(t)
	program := filepath.Join(t.TempDir(), "browser")
	require.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\nprintf '%s\\n' \"$@\" > \"$0.args\"\n"), 0o700))
	given := []string{"--disable-features=Mine,Second", "--lang=de", "--disable-features=Third", "--enable-features=New,WebUIOmniboxPopup:a/b"}
	_, err := executor.Open(t.Context(), executor.Config{BrowserPath: program, Args: given})
	require.Error(t, err)
	written, err := os.ReadFile(program + ".args")
	require.NoError(t, err)
	assert.Contains(t, string(written), "--lang=de\n")

	for flag, added := range map[string][]string{
		"--disable-features=": {"Mine", "Second", "Third", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "PreloadTopChromeWebUI"},
		"--enable-features=":  {"New", "WebUIOmniboxPopup:a/b"},
	} {
		var lists [][]string
		for arg := range strings.FieldsSeq(string(written)) {
			if list, isIt := strings.CutPrefix(arg, flag); isIt {
				lists = append(lists, strings.Split(list, ","))
			}
		}
		require.Len(t, lists, 2, flag)
		assert.ElementsMatch(t, append(lists[0], added...), lists[1], "mend the lists in executor/internal/server/features.go")
	}
}
