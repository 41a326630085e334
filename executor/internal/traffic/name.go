package traffic

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/lexicon"
)

// A content is what a request says beside its path.
type content struct {
	// names are what it calls itself: a mutation's field, a message's method, or a form's action.
	names []string
	// query and body have its values.
	query, body []field
	// onlyQueries says that it is a GraphQL query, and mutates that it is a GraphQL mutation.
	onlyQueries, mutates bool
}

var (
	// actionKey is the name of a field whose value says what is to be done.
	actionKey = regexp.MustCompile(`(?i)^_?(action|act|do|op|operation|operationName|cmd|command|task|intent)$`)
	// frameKey is the same for the frames of a socket, which have no method and no path to say it.
	frameKey = regexp.MustCompile(`(?i)^(method|type|event|target|msg)$`)
	// actionInKey is the name of a button that says what is to be done: do[preview].
	actionInKey = regexp.MustCompile(`^(?:do|fn|action|cmd)\[(\w+)\]$`)
	// deletingKey is the name of a flag that deletes a part of what a form edits, as Rails and Django write it.
	deletingKey = regexp.MustCompile(`(?:\[_destroy\]|^_destroy|^_?delete|-DELETE)$`)
	identifier  = regexp.MustCompile(`^\pL[\pL\d_./:-]{1,80}$`)
	firstWord   = regexp.MustCompile(`^\pL[\pL_.-]*`)
)

func contentOf(r Request, given Words) content {
	_, query, _ := strings.Cut(strings.Split(r.URL, "#")[0], "?")
	var c content
	if r.Via != Socket { // a socket's address is that of the connection, and says nothing of one frame
		c.query = fieldsOfQuery(query)
	}
	body := decode(r.Body)
	g := graphQLIn(body)
	if strings.HasPrefix(r.Type, "application/graphql") {
		g.add(r.Body, "")
	}
	if g.found {
		c.names, c.body, c.mutates, c.onlyQueries = g.mutations, g.arguments, len(g.mutations) > 0, len(g.mutations) == 0
		return c
	}

	if c.body = fieldsOfJSON("", body, -1); body == nil {
		c.body = fieldsOfBody(r)
	}
	for _, f := range slices.Concat(c.query, c.body) {
		// A field called "task" may hold what was typed. One called "action" may only happen to, as "delete" is typed to confirm.
		isData := given.has(f.value) && f.name != "action"
		if f.isName(r, body != nil) && !isData && !slices.Contains(c.names, f.value) {
			c.names = append(c.names, f.value)
		}
	}
	for _, f := range c.body {
		if found := actionInKey.FindStringSubmatch(f.name); found != nil {
			c.names = []string{found[1]} // the button that was pressed overrules the form
		}
	}
	if word := firstWord.FindString(r.Body); r.Via == Socket && body == nil && word != "" && !given.has(word) {
		c.names = append(c.names, word)
	}
	return c
}

func (f field) isName(r Request, isJSON bool) bool {
	switch {
	case !identifier.MatchString(f.value):
		return false
	case r.Via == Socket: // an event's name may have no key, and its action may stand one level down
		return f.depth <= 1 && actionKey.MatchString(f.name) || f.depth == 0 && (f.name == "" || frameKey.MatchString(f.name))
	}
	return f.depth == 0 && (actionKey.MatchString(f.name) || isJSON && f.name == "method")
}

func (f field) isOn() bool { return !slices.Contains([]string{"0", "false", "no", "off"}, f.value) }

// riskyVerb returns the word by which a request says that it pays, deletes, sends or the like, or "".
func (c content) riskyVerb(r Request, path []string, given Words) string {
	for _, f := range c.query {
		if verb := lexicon.InKey(f.name); verb != "" && f.isOn() {
			return verb
		}
	}
	deletes := func(f field) bool {
		return deletingKey.MatchString(f.name) && f.value != "" && f.isOn() || f.name == "method" && f.value == http.MethodDelete // as in a batch
	}
	if slices.ContainsFunc(c.body, deletes) {
		return "delete"
	}
	for _, name := range c.names {
		isHandshake := r.Via == Socket && (name == "subscribe" || name == "unsubscribe")
		verb := lexicon.InPath(name)
		if r.HasSafeMethod() {
			verb = lexicon.InKey(name)
		}
		if verb != "" && !isHandshake {
			return verb
		}
	}
	switch {
	case r.Via == Socket:
		return ""
	case r.HasSafeMethod():
		path = slices.DeleteFunc(slices.Clone(path), given.wasTyped) // a search may put its words into the path
		return lexicon.InLink(beyond(path, segmentsOf(r.Page)), len(c.query) > 0)
	}
	return lexicon.InPath(strings.Join(path, "/"))
}

// beyond takes off the folders that a path shares with the page's own, since a project may well be called "publish".
func beyond(path, page []string) []string {
	for len(path) > 1 && len(page) > 0 && path[0] == page[0] {
		path, page = path[1:], page[1:]
	}
	return path
}
