package recipe

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
)

// Upgraded returns the recipe in today's version, so that it does what it did in its own. The recipe itself is not changed.
// [Parse] and the agent package call it, and no other code knows of older versions.
//
// The secrets are the names of those that the run is given. A recipe that a Go program has built may use them without listing them.
func (r *Recipe) Upgraded(secrets ...string) *Recipe {
	if r == nil || r.Version >= FormatVersion {
		return r
	}
	upgraded := *r
	if r.Version < 2 && !r.needsVersion2() {
		upgraded.fromVersion1(slices.Concat(r.Secrets, secrets))
	}
	upgraded.fromVersion2()
	upgraded.Version = FormatVersion
	return &upgraded
}

// needsVersion2 reports whether a recipe has what version 1 refused. Its writer then means it as version 2.
func (r *Recipe) needsVersion2() bool {
	return r.Answer != "" || slices.ContainsFunc(r.Steps, func(s Step) bool {
		hasExpression := s.ForEach != "" || s.When != "" || s.Check != nil && s.Check.Expr != ""
		readsAList := s.Tool == "read_list" || s.Tool == "read_table" && (s.Args["next"] != nil || s.Args["max"] != nil)
		return hasExpression || readsAList || s.Otherwise != ""
	})
}

// fromVersion1 deals with the two differences of version 1. It had no expressions, so braces around anything but
// a variable, a secret or a wildcard were text. And a step's "as" was only a title, which could repeat and hold variables.
func (r *Recipe) fromVersion1(secrets []string) {
	escape := func(text string) string {
		return template.Replace(text, func(p template.Placeholder) string {
			_, isVariable := r.Vars[p.Body]
			couldBeExpression := p.Kind == template.Name || p.Kind == template.Other
			if !couldBeExpression || isVariable && p.Escapes == 0 || slices.Contains(secrets, p.Body) {
				return p.String()
			}
			return p.Escaped()
		})
	}
	r.Steps = slices.Clone(r.Steps)
	for i := range r.Steps {
		s := &r.Steps[i]
		s.Target, s.To, s.Args = withTexts(s.Target, escape), withTexts(s.To, escape), withTexts(s.Args, escape)
		s.Check, s.Links, s.URLs = withTexts(s.Check, escape), withTexts(s.Links, escape), withTexts(s.URLs, escape)
		if s.Tool != "" {
			s.Description = cmp.Or(s.Description, s.As)
		}
		s.As = ""
	}
	r.Checks = withTexts(r.Checks, escape)
	if r.Data != nil {
		r.Data = shape.Rewrite(shape.Decode(shape.Encode(r.Data)), escape)
	}
}

// fromVersion2 keeps the form of the data. Up to version 2, several reads were joined into one list, and lost their names.
func (r *Recipe) fromVersion2() {
	if r.Data == nil && r.readsSeveralValues() {
		r.Data = template.AllRead
	}
}

// withTexts returns a copy of a part of a recipe with each of its texts changed, or the part itself if none changes.
func withTexts[T any](part T, change func(string) string) T {
	written := shape.Encode(part)
	changed := shape.Encode(shape.Rewrite(shape.Decode(written), change))
	if slices.Equal(changed, shape.Encode(shape.Decode(written))) {
		return part
	}
	var copied T
	_ = json.Unmarshal(changed, &copied) // it was such a value just now
	return copied
}
