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

func TestAPersonChoosesFromANativeSelectThroughTheScreen(t *testing.T) {
	s := open(t, `<dialog id=box><iframe style="position: fixed; inset: 0; border: 0" srcdoc="
		<select onchange='parent.chosen(this.value)' style='width: 200px; height: 60px'>
			<option hidden>Pick one<option>Tea<optgroup label=Cold><option disabled>Ice<option>Juice</select>"></iframe></dialog>
		<script>window.chosen = did; box.showModal(); box.onclose = () => did('closed')</script>`)
	screen := s.Screen()
	send := func(listIsOpen bool, inputs ...executor.Input) (options []executor.ScreenOption) {
		t.Helper()
		for _, input := range inputs {
			require.NoError(t, screen.Send(t.Context(), input))
		}
		require.Eventually(t, func() bool {
			frame, err := screen.Frame(t.Context(), 0)
			options = frame.Options
			return err == nil && (options != nil) == listIsOpen
		}, 20*time.Second, 20*time.Millisecond)
		return options
	}
	mouse := []executor.Input{{Kind: "down", X: 50, Y: 40}, {Kind: "up", X: 50, Y: 40}}

	want := []executor.ScreenOption{{Index: 1, Label: "Tea"}, {Index: 2, Label: "Ice", Group: "Cold", Disabled: true}, {Index: 3, Label: "Juice", Group: "Cold"}}
	assert.Equal(t, want, send(true, mouse...))
	send(false, executor.Input{Kind: "choose", Option: 3})
	for _, noChoice := range []int{-1, 2, 3, 9} {
		assert.True(t, send(true, mouse...)[2].Selected)
		send(false, executor.Input{Kind: "choose", Option: noChoice})
	}
	send(true, executor.Input{Kind: "text", Text: " "})
	send(false, executor.Input{Kind: "choose", Option: 1})
	assert.Eventually(t, func() bool { return s.lastDid() == "Tea" }, time.Minute, 20*time.Millisecond)
	assert.Equal(t, []string{"Juice", "Tea"}, s.Did())
}
