package executor_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnObjectionIsToldByItsRoleAndStyleAndNotByItsWords(t *testing.T) {
	s := open(t, `<h1 style="color: #c00">A red title</h1><button style="color: #c00">A red button</button> <a href=/x style="color: red">A red link</a>
<p style="color: #b00020">Red words</p><div style="background: #f8d7da">A pale red box <button>Dismiss</button></div><p class=field-error>Named so</p>
<div role=alert><svg width=9 height=9 style="color: #ff4d4f"></svg>A red icon</div><ul style="color: red"><li>One of a red list</ul>
<label>Mail <input aria-invalid=true></label><label>Name <span style="color: red">*</span><input></label>
<div role=alert>No style</div><div role=alert style="color: green">Error in green</div><div role=alert class=toast-success>Named calm</div>
<div role=alert style="opacity: 0; color: red">Hidden</div><p>Error: plain words</p><p>Now <span style="background: red">a badge</span></p>
<table><tr><td>Ann<td style="color: red">Overdue</table><div class=card><b style="color: red">Sold out</b></div><div class=card>Jam</div>
<div style="display: flex"><div style="background: #db2828">Closed</div><div>opened by Ann</div></div><p>Status: <b style="color: red">Suspended</b></p>`)
	seen, err := s.Observe(t.Context(), 0)
	require.NoError(t, err)
	assert.Equal(t, []string{"Red words", "A pale red box", "Named so", "A red icon", "One of a red list", `the field "Mail" is marked as invalid`}, seen.Sight.Objections)
	assert.Equal(t, []string{"No style"}, seen.Sight.Alerts)
	assert.Contains(t, seen.Sight.Captions, "A pale red box")
}
