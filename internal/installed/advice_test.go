package installed

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheAdviceFitsTheSystem(t *testing.T) {
	for _, c := range []struct{ system, release, node, browser string }{
		{"linux", "PRETTY_NAME=\"Debian GNU/Linux 12 (bookworm)\"\nID=debian\n", "nodesource", "apt-get install chromium"},
		{"linux", "VERSION_ID=\"24.04\"\nID=ubuntu\nID_LIKE=debian\n", "nodesource", "google-chrome-stable"},
		{"linux", "ID=linuxmint\nID_LIKE=\"ubuntu debian\"\n", "nodesource", "google-chrome-stable"},
		{"linux", "ID=fedora\n", "nodejs.org", "package manager"},
		{"darwin", "", "brew install node", "--cask google-chrome"},
		{"windows", "", "winget install OpenJS.NodeJS.LTS", "winget install Google.Chrome"},
	} {
		advice := adviceFor(c.system, c.release)
		assert.Contains(t, advice.node, c.node, c.release)
		assert.Contains(t, advice.browser, c.browser, c.release)
	}
}
