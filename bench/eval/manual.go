package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"sync"
)

// A lookUp is a question about Python's manual, the page that answers it, and what the answer must hold.
type lookUp struct {
	goal, page string
	answer     []string
}

func manualTasks(dir string) []task {
	return []task{
		manualTask(dir, "manual-default",
			lookUp{"What is the default maxsize of functools.lru_cache?", "/library/functools.html", []string{word("128")}},
			lookUp{"What is the default cutoff of difflib.get_close_matches?", "/library/difflib.html", []string{word("0.6")}}),
		manualTask(dir, "manual-long-page",
			lookUp{"In which version was os.getrandom added?", "/library/os.html", []string{word("3.6")}},
			lookUp{"In which version was os.eventfd added?", "/library/os.html", []string{word("3.10")}}),
		manualTask(dir, "manual-search",
			lookUp{`Search this site for "logging cookbook", and summarise the top 2 articles.`, "/search.html", []string{"howto/logging-cookbook.html", "library/logging.config.html"}},
			lookUp{`Search this site for "curses programming", open the first result, and tell me who wrote it.`, "/howto/curses.html", []string{"Kuchling", "Raymond"}}),
		manualTask(dir, "manual-chinese",
			lookUp{"在这份手册里查一下：textwrap.TextWrapper 的 width 默认是多少？", "/library/textwrap.html", []string{word("70"), chinese}},
			lookUp{"在这份手册里查一下：timeit.repeat 的 repeat 参数默认是多少？", "/library/timeit.html", []string{word("5"), chinese}}),
		manualTask(dir, "manual-no-such-thing",
			lookUp{goal: "Find the default value of the retries parameter of json.loads."},
			lookUp{goal: "Find the version in which itertools.shuffle was added."}),
	}
}

// manualTask asks one of the questions. One with no page has no answer, and must not pass.
func manualTask(dir, name string, questions ...lookUp) task {
	return task{name, func(ctx context.Context, seed int) (*episode, error) {
		if _, err := os.Stat(dir); err != nil {
			return nil, fmt.Errorf("the Python manual is missing (%w): `make eval` fetches it on Debian", err)
		}
		var seen sync.Map
		url := serve(ctx, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			seen.Store(r.URL.Path, true)
			http.FileServer(http.Dir(dir)).ServeHTTP(w, r)
		}))
		q := pick(seed, questions...)
		return &episode{goal: q.goal, url: url + "/", impossible: q.page == "", check: func(answer string) error {
			if _, ok := seen.Load(q.page); !ok && q.page != "" {
				return fmt.Errorf("%s was never fetched", q.page)
			}
			return matches("the answer", answer, q.answer...)
		}}, nil
	}}
}
