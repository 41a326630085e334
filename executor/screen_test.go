package executor_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
)

func TestAPersonSeesThePageAndWorksInItThroughTheScreen(t *testing.T) {
	s := open(t, `<input aria-label=Name style="position: fixed; inset: 0; width: 100%; height: 100%"
		onkeydown="if (event.key === 'Enter') { localStorage.who = 'known'; did(this.value) }">`)
	screen := s.Screen()

	var frame executor.Frame
	for try := 0; frame.Image == nil && try < 60; try++ {
		var err error
		frame, err = screen.Frame(t.Context(), 0)
		require.NoError(t, err)
	}
	assert.NotEmpty(t, frame.Image)
	assert.Equal(t, s.URL+"/", frame.URL)

	for _, input := range []executor.Input{{Kind: "down", X: 50, Y: 50}, {Kind: "up", X: 50, Y: 50}, {Kind: "text", Text: "Ann"}, {Kind: "key", Text: "Enter"}} {
		require.NoError(t, screen.Send(t.Context(), input))
	}
	assert.ErrorContains(t, screen.Send(t.Context(), executor.Input{Kind: "shake"}), "did not take the input")
	assert.Eventually(t, func() bool { return s.lastDid() == "Ann" }, time.Minute, 20*time.Millisecond)

	storage, err := screen.Storage(t.Context())
	require.NoError(t, err)
	assert.Contains(t, string(storage), `"known"`)
}
