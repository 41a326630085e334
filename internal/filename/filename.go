// Package filename makes a file's name of any text, finds files by a pattern, and copies a file under a name that is still free.
package filename

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
)

// longest is the most bytes of a name. File systems allow 255, which leaves room for the number that sets a name apart.
const longest = 200

var (
	// forbidden are the characters that some system does not allow in a name, and those that make a name read as another.
	forbidden = regexp.MustCompile(`[/\\:*?"<>|\p{Cc}\x{202A}-\x{202E}\x{2066}-\x{2069}]|^[. ]+`)
	// device matches the names that Windows keeps for devices, with any extension.
	device    = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)
	extension = regexp.MustCompile(`\.\d?[A-Za-z][A-Za-z0-9]{0,7}$`)
)

// Ext returns a name's extension with its dot, or "". The end of "Invoice 12.2026" or of "Acme Inc. Ltd" is none.
func Ext(name string) string { return extension.FindString(name) }

// Safe returns a text as the name of a plain, visible file on any system. Such a name cannot lead out of its folder.
func Safe(text string) string {
	name := forbidden.ReplaceAllString(strings.TrimSpace(strings.ToValidUTF8(text, "_")), "_")
	if ext := Ext(name); len(name) > longest {
		name = strings.ToValidUTF8(name[:longest-len(ext)], "") + ext
	}
	if device.MatchString(name) {
		name = "_" + name
	}
	return cmp.Or(strings.TrimRight(name, ". "), "download")
}

// Matches reports whether a pattern fits the name of the file at a path, in any case. In a pattern, * is any text.
// The text that a name was made of by [Safe] fits it too.
func Matches(pattern, path string) bool {
	if path == "" || strings.TrimSpace(pattern) == "" {
		return false
	}
	name := filepath.Base(path)
	if pattern == path || strings.EqualFold(Safe(pattern), name) {
		return true
	}
	fits, _ := regexp.MatchString("(?i)^"+strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")+"$", name) // a pattern that is not UTF-8 fits nothing
	return fits
}
