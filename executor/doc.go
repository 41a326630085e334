// Package executor does things to a browser, through Playwright MCP.
//
// [Open] a [Browser], take a [Browser.View] of the page, and give [Browser.Do]
// calls that aim at the view's refs:
//
//	browser, err := executor.Open(ctx, executor.Config{})
//	defer browser.Close()
//	_, err = browser.Do(ctx, executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": url}}, nil)
//	view, err := browser.View(ctx, executor.ViewOptions{})
//	outcome, err := browser.Do(ctx, executor.Call{Tool: "browser_click", Args: map[string]any{"target": "e7"}}, nil)
//
// A ref stands for the element that the view showed, not for a node. Before each
// call that element is found again by its role, its name and the row around it,
// and where that is not certain the call fails and does nothing. After each call, Do
// waits for the requests and short timers that it set off, and reports what changed.
package executor
