package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

func TestAVariableThatAPersonTypesAsAPasswordIsNotInTheRecipe(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{"/": `<input type=password aria-label=Key onkeydown="if (event.key === 'Enter') this.after('Welcome')">`})
	recording := u.record(`
		await page.getByLabel('Key').click();
		await page.keyboard.type('open-sesame');
		await page.keyboard.press('Enter');
		await page.close();`, "--url", site.URL, "--var", "key=open-sesame", "--expect", "Welcome")
	require.Zero(t, recording.wait().code, recording.log.String())
	assert.Contains(t, u.read("r.yaml"), "{{PASSWORD}}")
	assert.NotContains(t, u.read("r.yaml"), "sesame")
}
