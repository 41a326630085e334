package storetest_test

import (
	"testing"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/graph/storetest"
)

func ExampleRun() {
	// This is the body of your own TestMyStore.
	_ = func(t *testing.T) {
		storetest.Run(t, func(*testing.T) graph.Store { return new(graph.MemoryStore) })
	}
}
