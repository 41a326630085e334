// An example cannot skip itself, so this tag keeps those that need a browser out of `make quick`.

//go:build !quick

package executor_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/graphrun/graphrun/executor"
)

func ExampleBrowser_Do() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><button onclick="this.after('Hello!')">Greet</button>`)
	}))
	defer site.Close()

	ctx := context.Background()
	browser, err := executor.Open(ctx, executor.Config{})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer browser.Close()

	_, _ = browser.Do(ctx, executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": site.URL}}, nil)
	outcome, err := browser.Do(ctx, executor.Call{Tool: "browser_click", Args: map[string]any{"target": `button "Greet"`}}, nil)
	fmt.Println(outcome.Appeared, err)
	// Output: [Greet Hello!] <nil>
}
