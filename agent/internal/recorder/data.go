package recorder

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes"
)

// data returns the form of the run's data, if each value in it was read or given, and else nil.
func (r *recorder) data() any {
	traced := true
	var trace func(key string, value any) any
	trace = func(key string, value any) any {
		if reads := readsOf(value, key, r.Extracted); len(reads) > 0 {
			traced = traced && len(reads) == 1 // a guess could swap two values on a later day
			return reads[0]
		}
		switch v := value.(type) {
		case shape.Object:
			for i := range v {
				v[i].Value = trace(v[i].Key, v[i].Value)
			}
		case []any:
			for i := range v {
				v[i] = trace(key, v[i])
			}
		default:
			text := r.values.Text(fmt.Sprint(v))
			_, isVariable := template.Whole(text)
			traced = traced && isVariable
			return text
		}
		return value
	}
	data := shape.Decode(r.Data)
	if shape.IsEmpty(data) {
		return nil
	}
	if form := trace("", data); traced && (r.Schema != nil || !isEachReadInTurn(form, len(r.Extracted))) {
		return form
	}
	return nil
}

// isEachReadInTurn reports whether a form only lists what was read. With no form, a replay gives that too, and with the names.
func isEachReadInTurn(form any, reads int) bool {
	if reads == 1 {
		return form == "{{read:1}}"
	}
	each := make([]any, reads)
	for i := range each {
		each[i] = fmt.Sprintf("{{read:%d}}", i+1)
	}
	return reflect.DeepEqual(form, each)
}

// readsOf returns the placeholders of the reads that gave a value. Of several, it prefers those named as its key is.
func readsOf(value any, key string, extracted []nodes.Extracted) []string {
	var all, named []string
	for i, e := range extracted {
		read, kind := shape.Decode(e.Data), "read"
		if text, isText := read.(string); isText && sameNumber(value, text, e.Language) {
			kind = "number"
		} else if !slices.Equal(shape.Encode(value), shape.Encode(read)) {
			continue
		}
		all = append(all, fmt.Sprintf("{{%s:%d}}", kind, i+1))
		if strings.Contains(words.Fold(e.Label), words.Fold(strings.ReplaceAll(key, "_", ""))) {
			named = append(named, all[len(all)-1])
		}
	}
	if len(named) > 0 {
		return named
	}
	return all
}

func sameNumber(value any, text, language string) bool {
	given, isNumber := value.(json.Number)
	found, err := words.LocaleOf(language, "").Number(text)
	x, _ := given.Float64()
	y, _ := found.Float64()
	return isNumber && err == nil && x == y
}
