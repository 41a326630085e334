package traffic

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/lexicon"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
)

// A Kind says what a request means to a run.
type Kind int

// The kinds of [Operation].
const (
	// Unrelated is analytics, an advert, or a socket's housekeeping. It says nothing about the run's work.
	Unrelated Kind = iota
	// Read asks the site for data, or goes to another site with nothing of the run's.
	Read
	// Lookup has the method of a change, and the name of a read, as a search by POST does.
	Lookup
	// Write asks the site to do something.
	Write
)

// An Operation is what one request asks for.
type Operation struct {
	Kind Kind
	// Searches says that it is a [Lookup] beyond doubt, so that to lose its answer is to lose a read.
	Searches bool
	// Method is the one that is meant, as with _method=delete. For a socket's frame it is "WS".
	Method string
	// URL is the request's address without its query, which may hold a token.
	URL string
	// Name is what the request calls itself, if anything: "deleteUser".
	Name string
	// Pattern is the same for the same thing done to any record: "POST /t/{id}/close".
	Pattern string
	// Target is the record that it touches. Where it names none, it is the first typed value that it carries.
	Target string
	// Verb is the word by which it says that it is risky, if any.
	Verb string
	// Carries are the typed values that it has in it.
	Carries []string
	// Form is the same for the same operation on the same record, and Values only if the values are the same too.
	Form, Values string
}

// Describe says what a request asks for.
func Describe(r Request, given Words) Operation {
	c := contentOf(r, given)
	fields := slices.Concat(c.query, c.body)
	path := segmentsOf(r.URL)
	pattern, record := generalise(path, given)
	if r.Via == Socket {
		record = nil // the path has the connection's number, and no record's
	}
	record = append(record, recordsIn(fields, r, c, given)...)

	o := Operation{Method: methodOf(r, fields), URL: weburl.Origin(r.URL) + weburl.Path(r.URL), Name: strings.Join(c.names, " ")}
	o.Pattern = strings.TrimSpace(fmt.Sprintf("%s %s/%s %s", o.Method, otherHost(r), strings.Join(pattern, "/"), o.Name))
	o.Verb = c.riskyVerb(r, path, given)
	o.Carries = carried(given.Typed, fields)
	o.Target = words.Cut(strings.Join(record, " "), longestTarget)
	if o.Target == "" && len(o.Carries) > 0 {
		o.Target = words.Cut(o.Carries[0], longestTarget)
	}
	o.Form = digest(o.Pattern, record)
	o.Values = digest(o.Form, slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return f.isVolatile() || f.isEnvelope(r, c) }))
	o.Searches = o.Verb == "" && searches(r, c, o, record)
	o.Kind = kindOf(r, c, o, len(o.Carries)+len(carried(given.Secret, fields)) > 0)
	return o
}

const longestTarget = 120 // bytes

// analytics is a word of an address at which a page reports on its visitor.
var analytics = regexp.MustCompile(`(?i)(^|[/_.-])(analytics|telemetry|collect|metrics|stats|track|tracking|beacon|rum|pixel|vitals|envelope|csp-report)(/|$|\.)`)

func kindOf(r Request, c content, o Operation, carriesTyped bool) Kind {
	isOwnSite := otherHost(r) == "" || weburl.SameSite(r.URL, r.Page)
	isRisky := o.Verb != "" || o.Method == http.MethodDelete
	isAnalytics := analytics.MatchString(otherHost(r)+weburl.Path(r.URL)) && r.Via != Document && !strings.Contains(o.Pattern, anyID)
	isForm := r.Via == Document && !r.IsBackground()
	isStranger := !isOwnSite && !isForm && !r.Credentials && !carriesTyped
	lastSegment := o.URL[strings.LastIndex(o.URL, "/")+1:]
	looksUp := !c.mutates && lexicon.OnlyReads(cmp.Or(o.Name, lastSegment))
	switch {
	case c.onlyQueries && r.Via == Socket:
		return Unrelated
	case isRisky && !c.onlyQueries && (isOwnSite || !r.HasSafeMethod() || r.Via == Document || r.Credentials):
		return Write
	case isAnalytics && (!isOwnSite || !carriesTyped || r.Via == Beacon):
		return Unrelated
	case r.Via == Socket && (c.mutates || lexicon.Writes(o.Name) || !looksUp && (carriesTyped || actsOnRecord(r, o))):
		return Write
	case isStranger && r.Via == Script: // it matters only if it is all that a press has sent
		return Read
	case isStranger, r.Via == Socket:
		return Unrelated
	case r.Via == Beacon && !carriesTyped && o.Target == "" && !lexicon.Writes(cmp.Or(o.Name, lastSegment)):
		return Unrelated
	case r.HasSafeMethod() || c.onlyQueries:
		return Read
	case looksUp && o.Method == http.MethodPost, o.Searches:
		return Lookup
	}
	return Write
}

// actsOnRecord reports whether a frame names both a method and a record, as ["vote", {"id": 7}] does. An id beside the method is the frame's own.
func actsOnRecord(r Request, o Operation) bool {
	frame, _ := decode(r.Body).(shape.Object)
	return o.Name != "" && o.Target != "" && o.Target != fmt.Sprint("id=", frame.Get("id"))
}

func methodOf(r Request, fields []field) string {
	if r.Method != http.MethodPost {
		return r.Method
	}
	meant := r.Override
	if i := slices.IndexFunc(fields, func(f field) bool { return f.name == "_method" }); i >= 0 {
		meant = cmp.Or(meant, fields[i].value)
	}
	return strings.ToUpper(cmp.Or(meant, r.Method))
}

// otherHost returns the request's host, unless that is the page's own.
func otherHost(r Request) string {
	if host := weburl.Host(r.URL); strings.HasPrefix(r.Page, "http") && host != weburl.Host(r.Page) {
		return host
	}
	return ""
}

func segmentsOf(address string) []string {
	path, _, _ := strings.Cut(weburl.Path(address), ";") // a session's token may follow
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

func digest(parts ...any) string {
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, parts...)))
}
