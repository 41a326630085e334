package recording

import "slices"

// This file chooses among the recorded exchanges whose request is the same as the replay's.

// A candidate is such an exchange.
type candidate struct {
	place int
	likeness
	// ahead counts the changes that the site had when it gave this answer, and that the replay has not made.
	// behind counts those that the replay has made, and that the site did not have yet.
	ahead, behind int
}

// candidatesFor returns the exchanges with the same request, in their order.
func (s *StandIn) candidatesFor(kind ExchangeKind, asked request) (candidates []candidate) {
	behind := 0
	for place := range s.served {
		behind += count(s.isAccepted(place))
	}
	// A mistake that the replay has left out shows on the site only until it is undone.
	wantedAhead, undoneAhead := 0, 0
	for place, exchange := range s.recording.Exchanges {
		wasAnswered := exchange.Status != 0 || exchange.IsLongPoll || isWrite(exchange.Method) && s.roles[place] != failedChange && !exchange.IsHeld
		if wasAnswered && canAnswer(exchange.Kind, kind) {
			if l, isSame := s.matcher.compare(place, s.requests[place], asked); isSame {
				candidates = append(candidates, candidate{place: place, likeness: l, ahead: wantedAhead + undoneAhead%2, behind: behind})
			}
		}
		switch {
		case s.served[place]:
			behind -= count(s.isAccepted(place))
		case s.roles[place] == wantedChange:
			wantedAhead++
		case s.roles[place] == undoneChange:
			undoneAhead++
		}
	}
	return candidates
}

// canAnswer reports whether an exchange of one kind can answer a request of another. A proxy cannot tell a script's request from an asset's.
func canAnswer(recorded, asked ExchangeKind) bool {
	switch asked {
	case Document:
		return recorded == Document || recorded == File
	case Data:
		return recorded == Data || recorded == Asset || recorded == File
	}
	return recorded == asked
}

func (s *StandIn) choose(candidates []candidate) (_ candidate, isKnown bool) {
	rank := s.rankAsRead
	if slices.ContainsFunc(candidates, func(c candidate) bool { return s.isAccepted(c.place) }) {
		// The site takes a change as often as it did in the run. An attempt that it refused before that need not be repeated.
		isOut := func(c candidate) bool {
			return s.roles[c.place] == failedChange || s.isAccepted(c.place) && s.served[c.place]
		}
		candidates, rank = slices.DeleteFunc(slices.Clone(candidates), isOut), s.rankAsChange
	}
	if len(candidates) == 0 {
		return candidate{}, false
	}
	return slices.MinFunc(candidates, func(a, b candidate) int { return slices.Compare(rank(a), rank(b)) }), true
}

// rankAsChange puts a wanted change before a mistake that was the same request, and that before a time when the page sent it by itself.
func (s *StandIn) rankAsChange(c candidate) []int {
	return []int{count(s.roles[c.place] != wantedChange), count(!s.isAccepted(c.place)), c.place}
}

// rankAsRead returns the reasons against an answer, the weightiest first.
func (s *StandIn) rankAsRead(c candidate) []int {
	exchange := s.recording.Exchanges[c.place]
	followsRedirect := exchange.From != 0 && exchange.From == s.redirect
	// The page to which another request was redirected may have that request's message on it.
	followsAnother := exchange.From != 0 && !followsRedirect
	// Where the state leaves a choice, the replay gets the run's next answer, and when none is left, the latest one again.
	isNext, order := c.place > s.cursor && !s.served[c.place], -c.place
	if isNext {
		order = c.place
	}
	isUnusable := exchange.Status == 0 || exchange.IsIncomplete && exchange.Download == ""
	return []int{
		count(!followsRedirect), c.otherHeaders, c.ahead, c.behind,
		count(isUnusable), count(isPassingFault(exchange.Status)), count(followsAnother), count(!isNext), order,
	}
}

// isPassingFault reports whether a status says that the site could not answer just then.
func isPassingFault(status int) bool { return status == 429 || status >= 500 }

// serve notes that an exchange has been given out.
func (s *StandIn) serve(chosen candidate, candidates []candidate) {
	exchange := s.recording.Exchanges[chosen.place]
	s.served[chosen.place] = true
	if s.roles[chosen.place] == undoneChange {
		s.takeForMistake(chosen.place)
	}
	if s.roles[chosen.place] == wantedChange {
		s.passOverAutosaves(chosen.place)
	}
	if exchange.Kind == Document || s.roles[chosen.place] != 0 {
		s.cursor = chosen.place
	}
	if exchange.Status/100 == 3 {
		s.redirect = exchange.Number
	} else if exchange.From == s.redirect {
		s.redirect = 0
	}
	if exchange.Kind != Data || s.isAccepted(chosen.place) {
		return
	}
	// A poll need not hear "not yet" as often as it did in the run.
	later := slices.IndexFunc(candidates, func(c candidate) bool { return c.place == chosen.place }) + 1
	for _, c := range candidates[later:] {
		if !s.haveSameAnswer(c.place, chosen.place) || s.isAccepted(c.place) {
			break
		}
		s.served[c.place] = true
	}
}

// takeForMistake mends the state when a replay undoes something. Suppose the run starred a row, took that back, and starred
// it again. The replay's first star was taken for the wanted one, and now turns out to have been the mistake.
func (s *StandIn) takeForMistake(undoing int) {
	for mistake := undoing - 1; mistake >= 0; mistake-- {
		if s.roles[mistake] != undoneChange || s.served[mistake] {
			continue
		}
		for wanted := undoing + 1; wanted < len(s.requests); wanted++ {
			if s.roles[wanted] != wantedChange || !s.served[wanted] {
				continue
			}
			if _, isSame := s.matcher.compare(mistake, s.requests[mistake], s.requests[wanted]); isSame {
				delete(s.served, wanted)
				s.served[mistake] = true
				return
			}
		}
	}
}

func count(isSo bool) int {
	if isSo {
		return 1
	}
	return 0
}
