package provider

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestALongReplyGetsItsTimeUnlessTheUserHasSetOne(t *testing.T) {
	for _, c := range []struct {
		provider  string
		replyCap  int
		set, want time.Duration
	}{
		{"openai", 0, 0, 2 * time.Minute},
		{"ollama", 0, 0, 10 * time.Minute},
		{"anthropic", 16_000, 0, 10 * time.Minute},
		{"anthropic", 64_000, 0, 30 * time.Minute},
		{"anthropic", 64_000, time.Minute, time.Minute},
	} {
		x := exchange{Model: &Model{provider: c.provider, config: Config{Timeout: c.set}}, wantedCap: c.replyCap}
		assert.Equal(t, c.want, x.timeout(), "%+v", c)
	}
}
