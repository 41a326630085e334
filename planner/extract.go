package planner

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/graphrun/graphrun/internal/shape"
)

func (p *llm) Extract(ctx context.Context, request ExtractRequest) (Extraction, Usage, error) {
	extraction, isFound, shared, err := p.fromBatch(ctx, request)
	if isFound || err != nil {
		return extraction, shared, err
	}
	usage, err := p.ask(ctx, question{
		name:   "extract",
		schema: schema("extract"),
		system: p.system(prompt("extract")),
		user:   request.sections("Your task, for this page alone"),
		page:   request.View.String(),
		accept: func(object json.RawMessage) (err error) {
			extraction, err = request.read(object)
			return err
		},
	})
	usage.Add(shared)
	return extraction, usage, err
}

func (r ExtractRequest) sections(taskHeading string) string {
	return sections(
		"The user's goal", r.Goal,
		"The goal's final data will follow this JSON Schema; use its field names", string(shape.Encode(shape.Decode(r.Schema))),
		taskHeading, r.Task)
}

// read returns the extraction that a model has written, if the request's page bears it out.
func (r ExtractRequest) read(object json.RawMessage) (Extraction, error) {
	var written Extraction
	if err := json.Unmarshal(object, &written); err != nil {
		return Extraction{}, misfit(err)
	}
	if written.Data == nil {
		return Extraction{}, errors.New(`it has no "data"`)
	}
	written.Data = openValue(written.Data)
	if r.Verify != nil {
		if err := r.Verify(&written); err != nil {
			return Extraction{}, err
		}
	}
	return written, nil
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
