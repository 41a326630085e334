// Package shape handles JSON whose order matters, and the schemas that constrain it.
// A model writes fields in the order of its schema, and a person reads columns in
// the order of their table, so neither may pass through a Go map.
package shape

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
)

// An Object is a JSON object that keeps the order of its members.
type Object []Member

// A Member is a key with its value: an Object, []any, string, json.Number, bool or nil.
type Member struct {
	Key   string
	Value any
}

// Get returns the value at key, or nil.
func (o Object) Get(key string) any {
	if i := o.index(key); i >= 0 {
		return o[i].Value
	}
	return nil
}

// With returns a copy of o with key set.
func (o Object) With(key string, value any) Object {
	o = slices.Clone(o)
	if i := o.index(key); i >= 0 {
		o[i].Value = value
		return o
	}
	return append(o, Member{key, value})
}

// Keys returns o's keys in order.
func (o Object) Keys() []string {
	keys := make([]string, len(o))
	for i, m := range o {
		keys[i] = m.Key
	}
	return keys
}

func (o Object) index(key string) int {
	return slices.IndexFunc(o, func(m Member) bool { return m.Key == key })
}

// MarshalJSON writes the members in order.
func (o Object) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, m := range o {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, Encode(m.Key)...), ':'), Encode(m.Value)...)
	}
	return append(out, '}'), nil
}

// Encode returns plain data as compact JSON, with <, > and & left as they are.
func Encode(value any) json.RawMessage {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return json.RawMessage("null")
	}
	return bytes.TrimSuffix(b.Bytes(), []byte("\n"))
}

// Decode returns the value of valid JSON, and nil for anything else.
func Decode(data []byte) any {
	if !json.Valid(data) {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	value, err := decode(decoder)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil
	}
	return value
}

func decode(decoder *json.Decoder) (any, error) {
	token, err := decoder.Token()
	if _, opens := token.(json.Delim); !opens {
		return token, err
	}
	values := []any{}
	for decoder.More() {
		value, err := decode(decoder)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	if _, err := decoder.Token(); token == json.Delim('[') {
		return values, err
	}
	object := Object{}
	for pair := range slices.Chunk(values, 2) {
		key, _ := pair[0].(string)
		object = append(object, Member{key, pair[1]})
	}
	return object, nil
}

// Rewrite returns value with each string replaced by what change makes of it.
func Rewrite(value any, change func(string) string) any {
	return Replace(value, func(text string) any { return change(text) })
}

// Replace is [Rewrite] for a change that may give any value.
func Replace(value any, change func(string) any) any {
	switch v := value.(type) {
	case string:
		return change(v)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = Replace(item, change)
		}
		return items
	case Object:
		object := make(Object, len(v))
		for i, m := range v {
			object[i] = Member{m.Key, Replace(m.Value, change)}
		}
		return object
	}
	return value
}

// IsEmpty reports whether value is null, or an empty string, array or object.
func IsEmpty(value any) bool {
	switch v := value.(type) {
	case []any:
		return len(v) == 0
	case Object:
		return len(v) == 0
	}
	return value == nil || value == ""
}

// Strings returns the strings in a decoded value, in order.
func Strings(value any) (texts []string) {
	Rewrite(value, func(text string) string {
		texts = append(texts, text)
		return text
	})
	return texts
}
