package installed

import (
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/joho/godotenv"
)

// advice says how to install each program on one kind of system.
type advice struct{ node, browser string }

// Debian 12 and Ubuntu 24.04 package Node.js 18, which is too old.
const nodeFromNodeSource = "run `curl -fsSL https://deb.nodesource.com/setup_22.x | sudo -E bash - && sudo apt-get install nodejs`, or get it from https://nodejs.org"

func adviceHere() advice {
	release, _ := os.ReadFile("/etc/os-release")
	return adviceFor(runtime.GOOS, string(release))
}

// adviceFor takes a value of GOOS, and for Linux the text of /etc/os-release.
func adviceFor(system, release string) advice {
	fields, _ := godotenv.Unmarshal(release)
	family := strings.Fields(fields["ID"] + " " + fields["ID_LIKE"])
	switch {
	case system == "darwin":
		return advice{"run `brew install node`", "run `brew install --cask google-chrome`"}
	case system == "windows":
		return advice{"run `winget install OpenJS.NodeJS.LTS`, then open a new terminal", "run `winget install Google.Chrome`"}
	case slices.Contains(family, "ubuntu"): // its Chromium is a snap, which cannot see our temporary folder
		return advice{nodeFromNodeSource, "run `curl -fsSLO https://dl.google.com/linux/direct/google-chrome-stable_current_amd64.deb && sudo apt-get install ./google-chrome-stable_current_amd64.deb`"}
	case slices.Contains(family, "debian"):
		return advice{nodeFromNodeSource, "run `sudo apt-get install chromium`"}
	}
	return advice{"get it from https://nodejs.org", "install Chromium with your system's package manager"}
}
