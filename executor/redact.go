package executor

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/pquerna/otp"
	xhtml "golang.org/x/net/html"
)

// A redactor knows every spelling of every secret. The zero one changes nothing.
type redactor struct {
	secrets   Secrets
	spellings []spelling // the longest first
	pattern   *regexp.Regexp
}

type spelling struct{ text, name string }

// shortSecret is the length below which a value counts only as a whole word, and only as it is.
const shortSecret = 4

func (s Secrets) redactor() *redactor {
	r := &redactor{secrets: s}
	for _, secret := range s {
		for _, text := range secret.spellings() {
			r.spellings = append(r.spellings, spelling{text, secret.Name})
		}
	}
	slices.SortStableFunc(r.spellings, func(a, b spelling) int { return len(b.text) - len(a.text) })
	choices := []string{placeholder.String()} // matched so that nothing inside one is replaced
	for _, spelling := range r.spellings {
		// A field or an editor may give back other spaces and line ends than it got.
		choice := strings.ReplaceAll(regexp.QuoteMeta(spelling.text), " ", `[\s\p{Z}]+`)
		if len(spelling.text) < shortSecret {
			choice = regexp.MustCompile(`^\b|\b$`).ReplaceAllLiteralString(choice, `\b`)
		}
		choices = append(choices, choice)
	}
	if len(r.spellings) > 0 {
		r.pattern = regexp.MustCompile("(?i)" + strings.Join(choices, "|"))
	}
	return r
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// spellings must keep its members and their order, since stored cookies name one by its index.
func (s Secret) spellings() []string {
	value := s.Value
	if key, err := otp.NewKeyFromURL(value); err == nil && key.Secret() != "" {
		value = key.Secret()
	}
	texts := []string{value, oneLine(value)}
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

func (r *redactor) redact(text string) string {
	if r.pattern == nil {
		return text
	}
	return r.pattern.ReplaceAllStringFunc(text, func(found string) string {
		if i := slices.IndexFunc(r.spellings, func(s spelling) bool { return strings.EqualFold(oneLine(s.text), oneLine(found)) }); i >= 0 {
			return "{{" + r.spellings[i].name + "}}"
		}
		if m := placeholder.FindStringSubmatch(found); m != nil {
			if _, ours := r.secrets.named(m[2]); !ours {
				return "{{" + m[1] + r.redact(m[2]) + "}}"
			}
		}
		return found
	})
}

// incoming makes text from the browser safe to show and to copy into a call.
func (r *redactor) incoming(text string) string { return r.redact(r.secrets.Literal(text)) }

// stow and unstow take the secrets out of stored cookies and put them back, each in the spelling that it had.
func (r *redactor) stow(text string) string   { return r.swap(text, 0) }
func (r *redactor) unstow(text string) string { return r.swap(text, 1) }

func (r *redactor) swap(text string, from int) string {
	var pairs []string
	for _, s := range r.spellings {
		secret, _ := r.secrets.named(s.name)
		pair := [2]string{s.text, fmt.Sprintf("{{%s:%d}}", s.name, slices.Index(secret.spellings(), s.text))}
		pairs = append(pairs, pair[from], pair[1-from])
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// reply cleans all that the driver said. It works on the parsed fields, so that a
// short secret such as "e2" cannot spoil a ref.
func (r *redactor) reply(s *status, result *result, failure *string) {
	if r.pattern == nil {
		return
	}
	texts := []*string{failure, &s.URL, &result.Chosen, &result.Text}
	for i := range s.Tabs {
		texts = append(texts, &s.Tabs[i].URL)
	}
	for i := range s.Events {
		texts = append(texts, &s.Events[i].Text)
	}
	if s.Dialog != nil {
		texts = append(texts, &s.Dialog.Message)
	}
	snapshots := []*rawSnapshot{result.Snapshot}
	for i := range result.Pages {
		page := &result.Pages[i]
		texts, snapshots = append(texts, &page.URL, &page.Error), append(snapshots, page.Snapshot)
	}
	for _, snapshot := range slices.DeleteFunc(snapshots, func(s *rawSnapshot) bool { return s == nil }) {
		texts = append(texts, &snapshot.URL, &snapshot.Title)
		for i := range snapshot.Nodes {
			n := &snapshot.Nodes[i]
			texts = append(texts, &n.Name, &n.Value, &n.URL, &n.Placeholder)
		}
	}
	if result.Table != nil {
		for _, row := range result.Table.Grid {
			for i := range row {
				texts = append(texts, &row[i])
			}
		}
	}
	if hit := result.Hit; hit != nil {
		texts = append(texts, &hit.Name, &hit.URL)
		for i := range hit.Form {
			texts = append(texts, &hit.Form[i].Name, &hit.Form[i].Value)
		}
	}
	for _, text := range texts {
		*text = r.incoming(*text)
	}
}

// parse reads a page's markup, and cleans its text and attributes.
func (r *redactor) parse(markup string) (*xhtml.Node, error) {
	doc, err := xhtml.Parse(strings.NewReader(markup))
	if err != nil || r.pattern == nil {
		return doc, err
	}
	for n := range doc.Descendants() {
		if n.Type == xhtml.TextNode {
			n.Data = r.incoming(n.Data)
		}
		for i := range n.Attr {
			n.Attr[i].Val = r.incoming(n.Attr[i].Val)
		}
	}
	return doc, nil
}
