package sitetest

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Manual serves Python's manual, which scripts/test-setup.sh unpacks on Debian.
func Manual(t testing.TB) *Site {
	_, file, _, _ := runtime.Caller(0)
	const pattern = "/usr/share/doc/python3.*/html"
	unpacked, _ := filepath.Glob(filepath.Join(filepath.Dir(file), "../../../.cache/sites", pattern))
	installed, _ := filepath.Glob(pattern)
	dirs := append(unpacked, installed...) //nolint:gocritic // either will do
	if len(dirs) == 0 {
		if _, err := exec.LookPath("apt-get"); err != nil {
			t.Skip("Python's manual comes from Debian's packages")
		}
		t.Fatal("Python's manual is missing: run `make test`, which fetches it")
	}
	site := New(t, nil)
	site.Handle("GET /", http.FileServer(http.Dir(dirs[0])))
	return site
}
