//go:build unix

package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

func TestTheHeadlineGoalPassesThroughEachProviderWithATempFolderAsLongAsMacOSs(t *testing.T) {
	for _, service := range Services() {
		t.Run(service.Provider, func(t *testing.T) {
			u, manual := newUser(t), sitetest.Manual(t)
			temp := (shortTempDir(t) + "/" + strings.Repeat("x", 48))[:48]
			require.NoError(t, os.MkdirAll(temp, 0o700))
			u.env = append(append(u.env, service.Variables...), "TMPDIR="+temp)
			model := service.Serve(t, manualReader(false))
			p := u.run(0, "--goal", "search logging cookbook, summarise top 2 articles", "--json", "--search-url", manual.URL+"/search.html?q=%s",
				"--model", service.Provider+":m", "--base-url", model.URL)
			require.Len(t, p.result().Extracted, 2)
			assert.JSONEq(t, `{"summary":"About Logging Cookbook"}`, strings.ReplaceAll(string(p.result().Extracted[0].Data), "¶", ""))
			assert.NotContains(t, p.log.String(), "refused the schema")
		})
	}
}

func TestTheBrowserStartsWhateverTheHomeAndTempFoldersAreCalled(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, nil)
	site.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { sitetest.Write(w, "You are "+r.UserAgent()) })
	u.run(0, "snapshot", "--url", site.URL) // which installs the server
	installation, err := os.UserCacheDir()
	require.NoError(t, err)
	home := filepath.Join(u.dir, "Иван Петров's 主目录")
	for _, cache := range []string{".cache", "Library/Caches"} {
		require.NoError(t, os.CopyFS(filepath.Join(home, cache, "graphrun"), os.DirFS(filepath.Join(installation, "graphrun"))))
	}
	odd := filepath.Join(shortTempDir(t), "é (1) 临")
	require.NoError(t, os.Mkdir(odd, 0o700))
	for _, temp := range []string{home, odd, ".", filepath.Join(home, "missing")} {
		u.env = append(u.env, "HOME="+home, "XDG_CACHE_HOME=", "TMPDIR="+temp)
		assert.Regexp(t, `You are Mozilla.* Chrome/\d+`, u.run(0, "snapshot", "--url", site.URL).out.String())
	}
}

func TestABrowserThatDoesNotStartIsQuoted(t *testing.T) {
	u := newUser(t)
	program := filepath.Join(u.dir, "chrome")
	require.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\necho 'error while loading shared libraries: libnss3.so' >&2\nexit 127\n"), 0o700))
	message := u.run(3, "snapshot", "--url", "http://127.0.0.1:1", "--browser-path", program).log.String()
	assert.Contains(t, message, "did not start: error while loading shared libraries: libnss3.so")
}
