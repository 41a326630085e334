package executor_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
)

func TestARecordsPageIsReadAsItIsShown(t *testing.T) {
	warning := "<p>" + strings.Repeat("To delete this record is permanent, and it cannot be undone by anyone. ", 3) + "</p>"
	s := open(t, `<style>.modal { display: none }</style><div role=menu aria-label="Create…" tabindex=0 style="width:20px;height:20px"></div>
		<h1>Printer jams</h1><div class=comment-list><p>Only on Mondays.</p></div><div class=modal>`+strings.Repeat(warning, 4)+`</div>`)

	page, err := s.Read(t.Context())
	require.NoError(t, err)
	text := page.View(executor.ViewOptions{}).Text
	assert.Contains(t, text, "Only on Mondays.")
	assert.NotContains(t, text, "permanent")
	assert.JSONEq(t, `{"there":false}`, string(s.must(call("read_state", args{"target": `text "Closed"`})).Data))
}

func TestAListThatHearsEscapeOnlyInItsSearchBoxIsClosed(t *testing.T) {
	s := open(t, `<div role=combobox aria-label=Labels aria-expanded=false tabindex=0 style="position:relative;width:200px" onclick="popup.hidden = false; this.ariaExpanded = true">Labels
		<div id=popup hidden style="position:absolute;top:30px;background:white">
		<input aria-label=Filter onkeydown="if (event.key == 'Escape') { popup.hidden = true; popup.parentNode.ariaExpanded = false }">
		<div role=option onclick="this.ariaSelected = true; chosen.textContent = 'bug'">bug</div><div role=option>docs</div></div><span id=chosen></span></div>`)
	s.must(choose(`combobox "Labels"`, "bug"))
	assert.NotContains(t, s.look(), "docs")
}

func TestSuggestionsThatAreCalledOffAreNoChangeButADraftIs(t *testing.T) {
	for function, want := range map[string][]executor.Ending{"qsearch": nil, "draft": {executor.Unknown}} {
		t.Run(function, func(t *testing.T) {
			s := open(t, `<input aria-label=Words oninput="fetch('/ajax.php', {method: 'POST', signal: AbortSignal.timeout(300),
				body: new URLSearchParams({call: '`+function+`', q: this.value})}).catch(() => {})">`)
			s.HandleFunc("/ajax.php", func(_ http.ResponseWriter, r *http.Request) {
				_ = r.ParseForm() // the server notices a closed connection only once it has read the body
				<-r.Context().Done()
			})
			var endings []executor.Ending
			for _, change := range s.must(typeIn(`textbox "Words"`, "hotel")).Changes {
				endings = append(endings, change.Ending)
			}
			assert.Equal(t, want, endings)
			assert.Equal(t, 1, s.Hits("/ajax.php"))
		})
	}
}
