package recording

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/weburl"
)

// A request is what an exchange asks for, taken apart so that two can be compared value by value.
type request struct {
	method, origin string
	path           []string
	// fields are the values of the query and of the body, sorted by name.
	fields []field
	// headers are those that the page's script has set.
	headers []field
	// callIDs are the numbers by which the answers to remote calls find their callers. They name no record.
	callIDs []any
}

// A field is one value. The name of one in JSON is its whole path, such as "variables.input.title".
type field struct{ name, value string }

// key returns the last part of a field's name, which says what the value is.
func (f field) key() string {
	name := strings.TrimRight(f.name, "[]")
	return name[strings.LastIndexAny(name, ".[")+1:]
}

func requestOf(exchange Exchange) request {
	address, _, _ := strings.Cut(exchange.URL, "#")
	address, query, _ := strings.Cut(address, "?")
	origin := weburl.Origin(address)
	r := request{method: exchange.Method, origin: withoutEncodings(origin)}
	if exchange.Kind != FrameSent { // the rest of a socket's address is the connection's, and says nothing of one frame
		for segment := range strings.SplitSeq(strings.TrimPrefix(address, origin), "/") {
			r.path = append(r.path, withoutEncodings(weburl.Decoded(segment)))
		}
		r.addQuery(query)
	}
	r.addBody(exchange.Body, headerIn(exchange.Headers, "content-type"))
	for _, header := range exchange.Headers {
		if name := strings.ToLower(header.Name); isOwnHeader(name) {
			r.headers = append(r.headers, field{name, withoutEncodings(header.Value)})
		}
	}
	slices.SortStableFunc(r.fields, func(a, b field) int { return cmp.Compare(a.name, b.name) })
	return r
}

// browsersHeader is the name of a header that the browser sets by itself, or that only carries credentials.
var browsersHeader = regexp.MustCompile(`^(:|sec-|accept|content-|if-|proxy-|upgrade|access-control-|ping-)|` +
	`^(cookie|origin|referer|user-agent|host|connection|cache-control|pragma|priority|range|dnt)$|auth|api-?key|token|csrf|xsrf`)

func isOwnHeader(name string) bool { return !browsersHeader.MatchString(name) }

// isKept reports whether a recording has this header of a request.
func isKept(name string) bool {
	return isOwnHeader(strings.ToLower(name)) || strings.EqualFold(name, "content-type")
}

// forgeryToken is the name of a field that guards against forged requests, and so never says what a request is for.
var forgeryToken = regexp.MustCompile(`(?i)csrf|xsrf|authenticity_token|verificationtoken|^sectok$|^__viewstate|^__eventvalidation$`)

func (r *request) add(name, value string) {
	if strings.HasPrefix(value, "{") || strings.HasPrefix(value, "[") {
		if inner := shape.Decode([]byte(value)); !shape.IsEmpty(inner) {
			r.addJSON(name, inner)
			return
		}
	}
	if !forgeryToken.MatchString(name) {
		r.fields = append(r.fields, field{name, withoutEncodings(value)})
	}
}

func (r *request) addQuery(query string) {
	unescape := func(text string) string {
		if plain, err := url.QueryUnescape(text); err == nil {
			return plain
		}
		return text
	}
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		name, value, hasName := strings.Cut(pair, "=")
		if !hasName { // as in /list?1798620391000
			name, value = "", name
		}
		r.add(unescape(name), unescape(value))
	}
}

var (
	formLike = regexp.MustCompile(`^[\w\[\].%-]+=\S*$`)
	// socketIOPacket is the start of an event or an acknowledgement of socket.io, with its namespace and the ID of the call.
	socketIOPacket = regexp.MustCompile(`^(4[23](?:/[^,]*,)?)(\d*)\[`)
)

func (r *request) addBody(body []byte, contentType string) {
	mediaType, parameters, _ := mime.ParseMediaType(contentType)
	if packet := socketIOPacket.FindSubmatch(body); packet != nil {
		r.callIDs, body = []any{string(packet[2])}, body[len(packet[0])-1:]
	}
	// The mark of a secret that was a number has no quotes around it.
	value := shape.Decode(bareMark.ReplaceAll(bytes.TrimRight(body, "\x1e"), []byte(`$1"$2"$3`)))
	switch {
	case len(body) == 0:
	case mediaType == "multipart/form-data":
		r.addParts(multipart.NewReader(bytes.NewReader(body), parameters["boundary"]))
	case isObjectOrList(value):
		r.addJSON("", r.withoutCallIDs(value))
	case mediaType == "application/x-www-form-urlencoded" || formLike.Match(body):
		r.addQuery(string(body))
	default:
		r.add("", string(body))
	}
}

var bareMark = regexp.MustCompile(`(":)(` + markStart + `\w+~\d+~)([,}])`)

func isObjectOrList(value any) bool {
	switch value.(type) {
	case shape.Object, []any:
		return true
	}
	return false
}

// addParts knows a file by its name, since the browser does not report what it has sent of it.
func (r *request) addParts(parts *multipart.Reader) {
	for {
		part, err := parts.NextPart()
		if err != nil {
			return
		}
		value, _ := io.ReadAll(part) // of a body that was cut short, the start is enough
		if part.FileName() != "" {
			value = []byte(part.FileName())
		}
		r.add(part.FormName(), string(value))
	}
}

func (r *request) addJSON(name string, value any) {
	switch v := value.(type) {
	case shape.Object:
		for _, member := range v {
			r.addJSON(strings.TrimPrefix(name+"."+member.Key, "."), member.Value)
		}
	case []any:
		for _, item := range v {
			r.addJSON(name+"[]", item)
		}
	case nil:
		r.add(name, "null")
	default:
		r.add(name, fmt.Sprint(v))
	}
}

// withoutCallIDs takes the ID out of a remote call, or out of each call of a batch. The record is then in the call's parameters.
func (r *request) withoutCallIDs(value any) any {
	switch v := value.(type) {
	case []any:
		for i := range v {
			v[i] = r.withoutCallIDs(v[i])
		}
	case shape.Object:
		isCall := v.Get("jsonrpc") != nil || v.Get("method") != nil && v.Get("params") != nil
		payload, _ := v.Get("payload").(shape.Object)
		if id := v.Get("id"); id != nil && (isCall || payload.Get("query") != nil) {
			r.callIDs = append(r.callIDs, id)
			return v.With("id", "")
		}
	}
	return value
}

// withCallIDs gives an answer the IDs of the replay's own calls. The map has them by the recorded ones.
func withCallIDs(answer []byte, ids map[any]any) []byte {
	if len(ids) == 0 {
		return answer
	}
	if packet := socketIOPacket.FindSubmatch(answer); packet != nil && ids[string(packet[2])] != nil {
		return fmt.Appendf(nil, "%s%s%s", packet[1], ids[string(packet[2])], answer[len(packet[0])-1:])
	}
	isChanged := false
	var rename func(any) any
	rename = func(value any) any {
		switch v := value.(type) {
		case []any:
			for i := range v {
				v[i] = rename(v[i])
			}
		case shape.Object:
			if id := v.Get("id"); !isObjectOrList(id) && ids[id] != nil {
				isChanged = true
				return v.With("id", ids[id])
			}
		}
		return value
	}
	if renamed := rename(shape.Decode(answer)); isChanged {
		return shape.Encode(renamed)
	}
	return answer
}
