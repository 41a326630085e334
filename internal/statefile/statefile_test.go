package statefile_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/statefile"
)

// stateOf returns a state with cookies that are written as "domain name value".
func stateOf(cookies ...string) []byte {
	list := []string{}
	for _, cookie := range cookies {
		parts := strings.Fields(cookie)
		list = append(list, fmt.Sprintf(`{"domain": %q, "name": %q, "value": %q, "path": "/"}`, parts[0], parts[1], parts[2]))
	}
	return []byte(`{"cookies": [` + strings.Join(list, ",") + `], "origins": []}`)
}

func cookiesIn(t *testing.T, path string) (cookies []string) {
	var state struct {
		Cookies []struct{ Domain, Name, Value string }
	}
	require.NoError(t, json.Unmarshal(read(t, path), &state))
	for _, cookie := range state.Cookies {
		cookies = append(cookies, cookie.Domain+" "+cookie.Name+" "+cookie.Value)
	}
	return cookies
}

func read(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func fileWith(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "state.json")
	require.NoError(t, os.WriteFile(path, content, 0o644))
	return path
}

func add(t *testing.T, path, address string, storage []byte) []string {
	warnings, err := statefile.Add(t.Context(), path, address, storage)
	assert.NoError(t, err)
	return warnings
}

func TestALoginReplacesOnlyWhatTheEarlierLoginAtItsAddressBrought(t *testing.T) {
	path := fileWith(t, stateOf("old.test id 1"))
	assert.Empty(t, add(t, path, "https://corp.test/git", stateOf("corp.test git ann", "corp.test remember ann", "sso.test id 1")))
	assert.Empty(t, add(t, path, "https://corp.test/wiki", stateOf("corp.test wiki ann", "sso.test id 2")))
	assert.Empty(t, add(t, path, "https://bob:pw@Corp.test/git/", stateOf("corp.test git bob")))
	assert.Equal(t, []string{"corp.test git bob", "corp.test wiki ann", "old.test id 1", "sso.test id 2"}, cookiesIn(t, path))
	if info, err := os.Stat(path); assert.NoError(t, err) && runtime.GOOS != "windows" {
		assert.EqualValues(t, 0o600, info.Mode().Perm())
	}
}

func TestLoginsThroughOnePortalOrAtNoKnownAddressAreAllKept(t *testing.T) {
	for _, addresses := range [][2]string{{"", ""}, {"sso.test/?app=git", "sso.test/?app=wiki"}, {"sso.test/#git", "sso.test/#wiki"}} {
		path := fileWith(t, nil)
		add(t, path, addresses[0], stateOf("corp.test git 1"))
		add(t, path, addresses[1], stateOf("corp.test wiki 1"))
		assert.Len(t, cookiesIn(t, path), 2, addresses)
	}
	path := fileWith(t, nil)
	add(t, path, "sso.test", stateOf("sso.test id 1", "git.test id 1"))
	add(t, path, "sso.test", stateOf("sso.test id 2", "wiki.test id 1"))
	assert.Equal(t, []string{"git.test id 1", "sso.test id 2", "wiki.test id 1"}, cookiesIn(t, path))
}

func TestALoginKeepsTheStorageOfOtherSitesAndWhatItDoesNotKnow(t *testing.T) {
	path := fileWith(t, []byte("\ufeff"+`{"cookies": [], "credentials": [1],`+"\r\n"+
		`"origins": [{"origin": "https://a.test", "opfs": [2], "localStorage": [{"name": "k", "value": "<a>"}], "indexedDB": [{"name": "db", "version": 3}]}]}`))
	warnings := add(t, path, "b.test", []byte(`{"origins": [{"origin": "https://b.test", "sessionStorage": [{"name": "k", "value": "b"}],
		"indexedDBLeftOut": [{"name": "mail", "reason": "it is over 1 MB"}]}]}`))
	var state struct{ Credentials, Origins json.RawMessage }
	require.NoError(t, json.Unmarshal(read(t, path), &state))
	assert.JSONEq(t, `[1]`, string(state.Credentials))
	assert.JSONEq(t, `[{"origin": "https://a.test", "opfs": [2], "localStorage": [{"name": "k", "value": "<a>"}], "indexedDB": [{"name": "db", "version": 3}]},
		{"origin": "https://b.test", "localStorage": [], "sessionStorage": [{"name": "k", "value": "b"}]}]`, string(state.Origins))
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], `"mail" of https://b.test was not saved, since it is over 1 MB`)
}

