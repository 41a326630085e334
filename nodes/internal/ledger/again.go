package ledger

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
)

// ChangesPage reports whether a call may have left its page in another state than that of a fresh load.
// A read does so if it goes on through a list, as by "Load more".
func (c CallRecord) ChangesPage() bool {
	traits := executor.TraitsOf(c.Tool)
	leadsElsewhere := slices.ContainsFunc(c.Effects, func(e executor.Effect) bool { return e.Kind == executor.Downloaded || e.Kind == executor.TabChanged })
	return !leadsElsewhere && !traits.Custom && c.Tool != "browser_tabs" && (!traits.ReadsOnly || c.Args["next"] != nil)
}

// Again returns the call for a page that was loaded anew, where no ref holds. It is passed over if its target is not there, as a notice that was dismissed is not.
func (c CallRecord) Again() executor.Call {
	call := c.Call
	call.Args, call.Optional = maps.Collect(maps.All(c.Args)), true
	maps.Copy(call.Args, c.Lasting)
	targets := c.Targets
	aim := func(args map[string]any, name string) {
		if args[name] == nil || len(targets) == 0 {
			return
		}
		if _, isModels := args[name].(string); isModels {
			var identity map[string]any
			_ = json.Unmarshal(shape.Encode(targets[0]), &identity) // a struct is an object
			args[name] = identity
		}
		targets = targets[1:]
	}
	for _, name := range executor.TraitsOf(c.Tool).Targets {
		aim(call.Args, name)
	}
	if fields, isForm := call.Args["fields"].([]any); isForm {
		fields = slices.Clone(fields)
		for i := range fields {
			field, _ := fields[i].(map[string]any)
			field = maps.Clone(field)
			aim(field, "target")
			fields[i] = field
		}
		call.Args["fields"] = fields
	}
	return call
}
