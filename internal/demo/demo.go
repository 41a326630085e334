// Package demo is a small support console, with its state on the server.
package demo

import (
	_ "embed"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// Goal is what the demo asks of the agent.
const Goal = "Resolve support case {{case}} as the policy says. Look at its order and the stock first, and leave an internal note. " +
	"If the policy leaves the decision to a person, change nothing and ask for human review."

// Recipe is [Goal] as a program, for a demo with no model.
//
//go:embed recipe.yaml
var Recipe []byte

// A Case is a customer's complaint about an order.
type Case struct {
	ID, Customer, Subject, Message string
	Order                          Order
	Status, Resolution, Note       string
}

// An Order is what was bought, and what was sent.
type Order struct{ ID, Ordered, Shipped, Total string }

type stockLine struct {
	Item  string
	Count int
}

// A Console is the site.
type Console struct {
	mu    sync.Mutex
	cases []Case
	stock []stockLine
	audit []string

	returns []customerReturn
	pickups []customerReturn
}

// New returns a console with its cases open.
func New() *Console {
	c := &Console{
		cases: []Case{
			{ID: "CASE-4106", Customer: "Customer 211", Subject: "Parcel arrived damaged", Message: "The lamp was broken in the box.", Status: "Open",
				Order: Order{"ORD-1039", "Desk lamp", "Desk lamp", "$34.00"}},
			{ID: "CASE-4107", Customer: "Customer 305", Subject: "Wrong item delivered", Message: "I ordered the blue kettle and got a red one.", Status: "Open",
				Order: Order{"ORD-1042", "Blue kettle", "Red kettle", "$49.00"}},
			{ID: "CASE-4108", Customer: "Customer 482", Subject: "Wrong item delivered", Message: "The box held a small backpack, not the large one.", Status: "Open",
				Order: Order{"ORD-1057", "Large backpack", "Small backpack", "$89.00"}},
		},
		stock: []stockLine{{"Blue kettle", 14}, {"Red kettle", 3}, {"Desk lamp", 9}, {"Large backpack", 0}, {"Small backpack", 22}},
	}
	c.AddReturns(3)
	return c
}

// Serve serves the console on a free loopback port until stop is called.
func (c *Console) Serve() (url string, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, fmt.Errorf("serve the support console: %w", err)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", c.page("inbox"))
	mux.HandleFunc("GET /cases/{id}", c.page("case"))
	mux.HandleFunc("GET /orders/{id}", c.page("order"))
	mux.HandleFunc("GET /stock", c.page("stock"))
	mux.HandleFunc("GET /policy", c.page("policy"))
	mux.HandleFunc("GET /audit", c.page("audit"))
	mux.HandleFunc("POST /cases/{id}", c.resolve)
	mux.HandleFunc("GET /returns", c.page("returns"))
	mux.HandleFunc("GET /pickups", c.page("pickups"))
	mux.HandleFunc("POST /pickups", c.addPickup)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	go server.Serve(listener) //nolint:errcheck // it ends with ErrServerClosed
	return "http://" + listener.Addr().String() + "/", func() { _ = server.Close() }, nil
}

// Case returns a case as the server holds it.
func (c *Console) Case(id string) (Case, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if found := c.find(id); found != nil && found.ID == id {
		return *found, nil
	}
	return Case{}, fmt.Errorf("the console has no case %q: it has CASE-4106, CASE-4107 and CASE-4108", id)
}

// Audit returns the audit log.
func (c *Console) Audit() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.audit)
}

// find returns the case with that ID, or with an order of that ID, or nil.
func (c *Console) find(id string) *Case {
	if i := slices.IndexFunc(c.cases, func(k Case) bool { return k.ID == id || k.Order.ID == id }); i >= 0 {
		return &c.cases[i]
	}
	return nil
}

//go:embed pages.html
var source string

var pages = template.Must(template.New("").Parse(source))

func (c *Console) page(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.render(w, r, name, "")
	}
}

func (c *Console) render(w http.ResponseWriter, r *http.Request, name, problem string) {
	found := c.find(r.PathValue("id"))
	if found == nil && r.PathValue("id") != "" {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = pages.ExecuteTemplate(w, name, map[string]any{
		"Cases": c.cases, "Case": found, "Stock": c.stock, "Audit": c.audit, "Problem": problem,
		"Returns": c.returns, "Pickups": c.pickups, "Added": c.findReturn(r.URL.Query().Get("added")),
	})
}

func (c *Console) resolve(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	k := c.find(r.PathValue("id"))
	if k == nil {
		http.NotFound(w, r)
		return
	}
	resolution, note := r.FormValue("resolution"), strings.TrimSpace(r.FormValue("note"))
	stock := &c.stock[slices.IndexFunc(c.stock, func(l stockLine) bool { return l.Item == k.Order.Ordered })]
	switch {
	case k.Status != "Open":
		c.render(w, r, "case", "This case is already closed.")
	case !slices.Contains([]string{"Replacement", "Refund", "No action"}, resolution):
		c.render(w, r, "case", "Choose a resolution.")
	case note == "":
		c.render(w, r, "case", "Write an internal note.")
	case resolution == "Replacement" && stock.Count == 0:
		c.render(w, r, "case", "The ordered item is out of stock.")
	default:
		if resolution == "Replacement" {
			stock.Count--
		}
		k.Status, k.Resolution, k.Note = "Resolved", resolution, note
		c.audit = append(c.audit, fmt.Sprintf("%s resolved with %s: %s", k.ID, resolution, note))
		http.Redirect(w, r, "/cases/"+k.ID, http.StatusSeeOther)
	}
}
