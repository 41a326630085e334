// Package risk judges whether a call needs a person's yes.
package risk

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
)

// A Judge holds the user's own patterns. Its zero value judges by words alone.
type Judge struct{ risky, safe []*regexp.Regexp }

// New compiles patterns, which match anywhere in an element's name and ignore case.
func New(risky, safe []string) (j Judge, err error) {
	if j.risky, err = compile("--risky", risky); err == nil {
		j.safe, err = compile("--safe", safe)
	}
	return j, err
}

func compile(flag string, patterns []string) ([]*regexp.Regexp, error) {
	var compiled []*regexp.Regexp
	for _, pattern := range patterns {
		re, err := regexp.Compile("(?i)" + pattern)
		if err != nil || strings.TrimSpace(pattern) == "" {
			return nil, fmt.Errorf("%s %q is not a regular expression of some words: put a \\ before each of ( ) [ ] * + ?", flag, pattern)
		}
		compiled = append(compiled, re)
	}
	return compiled, nil
}

// Why returns the reason for which the call needs a yes, or "". Flagged is the model's own opinion.
func (j Judge) Why(call executor.Resolved, flagged bool) string {
	hit := call.Hit
	matches := func(re *regexp.Regexp) bool { return re.MatchString(hit.Name) }
	switch {
	case hit.Role == "" || slices.ContainsFunc(j.safe, matches):
		return ""
	case slices.ContainsFunc(j.risky, matches):
		return "it matches --risky"
	}
	if word := commits(hit); word != "" {
		return fmt.Sprintf("it says %q", word)
	}
	for _, field := range call.Form {
		switch {
		case call.Posts && field.Choice && says(field.Value, leading) != "":
			return fmt.Sprintf("its form has %q chosen", field.Value) // a bulk action behind "Apply"
		case call.Posts && field.Value != "" && card.MatchString(field.Name):
			return "its form holds a card"
		}
	}
	if flagged {
		return "the model marked it as risky"
	}
	return ""
}

const (
	verbs = `pay|buy|purchase|order|re-?order|refund|delete|remove|erase|destroy|wipe|purge|trash|(re)?send|transfer|withdraw|donate|publish|` +
		`subscribe|unsubscribe|book|charge|deactivate|terminate|revoke|` +
		`(be)?zahlen|kaufen|bestellen|buchen|erstatten|löschen|entfernen|(ab|ver)?senden|(ab|ver)schicken|überweisen|veröffentlichen|kündigen|stornieren|` +
		`(оплат|куп|удал|отправ)(ить|ите)|заказать|перевести|стереть|опубликовать|забронировать`
	phrases = `(place|confirm|complete|submit|finish|make|issue|cancel|close)( (the|a|an|my|your|this))? (order|purchase|payment|booking|transfer|refund|subscription|account)|` +
		`post( (comment|reply|message|now))?$|(bestellung|kauf|zahlung) (abschließen|bestätigen|aufgeben)|` +
		`(оформить|подтвердить|отменить) (заказ|оплату|покупку|возврат|платёж)|вернуть (деньги|средства)`
	chinese = `支付|付款|购买|下单|订购|(提交|确认|取消)订单|退款|删除|移除|发送|转账|发布|注销`
	// What may stand before the verb of a link that is a command.
	lead = `^[^\pL]*(icon: |yes,? |permanently |jetzt |立即|确认)?`
)

var (
	anywhere = regexp.MustCompile(`(?:^|[^\pL])(?P<word>` + verbs + `|` + phrases + `)(?:[^\pL]|$)|(?P<word>` + chinese + `)`)
	// German puts the verb last: "Konto löschen".
	leading = regexp.MustCompile(lead + `(?:(?P<word>` + verbs + `|` + phrases + `)(?:[^\pL]|$)|(?P<word>` + chinese + `))|^\pL+ (?P<word>löschen|entfernen|kaufen|bestellen|bezahlen|kündigen|stornieren)$`)
	// mentions are the phrases in which such a word names a thing, or does no harm.
	mentions = regexp.MustCompile(`(purchase )?(order|purchase|refund|transfer|charge|book)s? (history|status|details?|policy|policies|number|id\b|no\b|date|summary|list|form|tracking|` +
		`requests?|confirmation|info\w*|reviews?|club)|order (by\b|total)|purchase orders|^order [a-z]*[-#]?\d\S*$|` +
		`(view|show|track|open|find|search|sort|^my|^your|^new|edit|next|previous|back to|review|address|ascending|descending|in) ((my|your|the|this|by) )?(order|purchase|refund|transfer|book|trash)\b|` +
		`remove (all )?(filter|tag|formatting)s?|(支付|付款|购买|退款|发送|删除|转账|发布)(记录|历史|方式|政策|说明|须知|状态|时间|指南)|[待已](支付|付款|发送|删除|发布|退款)`)
	card = regexp.MustCompile(`(?i)card ?(number|no)|^card$|\bcv[cv]\b|\biban\b|kartennummer|номер карты|卡号`)
)

// commits returns the word by which an element says that it commits to something, or "".
func commits(hit executor.Identity) string {
	const longestCommand = 5 // words; more make a headline
	switch hit.Role {
	case "checkbox", "radio", "textbox", "searchbox", "combobox", "option", "tab", "switch", "columnheader", "heading":
		return "" // these choose or show; a button commits
	case "tool":
		return says(strings.NewReplacer("_", " ", "-", " ").Replace(hit.Name), leading)
	case "button", "menuitem", "dialog", "form":
		return says(hit.Name, anywhere)
	}
	if len(strings.Fields(hit.Name)) > longestCommand {
		return ""
	}
	return says(hit.Name, leading)
}

func says(name string, pattern *regexp.Regexp) string {
	name = mentions.ReplaceAllString(strings.ToLower(strings.Join(strings.Fields(name), " ")), "thing")
	for i, group := range pattern.FindStringSubmatch(name) {
		if group != "" && pattern.SubexpNames()[i] == "word" {
			return group
		}
	}
	return ""
}
