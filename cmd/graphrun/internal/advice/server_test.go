package advice

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/cause"
)

func TestTheServersWayOutReplacesThatOfTheCommandLine(t *testing.T) {
	refused := cause.Cause{Kind: cause.RequestFailed, Subject: "/user"}
	assert.Equal(t, "it failed; if that request does not matter, start the server with --safe /user", ServerText(Text("it failed", refused), refused))
	assert.Equal(t, "it failed", ServerText("it failed", cause.Cause{Kind: cause.RequestFailed}), "there is no request to name")

	for kind := range waysOut {
		for _, subject := range []string{"", "two words"} {
			c := cause.Cause{Kind: kind, Subject: subject}
			want := ServerText("it failed", c)
			assert.Equal(t, want, ServerText(Text("it failed", c), c), kind)
			assert.Equal(t, want, ServerText(want, c), "%s is advised on once", kind)
			assert.Empty(t, ServerText("", c), kind)
		}
	}
}
