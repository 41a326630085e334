package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/testkit/browsertest"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/internal/testkit/webtest"
)

func TestEachExampleRunsAsItSays(t *testing.T) {
	browsertest.Need(t)
	t.Parallel()
	site, publisher := sitetest.New(t, map[string]string{"/": "<h1>Kettle</h1><p>Net price: 40</p>"}), webtest.NewPublisher(t, "tides")
	webtest.ServeEngine(site, "bing", "", publisher.Hit("/plain"), publisher.Hit("/other"))
	model := New(t, func(p Prompt) any {
		switch {
		case p.Kind == "extract":
			return Extraction("On tides.", "Finding")
		case strings.Contains(p.User, "Retrieved so far"):
			finish := Pass("Done.", p.Match(`(Kettle|tides)`))
			finish["finish"].(Object)["data"] = Object{"product": "Kettle", "gross": strings.Count(p.User, "returned 50") * 50}
			return finish
		case strings.Contains(p.System, "with_tax"):
			return Plan(Retrieve(Call("with_tax", "net", 40)))
		case p.URL() == "about:blank":
			return Plan(Act(Call("search", "query", "tides")))
		case strings.Contains(p.URL(), "/search"):
			return Plan(Read(sitetest.Refs(p.Page(), `link "`)...))
		}
		return Plan(Retrieve(Call("read_text", "target", `label "Net price"`)))
	})
	var input string
	run := func(example string, args ...string) string {
		cmd := exec.Command("go", append([]string{"run", "./" + example}, args...)...)
		cmd.Env = append(os.Environ(), "GRAPHRUN_MODEL=compat:scripted", "COMPAT_BASE_URL="+model.URL, "GRAPHRUN_SEARCH_URL="+site.URL+"/search?q=%s")
		cmd.Stdin = strings.NewReader(input)
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, string(output))
		return string(output)
	}
	database := filepath.Join(t.TempDir(), "refunds.db")
	assert.Equal(t, "parked: \"Refund $120?\"\n", run("approval", database))
	assert.Equal(t, "paying 120\n{Amount:120 Approved:true Receipt:R-1}\n", run("approval", database, "yes"))
	assert.Contains(t, run("fanout"), "prices: [50 80 30]")
	assert.Regexp(t, `(?s)^passed Done.*/plain.*/other`, run("search", "tides"))
	assert.Equal(t, "audit: retrieval \"Read\"\npassed Done.\n", run("customnode", "Read the price", site.URL))
	assert.Equal(t, "passed {Product:Kettle Gross:50}\n", run("customtool", site.URL))

	for _, id := range []string{"a", "b", "c"} {
		input += `{"run_id": "` + id + `", "text": "Read the price", "url": "` + site.URL + `"}`
	}
	assert.ElementsMatch(t, []string{"a passed: Done.", "b passed: Done.", "c passed: Done.", ""}, strings.Split(run("service", t.TempDir()), "\n"))
}
