package executor

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/pquerna/otp"

	"github.com/graphrun/graphrun/internal/words"
)

// spellings must keep its members and their order, since stored cookies name one by its index.
func (s Secret) spellings() []string {
	value := s.Value
	if key, err := otp.NewKeyFromURL(value); err == nil && key.Secret() != "" {
		value = key.Secret()
	}
	texts := []string{value, words.OneLine(value)}
	if len(value) >= shortSecret {
		quoted, _ := json.Marshal(value)
		escaped := url.QueryEscape(value)
		component := strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(escaped)
		inAddress := strings.NewReplacer(" ", "%20", `"`, "%22", "<", "%3C", ">", "%3E").Replace(value)
		texts = append(texts, escaped, strings.NewReplacer("%2A", "*", "~", "%7E").Replace(escaped), url.QueryEscape(escaped), url.PathEscape(value),
			component, strings.ReplaceAll(component, "'", "%27"), strings.ReplaceAll(escaped, "+", "%20"), inAddress, html.EscapeString(value),
			strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(value), string(quoted[1:len(quoted)-1]),
			strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value), hex.EncodeToString([]byte(value)))
		// Within a longer text, base64 spells the value in one of three ways.
		for shift := range 3 {
			whole := base64.RawStdEncoding.EncodeToString(append(make([]byte, shift), value...))
			sure := whole[(shift*8+5)/6 : (shift+len(value))*8/6]
			texts = append(texts, sure, url.QueryEscape(sure), strings.NewReplacer("+", "-", "/", "_").Replace(sure))
		}
	}
	slices.Sort(texts)
	return slices.DeleteFunc(slices.Compact(texts), func(text string) bool { return text == "" })
}

// stow and unstow take the secrets out of stored cookies and put them back, each in the spelling that it had.
func (r *redactor) stow(text string) string   { return r.swap(text, 0) }
func (r *redactor) unstow(text string) string { return r.swap(text, 1) }

func (r *redactor) swap(text string, from int) string {
	var pairs []string
	for _, s := range r.spellings {
		if s.learnt {
			continue
		}
		secret, _ := r.secrets.named(s.name)
		pair := [2]string{s.text, fmt.Sprintf("{{%s:%d}}", s.name, slices.Index(secret.spellings(), s.text))}
		pairs = append(pairs, pair[from], pair[1-from])
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
