package approval_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes/internal/approval"
)

// judge checks that the calls under true ask, and that those under false do not.
func judge(t *testing.T, calls map[bool][]executor.Resolved) {
	t.Helper()
	for asks, group := range calls {
		for _, call := range group {
			why := approval.Policy{}.WhyCall(call, false)
			assert.Equal(t, asks, why != "", "%v %+v %v %v: %s", call.Hit, call.Dialog, call.Form, call.Around, why)
		}
	}
}

func withButtons(text string, buttons ...string) executor.Resolved {
	call := press("button", buttons[0])
	call.Dialog = &executor.Dialog{Text: text, Buttons: buttons}
	return call
}

func TestOnlyACookieNoticeIsExcusedForItsCookies(t *testing.T) {
	judge(t, map[bool][]executor.Resolved{
		true: {
			inDialog("OK", "Delete the product Chocolate cookie?"),
			inDialog("OK", "The recipe Oat cookies will be deleted."),
			inDialog("Yes", "Delete the page Cookies and privacy?"),
			inDialog("Confirm", "Delete page\nCookie consent and privacy"),
			inDialog("Ja", "Artikel Schoko-Cookie wirklich löschen?"),
		},
		false: {
			withButtons("We use cookies. You can withdraw your consent, or delete them, at any time.", "Accept all", "Reject"),
			withButtons("This site uses cookies, which are deleted when you leave. Is that all right?", "OK", "No"),
			withButtons("Wir verwenden Cookies. Sie können Ihre Einwilligung jederzeit widerrufen.", "Weiter", "Nein"),
		},
	})
}

func TestAButtonWithAPriceAsksAndAFilterOrACartDoesNot(t *testing.T) {
	calls := map[bool][]executor.Resolved{false: {press("link", "Blue shirt $20"), press("radio", "Express $9"), press("tab", "Pro $49")}}
	for asks, names := range map[bool][]string{
		true: {
			"$49.00", "Continue – €20", "Upgrade for $9/month", "Weiter (12,50 €)", "Get 100 credits for USD 5", "Top up 500 ₽", "Transfer £500",
			"Dalej 20 zł", "1,200円で申し込む", "Renew for 30 CHF", "Bid $30", "Move $20 from savings",
		},
		false: {"Under $25", "$25 to $50", "25 – 50 €", "$100+", "bis 50 €", "5000円以下", "Cart ($45.00)", "Add to cart – $20", "View invoice $45", "TOP 10", "Page 2", "Price in $"},
	} {
		for _, name := range names {
			calls[asks] = append(calls[asks], press("button", name))
		}
	}
	judge(t, calls)
}

func TestAYesToASumOrATransferAsks(t *testing.T) {
	onPage := func(name string, around ...string) executor.Resolved {
		call := press("button", name)
		call.Around = around
		return call
	}
	judge(t, map[bool][]executor.Resolved{
		true: {
			inDialog("Confirm", "Transfer $500\nTo Bob Ray"),
			inDialog("Confirm", "Review your transfer\nTo Bob Ray\n500"),
			inDialog("Continue", "From Checking\nTo Savings\nAmount | 1.200,00 €"),
			inDialog("Authorise", "Bob Ray gets 500 USD"),
			withButtons("You are about to transfer ownership to Bob.", "Confirm"),
			press("dialog", "Move $500 to Bob?"),
			onPage("Confirm", "To Bob Ray", "£500.00"),
		},
		false: {
			inDialog("Cancel", "Transfer $500 to Bob?"),
			inDialog("Confirm", "Choose a date"),
			inDialog("Apply", "Filters\nPrice\n$0 – $100"),
			inDialog("Save", "Edit product\nList price $20"),
			withButtons("Thank you. Your total was $20.", "OK", "Close"),
			withButtons("Added. Shirt $20", "Continue shopping", "Close"),
			onPage("Next", "Shirt", "$20"),
		},
	})
}

