//go:build unix

package secretcommand_test

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/secretcommand"
)

func TestTheSecretIsTheFirstLineAndNothingIsExpanded(t *testing.T) {
	for line, secret := range map[string]string{
		`echo hunter2`:                          "hunter2",
		`  printf "%s|%s" "My Shop"/'a b' ''  `: "My Shop/a b|",
		`printf ' pw \r\nuser: ann\n'`:          " pw ",
		`printf %s '$HOME $(id) {{name}} ~'`:    "$HOME $(id) {{name}} ~",
		`printf %s C:\vault\*`:                  `C:\vault\*`,
		`sh -c 'echo $TOKEN; echo noise >&2'`:   "from-env",
		`sh -c 'sleep 3 & echo before-agent'`:   "before-agent",
	} {
		got, err := secretcommand.Command{Line: line, Env: append(os.Environ(), "TOKEN=from-env"), Timeout: time.Minute}.Run(t.Context())
		assert.NoError(t, err, line)
		assert.Equal(t, secret, got)
	}
}

func TestAFailureNamesItsCauseAndNothingThatTheProgramWrote(t *testing.T) {
	for line, message := range map[string]string{
		`sh -c 'echo hunter2; echo hunter2 >&2; exit 3'`: "sh failed (exit status 3)",
		`no-such-manager hunter2`:                        "there is no program no-such-manager",
		`/dev/null`:                                      "cannot be run",
		`printf '\nhunter2'`:                             "nothing on its first line",
		`cat`:                                            "nothing on its first line",
		`printf 'hunter2\377'`:                           "not text",
		`yes hunter2`:                                    "over 64 kB",
		`echo hunter2 | head -1`:                         "no shell",
		`cat ~/hunter2`:                                  "no shell",
		`echo "hunter2`:                                  "not closed",
		`TOKEN=hunter2 op read`:                          "begin with its program",
		`""`:                                             "no program",
	} {
		_, err := secretcommand.Command{Line: line, Timeout: time.Minute}.Run(t.Context())
		if assert.ErrorContains(t, err, message, line) {
			assert.NotContains(t, err.Error(), "hunter2")
		}
	}
	_, err := secretcommand.Command{Line: `sh -c 'echo hunter2; exec sleep 600'`, Timeout: 50 * time.Millisecond}.Run(t.Context())
	assert.ErrorIs(t, err, secretcommand.ErrTimeout)
}
