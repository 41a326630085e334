// Package browsertest keeps one browser process for a package's tests, which spares each the start.
package browsertest

import (
	"context"
	"log"
	"testing"

	"github.com/graphrun/graphrun/executor"
)

// Warm is the browser for Config.Within, while [Main] runs.
var Warm *executor.Browser

// Main is a package's TestMain.
func Main(m *testing.M) {
	var err error
	if Warm, err = executor.Open(context.Background(), executor.Config{}); err != nil {
		log.Fatal(err)
	}
	defer Warm.Close()
	m.Run()
}
