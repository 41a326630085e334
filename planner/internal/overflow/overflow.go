// Package overflow recognises a service's complaint that a prompt is too long.
// The services share no status or code for it, so their words are all there is.
package overflow

import "regexp"

var complaint = regexp.MustCompile(`(?i)context[ _](length|size|window)|prompt is too long|too many tokens|input token count|maximum.{0,20}tokens|request.too.large|HTTP 413`)

// In reports whether a service's message says that the prompt is too long.
func In(message string) bool { return complaint.MatchString(message) }
