package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/library"
	"github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

// person is a user at the window of `graphrun record`, by a connection of their own to its browser.
const person = `(async () => {
const browser = await require('playwright-core').chromium.connectOverCDP(process.argv[1]);
const page = browser.contexts().flatMap((context) => context.pages()).find((page) => page.url().startsWith('http'));
page.on('dialog', (dialog) => dialog.accept());
%s
process.exit(0);
})()`

// record starts a recording into r.yaml, and returns when the person has carried out the script.
func (u *user) record(script string, args ...string) *process {
	address := freeAddress(u.t)
	_, port, _ := strings.Cut(address, ":")
	recording := u.start(append([]string{"record", "--save-recipe", "r.yaml", "--headless", "--browser-arg", "--remote-debugging-port=" + port}, args...)...)
	recording.await("Recording.")
	hands := exec.CommandContext(u.t.Context(), "node", "-e", fmt.Sprintf(person, script), "http://"+address)
	hands.Dir = "../../executor/scripts"
	output, err := hands.CombinedOutput()
	require.NoError(u.t, err, string(output))
	return recording
}

func TestARecordingKeepsEveryStepOfAPersonWhoClosesTheWindowAtOnce(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{
		"/": `<button onclick="if (confirm('Sure?')) said.innerText = 'Added'">Add</button><p id=said></p>` + strings.Repeat(`<p>A long page takes a while to look at.`, 3000),
	})
	recording := u.record(`
		for (let i = 0; i < 8; i++) await page.getByText('Add', { exact: true }).click();
		await page.close();`, "--url", site.URL, "--expect", "Added")
	require.Zero(t, recording.wait().code, recording.log.String())

	text, err := os.ReadFile(filepath.Join(u.dir, "r.yaml"))
	require.NoError(t, err)
	assert.Equal(t, 8, strings.Count(string(text), "browser_click"), string(text))
	assert.Equal(t, 8, strings.Count(string(text), "browser_handle_dialog"), string(text))
}

func TestWhatAPersonDoesIsReplayedWithOtherValuesAndNoPasswordIsKept(t *testing.T) {
	row := func(name string) string {
		return fmt.Sprintf(`<tr><td>%s<td><button onclick="if (confirm('Sure?')) { did('%[1]s ' + tell.checked + ' ' + why.value); said.innerText = '%[1]s is suspended' }">Suspend</button>`, name)
	}
	u, site := newUser(t), sitetest.New(t, map[string]string{
		"/":       `<h1>Team</h1><form action=/people onsubmit="did(key.value)"><input type=password id=key name=key aria-label=Key><button>Enter</button></form>`,
		"/people": `<label><input type=checkbox id=tell>Tell them</label><select id=why aria-label=Reason><option>None<option>Spam</select><table>` + row("Ann") + row("Bob") + row("Cy") + `</table><p role=status id=said>`,
	})
	recording := u.record(`
		await page.getByText('Team').click();
		await page.getByLabel('Key').click();
		await page.keyboard.type('open-sesame');
		await page.keyboard.press('Enter');
		await page.waitForURL('**/people*');
		await page.getByText('Tell them').click();
		await page.getByLabel('Reason').focus();
		await page.keyboard.press('ArrowDown');
		await page.getByRole('button').nth(1).click();
		await page.getByText('Bob is suspended').waitFor();`, "--url", site.URL, "--var", "who=Bob")
	require.NoError(t, recording.Process.Signal(os.Interrupt))
	require.Zero(t, recording.wait().code, recording.log.String())

	text, err := os.ReadFile(filepath.Join(u.dir, "r.yaml"))
	require.NoError(t, err)
	assert.NotContains(t, string(text)+recording.log.String(), "sesame")
	assert.Contains(t, string(text), "{{who}} is suspended")
	u.env = append(u.env, "PASSWORD=other-key")
	u.run(0, "replay", "r.yaml", "--var", "who=Cy", "--secret", "PASSWORD", "--approval", "auto")
	assert.Equal(t, []string{"open-sesame", "Bob true Spam", "other-key", "Cy true Spam"}, site.Did(), string(text))
}

const greeter = `<input id=n aria-label=Name><button onclick="did(n.value); said.innerText = 'Greeted ' + n.value">Greet</button><p id=said></p><p>Queue: 7`

func TestAGoalThatFitsASavedRecipeAsksNoModel(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{"/": greeter})
	model := u.model(func(p modeltest.Prompt) any {
		return modeltest.Pass("Done.", "Greeted Ann", modeltest.Act(modeltest.Call("browser_type", "target", p.Ref(`textbox "Name"`), "text", "Ann"), modeltest.Click(p.Ref(`button "Greet"`))))
	})
	u.run(0, "--goal", "Greet {{who}}", "--var", "who=Ann", "--url", site.URL, "--recipes", "memory")
	u.run(0, "--goal", "Greet Bob", "--url", site.URL, "--recipes", "memory")
	assert.Len(t, model.Prompts(""), 1)
	assert.Equal(t, []string{"Ann", "Bob"}, site.Did())

	frozen := u.run(0, "--goal", "Greet all who wait", "--url", site.URL, "--recipes", "memory")
	assert.Contains(t, frozen.log.String(), "not replayed until you rename it")
	assert.Equal(t, []string{"greet-who"}, library.Library(filepath.Join(u.dir, "memory")).Names())
}

func TestABatchWritesWhatItReadBesideItsInput(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{"/": greeter})
	u.write("r.yaml", `{version: 1, goal: Greet, vars: {who: Ann}, checks: ['Greeted {{who}}'], steps: [
		{tool: browser_type, target: textbox "Name", args: {text: '{{who}}'}}, {tool: browser_click, target: button "Greet"},
		{tool: read_text, target: label "Queue", as: queue}]}`)
	u.write("in.csv", "who;status\nBob;=1+1\nCy;new;extra\n")
	for range 2 {
		u.run(1, "batch", "in.csv", "--recipe", "r.yaml", "--url", site.URL, "--out", "out.csv")
	}
	assert.Equal(t, []string{"Bob"}, site.Did())
	table, err := os.ReadFile(filepath.Join(u.dir, "out.csv"))
	require.NoError(t, err)
	assert.Regexp(t, `^who,status,result status,reason,answer,url,run_id,queue\nBob,'=1\+1,passed,,"[^"]*queue: 7[^"]*",http.*,7\nCy,new,failed,line 3: `, string(table))
	lines, err := os.ReadFile(filepath.Join(u.dir, "out.csv.jsonl"))
	require.NoError(t, err)
	assert.Regexp(t, `"row":2,"vars":\{"who":"Bob"\}.*"read":\{"queue":"7"\}`, string(lines))
}
