package program

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/jobkey"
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
		Prefix: func(string, []string) (string, error) { return "", nil },
	}
	b.run(10)

	var endings []string
	for _, item := range b.Items {
		endings = append(endings, string(item.Status))
	}
	assert.Equal(t, []string{"skipped", "skipped", "needs_human_review", "failed", "passed"}, endings)
	assert.Equal(t, []string{"/done?token=9f8e7d6c5b4a"}, b.typed)
}
