package nodes

import (
	"context"
	"errors"
	"fmt"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/nodes/internal/approval"
)

// A Session makes single calls under a run's approval, for a program that does its own planning.
// It cannot park: where nobody answers, the call fails. It is not safe for concurrent use.
type Session struct {
	Approval Approval
	// Policy, if set, sees each call before approval does. Its error refuses the call.
	Policy executor.Gate
	// Trail, if set, keeps each call that is made, so that a recipe can be written of them.
	Trail *Trail

	memory approval.Memory

	// The start site is the first one that the session opens. It stays so in a later browser, or closing one would move the secrets.
	secrets       executor.SecretMemory
	sharedSecrets []string // the keys of the questions about secrets that have had a yes
}

// Do makes a call as [executor.Browser.Do] does. The next calls are those that are planned after it, if any.
func (s *Session) Do(ctx context.Context, browser *executor.Browser, call executor.Call, next ...executor.Call) (executor.Outcome, error) {
	s.memory.Refusals, s.memory.Grants, s.memory.Done = nil, nil, nil // a person is at hand, and may think again
	gate, err := s.Approval.newGate(&s.memory, s.ask)
	if err != nil {
		return executor.Outcome{}, err
	}
	browser.UseSecretMemory(&s.secrets)
	outcome, err := browser.Do(ctx, call, &executor.CallOptions{Gate: behind(s.Policy, gate.Call), ChangeGate: gate, SecretGate: s.approveSecret, Next: next})
	if fatal(ctx, err) && gate.Decision.IsYes() && gate.Begun != nil {
		s.memory.CutOff(*gate.Begun)
	} else {
		gate.Ended(outcome, err)
	}
	if s.Trail != nil {
		s.Trail.add(browser, trailStep{call: call, outcome: outcome, err: err, gate: gate}, s.secrets)
	}
	return outcome, err
}

func (s *Session) ask(ctx context.Context, q Question) (Reply, error) {
	err := errors.New("there is no way to ask")
	if s.Approval.Ask != nil {
		var reply Reply
		if reply, err = s.Approval.Ask(ctx, q); err == nil {
			return reply, nil
		}
	}
	return Reply{}, cause.NobodyToAsk.Wrap(fmt.Errorf("%s\nNobody could be asked (%w)", q, err))
}
