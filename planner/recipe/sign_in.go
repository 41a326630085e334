package recipe

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/weburl"
)

// A SignIn is a recipe that runs by itself when its site asks for a sign-in. It is either a Path, or is written in place.
type SignIn struct {
	// Path names a recipe's file, from the folder of the recipe that has this sign-in. It is written as one text.
	Path string `json:"-"`

	// URL is the address at which the steps begin. Its host and port say which site they sign in to.
	URL string `json:"url"`
	// Secrets has the names of secrets that the recipe around it does not list.
	Secrets []string `json:"secrets,omitempty"`
	// Steps sign in. They can use the variables and the secrets of the recipe around them.
	Steps []Step `json:"steps"`
	// Checks is text that the page must show afterwards.
	Checks []string `json:"checks,omitempty"`
}

type signInInPlace SignIn

// MarshalJSON writes a path as one text.
func (s SignIn) MarshalJSON() ([]byte, error) {
	if s.Path != "" {
		return json.Marshal(s.Path)
	}
	return shape.Encode(signInInPlace(s)), nil
}

// UnmarshalJSON takes one text for a path.
func (s *SignIn) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &s.Path) == nil {
		return nil
	}
	return json.Unmarshal(data, (*signInInPlace)(s))
}

// SignIns returns the recipe's sign-ins, and then those of the recipes that it uses, each as a recipe that stands alone.
// Where a sign-in's file and this recipe have a variable of the same name, its value is this recipe's.
func (r *Recipe) SignIns() (all []*Recipe) {
	for _, s := range r.SignIn {
		if s.Path == "" {
			all = append(all, r.inPlace(s))
		} else if file := r.Files[s.Path]; file != nil {
			alone := *file
			alone.Vars = maps.Collect(maps.All(file.Vars))
			maps.Copy(alone.Vars, r.Vars)
			all = append(all, &alone)
		}
	}
	for _, step := range r.AllSteps() {
		if used := r.Files[step.Use]; used != nil {
			all = append(all, used.SignIns()...)
		}
	}
	return all
}

func (r *Recipe) inPlace(s SignIn) *Recipe {
	return &Recipe{
		Version: FormatVersion, Goal: "Sign in", URL: s.URL, Steps: s.Steps, Checks: s.Checks,
		Vars: r.Vars, Secrets: slices.Concat(r.Secrets, s.Secrets), Files: r.Files,
	}
}

// checkSignIns reads the sign-ins' files, checks those that are written in place, and adds the secrets of both to the recipe's.
func (v *validator) checkSignIns() {
	sites := map[string]bool{}
	for i, n := range itemsOf(member(v.root, "sign_in")) {
		var one *Recipe
		if s := v.SignIn[i]; s.Path != "" {
			one = v.load(n)
		} else if !v.misread[n] {
			one = v.checkInPlace(s, n)
		}
		if one == nil {
			continue
		}
		site := weburl.Origin(one.URL)
		switch {
		case !strings.Contains(one.URL, "://") && !strings.HasPrefix(one.URL, "{{"):
			v.at(keyOf(n, "url"), "a sign-in needs the whole url at which it begins, such as https://example.org/login")
		case len(one.Steps) == 0:
			v.at(keyOf(n, "steps"), "a sign-in needs steps")
		case one.NeedsModel():
			v.at(n, "a sign-in runs with no model, so it cannot have retrieve")
		case sites[site]:
			v.at(n, "there is a sign-in for %s already, and a site can have only one", site)
		}
		sites[site] = true
		for _, name := range one.Secrets {
			if !slices.Contains(v.Secrets, name) {
				v.Secrets = append(v.Secrets, name)
			}
		}
	}
}

func (v *validator) checkInPlace(s SignIn, n *yaml.Node) *Recipe {
	inner := validator{source: v.source, Recipe: v.inPlace(s), root: n, steps: stepNodes(n), misread: v.misread}
	for i, step := range inner.AllSteps() {
		if step.Use != "" || step.Retrieve != "" {
			v.at(inner.steps[i], "a sign-in that is written in place cannot have use or retrieve")
			return nil
		}
	}
	inner.checkParts()
	inner.checkBraces()
	if v.source.findsSlips {
		inner.checkSlips()
	}
	v.mistakes = append(v.mistakes, inner.mistakes...)
	return inner.Recipe
}

// signIn reads an entry of sign_in.
func (d *decoder) signIn(n *yaml.Node, s *SignIn) {
	before := len(d.mistakes)
	if n.Kind == yaml.ScalarNode && n.Tag != "!!null" {
		s.Path = n.Value
	} else {
		d.value(n, reflect.ValueOf(s).Elem())
	}
	d.misread[n] = len(d.mistakes) > before
}
