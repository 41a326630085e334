package approval

import (
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/lexicon"
	"github.com/graphrun/graphrun/internal/words"
)

// whyMoney finds a payment that no verb gives away: by a sum on the control, by one in what the control confirms, or by a card in its form.
// The reasons leave the sum out, since a loop's one yes holds only for as long as the reason stays the same.
func whyMoney(call executor.Resolved) string {
	hit := call.Hit
	isButton := hit.Role == "button" || hit.Role == "dialog"
	switch {
	case onlyChooses(hit) || hit.Role != "dialog" && lexicon.Declines(hit.Name):
		return ""
	case isButton && lexicon.Price(hit.Name) != "":
		return "it names a sum of money"
	case lexicon.Price(confirmedText(call)) != "":
		return "it confirms a sum of money"
	case holdsCard(call):
		return "its form holds a card"
	}
	return ""
}

// confirmedText returns the words that a control says yes to, if it says nothing of its own.
// The OK of a dialog that only tells something confirms nothing.
func confirmedText(call executor.Resolved) string {
	name, dialog := call.Hit.Name, call.Dialog
	switch {
	case dialog == nil && isBareConfirmation(name):
		return strings.Join(call.Around, "\n")
	case dialog == nil:
		return ""
	case lexicon.Confirms(name), lexicon.OnlyAgrees(name) && (asks(dialog.Text) || slices.ContainsFunc(dialog.Buttons, isRefusal)):
		return dialog.Text
	}
	return ""
}

// isRefusal is true for Cancel, and false for the cross that any dialog has in its corner.
func isRefusal(button string) bool {
	return lexicon.Declines(button) && !closesDialog.MatchString(button)
}

var (
	closesDialog = regexp.MustCompile(`(?i)^\W*(x|icon\b.*|close\b.*)?$`)

	cardNumberField = regexp.MustCompile(`(?i)card ?(number|no\b)|^card$|\bcc-number\b|kartennummer|номер карты|卡号`)
	cardCodeField   = regexp.MustCompile(`(?i)\b(cv[cv]2?|cc-csc|cc-exp)\b`)
	accountField    = regexp.MustCompile(`(?i)\biban\b`)
	// cardNumber has the lengths and first digits of the large card networks.
	cardNumber = regexp.MustCompile(`^(3[47]\d{13}|(2[2-7]|35|4\d|5[1-5]|6\d)\d{14})$`)
)

// framedValue is what the page gives as the value of a payment service's frame, which it cannot look into.
const framedValue = "(in a frame)"

// holdsCard reports whether a control's form is one for paying. It need not be posted, since a script may send it.
func holdsCard(call executor.Resolved) bool {
	var hasNumberField, hasCodeField bool
	for _, field := range call.Form {
		if field.Hidden {
			continue
		}
		isNumberField, isCodeField := cardNumberField.MatchString(field.Name), cardCodeField.MatchString(field.Name)
		wantsPayment := isNumberField || isCodeField || call.Posts && accountField.MatchString(field.Name)
		if wantsPayment && field.Value != "" || field.Value == framedValue || isCardNumber(words.Bare(field.Value)) {
			return true
		}
		hasNumberField, hasCodeField = hasNumberField || isNumberField, hasCodeField || isCodeField
	}
	return hasNumberField && hasCodeField
}

// isCardNumber tests the form of a card's number, and its Luhn check digit.
func isCardNumber(digits string) bool {
	if !cardNumber.MatchString(digits) {
		return false
	}
	sum := 0
	for i, digit := range digits {
		value := int(digit - '0')
		if (len(digits)-i)%2 == 0 {
			value = 2*value%10 + 2*value/10
		}
		sum += value
	}
	return sum%10 == 0
}
