package traffic

import (
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/words"
)

// This file tells the parts of a request that name a record from those that are the same for every record.

const anyID = "{id}"

var (
	// idSegment is a segment of a path that names a record, and version one that only looks so.
	idSegment = regexp.MustCompile(`[\d@]`)
	version   = regexp.MustCompile(`(?i)^(v\d+(\.\d+)*|oauth2|2fa|i18n)$`)
	// idKey is the name of a field that names a record: id, user_id, userIds, or ids[].
	idKey = regexp.MustCompile(`((^|[_.\[-])(?i:ids?|pk|uuid|slug)|[a-z]I[dD]s?)[\]\[]*$`)
	// volatileKey and volatileValue belong to a field that is a credential, or that is new with each try.
	volatileKey   = regexp.MustCompile(`(?i)csrf|xsrf|token|nonce|session|signature|secret|sectok|viewstate|idempoten|request_?id|trace|mutation_?id|invocation|^_?ts?$|^_$|timestamp|^sid$`)
	volatileValue = regexp.MustCompile(`^\d{13}$|^\d{4}-\d\d-\d\dT[\d:.]+Z$`)
)

// generalise returns a path with anyID in place of the segments that name a record, and those segments.
func generalise(path []string, given Words) (pattern, record []string) {
	for _, segment := range path {
		if idSegment.MatchString(segment) && !version.MatchString(segment) || len(pattern) > 0 && given.has(segment) {
			record, segment = append(record, segment), anyID
		}
		pattern = append(pattern, segment)
	}
	return pattern, record
}

// recordsIn returns the fields that name a record, each as "name=value".
func recordsIn(fields []field, r Request, c content, given Words) (record []string) {
	for _, f := range fields {
		isOfRow := slices.ContainsFunc(given.Row, sameAs(f.value)) && !given.wasTyped(f.value)
		isSelector := r.HasSafeMethod() && idSegment.MatchString(f.value) // as in ?delete=7
		if f.value == "" || f.isVolatile() || f.isEnvelope(r, c) || slices.Contains(c.names, f.value) || !idKey.MatchString(f.name) && !isOfRow && !isSelector {
			continue
		}
		if text := strings.TrimPrefix(f.name+"="+f.value, "="); !slices.Contains(record, text) {
			record = append(record, text)
		}
	}
	return record
}

func (f field) isVolatile() bool {
	return volatileKey.MatchString(f.name) || volatileValue.MatchString(f.value)
}

// isEnvelope reports whether a field is the number by which a message finds its answer. The record is then in the message's parameters.
func (f field) isEnvelope(r Request, c content) bool {
	hasParameters := slices.ContainsFunc(c.body, func(other field) bool { return other.depth > 0 || other.name == "params" || other.name == "jsonrpc" })
	return f.name == "id" && f.depth == 0 && len(c.names) > 0 && hasParameters && (r.Via == Socket || strings.Contains(r.Body, `"method"`))
}

// carried returns the values that stand in the fields. A short one must be a whole field, since it is part of too many.
func carried(values []string, fields []field) []string {
	const shortestPart = 4 // bytes
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool {
		bare := words.Bare(value)
		return bare == "" || !slices.ContainsFunc(fields, func(f field) bool {
			sent := words.Bare(f.value)
			return sent == bare || len(bare) >= shortestPart && strings.Contains(sent, bare)
		})
	})
}

func (w Words) wasTyped(text string) bool {
	return slices.ContainsFunc(w.Typed, sameAs(text)) || slices.ContainsFunc(w.Secret, sameAs(text))
}

// has reports whether a text is a typed value, or the name of the row.
func (w Words) has(text string) bool {
	return w.wasTyped(text) || len(w.Row) > 0 && sameAs(text)(w.Row[0])
}

func sameAs(text string) func(string) bool {
	bare := words.Bare(text)
	return func(other string) bool { return bare != "" && words.Bare(other) == bare }
}
