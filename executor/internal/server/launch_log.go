package server

import (
	"regexp"
	"slices"
	"strings"
)

var browserLine = regexp.MustCompile(`\[pid=\d+\]\[(?:err|out)\] (?:\[[\d:/.]+:(\w+):[^\]]*\] )?(.+)`)

// LaunchCause returns what a failed start's message says beside the browser's long command line:
// the browser's fatal errors, or else its last lines, or else the message's own opening.
func LaunchCause(message string) string {
	var fatal, other []string
	for _, found := range browserLine.FindAllStringSubmatch(message, -1) {
		severity, text := found[1], strings.TrimSpace(found[2])
		switch {
		case slices.Contains(fatal, text), slices.Contains(other, text):
		case severity == "FATAL":
			fatal = append(fatal, text)
		default:
			other = append(other, text)
		}
	}
	const lastLines = 5
	switch {
	case len(fatal) > 0:
		return strings.Join(fatal, "; ")
	case len(other) > 0:
		return strings.Join(other[max(0, len(other)-lastLines):], "; ")
	}
	opening, _, _ := strings.Cut(strings.TrimPrefix(message, ErrLost.Error()+": "), "<launching>")
	return strings.TrimSuffix(strings.TrimSpace(opening), "\nBrowser logs:")
}

// IsProfileInUse reports whether a start failed since another browser has the profile. Playwright says so only in words.
func IsProfileInUse(err error) bool { return strings.Contains(err.Error(), "already in use") }

// IsBadCertificate reports whether a start failed since a client certificate could not be opened.
func IsBadCertificate(err error) bool {
	return strings.Contains(err.Error(), "Failed to load client certificate")
}
