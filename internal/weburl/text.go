package weburl

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	// written is an address in a text. It ends at a space, a quote, a bracket that it has not opened, or Chinese punctuation.
	// An apostrophe within a word belongs to it, and so do the brackets of a parameter such as id[]=7.
	written = regexp.MustCompile(`(?i)(?:https?://|\bwww\.)(?:[^\s\p{Z}\p{Cc}()<>\[\]|"'` + "`" + `“”‘’«»—，。；：！？）（、「」『』【】《》]|\([^\s()]*\)|'[\p{Latin}\d]|(?:\[\w*\])+=)+`)
	// tracking is a parameter that only tells a site where its visitor has come from.
	tracking = regexp.MustCompile(`\butm_\w+=[^&#]*&?`)
	// unescaped undoes what Markdown and HTML do to an address.
	unescaped = strings.NewReplacer("&amp;", "&", `\`, "").Replace
)

const closingMarks = `.,;:!?*_~\`

// Spans returns the start and the end of each web address in a text, without the punctuation after it.
func Spans(text string) (spans [][2]int) {
	for _, span := range written.FindAllStringIndex(text, -1) {
		address := strings.TrimSuffix(strings.TrimRight(text[span[0]:span[1]], closingMarks), "'s")
		if written.MatchString(address) {
			spans = append(spans, [2]int{span[0], span[0] + len(address)})
		}
	}
	return spans
}

// In returns the web addresses in a text. Each begins with http://, https:// or www.
func In(text string) (addresses []string) {
	for _, span := range Spans(text) {
		addresses = append(addresses, text[span[0]:span[1]])
	}
	return addresses
}

// BeforeWords returns an address without the words that follow it with no space between, as they do in Chinese.
// Words that begin a part of the address, as in /wiki/潮汐, belong to it.
func BeforeWords(address string) string {
	end := strings.IndexFunc(address, func(r rune) bool {
		return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
	})
	if end <= 0 || strings.ContainsAny(address[end-1:end], "/=.-_") {
		return address
	}
	return address[:end]
}

// FrontPage returns the address of the site that an address from [In] belongs to.
func FrontPage(address string) string { return Origin(withScheme(address)) }

func withScheme(address string) string {
	if strings.HasPrefix(strings.ToLower(address), "www.") {
		return "https://" + address
	}
	return address
}

// Plain is the same for two spellings of one page's address. They may differ in the scheme, a "www.", the usual port, escapes,
// tracking parameters, a last slash and the fragment. A fragment such as #/orders/7 is a page of its own, and so it stays.
func Plain(address string) string {
	address, _ = CutUser(withScheme(unescaped(address)))
	page, fragment, _ := strings.Cut(address, "#")
	origin := FrontPage(page)
	rest, isWhole := strings.CutPrefix(page, origin)
	if !isWhole {
		return address
	}
	path, query, _ := strings.Cut(tracking.ReplaceAllString(rest, ""), "?")
	usualPort := ":80"
	if strings.HasPrefix(strings.ToLower(origin), "https:") {
		usualPort = ":443"
	}
	host := strings.TrimSuffix(strings.ToLower(Host(origin)), usualPort)
	plain := strings.TrimPrefix(host, "www.") + strings.TrimRight(path, "/") + "?" + strings.TrimSuffix(query, "&")
	if route := strings.Trim(fragment, "!/"); route != "" && strings.ContainsAny(fragment[:1], "!/") {
		plain += "#" + route
	}
	return strings.TrimRight(Decoded(plain), "/"+closingMarks)
}
