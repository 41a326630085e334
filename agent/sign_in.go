package agent

import (
	"maps"
	"strings"

	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/nodes"
)

// signIns returns the sign-ins of the goal's recipe. One for the site of that recipe's url moves with the start address, as its steps do.
func (g Goal) signIns() (all []nodes.SignIn) {
	if g.Recipe == nil {
		return nil
	}
	start, _ := weburl.CutUser(g.start())
	written, _ := weburl.CutUser(g.fill(g.Recipe.URL))
	for _, r := range g.Recipe.SignIns() {
		vars := maps.Collect(maps.All(r.Vars))
		maps.Copy(vars, g.Vars)
		address := Goal{Recipe: r, URL: r.URL, Vars: vars}.start()
		if site := weburl.Origin(address); site == weburl.Origin(written) && strings.Contains(start, "://") {
			address = weburl.Origin(start) + address[len(site):]
		}
		all = append(all, nodes.SignIn{URL: address, Planner: r.Planner(vars, nil), Vars: vars})
	}
	return all
}
