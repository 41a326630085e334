package demo

import (
	"bytes"
	_ "embed"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Job is a recipe that adds a pickup for each return. The list of returns does not show which have one, so the job must remember that.
//
//go:embed job.yaml
var Job []byte

// At returns [Recipe] or [Job] with a start address, in place of the first line, which says that it has none.
func At(url string, recipe []byte) []byte {
	_, rest, _ := bytes.Cut(recipe, []byte("\n"))
	return fmt.Appendf(nil, "url: %s\n%s", url, rest)
}

// mostReturns keeps the list short in a demo that is left running.
const mostReturns = 100

type customerReturn struct{ Number, Customer, Item string }

// AddReturns has customers send back more items.
func (c *Console) AddReturns(count int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for range min(count, mostReturns-len(c.returns)) {
		n := len(c.returns)
		c.returns = append(c.returns, customerReturn{
			Number: fmt.Sprint("RET-", 701+n), Customer: fmt.Sprint("Customer ", 520+7*n), Item: c.stock[2*n%len(c.stock)].Item,
		})
	}
}

// Pickups returns the number of each pickup's return. One that was added twice is there twice.
func (c *Console) Pickups() (numbers []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, pickup := range c.pickups {
		numbers = append(numbers, pickup.Number)
	}
	return numbers
}

func (c *Console) findReturn(number string) *customerReturn {
	if i := slices.IndexFunc(c.returns, func(r customerReturn) bool { return r.Number == number }); i >= 0 {
		return &c.returns[i]
	}
	return nil
}

// addPickup takes the same return twice, as many real sites would.
func (c *Console) addPickup(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found := c.findReturn(strings.TrimSpace(r.FormValue("number")))
	if found == nil {
		c.render(w, r, "pickups", "There is no return with that number.")
		return
	}
	c.pickups = append(c.pickups, *found)
	c.audit = append(c.audit, "Pickup added for "+found.Number)
	http.Redirect(w, r, "/pickups?added="+found.Number, http.StatusSeeOther)
}
