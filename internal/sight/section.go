package sight

import "strings"

// dialogMark starts the section of an element that stands in a dialog.
const dialogMark = "dialog"

// Section writes where an element stands: under a heading, in a dialog, or both, as in "dialog Delete this file?".
// A heading that starts with that very word gets a capital letter, which it matches all the same.
func Section(inDialog bool, heading string) string {
	heading = strings.TrimSpace(heading)
	if inDialog {
		return strings.TrimSpace(dialogMark + " " + heading)
	}
	if looksMarked, _ := CutSection(heading); looksMarked {
		return "D" + heading[1:]
	}
	return heading
}

// CutSection undoes [Section].
func CutSection(section string) (inDialog bool, heading string) {
	heading, inDialog = strings.CutPrefix(section+" ", dialogMark+" ")
	return inDialog, strings.TrimSpace(heading)
}
