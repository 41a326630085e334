// Package immutable changes the lists of a run's state, and leaves earlier states as they were.
package immutable

import "slices"

// Append returns the list with more items. It never writes into the list's array, which a stream's reader may hold in an earlier state.
func Append[T any](list []T, items ...T) []T { return append(slices.Clip(list), items...) }
