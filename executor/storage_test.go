package executor_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

func TestTheStorageIsCurrentAfterEveryCall(t *testing.T) {
	site := sitetest.New(t, map[string]string{"/": `<button onclick="fetch('/cookie')">Ask</button><button onclick="localStorage.draft = 'kept-locally'">Keep</button>
<button onclick="document.cookie = 'own=by-script'">Mark</button><button>Idle</button>`})
	site.HandleFunc("GET /cookie", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "by-server", HttpOnly: true})
	})
	s := start(t, site, executor.Config{}).visit("/")
	storageAfter := func(button string) string {
		s.must(click(s.ref(`button "` + button + `"`)))
		storage, err := s.Storage(t.Context())
		require.NoError(t, err)
		return string(storage)
	}
	for button, value := range map[string]string{"Ask": "by-server", "Keep": "kept-locally", "Mark": "by-script"} {
		assert.NotContains(t, storageAfter("Idle"), value)
		assert.Contains(t, storageAfter(button), value)
	}
}
