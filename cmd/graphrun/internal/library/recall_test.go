package library_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/library"
)

func TestAGoalFitsARecipeOnlyWhereItAsksForNothingElse(t *testing.T) {
	dir := t.TempDir()
	for i, goal := range []string{`Suspend {{who}}`, `Suspend {{who}} for good`, `Write “{{who}}”.`, `Give {{who}} {{what}}`} {
		text := fmt.Sprintf("version: 1\ngoal: %q\nurl: http://a.test/\nvars: {who: Ann, what: tea}\nchecks: ['{{who}} {{what}}']\nsteps: []", goal)
		require.NoError(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".yaml")), []byte(text), 0o600))
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "broken.yml"), []byte("goal: ["), 0o600))
	for _, c := range []struct {
		goal agent.Goal
		want string
	}{
		{agent.Goal{Text: "suspend  Bob Smith.", URL: "http://a.test"}, "0.yaml Bob Smith"},
		{agent.Goal{Text: "Suspend {{who}}", Vars: map[string]string{"who": "Smith, Jones and Sons"}}, "0.yaml Smith, Jones and Sons"},
		{agent.Goal{Text: "Suspend Bob for good"}, "1.yaml Bob"},
		{agent.Goal{Text: "Write “Come in, and sit down”"}, "2.yaml Come in, and sit down"},
		{agent.Goal{Text: "Give Bob jam"}, "3.yaml Bob"},
		{agent.Goal{Text: "Give Bob Smith jam"}, ""},
		{agent.Goal{Text: "Suspend Bob and delete Cy"}, ""},
		{agent.Goal{Text: "Suspend everyone"}, ""},
		{agent.Goal{Text: "Do not suspend Bob"}, ""},
		{agent.Goal{Text: "Write “a” under “b”"}, ""},
		{agent.Goal{Text: "Suspend Bob", URL: "http://b.test/"}, ""},
		{agent.Goal{Text: "Suspend Bob", Schema: []byte(`{"type":"array"}`)}, ""},
	} {
		found, unreadable := library.Library(dir).Recall(c.goal, nil)
		got := ""
		if found != nil {
			got = filepath.Base(found.Path) + " " + found.Vars["who"]
		}
		assert.Equal(t, c.want, got, c.goal.Text)
		assert.Len(t, unreadable, 1)
	}
}
