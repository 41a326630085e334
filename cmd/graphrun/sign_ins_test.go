package main

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

// databaseApp keeps its sign-in in IndexedDB alone, and renews it at each visit.
const databaseApp = `<p id=out></p><button onclick="keep(1).then(() => out.textContent = 'Welcome')">Sign in</button>
<button onclick="visit.then((n) => did('deleted at visit ' + n)).then(() => out.textContent = 'Deleted')">Delete</button><script>
const ended = (request) => new Promise((resolve) => request.onsuccess = () => resolve(request.result));
const opening = indexedDB.open('auth'), db = ended(opening);
opening.onupgradeneeded = () => opening.result.createObjectStore('session');
const store = async () => (await db).transaction('session', 'readwrite').objectStore('session');
const keep = async (n) => ended((await store()).put(n, 'visits'));
const visit = store().then((session) => ended(session.get('visits'))).then(async (n) => {
	if (n) await keep(++n), out.textContent = 'Hello again';
	return n;
});
</script>`

func TestOneFileKeepsTwoSitesThroughLoginsAndAParkedRun(t *testing.T) {
	u, app := newUser(t), sitetest.New(t, map[string]string{"/": databaseApp})
	shop := sitetest.New(t, map[string]string{"/": strings.Replace(signInForm, "/submit", "/session", 1)})
	shop.HandleFunc("POST /session", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "session", Value: strings.ToUpper(r.FormValue("pw")[:3])})
		sitetest.Write(w, "Welcome")
	})
	shop.HandleFunc("/me", func(w http.ResponseWriter, r *http.Request) { sitetest.Write(w, r.Header.Get("Cookie")) })
	u.write("shop.yaml", signInRecipe(shop.URL, "Welcome"))
	opening := "version: 3\ngoal: Use the app\nurl: " + app.URL + "\nsteps:\n"
	u.write("app.yaml", opening+"- {tool: browser_click, target: {role: button, name: Sign in}}\n- check: {text: Welcome}\n")
	u.write("delete.yaml", opening+"- check: {text: Hello again}\n- {tool: browser_click, target: {role: button, name: Delete}}\n- check: {text: Deleted}\n")
	u.env = append(u.env, "GRAPHRUN_STORAGE_STATE=state.json")

	u.write("vault", "ann-sesame\nnotes")
	u.run(0, "login", "--recipe", "shop.yaml", "--secret-command", "PW=cat vault")
	u.run(0, "login", "--recipe", "app.yaml")
	assert.Contains(t, u.see(shop.URL+"/me"), "session=ANN")

	parked := u.run(2, "replay", "delete.yaml", "--run-id", "job", "--secret-command", "PW=cat vault")
	u.write("vault", "bob-sesame")
	u.run(0, "login", "--recipe", "shop.yaml", "--secret-command", "PW=cat vault")
	assert.Contains(t, u.run(3, "resume", "job", "--approve").log.String(), "--secret-command 'PW=COMMAND'")
	u.run(0, "resume", "job", "--approve", "--secret-command", "PW=cat vault")
	assert.Contains(t, u.see(shop.URL+"/me"), "session=BOB", "the parked run did not bring the older sign-in back")
	u.run(0, "replay", "delete.yaml", "--approval", "auto")
	assert.Equal(t, []string{"deleted at visit 3", "deleted at visit 4"}, app.Did())

	assert.NotContains(t, parked.log.String()+parked.out.String()+u.read("state.json"), "sesame")
	require.NoError(t, filepath.WalkDir(u.state, func(path string, _ fs.DirEntry, err error) error {
		stored, _ := os.ReadFile(path)
		assert.NotRegexp(t, "sesame|cat vault", string(stored), path)
		return err
	}))
}

func TestLoginRefusesAFileThatIsNoStateBeforeAnyoneSignsIn(t *testing.T) {
	u := newUserWithNoBrowser(t)
	u.write("package.json", `{"name": "mine"}`)
	assert.Contains(t, u.run(3, "login", "--url", "http://127.0.0.1:1", "--storage-state", "package.json").log.String(), "package.json is left as it is")
}

func TestASecretsCommandThatFailsStopsTheStart(t *testing.T) {
	u := newUserWithNoBrowser(t)
	for command, message := range map[string]string{
		"PW=sh -c 'echo sesame; echo sesame >&2; exit 7'": "--secret-command PW: sh failed (exit status 7)",
		"pass show sesame": "takes a name and a command",
		"PW=":              "takes a name and a command",
	} {
		said := u.see("about:blank", "--secret-command", command)
		assert.Contains(t, said, message)
		assert.NotContains(t, said, "sesame")
	}
	assert.Contains(t, u.see("about:blank", "--secret-command", "PW=sleep 600", "--secret-timeout", "50ms"), "raise --secret-timeout")
}

func TestOnlyThisProcessNamesACommandAndEachRunsOnce(t *testing.T) {
	ran := filepath.Join(t.TempDir(), "ran")
	command := func(secret string) string { return "sh -c 'echo " + secret + " | tee -a " + ran + "'" }
	flagsOf := func(args ...string) (*agentFlags, *pflag.FlagSet) {
		flags, set := &agentFlags{}, pflag.NewFlagSet("test", pflag.ContinueOnError)
		flags.register(set)
		require.NoError(t, set.Parse(args))
		return flags, set
	}
	a := &app{console: newConsole(os.Stderr), secretFrom: runningEachOnce(t.Context()), isWorker: true}
	planted := map[string][]string{secretCommandFlag: {"PW=" + command("planted")}}

	resumed, set := flagsOf()
	require.NoError(t, applySettings(set, planted))
	assert.Empty(t, resumed.browser.secrets.commands)

	_, own := flagsOf("--secret-command", "PW="+command("own"), "--secret", "PW@a.test", "--secret", "PW@b.test", "--secret-command", "PIN@c.test="+command("own"))
	assert.Equal(t, map[string][]string{"secret": {"PW@a.test", "PW@b.test", "PIN@c.test"}}, settingsOf(own))
	config, err := a.configOnWorker(t.Context(), own, planted)
	require.NoError(t, err)
	require.Len(t, config.Browser.Secrets, 3, "no host but those that were named gets one")
	assert.Equal(t, "own", config.Browser.Secrets[1].Value)
	written, err := os.ReadFile(ran)
	require.NoError(t, err)
	assert.Equal(t, "own\n", string(written))
}
