package recording

import (
	"bytes"
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/graphrun/graphrun/internal/weburl"
)

// A role says what one of the run's changes means for a replay.
type role int

// The roles of a change. A request that is none of the run's changes has the zero one, and may be sent any number of times.
const (
	// wantedChange is a change that the site accepted, and that a replay must make once.
	wantedChange role = iota + 1
	// undoneChange is a mistake that the site accepted, or the change that took it back.
	undoneChange
	// failedChange is a change that the site did not accept.
	failedChange
)

// Replay is what a stand-in must know beside the recording.
type Replay struct {
	// Undone has the IDs of the run's mistakes, and of the changes that took them back.
	Undone map[string]bool
	// Autosaves has the IDs of the changes that the run's pages sent when a field was filled in. A later save may supersede one.
	Autosaves map[string]bool
	// Secrets are the values that the replay has. Each other secret of the recording gets its made-up value.
	Secrets []Secret
	// Given are the texts that the run and the recipe type, choose or open. None of them is ever taken for a token.
	Given []string
}

// A StandIn plays the recorded sites for one replay. It is safe for concurrent use.
//
// A site answers differently once it has been changed. So the stand-in keeps track of the changes that the replay has
// made, and gives each read the answer that the run got when it had made those same changes.
type StandIn struct {
	recording *Recording
	requests  []request // by the place of their exchanges
	roles     []role    // also by place
	secrets   []Secret
	masker    *masker
	autosaves map[string]bool // by the IDs of changes
	// behind is how far the recording's clock is behind the real one.
	behind time.Duration

	mu      sync.Mutex
	matcher *matcher
	// served has the places of the exchanges that have been given out. A change among them has been made.
	served map[int]bool
	// superseded has the IDs of the autosaves that count as served, although the replay has not sent them.
	superseded map[string]bool
	// cursor is the place of the last page or write that was given out, and redirect the number of the last redirect.
	cursor   int
	redirect int64
	// page is the address of the last page that was asked for.
	page string
	// callIDs has the IDs of the replay's remote calls, by the recorded ones.
	callIDs     map[any]any
	usedResults map[int]bool
	outcome     Outcome
	// sockets are those that the replay has open.
	sockets map[*openSocket]bool
}

// An Outcome is what a replay has asked of a stand-in.
type Outcome struct {
	// Made and NotMade are the run's accepted changes that the replay has made too, and those that it has not.
	Made, NotMade []Change
	// Superseded are the autosaves that the replay has not sent, but whose values it has sent with a later save. They are not among NotMade.
	Superseded []Change
	// Unrecorded are the accepted changes whose requests the recording lacks, such as those of a service worker.
	Unrecorded []Change
	// Unanswered are the requests that the recording has no answer to, or only one that has been used up.
	Unanswered []Unanswered
	// Lacks say what the replay may have needed on its last page, and the recording does not have: "the page /t/9".
	Lacks []string
	// Needed is the first thing that no replay can do without, and that the recording lacks: a page, or the result of a model or a tool.
	Needed string
}

// An Unanswered is a request that the recording has no answer to.
type Unanswered struct {
	Exchange
	// IsRepeat says that the run made this change too, but not as often.
	IsRepeat bool
	// Field names the value in which it differs from a change of the run's to the same address. Recorded and Sent are the two values.
	Field, Recorded, Sent string
}

// NewStandIn returns a stand-in whose clock starts now, at the time at which the recording did. The recording must have a Start.
func NewStandIn(recording *Recording, replay Replay) *StandIn {
	s := &StandIn{
		recording: recording, behind: time.Since(recording.Start.Time), cursor: -1, autosaves: replay.Autosaves, superseded: map[string]bool{},
		served: map[int]bool{}, callIDs: map[any]any{}, usedResults: map[int]bool{}, sockets: map[*openSocket]bool{},
	}
	var unknown []Secret
	for _, secret := range replay.Secrets {
		if recording.StandIns[secret.Name] != "" {
			s.secrets = append(s.secrets, secret)
		} else {
			unknown = append(unknown, Secret{anySecret, secret.Value})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(recording.StandIns)) {
		if !slices.ContainsFunc(s.secrets, func(secret Secret) bool { return secret.Name == name }) {
			s.secrets = append(s.secrets, Secret{name, recording.StandIns[name]})
		}
	}
	s.secrets = slices.Concat(s.secrets, []Secret{{fieldPassword, MadeUp(Secret{Name: fieldPassword})}}, unknown)
	s.masker, s.matcher = newMasker(s.secrets), newMatcher(recording, replay.Given)
	roles := map[string]role{}
	for _, change := range recording.Changes {
		switch {
		case !change.IsAccepted:
			roles[change.ID] = failedChange
		case replay.Undone[change.ID]:
			roles[change.ID] = undoneChange
		default:
			roles[change.ID] = wantedChange
		}
	}
	for _, exchange := range recording.Exchanges {
		s.requests, s.roles = append(s.requests, requestOf(exchange)), append(s.roles, roles[exchange.Change])
	}
	return s
}

// Behind returns how far the recording's clock is behind the real one.
func (s *StandIn) Behind() time.Duration { return s.behind }

// Now returns the time on the recording's clock.
func (s *StandIn) Now() time.Time { return time.Now().Add(-s.behind) }

// Outcome returns what the replay has asked so far.
func (s *StandIn) Outcome() Outcome {
	s.mu.Lock()
	defer s.mu.Unlock()
	outcome := s.outcome
	isMade := map[string]bool{}
	for place, exchange := range s.recording.Exchanges {
		isMade[exchange.Change] = s.served[place]
	}
	for _, change := range s.recording.Changes {
		change.Operation, change.Target = withNames(change.Operation), withNames(change.Target)
		switch made, isRecorded := isMade[change.ID]; {
		case !change.IsAccepted:
		case !isRecorded:
			outcome.Unrecorded = append(outcome.Unrecorded, change)
		case s.superseded[change.ID]:
			outcome.Superseded = append(outcome.Superseded, change)
		case made:
			outcome.Made = append(outcome.Made, change)
		default:
			outcome.NotMade = append(outcome.NotMade, change)
		}
	}
	return outcome
}

func (s *StandIn) isAccepted(place int) bool {
	return s.roles[place] == wantedChange || s.roles[place] == undoneChange
}

// AlsoHide adds values that a secret has only for a moment, such as its one-time codes.
func (s *StandIn) AlsoHide(secrets []Secret) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, secret := range secrets {
		if !slices.Contains(s.secrets, secret) {
			s.secrets = append(s.secrets, secret)
			s.masker = newMasker(s.secrets)
		}
	}
}

