// Package widgettest serves pages that are built from real component libraries. `scripts/apps.sh` installs those.
// Each page tells the site's server of every value that its widgets take.
package widgettest

import (
	"embed"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

//go:embed pages
var pages embed.FS

// New serves each file of pages/ under its name, such as /antd.
func New(t testing.TB) *sitetest.Site {
	_, here, _, _ := runtime.Caller(0)
	libraries := filepath.Join(filepath.Dir(here), "../../../.cache/widgets/node_modules")
	if _, err := os.Stat(libraries); err != nil {
		t.Fatal("the component libraries are missing: run scripts/apps.sh")
	}
	site := sitetest.New(t, nil)
	site.Handle("GET /lib/", http.StripPrefix("/lib", http.FileServer(http.Dir(libraries))))
	files, _ := pages.ReadDir("pages")
	for _, file := range files {
		html, _ := pages.ReadFile("pages/" + file.Name())
		site.Page("/"+strings.TrimSuffix(file.Name(), ".html"), string(html))
	}
	return site
}
