// Package must ends a benchmark on its first error.
package must

import "log"

// Do exits if err is set.
func Do(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Get returns the value, or exits.
func Get[T any](value T, err error) T {
	Do(err)
	return value
}
