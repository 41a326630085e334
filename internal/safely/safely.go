// Package safely keeps a panic in one goroutine from ending the whole process.
package safely

import (
	"fmt"
	"runtime/debug"
)

// A Panic is the error of a function that panicked.
type Panic struct {
	Value any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprintf("panic: %v", p.Value) }

// Call calls work, and returns a [*Panic] if it panics.
func Call(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &Panic{Value: value, Stack: debug.Stack()}
		}
	}()
	return work()
}
