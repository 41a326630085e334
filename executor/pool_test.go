package executor_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/browsertest"
)

func borrow(t *testing.T, pool *executor.Pool) (*executor.Browser, func()) {
	browser, giveBack, err := pool.Borrow(t.Context())
	require.NoError(t, err)
	t.Cleanup(giveBack)
	return browser, giveBack
}

func TestAPoolLendsABrowserToNoMoreRunsThanItMayAndKeepsFewIdle(t *testing.T) {
	pool := executor.NewPool(executor.PoolConfig{Browser: executor.Config{InMemory: http.NotFoundHandler()}, RunsPerBrowser: 1})
	first, giveFirstBack := borrow(t, pool)
	second, giveSecondBack := borrow(t, pool)
	assert.NotSame(t, first, second)

	giveFirstBack()
	giveSecondBack()
	again, _ := borrow(t, pool)
	assert.Same(t, first, again)
	another, _ := borrow(t, pool)
	assert.NotSame(t, second, another)

	pool.Close()
	_, _, err := pool.Borrow(t.Context())
	require.ErrorContains(t, err, "closed")
}

func TestAPoolReplacesABrowserThatIsLost(t *testing.T) {
	pool := executor.NewPool(executor.PoolConfig{Browser: executor.Config{BrowserPath: browsertest.Need(t)}})
	t.Parallel()
	defer pool.Close()
	lost, _ := borrow(t, pool)
	require.NoError(t, lost.Close())

	next, _ := borrow(t, pool)
	assert.NotSame(t, lost, next)
	_, err := next.Storage(t.Context())
	require.NoError(t, err)
}

// By default, runs that overlap share one browser.
func ExamplePool() {
	var config executor.PoolConfig
	config.Browser.InMemory = http.NotFoundHandler() // leave this out for a real browser
	pool := executor.NewPool(config)

	var browsers [2]*executor.Browser
	for i := range browsers {
		browser, giveBack, err := pool.Borrow(context.Background())
		if err != nil {
			log.Print(err)
			return
		}
		defer giveBack()
		browsers[i] = browser
	}
	pool.Close()
	fmt.Println(browsers[0] == browsers[1])
	// Output: true
}
