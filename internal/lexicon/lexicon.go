// Package lexicon knows, in each of its languages, the words by which a control, a question
// or an address says that it pays, deletes, sends or cannot be undone.
//
// Each function returns the words that it went by, or "" if the text is harmless.
package lexicon

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// OnButton judges the name of a control that does something.
func OnButton(name string) string {
	return judge(name, func(l language, clause phrase) string { return l.command(clause, false) })
}

// OnLink judges the name of a control that most often leads somewhere, such as a link or a row.
// A long name may be a headline, so it counts only if it points at what the page shows, as "Delete this project and all its data" does.
func OnLink(name string) string {
	const longestPlainCommand = 5 // words
	return onHeadline(name, longestPlainCommand)
}

// OnTitle judges a link to a record's own page. Its words are that record's title, unless they are as few as "Delete user".
func OnTitle(name string) string {
	const longestPlainCommand = 2 // words
	return onHeadline(name, longestPlainCommand)
}

func onHeadline(name string, longestPlainCommand int) string {
	if len(strings.Fields(name)) <= longestPlainCommand {
		return OnMenuItem(name)
	}
	opening := split(punctuation.Split(name, 2)[0])
	for _, l := range languages() {
		if word := l.command(opening, true); word != "" && l.pointsAtPage(opening) {
			return word
		}
	}
	return ""
}

// OnMenuItem judges the name of a control that may lead somewhere and is no headline, so its length does not matter.
func OnMenuItem(name string) string {
	return judge(name, func(l language, clause phrase) string { return l.command(clause, true) })
}

// pointsAtPage reports whether a command's object is something that the page shows, or is said to go for good.
func (l language) pointsAtPage(clause phrase) bool {
	if verb, found := l.Commands.find(clause); found && l.Pointers.at(clause[verb.to:]) > 0 {
		return true
	}
	return l.VerbLast && l.Pointers.at(clause) > 0 || l.Fillers.at(clause) > 0 && l.Warnings.at(clause) > 0
}

// InQuestion judges a sentence that asks for a confirmation.
func InQuestion(text string) string {
	sentence := split(text)
	for _, l := range languages() {
		if l.Trifles.in(sentence) && !l.Warnings.in(sentence) && len(sentence) <= 4 {
			continue
		}
		for _, list := range []terms{l.Commands, l.Warnings} {
			if at, found := list.find(sentence); found {
				return sentence[at.from:at.to].String()
			}
		}
	}
	return OnButton(askingOpening.ReplaceAllString(text, ","))
}

// askingOpening is what stands before the verb of a question, so that the verb leads a clause.
var askingOpening = regexp.MustCompile(`(?i)\b(want|wish|like|about) to\b|确定要?|确认要?|是否|吗|を|しますか`)

// Agrees reports whether a name is a dialog's yes.
func Agrees(name string) bool {
	return slices.ContainsFunc(languages(), func(l language) bool { return l.Agrees.at(split(name)) > 0 })
}

// OnlyAgrees reports whether a name is a yes and nothing more: "Continue", but not "Continue shopping".
func OnlyAgrees(name string) bool {
	p := split(name)
	return Agrees(name) && slices.ContainsFunc(languages(), func(l language) bool { return slices.Concat(l.Agrees, l.Fillers).cover(p) })
}

// Confirms reports whether a name opens with a verb that carries out what has been prepared, such as confirm or authorise.
func Confirms(name string) bool {
	return slices.ContainsFunc(languages(), func(l language) bool { return l.Confirms.at(split(name)) > 0 })
}

// IsCookieNotice reports whether a text is a site's notice of its cookies, as opposed to one that only has that word.
func IsCookieNotice(text string) bool {
	p := split(text)
	return strings.Contains(strings.ToLower(text), "cookie") && slices.ContainsFunc(languages(), func(l language) bool { return l.Consent.in(p) })
}

// Declines reports whether a name is a dialog's no, or only shows something.
func Declines(name string) bool {
	p := split(name)
	return OnButton(name) == "" && !Agrees(name) && slices.ContainsFunc(languages(), func(l language) bool {
		return l.Declines.at(p) > 0 || l.Negations.in(p) || l.onlyLooks(p)
	})
}

