package inmemory

import (
	"cmp"
	"errors"
	"fmt"
	"net/mail"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-shiori/dom"
	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/internal/words"
)

var (
	isField    = selector(`input:not([type=hidden], [type=submit], [type=button]), select, textarea`)
	isBox      = selector(`input[type=checkbox], input[type=radio]`)
	isPassword = selector(`input[type=password]`)
	isOption   = selector(`option`)
	isForm     = selector(`form`)
	isDisabled = selector(`[disabled], fieldset[disabled] input, fieldset[disabled] select, fieldset[disabled] textarea, fieldset[disabled] button`)
	isSent     = selector(`input[name], select[name], textarea[name], button[name]`)
	submits    = selector(`form button:not([type=button]), form input[type=submit]`)
)

var isLineOfText = selector(`input:not([type=hidden], [type=submit], [type=button], [type=checkbox], [type=radio])`)

// timeLayouts has the way in which each type of field for a date or a time holds its value.
var timeLayouts = map[string]string{"date": time.DateOnly, "time": "15:04", "month": "2006-01", "datetime-local": "2006-01-02T15:04"}

func formOf(el *html.Node) *html.Node { return closest(el, isForm) }

// controlOf returns the field that a label stands for, or nil.
func (p *page) controlOf(label *html.Node) *html.Node {
	if id := dom.GetAttribute(label, "for"); id != "" {
		return dom.GetElementByID(p.root, id)
	}
	return first(within(label, isField))
}

func first(elements []*html.Node) *html.Node {
	if len(elements) == 0 {
		return nil
	}
	return elements[0]
}

func chosenOption(field *html.Node) *html.Node {
	return cmp.Or(dom.QuerySelector(field, "option[selected]"), dom.QuerySelector(field, "option:not([disabled])"))
}

// valueOf returns what a field holds, as a person reads it.
func valueOf(field *html.Node) string {
	switch field.Data {
	case "select":
		return textOf(chosenOption(field))
	case "textarea":
		return dom.TextContent(field)
	}
	return dom.GetAttribute(field, "value")
}

func shownValue(field *html.Node) string {
	if isPassword(field) && valueOf(field) != "" {
		return "••••"
	}
	return valueOf(field)
}

// sentValue returns what a form sends for a field.
func sentValue(field *html.Node) string {
	if option := chosenOption(field); option != nil && dom.HasAttribute(option, "value") {
		return dom.GetAttribute(option, "value")
	}
	if isBox(field) && !dom.HasAttribute(field, "value") {
		return "on"
	}
	return strings.ReplaceAll(valueOf(field), "\n", "\r\n")
}

func isUnticked(field *html.Node) bool { return isBox(field) && !dom.HasAttribute(field, "checked") }

func stateOf(el *html.Node) *protocol.ElementState {
	state := &protocol.ElementState{Value: valueOf(el), Secret: isPassword(el)}
	if isBox(el) {
		state.Checked = new(!isUnticked(el))
	}
	return state
}

// enter types a text into a field.
func enter(el *html.Node, args *protocol.TypeArgs) error {
	text := args.Text
	switch {
	case el.Data == "select":
		return choose(el, text)
	case !isField(el) || isBox(el):
		return errors.New("it takes no text")
	case dom.HasAttribute(el, "readonly"):
		return errors.New("it is read-only")
	case args.OldText != "" && strings.Count(valueOf(el), args.OldText) != 1:
		return errors.New("it does not hold that oldText exactly once")
	case args.OldText != "":
		text = strings.Replace(valueOf(el), args.OldText, text, 1)
	}

	var misfit error
	kind := dom.GetAttribute(el, "type")
	switch {
	case kind == "number":
		_, misfit = strconv.Atoi(text)
	case kind == "email":
		_, misfit = mail.ParseAddress(text)
	case kind == "url":
		_, misfit = url.ParseRequestURI(text)
	case timeLayouts[kind] != "":
		_, misfit = time.Parse(timeLayouts[kind], text)
	}
	if misfit != nil && text != "" {
		return Cannot("convert or check a text that a field of the type %s does not take as it is", kind)
	}
	if el.Data == "textarea" {
		dom.SetTextContent(el, text)
	} else {
		dom.SetAttribute(el, "value", text)
	}
	return nil
}

