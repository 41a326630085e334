package executor_test

import (
	"bytes"
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
)

func TestAPasswordIsCoveredInAPictureHoweverThePageRevealsIt(t *testing.T) {
	s := open(t, `<style>#show { position: fixed; top: 0; left: 0; width: 100px; height: 40px } #key { position: fixed; top: 50px; left: 0; height: 40px }
		body { margin-top: 120px } * { outline: none; caret-color: transparent }</style>
		<button id=show onclick="reveal[new URLSearchParams(location.search).get('way')]()">Show</button>
		<input type=password aria-label=Key id=key><input id=twin><p id=said>&nbsp;</p><iframe id=inner srcdoc="<input>"></iframe>
		<script>
		twin.value = sessionStorage.shown ?? ''
		sessionStorage.clear()
		const reveal = {
			field() { key.type = 'text' },
			twin() { twin.value = key.value },
			text() { said.textContent = 'Your key: ' + key.value; key.remove() },
			frame() { inner.contentDocument.querySelector('input').value = key.value },
			reload() { sessionStorage.shown = key.value; location.reload() },
			harmless() { said.textContent = 'Not' + key.value },
		}
		</script>`)
	screen := s.Screen()
	byPerson := func(password string) {
		for _, input := range []executor.Input{
			{Kind: "down", X: 20, Y: 70}, {Kind: "up", X: 20, Y: 70}, {Kind: "text", Text: password}, {Kind: "down", X: 20, Y: 20}, {Kind: "up", X: 20, Y: 20},
		} {
			require.NoError(t, screen.Send(t.Context(), input))
		}
	}
	byRun := func(password string) { s.must(typeIn(`label "Key"`, password), click(`button "Show"`)) }

	for _, c := range []struct {
		way   string
		enter func(string)
	}{{"twin", byRun}, {"text", byRun}, {"reload", byRun}, {"harmless", byRun}, {"field", byPerson}, {"text", byPerson}, {"frame", byPerson}} {
		var pictures [][]byte
		for range 2 {
			s.visit("/?way=" + c.way)
			c.enter(rand.Text()[:8] + `>>"(`)
			picture, err := s.Screenshot(t.Context())
			require.NoError(t, err)
			pictures = append(pictures, picture)
		}
		assert.Equal(t, c.way != "harmless", bytes.Equal(pictures[0], pictures[1]), "whether the pictures of two passwords are the same: %s", c.way)
	}
}
