package resolve_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/internal/testkit/sizetest"
)

// seeds is how many cases each generator makes.
var seeds = sizetest.Cases(2_000, 25_000)

// A tally counts what became of generated cases.
type tally struct {
	cases, wrong, answerable, answered int
	firstWrong, firstStopped           string
}

func (c *tally) add(s scene, hit int, err error, about func() string) {
	c.cases++
	if err == nil && hit != s.meant {
		c.wrong++
		c.firstWrong = cmp.Or(c.firstWrong, about())
	}
	switch {
	case !s.hasOneAnswer:
		return
	case err == nil:
		c.answered++
	case c.firstStopped == "":
		c.firstStopped = fmt.Sprint(err, ": ", about())
	}
	c.answerable++
}

func (c *tally) judge(t *testing.T) {
	t.Logf("%d cases, %d wrong; %d of %d with one right answer went through", c.cases, c.wrong, c.answered, c.answerable)
	assert.Zero(t, c.wrong, c.firstWrong)
	assert.Greater(t, c.answerable, c.cases/8)
	assert.GreaterOrEqual(t, float64(c.answered)/float64(c.answerable), 0.97, c.firstStopped)
}

func TestNoChangeUnderAPlanLeadsToTheWrongElement(t *testing.T) {
	for name, generate := range map[string]func(uint64) scene{
		"a list changes": changingList, "another record is shown": anotherRecord, "a list rolls": rollingList, "ages grow and jump": ageingList,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var count tally
			for seed := range seeds {
				s := generate(seed)
				before, keys := s.draw(0)
				meant := before.ByRef(refOf(keys, s.meant))
				now, keys := s.draw(1)
				match, err := resolve.Again(meant, now, resolve.Watch{})
				for time := 2; time < 4 && errors.Is(err, resolve.ErrNumbers); time++ { // as the executor does, look again
					earlier := now
					now, keys = s.draw(time)
					match, err = resolve.Again(meant, now, resolve.Watch{From: earlier, To: now})
				}
				hit := 0
				if err == nil {
					hit = keys[match.Node.Ref]
				}
				count.add(s, hit, err, func() string {
					return fmt.Sprintf("seed %d, %s, key %d: %v, then %v", seed, s.layout, s.meant, s.at(0), s.at(1))
				})
			}
			count.judge(t)
		})
	}
}

// tomorrow is a list that is recorded at time 0, and replayed at time 1. With a variable, the replay is for another person.
func tomorrow(seed uint64) (s scene, recorded int, vars [2]map[string]string) {
	d := newDice(seed)
	s = d.scene()
	format, first := d.number()
	order := d.Perm(len(people))
	size, byName, hasHeadings := 1+d.IntN(5), d.IntN(2) == 0, d.IntN(2) == 0
	managers := d.Perm(len(people))
	recordOf := func(key int) record {
		if byName { // each name is also in someone's second column
			return record{key, []string{people[order[key]], people[managers[key]]}}
		}
		return record{key, []string{fmt.Sprintf(format, first+key), []string{"Milk", "Tea"}[key/3%2]}}
	}
	later := d.Perm(len(people))[:1+d.IntN(len(people)-1)]
	recorded = d.IntN(size)
	s.meant = recorded
	if byName {
		s.meant = d.IntN(len(people))
		vars = [2]map[string]string{{"user-name": people[order[recorded]]}, {"user-name": people[order[s.meant]]}}
	}
	s.hasOneAnswer = slices.Contains(later, s.meant)
	s.at = func(time int) (p page) {
		for _, key := range [][]int{[]int{0, 1, 2, 3, 4}[:size], later}[time] {
			p.records = append(p.records, recordOf(key))
		}
		if hasHeadings {
			p.columns = []string{"Name", "Manager"}
		}
		return p
	}
	return s, recorded, vars
}

