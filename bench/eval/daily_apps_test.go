//go:build apps

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAppsTheCookbooksRecipesAreRightOnFourDays(t *testing.T) {
	page, err := os.ReadFile("../../docs/cookbook.md")
	require.NoError(t, err)
	recipes := regexp.MustCompile("(?s)```yaml\n# (\\S+)\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	program, err := buildProgram(t.Context(), t.TempDir())
	require.NoError(t, err)
	open := officeOpener(t.Context())

	for i, job := range dailyJobs {
		t.Run(job.name, func(t *testing.T) {
			t.Parallel()
			s, err := job.setUp(open(i + 1))
			require.NoError(t, err)
			c := &command{ctx: t.Context(), program: program, dir: t.TempDir(), job: []string{"replay", dailyRecipe}}
			for _, recipe := range recipes {
				name, text := strings.Replace(recipe[1], job.name+".yaml", dailyRecipe, 1), strings.NewReplacer(s.places...).Replace(recipe[2])
				require.NoError(t, os.WriteFile(filepath.Join(c.dir, name), []byte(text), 0o600))
			}
			err = s.follow(c)
			log, _ := os.ReadFile(filepath.Join(c.dir, "log.txt"))
			require.NoError(t, err, "%s", log)
		})
	}
}
