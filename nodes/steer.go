package nodes

import (
	"errors"

	"github.com/graphrun/graphrun/internal/cause"
)

var errDropped = cause.Steered.Wrap(errors.New("a person stepped in, so this was not done"))

// Steered returns a paused run's state with words added to its goal, and its plan dropped.
func (s State) Steered(text string) State {
	s.Goal += "\nThe user adds, and this comes first: " + text
	s.Steering, s.Dropped = appended(s.Steering, text), true
	if s.Status == "" {
		s.Question = nil // it was about to park on a call of that plan
	}
	return s
}

// HandedBack returns a paused run's state after a person has worked in its browser. A model's plan was made
// for the page as it was, so it is dropped. A recipe's steps find their elements anew, and can go on.
func (s State) HandedBack(dropsPlan bool) State {
	s.Notices = appended(s.Notices, "A person has taken over the browser, acted in it and handed it back. Go on from the page as it is now; do not repeat what they have done.")
	s.Dropped = s.Dropped || dropsPlan
	return s
}
