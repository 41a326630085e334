package expression

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
)

// FromJSON returns data as a value for expressions.
func FromJSON(data []byte) (value any) {
	_ = json.Unmarshal(data, &value) // what is no JSON has no value
	return value
}

// Text returns a value as it is typed or shown. A list is joined by commas.
func Text(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case float64:
		const exact = 1e9 // so that 0.1 + 0.2 is 0.3
		if math.Abs(v) < exact {
			v = math.Round(v*exact) / exact
		}
		return strconv.FormatFloat(v, 'f', -1, 64)
	case time.Time:
		return strings.TrimSuffix(v.Format(time.DateTime), " 00:00:00")
	case map[string]any:
		return string(shape.Encode(v))
	}
	if _, isList := List(value); isList {
		return strings.Join(textsOf(value), ", ")
	}
	return fmt.Sprint(value)
}

// List returns a value's members, if it is a list of any kind.
func List(value any) ([]any, bool) {
	if list, isPlain := value.([]any); isPlain {
		return list, true
	}
	v := reflect.ValueOf(value)
	if v.Kind() != reflect.Slice {
		return nil, false
	}
	list := make([]any, v.Len())
	for i := range list {
		list[i] = v.Index(i).Interface()
	}
	return list, true
}

func textsOf(value any) []string {
	list, isList := List(value)
	if !isList {
		list = []any{value}
	}
	texts := make([]string, len(list))
	for i, member := range list {
		texts[i] = Text(member)
	}
	return texts
}

func isText(value any) bool {
	_, is := value.(string)
	return is
}

func isNumber(value any) bool {
	v := reflect.ValueOf(value)
	return v.CanInt() || v.CanFloat()
}

// isNumeral reports whether a value is a text that is only a number or an amount.
func isNumeral(value any) bool {
	text, _ := value.(string)
	_, err := words.Number(text)
	_, isAmbiguous := errors.AsType[*words.AmbiguousError](err)
	return (err == nil || isAmbiguous) && !strings.ContainsFunc(text, unicode.IsLetter)
}

func describe(value any) string {
	if value == nil {
		return "nothing"
	}
	if _, isList := List(value); isList {
		return "a list"
	}
	if isNumber(value) {
		return "the number " + Text(value)
	}
	return fmt.Sprintf("the text %q", words.Cut(Text(value), 60))
}
