// Package conceal takes passwords and the tokens of sessions out of what a run hands on: its result, its report and its recipe.
//
// The run's own state keeps them, so that it can still open a link and fill in a form again.
package conceal

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/graphrun/graphrun/internal/shape"
)

// masked stands for a value that must not be seen.
const masked = "••••"

// Line conceals one line of a log, by what that line shows and by the tokens that have been witnessed.
func Line(text string, passwords []string, witnessed ...string) string {
	tokens := Tokens{Witnessed: witnessed}
	tokens.Learn(text)
	var found []Password
	for _, value := range passwords {
		if isIn(text, value) {
			found = append(found, Password{Value: value, Mask: masked})
		}
	}
	return Replacer(found, nil)(tokens.Dropped(text))
}

// Rewrite returns a value with each of its texts changed, also those within JSON. It copies what it changes, and shares the rest.
// Words of our own, such as a status or the name of a tool, are no texts.
func Rewrite[T any](value T, change func(string) string) T {
	if rewritten, isChanged := rewrite(reflect.ValueOf(&value).Elem(), change); isChanged {
		reflect.ValueOf(&value).Elem().Set(rewritten)
	}
	return value
}

// ownWords are the fields of the type string that hold words of our own.
var ownWords = []string{"Tool", "Role", "RunID", "Retries", "Key", "Method"}

func rewrite(v reflect.Value, change func(string) string) (_ reflect.Value, isChanged bool) {
	switch v.Type() {
	case reflect.TypeFor[string]():
		text := change(v.String())
		return reflect.ValueOf(text), text != v.String()
	case reflect.TypeFor[json.RawMessage]():
		return rewriteJSON(v.Bytes(), change)
	}
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		return rewriteInner(v, change)
	case reflect.Slice:
		return rewriteSlice(v, change)
	case reflect.Map:
		return rewriteMap(v, change)
	case reflect.Struct:
		return rewriteStruct(v, change)
	}
	return v, false
}

func rewriteJSON(data []byte, change func(string) string) (_ reflect.Value, isChanged bool) {
	if !bytes.ContainsRune(data, '"') {
		return reflect.Value{}, false
	}
	value := shape.Rewrite(shape.Decode(data), func(text string) string {
		changed := change(text)
		isChanged = isChanged || changed != text
		return changed
	})
	if !isChanged {
		return reflect.Value{}, false
	}
	return reflect.ValueOf(shape.Encode(value)), true
}

func rewriteInner(v reflect.Value, change func(string) string) (reflect.Value, bool) {
	if v.IsNil() {
		return v, false
	}
	inner, isChanged := rewrite(v.Elem(), change)
	if !isChanged || v.Kind() == reflect.Interface {
		return inner, isChanged
	}
	pointer := reflect.New(v.Type().Elem())
	pointer.Elem().Set(inner)
	return pointer, true
}

func rewriteSlice(v reflect.Value, change func(string) string) (_ reflect.Value, isCopied bool) {
	for i := range v.Len() {
		if item, isChanged := rewrite(v.Index(i), change); isChanged {
			if !isCopied {
				v, isCopied = reflect.AppendSlice(reflect.Zero(v.Type()), v), true
			}
			v.Index(i).Set(item)
		}
	}
	return v, isCopied
}

func rewriteMap(v reflect.Value, change func(string) string) (_ reflect.Value, isChanged bool) {
	copied := reflect.MakeMapWithSize(v.Type(), v.Len())
	for key, value := range v.Seq2() {
		if rewritten, differs := rewrite(value, change); differs {
			value, isChanged = rewritten, true
		}
		copied.SetMapIndex(key, value)
	}
	return copied, isChanged
}

func rewriteStruct(v reflect.Value, change func(string) string) (_ reflect.Value, isChanged bool) {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	for field, value := range copied.Fields() {
		if !field.IsExported() || slices.Contains(ownWords, field.Name) {
			continue
		}
		if rewritten, differs := rewrite(value, change); differs {
			value.Set(rewritten)
			isChanged = true
		}
	}
	return copied, isChanged
}
