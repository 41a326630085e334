package agent

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/planner/recipe"
)

// CompileWritten is [Compile] for a recipe that the caller has written, which takes the place of a model's rewrite.
// It is proven against the run's recording. If it is proven, each of its steps then says what it did, and each list where it stood.
// A password of the run's that stands in it becomes a secret. If it has neither a sign-in nor secrets, it gets the run's sign-in.
func CompileWritten(ctx context.Context, config Config, runID string, written *recipe.Recipe) (Compiled, error) {
	c, err := newCompiler(ctx, config, runID)
	if err != nil {
		return Compiled{}, err
	}
	made, err := c.judgeWritten(ctx, written)
	return made.Compiled, err
}

// judgeWritten is judgeRewrite for an author who may also choose the goal, the start address, the variables and the sign-in.
func (c *compiler) judgeWritten(ctx context.Context, written *recipe.Recipe) (version, error) {
	written = c.withoutPasswords(written)
	written.URL = cmp.Or(written.URL, c.draft.URL)
	if len(written.SignIn)+len(written.Secrets) == 0 {
		written = withSignInOf(written, c.draft.Recipe)
	}
	text, err := written.YAML()
	if err != nil {
		return version{}, err
	}
	frame := *written // all but the steps of a rewrite is taken from the draft
	frame.Steps = c.draft.Steps
	c.draft.Recipe = &frame

	made, err := c.judgeRewrite(ctx, string(text))
	if made.Recipe == nil { // its first replay was not proven
		made.Recipe, made.Verdict, made.Replay = written, cmp.Or(made.proof.Verdict, made.Verdict), made.proof.Replay
	}
	return made, err
}

// withoutPasswords returns a copy of a recipe in which the run's secrets and passwords stand under their names.
func (c *compiler) withoutPasswords(written *recipe.Recipe) *recipe.Recipe {
	known := c.stored.concealer()
	clean := conceal.Rewrite(*written, func(text string) string {
		return known.elsewhere(known.tokens.Marked(c.config.Browser.Secrets.Redact(text)))
	})
	clean.Vars, clean.Secrets = maps.Clone(clean.Vars), slices.Clone(clean.Secrets)
	for _, name := range known.vars {
		delete(clean.Vars, name)
	}
	for _, name := range slices.Concat(known.names, known.vars, c.stored.header.Secrets) {
		if !slices.Contains(clean.Secrets, name) && mentions(clean, name) {
			clean.Secrets = append(clean.Secrets, name)
		}
	}
	return &clean
}

// withSignInOf returns a recipe with the sign-in of another, also one by basic authentication, and with the secrets that it then needs.
func withSignInOf(r, other *recipe.Recipe) *recipe.Recipe {
	signsIn := *r
	signsIn.SignIn = other.SignIn
	address, ownUser := weburl.CutUser(r.URL)
	if site, user := weburl.CutUser(other.URL); user != "" && ownUser == "" && weburl.Origin(site) == weburl.Origin(address) {
		signsIn.URL = weburl.WithUser(address, user)
	}
	for _, name := range other.Secrets {
		if !slices.Contains(signsIn.Secrets, name) && mentions([]any{signsIn.SignIn, signsIn.URL}, name) {
			signsIn.Secrets = append(slices.Clip(signsIn.Secrets), name)
		}
	}
	return &signsIn
}

// mentions reports whether any text within a value has {{name}}.
func mentions(value any, name string) bool {
	return slices.Contains(template.Names(string(shape.Encode(value))), name)
}
