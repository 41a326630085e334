package agent

import (
	"context"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/executor"
)

// A run keeps the last few pages that its model was shown, so that a model can be shown them again when it writes the run's recipe.
const keptPages = 12

type seenPage struct {
	Step int    `json:"step"`
	View string `json:"view"`
}

func pagePart(step int) string { return fmt.Sprint("page-", step%keptPages) }

func (r *runner) keepPage(ctx context.Context, view executor.View) {
	r.plans++
	_ = r.store.put(ctx, r.id, pagePart(r.plans), seenPage{r.plans, view.String()}) // a recipe can be written without it
}

// pages returns the views that a run has kept, in order.
func (s *runStore) pages(ctx context.Context, runID string) (views []string) {
	var pages []seenPage
	for step := range keptPages {
		var page seenPage
		if s.get(ctx, runID, pagePart(step), &page) == nil {
			pages = append(pages, page)
		}
	}
	slices.SortFunc(pages, func(a, b seenPage) int { return a.Step - b.Step })
	for _, page := range pages {
		views = append(views, page.View)
	}
	return slices.Compact(views)
}