// choose picks the option of a select that has a text or a value.
func choose(el *html.Node, wanted ...string) error {
	if el.Data != "select" || len(wanted) != 1 {
		return Cannot("choose anything but one option of a select")
	}
	options := within(el, isOption)
	i := slices.IndexFunc(options, func(option *html.Node) bool { return words.Fold(textOf(option)) == words.Fold(wanted[0]) })
	if i < 0 {
		i = slices.IndexFunc(options, func(option *html.Node) bool { return dom.GetAttribute(option, "value") == wanted[0] })
	}
	if i < 0 || isDisabled(options[i]) {
		return fmt.Errorf("it has no option %q to choose", wanted[0])
	}
	for _, option := range options {
		dom.RemoveAttribute(option, "selected")
	}
	dom.SetAttribute(options[i], "selected", "")
	return nil
}

// tick clicks a box, unless it has the wanted state already.
func (p *page) tick(box *html.Node, wanted *bool) {
	switch {
	case wanted != nil && *wanted != isUnticked(box):
	case isUnticked(box):
		for _, other := range p.groupOf(box) {
			dom.RemoveAttribute(other, "checked")
		}
		dom.SetAttribute(box, "checked", "")
	case dom.GetAttribute(box, "type") == "checkbox":
		dom.RemoveAttribute(box, "checked")
	}
}

// groupOf returns the radio buttons of which only one can be ticked. Any other field is alone.
func (p *page) groupOf(field *html.Node) []*html.Node {
	name := dom.GetAttribute(field, "name")
	return within(p.root, func(n *html.Node) bool {
		isPeer := dom.GetAttribute(n, "type") == "radio" && name != "" && dom.GetAttribute(n, "name") == name && formOf(n) == formOf(field)
		return n == field || isPeer
	})
}

// rejected is the attribute that marks a field which has kept its form from being sent, until it is filled in.
const rejected = "data-rejected-by-browser"

// lacksValue reports whether a required field keeps its form from being sent.
func (p *page) lacksValue(field *html.Node) bool {
	isFilled := func(n *html.Node) bool { return !isUnticked(n) && sentValue(n) != "" }
	return dom.HasAttribute(field, "required") && !isDisabled(field) && !slices.ContainsFunc(p.groupOf(field), isFilled)
}

// formSetting returns an attribute of a form, such as its method, unless the button overrides it. The button may be nil.
func formSetting(form, button *html.Node, name string) (value string, isSet bool) {
	if button != nil && dom.HasAttribute(button, "form"+name) {
		return dom.GetAttribute(button, "form"+name), true
	}
	return dom.GetAttribute(form, name), dom.HasAttribute(form, name)
}

func posts(form, button *html.Node) bool {
	method, _ := formSetting(form, button, "method")
	return strings.EqualFold(method, "post")
}

// actionOf returns the address to which a button, or if that is nil the Enter key, sends a form.
func (p *page) actionOf(form, button *html.Node) string {
	action, _ := formSetting(form, button, "action")
	return p.resolve(action)
}

// submit sends a form, by a button or, if that is nil, by the Enter key.
func (b *Browser) submit(form, button *html.Node) error {
	_, isUnchecked := formSetting(form, button, "novalidate")
	if lacking := within(form, b.page.lacksValue); lacking != nil && !isUnchecked {
		for _, field := range lacking {
			dom.SetAttribute(field, rejected, "")
			b.emit(protocol.FormInvalid, b.page.nameOf(field)+": Please fill out this field.")
		}
		return nil
	}
	var pairs []string
	for _, field := range within(form, isSent) {
		isOtherButton := roleOf(field) == "button" && field != button
		if !isOtherButton && !isDisabled(field) && !isUnticked(field) {
			pairs = append(pairs, url.QueryEscape(dom.GetAttribute(field, "name"))+"="+url.QueryEscape(sentValue(field)))
		}
	}
	address, values := b.page.actionOf(form, button), strings.Join(pairs, "&")
	if posts(form, button) {
		return b.navigate(request{url: address, isPost: true, body: values})
	}
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	return b.navigate(request{url: address + "?" + values})
}
