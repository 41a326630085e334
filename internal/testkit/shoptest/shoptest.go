// Package shoptest is an ordering flow for tests, with a scripted model that
// would order again and again if it were let.
package shoptest

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

// A Shop records each order for Did. Its form needs the cookie that its first page sets.
type Shop struct {
	*sitetest.Site
	// OnOrder, if set, runs after an order is taken and before it is answered.
	OnOrder atomic.Pointer[func(*http.Request)]
}

// New serves a shop until the test ends.
func New(t testing.TB) *Shop {
	s := &Shop{Site: sitetest.New(t, map[string]string{"/done": "<h1>Order placed</h1>"})}
	s.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "cart", Value: "cart-cookie", HttpOnly: true})
		sitetest.Write(w, `<h1>Shop</h1><a href=/checkout>Checkout</a>`)
	})
	s.HandleFunc("GET /checkout", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("cart"); err != nil {
			sitetest.Write(w, "Your cart is lost")
			return
		}
		sitetest.Write(w, `<h1>Checkout</h1><form method=post action=/order><label>Item <input name=item></label><button>Place order</button></form>`)
	})
	s.HandleFunc("POST /order", func(w http.ResponseWriter, r *http.Request) {
		s.Record(r.FormValue("item"))
		if hold := s.OnOrder.Load(); hold != nil {
			(*hold)(r)
		}
		http.Redirect(w, r, "/done", http.StatusSeeOther)
	})
	return s
}

// Buyer orders an item whenever it sees the form.
func Buyer(item string) modeltest.Script {
	return func(p modeltest.Prompt) any {
		switch page := p.Page(); {
		case strings.Contains(p.User, "refused"):
			return modeltest.GiveUp("failed", "I was not allowed.")
		case strings.Contains(page, `link "Checkout"`):
			return modeltest.Plan(modeltest.Act(modeltest.Click(p.Ref(`link "Checkout"`))))
		case strings.Contains(page, `button "Place order"`):
			return modeltest.Plan(modeltest.Act(modeltest.Type(p.Ref(`textbox "Item"`), item), modeltest.Click(p.Ref(`button "Place order"`))))
		}
		return modeltest.Pass("Ordered.", "Order placed")
	}
}
