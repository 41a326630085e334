// Package desktest serves a list of orders and a tracker to copy them into, for tests of jobs that run again and again.
package desktest

import (
	"fmt"
	"html"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

// A Desk has its orders in a table at /, and a form for a ticket at /new. Did returns the titles of the tickets.
type Desk struct {
	*sitetest.Site
	orders atomic.Pointer[[]string]
	hook   atomic.Pointer[Hook]
}

// A Hook sees each request for the form, and each ticket before it is stored. If it returns true, it has answered the request itself.
type Hook func(w http.ResponseWriter, r *http.Request, title string) bool

// New returns a desk with these orders, each written as "number buyer".
func New(t testing.TB, orders ...string) *Desk {
	d := &Desk{Site: sitetest.New(t, nil)}
	d.SetOrders(orders...)
	d.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		page := "<h1>Orders</h1><table><tr><th>Number<th>Buyer"
		for _, order := range *d.orders.Load() {
			number, buyer, _ := strings.Cut(html.EscapeString(order), " ")
			page += fmt.Sprintf("<tr><td>%s<td>%s", number, buyer)
		}
		sitetest.Write(w, page+"</table>")
	})
	d.HandleFunc("GET /new", func(w http.ResponseWriter, r *http.Request) {
		if !d.isAnswered(w, r) {
			sitetest.Write(w, `<h1>New ticket</h1><form method=post action=/tickets><label>Title <input name=title></label><button>Create</button></form>`)
		}
	})
	d.HandleFunc("POST /tickets", func(w http.ResponseWriter, r *http.Request) {
		if !d.isAnswered(w, r) {
			d.Record(r.FormValue("title"))
			http.Redirect(w, r, "/created", http.StatusSeeOther)
		}
	})
	d.Page("/created", "<p role=status>Ticket created")
	return d
}

// SetOrders replaces the orders.
func (d *Desk) SetOrders(orders ...string) { d.orders.Store(&orders) }

// SetHook replaces the hook, which may be nil.
func (d *Desk) SetHook(hook Hook) { d.hook.Store(&hook) }

func (d *Desk) isAnswered(w http.ResponseWriter, r *http.Request) bool {
	hook := d.hook.Load()
	return hook != nil && *hook != nil && (*hook)(w, r, r.FormValue("title"))
}

// Recipe returns the text of a recipe that makes one ticket for each order, with the order's number as its title.
func (d *Desk) Recipe() string {
	return fmt.Sprintf(`version: 3
goal: Copy each new order into the tracker
url: %[1]s
steps:
  - {tool: read_table, args: {target: table}, as: orders}
  - for_each: orders
    once: item.Number
    steps:
      - {tool: browser_navigate, args: {url: '%[1]s/new?title={{item.Number}}'}}
      - {tool: browser_type, target: {role: textbox, name: Title}, args: {text: '{{item.Number}}'}}
      - {tool: browser_click, target: {role: button, name: Create}}
      - check: {text: Ticket created}
answer: '{{len(diff(previous.orders, orders, "Number").added)}} new'
`, d.URL)
}
