package inmemory

import (
	"errors"

	"github.com/go-shiori/dom"
	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/executor/internal/listing"
	"github.com/graphrun/graphrun/executor/internal/protocol"
)

// do carries out one op, and returns its result.
func (b *Browser) do(order protocol.Order) (any, error) {
	switch args := order.Args.(type) {
	case *protocol.NavigateArgs:
		return protocol.None{}, b.navigate(request{url: args.URL})
	case *protocol.VisitArgs:
		return b.visit(args.URLs)
	case *protocol.ResetArgs:
		return protocol.None{}, b.navigate(request{url: args.URLs[args.Current]})
	case *protocol.LookArgs:
		return protocol.LookResult{Snapshot: b.page.snapshot()}, nil
	case *protocol.InspectArgs:
		return b.page.inspect(args), nil
	case *protocol.ClickArgs:
		return b.onElement(args.Aim, func(el *html.Node) error { return b.click(el, args) })
	case *protocol.TypeArgs:
		result, err := b.onElement(args.Aim, func(el *html.Node) error { return enter(el, args) })
		result.Kept = true
		return result, err
	case *protocol.SelectArgs:
		return b.onElement(args.Aim, func(el *html.Node) error { return choose(el, args.Values...) })
	case *protocol.PressOnArgs:
		return b.onElement(args.Aim, func(el *html.Node) error { return b.press(el, args.Key) })
	case *protocol.Keys:
		return protocol.None{}, b.press(b.page.focus, args.Key)
	case *protocol.AfterLabelArgs:
		return b.page.afterLabel(args), nil
	case *protocol.LearnListArgs, *protocol.ReadListArgs:
		return nil, Cannot("do read_list, though it can do read_table and read_text")
	}

	switch order.Op {
	case protocol.Back.Name:
		return protocol.None{}, b.back()
	case protocol.Content.Name:
		return protocol.ContentResult{Page: new(b.page.content())}, nil
	case protocol.ReadTable.Name:
		return b.page.readTable(order.Args.(*protocol.Within).Ref), nil
	case protocol.ListTrouble.Name:
		seen := b.page.sight()
		return listing.Trouble{Objections: seen.Objections, Alerts: seen.Alerts}, nil
	case protocol.Storage.Name:
		storage, err := b.cookies.storage()
		return protocol.StorageResult{Storage: storage}, err
	case protocol.AtRest.Name:
		return protocol.AtRestResult{IsAtRest: true}, nil
	case protocol.FinishPending.Name, protocol.Release.Name, protocol.DrawRow.Name, protocol.Hover.Name, protocol.Scroll.Name, protocol.ScrollPast.Name:
		return protocol.None{}, nil // a plain page shows all that it has, and has nothing pending
	case protocol.Screenshot.Name:
		return nil, errors.New("the browser in memory takes no screenshots") // a run only tries for its pictures, and goes on without
	case protocol.OwnControls.Name:
		return nil, Cannot("follow a table's pager")
	}
	return nil, Cannot("do the operation %q", order.Op)
}

// onElement does something to an element, and reports its state before and after. Its result suits each op on an element.
func (b *Browser) onElement(aim protocol.Aim, act func(*html.Node) error) (result protocol.TypeResult, _ error) {
	p := b.page
	el := p.elements[aim.Ref]
	if el == nil {
		result.Stale = true
		return result, nil
	}
	if isDisabled(el) {
		return result, errors.New("it is disabled")
	}
	result.Was, p.focus = stateOf(el), el
	if err := act(el); err != nil || b.page != p {
		return result, err
	}
	if !p.lacksValue(el) {
		dom.RemoveAttribute(el, rejected)
	}
	result.State = stateOf(el)
	if el.Data == "select" {
		result.Chosen = valueOf(el)
	}
	return result, nil
}

func (b *Browser) click(el *html.Node, args *protocol.ClickArgs) error {
	if args.DoubleClick || args.Button == "right" || len(args.Modifiers) > 0 {
		return Cannot("make any click but a plain one")
	}
	switch hit := b.page.clickedIn(el); {
	case isBox(hit):
		b.page.tick(hit, args.Checked)
	case linkAround(hit) != nil:
		return b.follow(dom.GetAttribute(linkAround(hit), "href"))
	case submits(hit):
		return b.submit(formOf(hit), hit)
	}
	return nil
}

func (b *Browser) press(el *html.Node, key string) error {
	switch {
	case key != "Enter":
		return Cannot("press any key but Enter")
	case el == nil:
		return nil
	case el.Data == "textarea":
		return Cannot("press Enter in a text area")
	}
	hit := enteredIn(el)
	if form := formOf(hit); isField(hit) && form != nil && len(within(form, isLineOfText)) < 2 { // with more, it takes a button
		return b.submit(form, nil)
	}
	if isField(hit) || isDisabled(hit) {
		return nil
	}
	return b.click(hit, &protocol.ClickArgs{})
}
