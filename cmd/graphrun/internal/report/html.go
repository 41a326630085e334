package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/nodes"
)

//go:embed report.html
var source string

var page = template.Must(template.New("").Funcs(template.FuncMap{
	"markdown": RenderMarkdown,
	"name":     nameOf,
	"waits":    func(why nodes.Cause) bool { return why.Kind == cause.WaitsForPerson },
	"held":     func(why nodes.Cause) bool { return why.Kind == cause.DryRun },
	"outcome": func(call nodes.CallRecord) string {
		return executor.Outcome{Effects: call.Effects, Activity: call.Activity}.String()
	},
	"table": func(data json.RawMessage) Table { return layOut(data, nil) },
	"values": func(item json.RawMessage) string {
		return strings.Join(slices.Concat(layOut(item, nil).Rows...), " · ")
	},
	"time":  func(ms int64) string { return (time.Duration(ms) * time.Millisecond).String() },
	"words": func(value any) string { return strings.ReplaceAll(fmt.Sprint(value), "_", " ") },
	"jpeg": func(image []byte) template.URL {
		return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(image))
	},
}).Parse(source))

// HTML returns a page that needs no other file, and can run no script and load nothing.
func HTML(run agent.Stored, trace agent.Trace) ([]byte, error) {
	var plans [][]string // the path, a line for each plan
	for _, node := range trace.Path {
		if node == nodes.Think || plans == nil {
			plans = append(plans, nil)
		}
		if node != graph.End {
			plans[len(plans)-1] = append(plans[len(plans)-1], node)
		}
	}
	var b bytes.Buffer
	err := page.Execute(&b, map[string]any{"Run": run, "Goal": Goal(run.Goal), "Plans": plans, "Trace": trace, "OwnData": !isAllThatWasRead(run.Result)})
	return b.Bytes(), err
}

// RenderMarkdown shows any HTML in the text as text, and a picture as its link.
func RenderMarkdown(text string) (template.HTML, error) {
	var b bytes.Buffer
	err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(harmless(text)), &b)
	return template.HTML(b.String()), err //nolint:gosec // goldmark leaves out raw HTML and unsafe addresses
}
