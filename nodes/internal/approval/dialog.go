package approval

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/lexicon"
	"github.com/graphrun/graphrun/internal/words"
)

// whyDialog judges a button by what its dialog asks.
func whyDialog(hit executor.Identity, dialog *executor.Dialog) string {
	if dialog == nil || onlyChooses(hit) || lexicon.Declines(hit.Name) {
		return ""
	}
	for _, line := range linesAnswered(hit.Name, dialog) {
		if word := lexicon.InQuestion(line); word != "" {
			return fmt.Sprintf("its dialog says %q", word)
		}
	}
	// "Confirm" under the heading "Review your transfer" is as good as "Confirm your transfer".
	heading, _, _ := strings.Cut(dialog.Text, "\n")
	if isBareConfirmation(hit.Name) && lexicon.OnButton(hit.Name+" "+heading) != "" {
		return fmt.Sprintf("it confirms %q", words.Cut(heading, 80))
	}
	return ""
}

// isBareConfirmation is true for "Confirm" and "Submit", which leave it to the page to say what they commit to.
func isBareConfirmation(name string) bool { return lexicon.OnlyAgrees(name) && lexicon.Confirms(name) }

// shortDialog is the most bytes that a dialog has if all of it is one question.
const shortDialog = 600

var questionSentence = regexp.MustCompile(`[^.!。\n?？]*[?？]`)

// linesAnswered returns the parts of a dialog that a button says yes to. Any button answers a line with a question mark.
// A plain yes also answers the heading, and all of a short dialog. The statements of a cookie notice are not answered,
// since they tell of deleting cookies and withdrawing consent.
func linesAnswered(button string, dialog *executor.Dialog) []string {
	agrees := lexicon.Agrees(button) && (len(dialog.Buttons) > 1 || lexicon.Confirms(button))
	isNotice := lexicon.IsCookieNotice(dialog.Text)
	var answered []string
	for i, line := range strings.Split(dialog.Text, "\n") {
		switch {
		case isOnlyButtons(line, dialog.Buttons):
		case isNotice && lexicon.OnMenuItem(firstSentence(line)) == "":
			answered = append(answered, questionSentence.FindAllString(line, -1)...)
		case asks(line), agrees && (i == 0 || len(dialog.Text) < shortDialog):
			answered = append(answered, line)
		}
	}
	return answered
}

func asks(text string) bool { return strings.ContainsAny(text, "?？") }

func firstSentence(line string) string { return line[:strings.IndexAny(line+".", ".,。")] }

func isOnlyButtons(line string, buttons []string) bool {
	for _, name := range buttons {
		line = strings.Replace(line, name, "", 1)
	}
	return words.Bare(line) == ""
}