// Answer returns the recorded exchange that answers a request, with the body in its Answer and the secrets put back.
func (s *StandIn) Answer(asked Exchange) (_ Exchange, isKnown bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	place, isKnown := s.take(asked)
	if !isKnown {
		return Exchange{}, false
	}
	answer := s.recording.Exchanges[place]
	answer.Answer, answer.Download = s.forReplay(s.recording.answerOf(answer)), s.masker.revealText(answer.Download)
	answer.AnswerHeaders = slices.Clone(answer.AnswerHeaders)
	for i, header := range answer.AnswerHeaders {
		answer.AnswerHeaders[i].Value = string(s.withOwnValues([]byte(header.Value)))
	}
	if s.isAccepted(place) {
		s.pushFramesAfter(place, nil)
	}
	return answer, true
}

// forReplay gives an answer the replay's own secrets, random values and IDs of calls.
func (s *StandIn) forReplay(answer []byte) []byte {
	return withCallIDs(s.withOwnValues(answer), s.callIDs)
}

func (s *StandIn) withOwnValues(answer []byte) []byte {
	for recorded, own := range s.matcher.madeUp {
		if bytes.Contains(answer, []byte(recorded)) {
			answer = bytes.ReplaceAll(answer, []byte(recorded), []byte(own))
		}
	}
	return s.masker.reveal(answer)
}

// take chooses the exchange that answers a request, and moves the site's state on.
func (s *StandIn) take(asked Exchange) (place int, isKnown bool) {
	asked.Headers = slices.Clone(asked.Headers)
	hidden := Recording{Exchanges: []Exchange{asked}}
	hidden.hide(s.masker)
	asked = withoutPasswordFields(hidden.Exchanges[0])
	request := requestOf(asked)
	if isTabsPage(asked) {
		s.page, s.outcome.Lacks = asked.URL, nil // what an earlier page lacked has not stopped the replay
	}

	candidates := s.candidatesFor(asked.Kind, request)
	chosen, isKnown := s.choose(candidates)
	if !isKnown {
		s.noteUnanswered(asked, request, len(candidates) > 0)
		return 0, false
	}
	exchange := s.recording.Exchanges[chosen.place]
	s.serve(chosen, candidates)
	maps.Copy(s.matcher.madeUp, chosen.madeUp)
	if asked.Kind != FrameSent {
		clear(s.callIDs) // an answer over HTTP comes at once, and a frame's may come later
	}
	for i, id := range s.requests[chosen.place].callIDs {
		if i < len(request.callIDs) && !isObjectOrList(id) {
			s.callIDs[id] = request.callIDs[i]
		}
	}
	switch isRead := !s.isAccepted(chosen.place) && exchange.Kind != Asset && exchange.Kind != FrameSent && exchange.Kind != Socket; {
	case isRead && exchange.IsIncomplete && exchange.Download == "":
		s.lack(describe(asked))
	case isRead && chosen.ahead+chosen.behind > 0 && !s.neverChanges(candidates):
		s.lack(describe(asked) + " as it was at that point")
	}
	return chosen.place, true
}

// neverChanges reports whether a request got one and the same answer before a change and after it.
func (s *StandIn) neverChanges(candidates []candidate) bool {
	first, last := candidates[0], candidates[len(candidates)-1]
	differs := func(c candidate) bool { return !s.haveSameAnswer(c.place, first.place) }
	return first.ahead == 0 && last.behind == 0 && !slices.ContainsFunc(candidates, differs)
}

