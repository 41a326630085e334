// Package sizetest says how many seeded cases a test takes.
package sizetest

import "os"

// Cases returns all under TEST_SIZE=full, which `make test-full` sets, and otherwise the sample.
func Cases(sample, all uint64) uint64 {
	if os.Getenv("TEST_SIZE") == "full" {
		return all
	}
	return sample
}
