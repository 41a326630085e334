package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/graphrun/graphrun/internal/testkit/giteatest"
)

// A tracker is a repository of Gitea whose issues change from one day to the next.
type tracker struct {
	*giteatest.Gitea
	name, address string
	stale         []string // the titles of all that were ever open and stale when a job began
}

func newTracker(g *giteatest.Gitea, name string, issues, everyNthStale int) *tracker {
	t := &tracker{Gitea: g, name: name}
	titles := make([]string, issues)
	for i := range titles {
		titles[i] = fmt.Sprintf("Fault %03d", i+1)
	}
	t.address = g.Repository(name, titles, func(i int) []string {
		labels := map[bool][]string{true: {"bug"}}[i%2 == 0]
		if i%everyNthStale == 3 {
			labels, t.stale = append(labels, "stale"), append(t.stale, titles[i])
		}
		return labels
	})
	return t
}

// nextDay opens the fourth issue again with no labels, makes three others stale, and adds twenty.
func (t *tracker) nextDay() error {
	issues := "/repos/" + giteatest.User + "/" + t.name + "/issues"
	t.API(http.MethodPatch, issues+"/4", map[string]any{"state": "open"}, nil)
	t.API(http.MethodDelete, issues+"/4/labels", nil, nil)
	t.stale = t.stale[1:]
	for _, number := range []int{1, 2, 27} {
		t.API(http.MethodPost, fmt.Sprint(issues, "/", number, "/labels"), map[string]any{"labels": []string{"stale"}}, nil)
		t.stale = append(t.stale, fmt.Sprintf("Fault %03d", number))
	}
	for i := range 20 {
		t.API(http.MethodPost, issues, map[string]any{"title": fmt.Sprint("Fault ", 900+i)}, nil)
	}
	slices.Sort(t.stale)
	return nil
}

// programTasks are jobs over many items, which are replayed on the next day's.
func programTasks(ctx context.Context) []task {
	gitea := sync.OnceValue(func() *giteatest.Gitea { return giteatest.Start(rig{ctx: ctx}) })
	return []task{
		{"export-all", func(context.Context, int) (*episode, error) {
			t := newTracker(gitea(), "export", 63, 9)
			e := signingIn(t.Gitea, t.address+"/issues", "Export all open issues, with their titles and labels.")
			e.exports, e.tomorrow = true, t.nextDay
			e.check = func(data string) error {
				listed := regexp.MustCompile(`Fault \d+`).FindAllString(data, -1)
				slices.Sort(listed)
				return cmp.Or(
					expect(fmt.Sprint(listed), fmt.Sprint(titlesOf(t.Issues(t.name, "open")))),
					expect(fmt.Sprint(strings.Count(data, "stale"), " stale"), fmt.Sprint(len(t.stale), " stale")),
				)
			}
			return e, nil
		}},
		{"close-stale", func(context.Context, int) (*episode, error) {
			t := newTracker(gitea(), "tidy", 30, 9)
			e := signingIn(t.Gitea, t.address+"/issues", "Close every open issue that has the label stale.")
			e.tomorrow = t.nextDay
			e.check = func(string) error {
				return expect(fmt.Sprint(titlesOf(t.Issues(t.name, "closed"))), fmt.Sprint(t.stale))
			}
			return e, nil
		}},
	}
}