func (s *StandIn) haveSameAnswer(a, b int) bool {
	first, second := s.recording.Exchanges[a], s.recording.Exchanges[b]
	return first.Stored == second.Stored && first.Status == second.Status
}

func (s *StandIn) lack(what string) {
	if !slices.Contains(s.outcome.Lacks, what) {
		s.outcome.Lacks = append(s.outcome.Lacks, what)
	}
}

// isTabsPage is false for a frame's page, which may be an advert, and for one that the browser only fetches ahead.
// Over plain HTTP to another machine the browser does not say, and every page counts as a tab's.
func isTabsPage(asked Exchange) bool {
	destination := cmp.Or(headerIn(asked.Headers, "sec-fetch-dest"), "document")
	return asked.Kind == Document && destination == "document" && headerIn(asked.Headers, "sec-purpose") == ""
}

func describe(asked Exchange) string {
	if asked.Kind == Document {
		return "the page " + withNames(asked.URL)
	}
	return "the answer to " + asked.Method + " " + withNames(asked.URL)
}

// withNames writes each mark as a secret's placeholder.
func withNames(text string) string { return markPattern.ReplaceAllString(text, "{{${1}}}") }

func (s *StandIn) noteUnanswered(asked Exchange, request request, isRepeat bool) {
	unanswered := Unanswered{Exchange: asked, IsRepeat: isRepeat}
	for place, recorded := range s.requests {
		isSameAddress := recorded.method == request.method && recorded.origin == request.origin && slices.Equal(recorded.path, request.path)
		if !isRepeat && isSameAddress && s.roles[place] == wantedChange && !s.served[place] && unanswered.Field == "" {
			unanswered.Field, unanswered.Recorded, unanswered.Sent = s.matcher.firstDifference(place, recorded, request)
		}
	}
	s.outcome.Unanswered = append(s.outcome.Unanswered, unanswered)
	if isTabsPage(asked) {
		s.outcome.Needed = cmp.Or(s.outcome.Needed, describe(asked))
	}
	if s.mayBeNeeded(asked, request) {
		s.lack(describe(asked))
	}
}

// mayBeNeeded reports whether a page may fail to work without the answer to a request.
func (s *StandIn) mayBeNeeded(asked Exchange, request request) bool {
	if asked.Kind == FrameSent {
		return len(request.callIDs) > 0 // any other frame may have no answer at all
	}
	// Another site counts only if it gave the run's pages data. An advert's does not.
	isNeeded := weburl.SameSite(asked.URL, s.page)
	for _, exchange := range s.recording.Exchanges {
		if exchange.URL == asked.URL && exchange.Kind == Asset && exchange.Status == 0 {
			return false // it is the script of a shared worker, which no page hears arrive
		}
		gaveData := exchange.Status == http.StatusOK && strings.Contains(headerIn(exchange.AnswerHeaders, "content-type"), "json")
		isNeeded = isNeeded || gaveData && weburl.Origin(exchange.URL) == request.origin
	}
	return isNeeded
}

// firstDifference returns the name of the first field in which two requests differ, with both values.
func (m *matcher) firstDifference(place int, recorded, asked request) (name, was, is string) {
	valuesOf := func(r request, name string) string {
		var values []string
		for _, f := range r.fields {
			if f.name == name {
				values = append(values, f.value)
			}
		}
		return strings.Join(values, ", ")
	}
	c := comparison{matcher: m, likeness: &likeness{}, place: place}
	for _, f := range slices.Concat(recorded.fields, asked.fields) {
		if was, is := valuesOf(recorded, f.name), valuesOf(asked, f.name); !c.isSameValue(field{f.name, was}, is) {
			return cmp.Or(f.key(), "its body"), withNames(was), withNames(is)
		}
	}
	return "", "", ""
}

// Result returns what the run got for the same input, from a tool or, with no tool, from a model.
// Of several, it prefers one for the same task, and then one that has not been given out. The function may reject one.
func (s *StandIn) Result(wanted Result, fits func(output string) bool) (output string, isKnown bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	input, best, bestRank := withoutEncodings(s.masker.maskText(wanted.Input)), -1, []int(nil)
	for i, result := range s.recording.Results {
		if result.Tool != wanted.Tool || withoutEncodings(result.Input) != input || !fits(s.masker.revealText(result.Output)) {
			continue
		}
		rank := []int{count(s.masker.revealText(result.Task) != wanted.Task), count(s.usedResults[i])}
		if best < 0 || slices.Compare(rank, bestRank) < 0 {
			best, bestRank = i, rank
		}
	}
	if best >= 0 {
		s.usedResults[best] = true
		return s.masker.revealText(s.recording.Results[best].Output), true
	}
	what := "what a model reads on " + withNames(input)
	if wanted.Tool != "" {
		what = "what the tool " + wanted.Tool + " returns for " + withNames(input)
	}
	s.outcome.Needed = cmp.Or(s.outcome.Needed, what)
	return "", false
}

// Lack notes something that the replay cannot go on without, and that no recording has.
func (s *StandIn) Lack(what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outcome.Needed = cmp.Or(s.outcome.Needed, what)
}

func isWrite(method string) bool {
	return !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, method)
}
