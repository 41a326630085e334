package nodes

import (
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/words"
)

// asDownloads replaces each quote of the name that a file was saved under by the words of that file's download.
// The name is the run's own and may differ tomorrow, so it is the download that is weighed, and that a recipe checks.
func asDownloads(quotes []string, calls []CallRecord) []string {
	quotes = slices.Clone(quotes)
	for _, call := range calls {
		saved, downloaded := effectText(call, executor.SavedAs), effectText(call, executor.Downloaded)
		if saved == "" || downloaded == "" {
			continue
		}
		name := strings.TrimPrefix(saved, "saved as ")
		spellings := []string{name, saved, "downloaded " + name, saved + "; " + downloaded}
		for i, quote := range quotes {
			if slices.ContainsFunc(spellings, func(spelling string) bool { return words.Fold(spelling) == words.Fold(quote) }) {
				quotes[i] = downloaded
			}
		}
	}
	return quotes
}

// effectText returns the words of a call's first effect of a kind, if it has one.
func effectText(call CallRecord, kind executor.EffectKind) string {
	if i := slices.IndexFunc(call.Effects, func(e executor.Effect) bool { return e.Kind == kind }); i >= 0 {
		return call.Effects[i].Text
	}
	return ""
}
