package inmemory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-shiori/dom"
	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/internal/sight"
)

// This file does for plain HTML what scripts/page/inspect.ts does for any page.

var (
	isPressable   = selector(`button, a[href], input[type=submit], input[type=button]`)
	isDialog      = selector(`[role=dialog], [role=alertdialog]`)
	isHiddenValue = selector(`input[type=hidden][name]`)
	isStatement   = selector(`h1, h2, p`)
)

// clickedIn returns the control that a click on an element sets off, or else that element.
func (p *page) clickedIn(el *html.Node) *html.Node {
	if label := closest(el, isLabel); label != nil && !isField(el) && !isPressable(el) {
		return cmp.Or(p.controlOf(label), el)
	}
	if inner := first(within(el, isPressable)); inner != nil && textOf(inner) == textOf(el) {
		return inner
	}
	return cmp.Or(closest(el, isPressable), el)
}

// enteredIn returns the button that Enter in a field presses, or else the element itself.
func enteredIn(el *html.Node) *html.Node {
	if form := formOf(el); form != nil && isField(el) {
		return cmp.Or(first(within(form, submits)), el)
	}
	return el
}

// linkAround returns the link that a press on a control follows, or nil. A form's controls do their own work.
func linkAround(control *html.Node) *html.Node {
	if isField(control) || submits(control) {
		return nil
	}
	return closest(control, isLink)
}

func opensPage(link *html.Node) bool {
	return !slices.Contains([]string{"", "#", "!", "#!"}, dom.GetAttribute(link, "href"))
}

// inspect says what a click or a key would set off.
func (p *page) inspect(args *protocol.InspectArgs) protocol.InspectResult {
	el := p.focus
	if args.Ref != "" {
		el = p.elements[args.Ref]
	}
	if el == nil {
		return protocol.InspectResult{Stale: args.Ref != ""}
	}
	control := p.clickedIn(el)
	if args.Enter != nil {
		control = enteredIn(el)
	}
	hit := &protocol.Hit{Role: "button", Name: p.nameOf(control), Own: args.Ref != "" && control == el, Dialog: p.dialogAround(control)}
	if link := linkAround(control); link != nil && opensPage(link) {
		hit.Link = p.resolve(dom.GetAttribute(link, "href"))
	}
	form := formOf(control)
	switch {
	case isLink(control):
		hit.Role = "link"
		return protocol.InspectResult{Hit: hit}
	case isField(control) && args.Enter != nil && form != nil:
		destination := clean(strings.NewReplacer("/", " ", "?", " ").Replace(dom.GetAttribute(form, "action")))
		hit.Role, hit.Name, hit.Posts = "form", cmp.Or(p.nameOf(form), destination), posts(form, nil)
		hit.Action = p.actionOf(form, nil)
	case isField(control):
		hit.Role = "textbox"
	case submits(control):
		hit.Posts, hit.Action = posts(form, control), p.actionOf(form, control)
	}
	if form != nil {
		hit.Form = p.fieldsOf(form)
	}
	return protocol.InspectResult{Hit: hit}
}

func (p *page) fieldsOf(form *html.Node) (fields []protocol.FormField) {
	for _, el := range within(form, isField) {
		field := protocol.FormField{Name: cmp.Or(p.nameOf(el), dom.GetAttribute(el, "name")), Value: shownValue(el), Choice: el.Data == "select"}
		if isBox(el) {
			field.Value = strings.TrimSuffix("checked ("+sentValue(el)+")", " (on)")
		}
		if !isUnticked(el) {
			fields = append(fields, field)
		}
	}
	for _, el := range within(form, isHiddenValue) {
		if value := valueOf(el); value != "" {
			fields = append(fields, protocol.FormField{Name: dom.GetAttribute(el, "name"), Value: value, Hidden: true})
		}
	}
	return fields
}

// dialogAround returns the question that a control answers. That is a dialog, or a question beside a form that has only buttons.
func (p *page) dialogAround(control *html.Node) *protocol.PageDialog {
	box := closest(control, isDialog)
	if form := formOf(control); box == nil && form != nil && len(within(form, isField)) == 0 && len(within(form.Parent, isForm)) == 1 {
		asks := func(el *html.Node) bool { return strings.ContainsAny(textOf(el), "?？") }
		if slices.ContainsFunc(within(form.Parent, isStatement), asks) {
			box = form.Parent
		}
	}
	if box == nil {
		return nil
	}
	seen := &sight.Sight{}
	r := reader{seen: seen}
	r.read(box)
	r.endLine()
	dialog := &protocol.PageDialog{Text: strings.Join(seen.Lines, "\n")}
	for _, button := range within(box, isPressable) {
		dialog.Buttons = append(dialog.Buttons, p.nameOf(button))
	}
	return dialog
}