// Cancels reports whether a name is a no, as Cancel, Close and Not now are.
func Cancels(name string) bool {
	p := split(name)
	return Declines(name) && slices.ContainsFunc(languages(), func(l language) bool { return l.Declines.at(p) > 0 || l.Negations.in(p) })
}

var punctuation = regexp.MustCompile(`[,;&+/|?!.，、。？\n]`)

func judge(name string, command func(language, phrase) string) string {
	for _, part := range punctuation.Split(name, -1) {
		for _, l := range languages() {
			for _, clause := range l.clauses(split(part)) {
				if word := command(l, clause); word != "" {
					return word
				}
			}
		}
	}
	return ""
}

func (l language) clauses(p phrase) []phrase {
	if at, found := l.Joins.find(p); found {
		return append([]phrase{p[:at.from]}, l.clauses(p[at.to:])...)
	}
	return []phrase{p}
}

func (l language) onlyLooks(clause phrase) bool {
	at, found := l.Looks.find(clause)
	return found && (at.from == 0 && !l.VerbLast || l.VerbLast && (at.to == len(clause) || at.from == 0 && !l.Commands.in(clause) && !l.Ambiguous.in(clause)))
}

// command returns the words by which one clause commits to something.
func (l language) command(clause phrase, onLink bool) string {
	if len(clause) == 0 || l.isNegated(clause) || l.onlyLooks(clause) || l.Trifles.in(clause) && !l.Warnings.in(clause) {
		return ""
	}
	if l.pairs(l.Confirms, l.Acts, clause) || l.pairs(l.Ends, l.Holdings, clause) {
		return clause.String()
	}
	if l.Declines.at(clause) > l.Commands.at(clause) {
		return ""
	}
	if at, found := l.Commands.find(clause); found && l.Things.at(clause[max(0, at.from-1):]) == 0 && l.Things.at(clause[at.from:]) == 0 {
		if !onLink || l.leads(clause, at) && !l.isNoun(clause, at) {
			return clause[at.from:at.to].String()
		}
	}
	if at, found := l.Ambiguous.find(clause); found && l.leads(clause, at) && !l.isNoun(clause, at) && (!onLink || l.isVerbOnALink(clause, at)) {
		return clause[at.from:at.to].String()
	}
	return ""
}

// isNegated is true for "Do not delete", and false for "Delete files that are not in use".
func (l language) isNegated(clause phrase) bool {
	opensWithCommand := !l.VerbLast && l.Commands.at(clause) > 0
	return l.Negations.in(clause) && !opensWithCommand
}

// pairs reports whether a verb leads the clause, and one of its objects goes with it.
// Two words seldom meet by chance, so either may have another ending.
func (l language) pairs(verbs, objects terms, clause phrase) bool {
	verb, hasVerb := verbs.find(clause)
	if !hasVerb && slices.ContainsFunc(clause, isAccented) {
		verb, hasVerb = verbs.findInflected(clause)
	}
	object, hasObject := objects.findInflected(clause)
	return hasVerb && hasObject && verb != object && l.leads(clause, verb) && l.Heads.at(clause[object.to:]) == 0
}

// isAccented keeps "Cancelled orders", in English, from passing for another language's verb.
func isAccented(word string) bool { return len(word) != utf8.RuneCountInString(word) }

// leads reports whether a word stands where the language has the verb of a command.
func (l language) leads(clause phrase, at span) bool {
	around := slices.Concat(l.Fillers, l.Agrees)
	return around.cover(clause[:at.from]) || l.VerbLast && around.cover(clause[at.to:])
}

func (l language) isNoun(clause phrase, at span) bool {
	rest := clause[at.to:]
	isCode := len(rest) > 0 && len(rest) <= 2 && strings.ContainsAny(rest[len(rest)-1], "0123456789") && l.Places.at(clause[at.from:]) > 0
	return l.Heads.at(rest) > 0 || l.Things.at(clause[at.from:]) > 0 || isCode
}

// isVerbOnALink is false for "Orders", "Trash" and "Transfer window", and true for "Refund" and "Order now".
func (l language) isVerbOnALink(clause phrase, at span) bool {
	rest := clause[at.to:]
	hasFiller := at.from > 0 && l.Fillers.cover(clause[:at.from]) || len(rest) > 0 && l.Fillers.cover(rest)
	return l.Places.at(clause[at.from:]) == 0 || l.Determiners.at(rest) > 0 || hasFiller
}