func TestNoReplayOfARecordedClickLeadsToTheWrongElement(t *testing.T) {
	t.Parallel()
	var count tally
	for seed := range seeds {
		s, recorded, vars := tomorrow(seed)
		today, keys := s.draw(0)
		node := today.ByRef(refOf(keys, recorded))
		sighting := resolve.Describe(node, resolve.Use{Vars: vars[0], Presses: true, Sends: true})
		require.False(t, sighting.Ambiguous, "seed %d", seed)
		id := filled(*sighting.Target, vars[1])

		now, keys := s.draw(1)
		match, err := resolve.Lookup(id, now)
		hit := 0
		if err == nil {
			hit = keys[match.Node.Ref]
		}
		count.add(s, hit, err, func() string {
			return fmt.Sprintf("seed %d, %s, %+v: %v, then %v", seed, s.layout, id, s.at(0), s.at(1))
		})
	}
	count.judge(t)
}

// keyOf returns the key of the record that a match stands for, or 0.
func keyOf(match resolve.Match, keys map[string]int) int {
	if match.Node == nil {
		return 0
	}
	return keys[match.Node.Ref]
}

func TestNoNameLeadsToTheNeighbourOfItsElement(t *testing.T) {
	t.Parallel()
	var count tally
	for seed := range seeds {
		s, snapshot, keys, name := menu(seed)
		match, err := resolve.Named(resolve.Target{Role: "button", Name: name, Exact: seed%2 == 0}, snapshot)
		count.add(s, keyOf(match, keys), err, func() string { return fmt.Sprintf("seed %d, %q in %q", seed, name, snapshot.Root().Text()) })
	}
	count.judge(t)
}

func TestNoRowIsTakenUnaskedForAPersonWhoIsOnlyMentionedInIt(t *testing.T) {
	t.Parallel()
	var count tally
	for seed := range seeds {
		s, name := staff(seed)
		now, keys := s.draw(0)
		match, err := resolve.Named(resolve.Target{Role: "button", Name: "Delete", In: name, Exact: seed%3 == 0}, now)
		if seed%3 == 1 {
			match, err = resolve.Lookup(resolve.Identity{Role: "button", Name: "Delete", Context: []string{name}}, now)
		}
		if match.ByOtherCell {
			err = errors.New("a person is asked")
		}
		count.add(s, keyOf(match, keys), err, func() string { return fmt.Sprintf("seed %d, %s, %q in %v", seed, s.layout, name, s.at(0)) })
	}
	count.judge(t)
}

func TestNoTitleOrColumnLeadsToAnotherTable(t *testing.T) {
	t.Parallel()
	var count tally
	for seed := range seeds {
		s, now, keys, title, column := overview(seed, 1)
		_, recorded, keysThen, _, _ := overview(seed, 0)
		sighting := resolve.Describe(recorded.ByRef(refOf(keysThen, s.meant)), resolve.Use{})
		require.False(t, sighting.Ambiguous, "seed %d", seed)
		queries := []resolve.Query{{Identity: sighting.Target}}
		for _, target := range []resolve.Target{{In: title}, {Name: title}, {Name: column}} {
			target.Role, target.Exact = "table", seed%2 == 0
			queries = append(queries, resolve.Query{Target: target})
		}
		for _, q := range queries {
			match, err := resolve.Find(q, now)
			count.add(s, keyOf(match, keys), err, func() string {
				return fmt.Sprintf("seed %d, %s, %v %v in %q", seed, s.layout, q.Target, q.Identity, now.Root().Text())
			})
		}
	}
	count.judge(t)
}

func TestNoLabelOfAGroupLeadsToAnotherField(t *testing.T) {
	t.Parallel()
	var count tally
	for seed := range seeds {
		s, now, keys, label := form(seed)
		match, err := resolve.Named(resolve.Target{Role: []string{"label", "textbox"}[seed%2], Name: label}, now)
		count.add(s, keyOf(match, keys), err, func() string { return fmt.Sprintf("seed %d, %q", seed, label) })
	}
	count.judge(t)
}
