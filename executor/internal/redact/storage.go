package redact

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/shape"
)

// Stow takes the secrets out of a Playwright storage state. Each placeholder names the spelling that its secret had.
func (r *Redactor) Stow(storage json.RawMessage) json.RawMessage {
	return rewriteValues(storage, r.replacer(false).Replace)
}

// Unstow puts back what [Redactor.Stow] took out.
func (r *Redactor) Unstow(storage json.RawMessage) json.RawMessage {
	return rewriteValues(storage, r.replacer(true).Replace)
}

func (r *Redactor) replacer(putsBack bool) *strings.Replacer {
	var pairs []string
	for _, s := range r.spellings {
		if s.learnt {
			continue
		}
		secret, _ := r.named(s.name)
		placeholder := fmt.Sprintf("{{%s:%d}}", s.name, slices.Index(secret.spellings(), s.text))
		if putsBack {
			pairs = append(pairs, placeholder, s.text)
		} else {
			pairs = append(pairs, s.text, placeholder)
		}
	}
	return strings.NewReplacer(pairs...)
}

// rewriteValues changes the values of a storage state's cookies and items and its databases' records, and none of its other strings.
func rewriteValues(storage json.RawMessage, change func(string) string) json.RawMessage {
	var walk func(any) any
	walk = func(value any) any {
		switch v := value.(type) {
		case []any:
			for i := range v {
				v[i] = walk(v[i])
			}
		case shape.Object:
			for i, m := range v {
				switch m.Key {
				case "value", "valueEncoded", "key", "keyEncoded":
					v[i].Value = shape.Rewrite(m.Value, change)
				default:
					v[i].Value = walk(m.Value)
				}
			}
		}
		return value
	}
	return shape.Encode(walk(shape.Decode(storage)))
}
