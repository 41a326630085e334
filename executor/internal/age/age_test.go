package age_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor/internal/age"
)

func TestAnAgeGrowsOnlyAsFarAsTheTimeThatHasElapsed(t *testing.T) {
	for _, c := range []struct {
		was, is     string
		elapsed     time.Duration
		can, likely bool
	}{
		{"2 days ago", "2 days ago", 0, true, true},
		{"2 days ago", "3 days ago", time.Minute, true, false},
		{"2 days ago", "3 days ago", 20 * time.Hour, true, true},
		{"2 days ago", "4 days ago", time.Hour, false, false},
		{"3 days ago", "2 days ago", time.Hour, false, false},
		{"1 minute ago", "2 minutes ago", time.Second, true, true},
		{"1 minute ago", "9 minutes ago", time.Second, false, false},
		{"1 minute ago", "9 minutes ago", 8 * time.Minute, true, true},
		{"59 minutes ago", "about an hour ago", time.Second, true, true},
		{"just now", "a minute ago", time.Second, true, true},
		{"a few seconds ago", "40s ago", time.Second, true, true},
		{"2m ago", "3m ago", time.Second, true, true},
		{"2mo ago", "3mo ago", time.Hour, true, false},
		{"vor 2 Stunden", "vor 3 Stunden", time.Second, true, false},
		{"il y a 2 minutes", "il y a 3 minutes", time.Second, true, true},
		{"4 минуты назад", "5 минут назад", time.Second, true, true},
		{"2天前", "3天前", time.Second, true, false},
	} {
		t.Run(c.was+" to "+c.is, func(t *testing.T) {
			ages := age.In(c.was, c.is)
			require.Len(t, ages, 2)
			assert.Equal(t, age.Hide("Seen "+c.was), age.Hide("Seen "+c.is))
			assert.Equal(t, c.can, ages[0].CanBecome(ages[1], c.elapsed))
			assert.Equal(t, c.likely, ages[0].IsLikelyToBecome(ages[1], c.elapsed))
		})
	}
}

func TestOtherTextsHaveNoAge(t *testing.T) {
	for _, text := range []string{"Buy now", "3 days left", "Chicago 12", "Trevor 2 items", "2 large agora tickets"} {
		assert.Empty(t, age.In(text), text)
		assert.Equal(t, text, age.Hide(text))
	}
}
