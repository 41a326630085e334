package planner_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/provider"
)

func through(t *testing.T, service Service, script Script) (planner.Planner, *Model) {
	server := service.Serve(t, script)
	model, err := provider.New(provider.Config{Name: service.Provider + ":m", BaseURL: server.URL, APIKey: "k"})
	require.NoError(t, err)
	return planner.New(planner.Config{Model: model}), server
}

func TestEveryProviderTakesThePlansSchemaWithRoomToSpare(t *testing.T) {
	var fields []string
	for i := range 30 {
		fields = append(fields, fmt.Sprintf(`"field%d":{"type":"number"}`, i))
	}
	dataSchemas := map[string]string{
		"no":      "",
		"a small": `{"type":"object","properties":{"field1":{"type":"number"},"extra":{"type":"object"}}}`,
		"a wide":  `{"type":"object","properties":{` + strings.Join(fields, ",") + `}}`,
	}
	const text = "two \"quoted\"\nlines"
	for _, service := range Services() {
		for name, dataSchema := range dataSchemas {
			t.Run(service.Provider+" with "+name+" schema of data", func(t *testing.T) {
				meant := Pass("Done.", "Saved", Act(Type(`textbox "Note"`, text), Call("browser_navigate_back")), Check("Saved"), Read("e1"))
				meant["finish"].(Object)["data"] = Object{"field1": 7}
				model, server := through(t, service, func(Prompt) any { return meant })
				withAllTools := request
				withAllTools.Tools = executor.Config{Vision: true, AllowEval: true}.BuiltInTools()
				withAllTools.Schema = json.RawMessage(dataSchema)

				plan, _, err := model.Plan(t.Context(), withAllTools)
				require.NoError(t, err)
				require.Len(t, plan.Tasks, 3)
				assert.Equal(t, map[string]any{"target": `textbox "Note"`, "text": text}, plan.Tasks[0].Calls[0].Args)
				assert.Equal(t, executor.Condition{Text: "Saved"}, plan.Tasks[1].Expect)
				assert.Equal(t, []string{"e1"}, plan.Tasks[2].Links)
				assert.Contains(t, string(plan.Finish.Data), `"field1":7`)

				sent := server.Prompts("plan")[0].Schema
				assert.Equal(t, service.Provider != "deepseek", sent != nil, "DeepSeek alone takes no schema")
				optional, unions := Complexity(sent)
				assert.LessOrEqual(t, optional, 18)
				assert.LessOrEqual(t, unions, 6)
			})
		}
	}
}

func TestExtractedDataCanBeAnyValueWithEveryProvider(t *testing.T) {
	for _, service := range Services() {
		values := []any{[]any{"a", "b"}, "words", Object{"a": "b"}}
		model, _ := through(t, service, func(p Prompt) any { return Extraction(values[p.N], "quote") })
		for _, value := range values {
			extraction, _, err := model.Extract(t.Context(), planner.ExtractRequest{View: request.View})
			require.NoError(t, err, service.Provider)
			want, _ := json.Marshal(value)
			assert.JSONEq(t, string(want), string(extraction.Data), service.Provider)
		}
	}
}
