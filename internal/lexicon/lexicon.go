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

// OnLink judges the name of a control that most often leads somewhere, such as a link or an item of a menu.
func OnLink(name string) string {
	const longestCommand = 5 // words; more make a headline
	if len(strings.Fields(name)) > longestCommand {
		return ""
	}
	return judge(name, func(l language, clause phrase) string { return l.command(clause, true) })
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

// Declines reports whether a name is a dialog's no, or only shows something.
func Declines(name string) bool {
	p := split(name)
	return OnButton(name) == "" && !Agrees(name) && slices.ContainsFunc(languages(), func(l language) bool {
		return l.Declines.at(p) > 0 || l.Negations.in(p) || l.onlyLooks(p)
	})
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
	if len(clause) == 0 || l.Negations.in(clause) || l.onlyLooks(clause) || l.Trifles.in(clause) && !l.Warnings.in(clause) {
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
