package main

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/internal/testkit/webtest"
)

func TestBadInputExitsWith3AndNamesTheWayOut(t *testing.T) {
	u := newUserWithNoBrowser(t)
	assert.Contains(t, u.run(3, "--goal", "x").log.String(), "no model set: export OPENAI_API_KEY")
	u.model(nil)
	u.write("broken.json", `{"type": `)
	u.write("broken.env", "A=1\nKEY sk-private\n")
	for want, args := range map[string][]string{
		"no goal":                        {},
		`"serch" is no command`:          {"serch"},
		"see `graphrun --help`":          {"--gaol", "x"},
		"--max-steps must be at least 1": {"--goal", "x", "--max-steps", "0"},
		"write name=value":               {"--goal", "x", "--var", "name"},
		"broken.json is not JSON":        {"--goal", "x", "--schema", "broken.json"},
		"broken.env, line 2":             {"--goal", "x", "--env-file", "broken.env"},
		"missing.env":                    {"--goal", "x", "--env-file", "missing.env"},
		"no browser at /no/chrome":       {"--goal", "x", "--browser-path", "/no/chrome"},
		"no Playwright MCP server":       {"--goal", "x", "--mcp-url", "http://127.0.0.1:1/mcp"},
		"it has CASE-4106":               {"demo", "CASE-1"},
	} {
		p := u.run(3, args...)
		assert.Contains(t, p.log.String(), want)
		assert.NotContains(t, p.log.String(), "sk-private")
		assert.Empty(t, p.out.String())
	}
}

func TestAFlagBeatsItsVariableWhichBeatsTheEnvFile(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{"/": "Price 12"})
	model := u.model(func(Prompt) any {
		return Object{"finish": Object{"status": "passed", "answer": "12", "evidence": []string{"Price 12"}, "data": Object{"price": 12}}}
	})
	u.write(".env", "\uFEFF# settings\r\nexport GRAPHRUN_GOAL='from the file'\r\nGRAPHRUN_INSTRUCTIONS=from-the-file\r\n\r\nGRAPHRUN_URL="+site.URL+"\r\nGRAPHRUN_JSON=true")
	u.write("price.json", "\uFEFF{\"required\": [\"price\",], // needed\r\n}")
	u.env = append(u.env, "GRAPHRUN_GOAL=from the variable", "GRAPHRUN_INSTRUCTIONS=from-the-variable")
	assert.JSONEq(t, `{"price":12}`, string(u.run(0, "--goal", "from the flag", "--schema", "price.json").result().Data))
	assert.Contains(t, model.Prompts("")[0].User, "from the flag")
	assert.Contains(t, model.Prompts("")[0].System, "from-the-variable")
}

func TestARefusedKeyStopsAtOnceAndIsNamed(t *testing.T) {
	u := newUser(t)
	model := u.model(func(Prompt) any {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	})
	u.env = append(u.env, "OPENAI_API_KEY=wrong")
	assert.Contains(t, u.run(3, "--goal", "x", "--model", "openai:m").log.String(), "check OPENAI_API_KEY")
	assert.Len(t, model.Prompts(""), 1)

	fallback := New(t, func(Prompt) any { return GiveUp("failed", "From the fallback.") })
	u.env = append(u.env, "COMPAT_BASE_URL="+fallback.URL)
	assert.Equal(t, "From the fallback.\n", u.run(1, "--goal", "x", "--model", "openai:m", "--fallback-model", "compat:other").out.String())
}

func TestDoctorReportsEachPartAndEachEngine(t *testing.T) {
	u, engine := newUser(t), sitetest.New(t, nil)
	model := u.model(func(Prompt) any { return Pass("Hello.", "hello") })
	webtest.ServeEngine(engine, "searxng", "", webtest.Hit{URL: engine.URL + "/a", Title: "Wikipedia"})
	refuser := webtest.NewRefuser(t).URL + "/429?q=%s"
	assert.Regexp(t, `(?s)✓ Node.js: v.*✓ browser: .*✓ Playwright MCP.*✗ search .*429.*✓ search .*1 results.*✓ model: compat:scripted answers`,
		u.run(0, "doctor", "--search", "--search-url", refuser, "--search-url", engine.URL+"/search?q=%s").out.String())
	assert.Contains(t, model.Prompts("plan")[0].Schema["properties"], "tasks")

	engine.Page("/empty", `<ol id=b_results></ol>`)
	engine.Page("/nothing", `<ol id=b_results><li class=b_no>There are no results</ol>`)
	assert.Regexp(t, `✗ search .*has no results.*\n✗ search .*found nothing`,
		u.run(3, "doctor", "--search", "--search-url", engine.URL+"/empty?q=%s", "--search-url", engine.URL+"/nothing?q=%s").out.String())

	u.env = append(u.env, "PATH="+u.dir)
	assert.Regexp(t, "✗ Node.js: .*install.*\n", u.run(3, "doctor").out.String())
}

func TestGraphPrintsTheAgentsGraph(t *testing.T) {
	assert.Regexp(t, `(?s)^flowchart.*think.*tool_execution.*plan again`, newUserWithNoBrowser(t).run(0, "graph").out.String())
}