func TestAFormWithACardAsksHoweverItIsSent(t *testing.T) {
	form := func(button string, fields ...executor.Field) executor.Resolved {
		call := press("button", button)
		call.Form = fields
		return call
	}
	judge(t, map[bool][]executor.Resolved{
		true: {
			form("Continue", executor.Field{Name: "Card number", Value: "{{CARD}}"}),
			form("Continue", executor.Field{Name: "Card number"}, executor.Field{Name: "CVC"}),
			form("Suivant", executor.Field{Name: "Numéro", Value: "4242 4242 4242 4242"}),
			form("Done", executor.Field{Name: "Number", Value: "3782-822463-10005"}),
			press("form", "payments charge"),
		},
		false: {
			form("Back", executor.Field{Name: "Card number", Value: "4242 4242 4242 4242"}),
			form("Save", executor.Field{Name: "Parcel", Value: "4242 4242 4242 4241"}),
			form("Save", executor.Field{Name: "Card notes", Value: "Call Ann"}, executor.Field{Name: "Loyalty card number"}),
			press("form", "payments search"),
		},
	})
}

func TestALongLinkAsksUnlessItIsTheTitleOfWhatItOpens(t *testing.T) {
	link := func(name, address string) executor.Resolved {
		call := press("link", name)
		call.Link = address
		return call
	}
	judge(t, map[bool][]executor.Resolved{
		true: {
			link("Delete customer Acme Holdings and orders", ""),
			link("Delete user", "https://app.test/users/7"),
			link("Delete this user", "https://app.test/users/7"),
			link("Remove Ann Lee from the Design team", "https://app.test/teams/7/x"),
			link("Delete this project and all its data", "https://app.test/projects/7"),
			link("Permanently erase the workspace for every member", "https://app.test/w/7"),
			link("Dieses Projekt mit allen seinen Daten löschen", "https://app.test/projects/7"),
			link("Delete files that are not in use", ""),
			press("menuitem", "Send a reminder to each late customer"),
		},
		false: {
			link("Delete old accounts", "https://app.test/issues/4"),
			link("Remove duplicates from a list in Python", "https://answers.test/q"),
			link("Remove old flags from the settings page", "https://app.test/issues/12"),
			link("Delete a branch after it is merged", "https://app.test/help/delete-a-branch-after-it-is-merged"),
			link("Read how we delete your data for you", ""),
			press("row", "Send me the report by Friday please"),
		},
	})
}

func hiddenField(name, value string) executor.Field {
	return executor.Field{Name: name, Value: value, Hidden: true}
}

func questionAbout(t *testing.T, form ...executor.Field) approval.Question {
	var p person
	call := press("button", "Order")
	call.Form = form
	p.do(t, false, call, executor.Outcome{})
	require.Len(t, p.asked, 1)
	return p.asked[0]
}

func TestAQuestionShowsEveryHiddenFieldThatIsNoCredential(t *testing.T) {
	shown := []executor.Field{
		hiddenField("delivery_time", "18:00"), hiddenField("timezone", "Europe/Berlin"), hiddenField("session", "Morning workshop"), hiddenField("token_amount", "50"),
		hiddenField("signature_required", "yes"), hiddenField("validation", "strict"), hiddenField("session_date", "2026-03-04"),
	}
	credentials := []executor.Field{
		hiddenField("csrf", "abc"), hiddenField("__RequestVerificationToken", "Zk3-x9"), hiddenField("sid", "9f8e7d6c5b4a"), hiddenField("sesskey", "aBcDeFgHiJ"),
		hiddenField("__VIEWSTATE", "/wEPDwUK"), hiddenField("client_secret", "pi_3Mt_secret_9x"), hiddenField("token", "s3cr3t"),
	}
	assert.Equal(t, shown, questionAbout(t, append(credentials, shown...)...).Form)
}

func TestAYesIsForOneDeliveryTimeAndOutlastsATimestamp(t *testing.T) {
	key := func(name, value string) string { return questionAbout(t, hiddenField(name, value)).Key() }
	assert.NotEqual(t, key("delivery_time", "2026-03-04T18:00:00"), key("delivery_time", "2026-03-04T09:00:00"))
	assert.Equal(t, key("form_time", "1767000000.25"), key("form_time", "1767000042.5"))
	assert.Equal(t, key("rendered_time", "2026-03-04T10:15:42.120Z"), key("rendered_time", "2026-03-04T10:17:03.871Z"))
}