func TestTwoSitesThatShareACookieAreWarnedOf(t *testing.T) {
	path := fileWith(t, nil)
	add(t, path, "http://localhost:3000", stateOf("localhost session a"))
	assert.Empty(t, add(t, path, "http://localhost:3000/login", stateOf("localhost session b")), "that is the same site")
	assert.Contains(t, add(t, path, "http://localhost:4000", stateOf("localhost session c"))[0], `localhost:3000 and localhost:4000 both set the cookie "session"`)
}

func TestLoginsAtTheSameTimeAreAllKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.json")
	var logins sync.WaitGroup
	for i := range 12 {
		site := fmt.Sprintf("site%d.test", i)
		logins.Go(func() { add(t, path, site, stateOf(site+" id 1")) })
	}
	logins.Wait()
	assert.Len(t, cookiesIn(t, path), 12)
}

func TestAFileThatIsNoStateIsLeftAsItIs(t *testing.T) {
	for _, content := range []string{"steps: []", `{"name": "my-package"}`, `[]`, `{"cookies": [{"name": "cut`, `{"cookies": {}}`, `{"origins": [7]}`} {
		path := fileWith(t, []byte(content))
		_, err := statefile.Add(t.Context(), path, "a.test", stateOf("a.test id 1"))
		assert.ErrorContains(t, err, "not a storage state", content)
		assert.Error(t, statefile.Check(path))
		assert.Equal(t, content, string(read(t, path)))
	}
	assert.Error(t, statefile.Check(filepath.Join(t.TempDir(), "missing", "state.json")))
	assert.Error(t, statefile.Check(t.TempDir()))

	path := fileWith(t, stateOf("a.test id 1"))
	_, err := statefile.Add(t.Context(), path, "b.test", stateOf("b.test id "+strings.Repeat("x", 16<<20)))
	assert.ErrorContains(t, err, "over the limit")
	assert.Equal(t, []string{"a.test id 1"}, cookiesIn(t, path))
}

func TestARunWritesBackOnlyWhatItChangedAndNobodyElseDid(t *testing.T) {
	file := stateOf("a.test id 1", "a.test gone 1", "b.test id 1", "c.test user ann", "d.test id 1", "e.test id 1")
	loaded := stateOf("a.test id 1", "a.test gone 1", "b.test id 1", "c.test user {{USER:0}}", "d.test id 1", "e.test id 1")
	start, err := statefile.NewBaseline(file, loaded)
	require.NoError(t, err)

	// Meanwhile, someone has signed in to b, d and f, and out of e.
	path := fileWith(t, stateOf("a.test id 1", "a.test gone 1", "b.test id login", "c.test user ann", "d.test id login", "f.test id login"))
	end := stateOf("a.test id run", "a.test new run", "b.test id 1", "c.test user {{USER:0}}", "d.test id run", "e.test id 1")
	require.NoError(t, start.Refresh(t.Context(), path, end))
	assert.Equal(t, []string{"a.test id run", "a.test new run", "b.test id login", "c.test user ann", "d.test id login", "f.test id login"}, cookiesIn(t, path))

	require.NoError(t, start.Refresh(t.Context(), path, stateOf("a.test id follow-up", "d.test id follow-up")))
	assert.Subset(t, cookiesIn(t, path), []string{"a.test id follow-up", "b.test id login", "d.test id login"})

	require.NoError(t, os.Remove(path))
	require.NoError(t, start.Refresh(t.Context(), path, end))
	assert.NoFileExists(t, path, "a sign-in that was deleted does not come back")
	require.NoError(t, new(statefile.Baseline).Refresh(t.Context(), path, stateOf("a.test id 1")))
	assert.Equal(t, []string{"a.test id 1"}, cookiesIn(t, path), "a run that began with no file makes one")
}
