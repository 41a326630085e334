// Package savetest makes small apps from a seed. Each has one field and a Save button, and they differ
// in how the save travels, when it is sent, how it is confirmed, and how it fails.
//
// The app's server knows whether the value was saved, so a test can tell a true pass from a false one.
package savetest

import (
	"math/rand/v2"
	"slices"
)

// An App is one choice of each.
type App struct {
	Travel, Timing, Confirmation, Failure string
	// Optimistic says that the page confirms before the site has answered, and whatever it answers.
	Optimistic bool
	// Decoy says that the words of the confirmation also stand in the menu, all the time.
	Decoy bool
	// Noise says that the page also polls, reports to analytics that are down, and shows data in red.
	Noise bool
}

var (
	travels       = []string{"form", "form with redirect", "fetch", "xhr", "graphql", "json-rpc", "other host", "socket", "socket with id", "beacon"}
	timings       = []string{"at once", "at once", "debounced", "undo", "countdown", "fade", "progress bar"}
	confirmations = []string{"status", "paragraph", "toast", "plain alert", "green alert", "row", "redraw"}
	failures      = []string{"500", "422", "504", "dropped", "error inside", "sign-in", "red message", "plain message", "silence", "invalid field"}
)

// New returns the app of a seed. Half of them fail.
func New(seed uint64) App {
	random := rand.New(rand.NewPCG(seed, 22))
	pick := func(choices []string) string { return choices[random.IntN(len(choices))] }
	for {
		app := App{Travel: pick(travels), Timing: pick(timings), Confirmation: pick(confirmations)}
		app.Optimistic, app.Decoy, app.Noise = random.IntN(2) == 0, random.IntN(3) == 0, random.IntN(3) == 0
		if seed%2 == 1 {
			app.Failure = pick(failures)
		}
		if app.isPossible() {
			return app
		}
	}
}

// isPossible leaves out what no site does, and the sites that say in every way that they have saved what they have not.
func (a App) isPossible() bool {
	isOneOf := func(value string, choices ...string) bool { return slices.Contains(choices, value) }
	isOnlyInThePage := isOneOf(a.Failure, "red message", "plain message", "silence")
	switch {
	case a.isForm():
		return !a.Optimistic && a.Timing == "at once" && a.Failure != "error inside"
	case a.Travel == "beacon":
		return a.Optimistic && isOneOf(a.Failure, "", "500", "422", "504", "dropped", "invalid field")
	case a.isSocket() && isOneOf(a.Failure, "500", "422", "504", "sign-in"), a.Travel == "socket" && a.Optimistic && a.Failure == "dropped":
		return false
	case a.Optimistic:
		return !isOnlyInThePage || a.Failure == "red message"
	}
	return true
}

func (a App) isForm() bool   { return a.Travel == "form" || a.Travel == "form with redirect" }
func (a App) isSocket() bool { return a.Travel == "socket" || a.Travel == "socket with id" }

// Evidence returns the words by which the app confirms that it has saved a value.
func (a App) Evidence(value string) string {
	if a.Confirmation == "row" {
		return value
	}
	return "Saved"
}
