package planner

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/graphrun/graphrun/internal/shape"
)

func (p *llm) Extract(ctx context.Context, request ExtractRequest) (Extraction, Usage, error) {
	var extraction Extraction
	usage, err := p.ask(ctx, question{
		name:   "extract",
		schema: schema("extract"),
		system: p.system(prompt("extract")),
		user: sections(
			"The user's goal", request.Goal,
			"The goal's final data will follow this JSON Schema; use its field names", string(shape.Encode(shape.Decode(request.Schema))),
			"Your task, for this page alone", request.Task),
		page: request.View.String(),
		accept: func(object json.RawMessage) error {
			var written Extraction
			if err := json.Unmarshal(object, &written); err != nil {
				return misfit(err)
			}
			if written.Data == nil {
				return errors.New(`it has no "data"`)
			}
			written.Data = openValue(written.Data)
			if request.Verify != nil {
				if err := request.Verify(&written); err != nil {
					return err
				}
			}
			extraction = written
			return nil
		},
	})
	return extraction, usage, err
}

func (p *llm) Judge(ctx context.Context, request JudgeRequest) (Verdict, Usage, error) {
	var verdict Verdict
	usage, err := p.ask(ctx, question{
		name:   "judge",
		schema: schema("judge"),
		system: p.system(prompt("judge")),
		user:   sections("The user's goal", request.Goal, "Done so far", request.History, "Retrieved so far", request.Data, "The claim", request.Claim),
		page:   request.View.String(),
		image:  request.View.Screenshot,
		accept: func(object json.RawMessage) error {
			if _, ok := field(object, "holds").(bool); !ok {
				return errors.New(`its "holds" must be true or false`)
			}
			return misfit(json.Unmarshal(object, &verdict))
		},
	})
	return verdict, usage, err
}
