package main

import (
	"context"
	"fmt"
	"math"

	"github.com/graphrun/graphrun/executor"
)

// sizes prints, for each page, its uncut view's size beside that of Playwright MCP's snapshot.
func sizes(ctx context.Context, program string, urls []string) error {
	browser, err := executor.Open(ctx, executor.Config{})
	if err != nil {
		return err
	}
	defer browser.Close()
	return peer{browser: program}.withMCP(ctx, func(use func(executor.Call) (string, error)) error {
		for _, url := range urls {
			open := executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": url}}
			if _, err := browser.Do(ctx, open, nil); err != nil {
				return err
			}
			view, err := browser.View(ctx, executor.ViewOptions{Budget: math.MaxInt32})
			if err != nil {
				return err
			}
			if _, err := use(open); err != nil {
				return err
			}
			raw, err := use(executor.Call{Tool: "browser_snapshot", Args: map[string]any{}})
			if err != nil {
				return err
			}
			fmt.Printf("%7d of %7d bytes, %2.0f%%  %s\n", len(view.Text), len(raw), 100*float64(len(view.Text))/float64(len(raw)), url)
		}
		return nil
	})
}
