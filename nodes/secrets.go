package nodes

import (
	"context"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/weburl"
)

// secretKey starts the key of each question about a secret.
const secretKey = "secret "

// secretQuestion asks whether a secret may go to a host that is not its own. A yes holds for that secret and that host.
func secretQuestion(stray executor.StraySecret, known executor.SecretMemory) Question {
	owner := "this run has no start site"
	if known.Start != "" {
		owner = "that secret belongs to " + known.Start
	}
	return Question{
		Kind: Approve, URL: weburl.Origin(stray.URL) + weburl.Path(stray.URL), Key: secretKey + withHost(stray),
		Element: fmt.Sprintf("giving the secret %s to %s", stray.Name, stray.Host),
		Text:    fmt.Sprintf("%s; a secret that is given as %s goes there with no question", owner, withHost(stray)),
	}
}

func withHost(stray executor.StraySecret) string { return stray.Name + "@" + stray.Host }

func secretRefused(stray executor.StraySecret, why string) error {
	return cause.SecretMisused.About(withHost(stray)).Wrap(fmt.Errorf("the secret %s was not given to %s, since %s", stray.Name, stray.Host, why))
}

// approveSecret asks a person about a stray secret. Neither the approval mode nor a yes to a whole loop answers for them.
func (r *run) approveSecret(ctx context.Context, stray executor.StraySecret) error {
	answers := &r.state.frame().Approvals
	q := secretQuestion(stray, r.state.Memo.Secrets)
	if !slices.Contains(answers.Grants, q.Key) && !slices.Contains(answers.Refusals, q.Key) {
		if r.isDry() {
			return secretRefused(stray, "that needs a yes, and a dry run asks nothing")
		}
		reply, err := r.askPerson(ctx, q)
		if err != nil {
			return err
		}
		answers.Answer(q.Key, reply.Yes)
	}
	if !slices.Contains(answers.Grants, q.Key) {
		return secretRefused(stray, "a person refused that")
	}
	return nil
}

func (s *Session) approveSecret(ctx context.Context, stray executor.StraySecret) error {
	q := secretQuestion(stray, s.secrets)
	if slices.Contains(s.sharedSecrets, q.Key) {
		return nil
	}
	reply, err := s.ask(ctx, q)
	switch {
	case err != nil:
		return cause.SecretMisused.About(withHost(stray)).Wrap(err)
	case !reply.Yes:
		return secretRefused(stray, "a person refused that")
	}
	s.sharedSecrets = append(s.sharedSecrets, q.Key)
	return nil
}

// concealing returns an approval whose questions have none of the tokens that the browser has recognised by then.
func (a Approval) concealing(known *executor.SecretMemory) Approval {
	if ask := a.Ask; ask != nil {
		a.Ask = func(ctx context.Context, q Question) (Reply, error) {
			tokens := conceal.Tokens{Witnessed: known.Tokens}
			return ask(ctx, conceal.Rewrite(q, tokens.Dropped))
		}
	}
	return a
}

// concealed returns a progress with no password that has been typed, and no session's token.
func (p Progress) concealed(known executor.SecretMemory) Progress {
	p.Text, p.Outcome = conceal.Line(p.Text, known.Passwords, known.Tokens...), conceal.Line(p.Outcome, known.Passwords, known.Tokens...)
	if len(known.Passwords) > 0 {
		p.passwords = &known.Passwords
	}
	return p
}

// Passwords returns the texts that the run has typed into password fields so far, apart from its secrets.
// This progress does not show them, but an earlier one may, and so may the goal.
func (p Progress) Passwords() []string {
	if p.passwords == nil {
		return nil
	}
	return slices.Clone(*p.passwords)
}
