package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/mattn/go-isatty"

	"github.com/graphrun/graphrun/nodes"
)

// A terminal asks the person at standard input.
type terminal struct {
	console *console
	turn    sync.Mutex
	input   *bufio.Reader
}

// newTerminal returns nil if standard input is no terminal.
func newTerminal(c *console) *terminal {
	if fd := os.Stdin.Fd(); !isatty.IsTerminal(fd) && !isatty.IsCygwinTerminal(fd) {
		return nil
	}
	return &terminal{console: c, input: bufio.NewReader(os.Stdin)}
}

func (t *terminal) line(ctx context.Context, prompt string) (string, error) {
	t.turn.Lock()
	defer t.turn.Unlock()
	_, _ = io.WriteString(t.console.w, prompt)
	typed := make(chan string, 1)
	go func() {
		defer close(typed)
		if line, _ := t.input.ReadString('\n'); line != "" {
			typed <- strings.TrimSpace(line)
		}
	}()
	select {
	case line, ok := <-typed:
		if !ok {
			return "", io.EOF
		}
		return line, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (t *terminal) ask(ctx context.Context, q nodes.Question) (nodes.Reply, error) {
	prompt := "Go ahead? [y/N] "
	if q.Kind == nodes.Tell {
		prompt = "Your answer, or Enter once you have done it in the window: "
	}
	line, err := t.line(ctx, printable(q.String())+"\n"+t.console.warn.Render(prompt))
	return nodes.Reply{Yes: strings.EqualFold(line, "y") || strings.EqualFold(line, "yes"), Text: line}, err
}
