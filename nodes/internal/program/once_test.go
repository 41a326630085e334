package program

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/jobkey"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

func TestOnlyAnItemWhoseKeyIsFreeIsTakenUp(t *testing.T) {
	known := map[string]Known{
		"/done":     {Record: jobkey.Record{Run: "earlier", Done: true}},
		"/busy?n=1": {Record: jobkey.Record{Run: "other"}, IsInHand: true},
		"/cut":      {Record: jobkey.Record{Run: "earlier"}},
	}
	loop := forEach("people", typing("{{item.url}}", ""))
	loop.Once = "item.url"
	b := newBench(t, `[{"url": "/done;jsessionid=A1"}, {"url": "/busy?s=today&n=1"}, {"url": "/cut"}, {"url": " "}, {"url": "/done?token=9f8e7d6c5b4a"}]`, loop)
	b.Job = Job{
		Name: "job", Run: "this", Tokens: []string{"today"},
		Recall: func(key string) (Known, error) { return known[key], nil },
		Keys:   keysAfter(),
	}
	b.run(10)

	var endings []string
	for _, item := range b.Items {
		endings = append(endings, string(item.Status))
	}
	assert.Equal(t, []string{"skipped", "skipped", "needs_human_review", "failed", "passed"}, endings)
	assert.Equal(t, []string{"/done?token=9f8e7d6c5b4a"}, b.typed)
}

// keysAfter stands for a job whose loop has had these onces before.
func keysAfter(earlier ...string) func(jobkey.Loop, string, []jobkey.Loop) (jobkey.Keys, error) {
	return func(jobkey.Loop, string, []jobkey.Loop) (jobkey.Keys, error) {
		return jobkey.Keys{Earlier: earlier}, nil
	}
}

func TestAnEditedOnceKeepsItsItemsDone(t *testing.T) {
	known := map[string]Known{"Ann": {Record: jobkey.Record{Run: "earlier", Done: true}}, "Cy": {Record: jobkey.Record{Run: "earlier"}}}
	loop := forEach("people", typing("{{item.n}}", ""))
	loop.Once = "item.n"
	b := newBench(t, `[{"n": "1", "name": "Ann"}, {"n": "2", "name": "Ann"}, {"n": "3", "name": "Bob"}, {"n": "4", "name": "Cy"}]`, loop)
	b.Job = Job{
		Name: "job", Run: "this", Keys: keysAfter("item.gone", "item.name"),
		Recall: func(key string) (Known, error) { return known[key], nil },
		Rekey: func(oldKeys map[string]string) error {
			for key, old := range oldKeys {
				known[key], known[old] = known[old], Known{}
			}
			return nil
		},
	}
	b.run(10)
	assert.Equal(t, []string{"2", "3"}, b.typed)
	assert.True(t, b.Items[3].InDoubt)
}

func TestADryRunLeavesNoItemInDoubt(t *testing.T) {
	frame := Frame{Once: Once{Key: "7", MayHaveActed: true}}
	for _, status := range []planner.Status{ledger.Held, planner.Failed} {
		for _, isDry := range []bool{false, true} {
			item, _ := Job{IsDry: isDry}.settle(frame, ledger.Item{Status: status}, nil)
			assert.Equal(t, !isDry, item.InDoubt, status)
		}
	}
}
