package traffic

import (
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"regexp"
	"strings"

	"github.com/graphrun/graphrun/internal/shape"
)

// A field is one value that a request carries.
type field struct {
	name, value string
	// depth is the number of objects around it: 0 for a form's field, and for a member of the outermost object.
	depth int
}

// fieldsOfQuery reads a query or a form. It keeps the order, which [url.ParseQuery] does not.
func fieldsOfQuery(query string) (fields []field) {
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(pair, "=")
		fields = append(fields, field{name: unescape(name), value: unescape(value)})
	}
	return fields
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}

// fieldsOfBody reads a body that is no JSON. One of an unknown form is a single field with no name.
func fieldsOfBody(r Request) []field {
	mediaType, parameters, _ := mime.ParseMediaType(r.Type)
	switch {
	case r.Body == "":
		return nil
	case mediaType == "multipart/form-data":
		return fieldsOfParts(multipart.NewReader(strings.NewReader(r.Body), parameters["boundary"]))
	case mediaType == "application/x-www-form-urlencoded" || formLike.MatchString(r.Body):
		return fieldsOfQuery(r.Body)
	}
	return []field{{value: r.Body}}
}

var formLike = regexp.MustCompile(`^[\w\[\].%-]+=\S*$`)

func fieldsOfParts(parts *multipart.Reader) (fields []field) {
	for {
		part, err := parts.NextPart()
		if err != nil {
			return fields
		}
		value, _ := io.ReadAll(part) // of a body that was cut short, the start is enough
		if part.FileName() != "" {
			value = []byte(part.FileName())
		}
		fields = append(fields, field{name: part.FormName(), value: string(value)})
	}
}

// fieldsOfJSON flattens a value. The items of a list have the name of the list.
func fieldsOfJSON(name string, value any, depth int) (fields []field) {
	switch v := value.(type) {
	case nil:
	case shape.Object:
		for _, member := range v {
			fields = append(fields, fieldsOfJSON(member.Key, member.Value, depth+1)...)
		}
	case []any:
		for _, item := range v {
			fields = append(fields, fieldsOfJSON(name, item, depth)...)
		}
	default:
		text := fmt.Sprint(v)
		if strings.HasPrefix(text, "{") && shape.Decode([]byte(text)) != nil {
			return fieldsOfJSON(name, shape.Decode([]byte(text)), depth)
		}
		fields = append(fields, field{name: name, value: text, depth: max(0, depth)})
	}
	return fields
}

// framing is what socket.io and SockJS write before a frame's JSON.
var framing = regexp.MustCompile(`^(\d+(/[^,]*,)?\d*|a)\[`)

// decode returns the JSON of a body or a frame, or nil if it is none.
func decode(text string) any {
	text = strings.TrimRight(text, "\x1e") // SignalR ends each message so
	value := shape.Decode([]byte(framing.ReplaceAllString(text, "[")))
	if list, _ := value.([]any); len(list) == 1 { // SockJS wraps each message in a list of texts
		if inner, isText := list[0].(string); isText && strings.HasPrefix(inner, "{") {
			return shape.Decode([]byte(inner))
		}
	}
	return value
}

// messagesOf returns the objects of a body: one, or those of a batch.
func messagesOf(value any) (messages []shape.Object) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		if message, isObject := item.(shape.Object); isObject {
			messages = append(messages, message)
		}
	}
	return messages
}
