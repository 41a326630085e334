// Package secretcommand takes a secret from a program, such as a password manager.
//
// No shell runs the program. No error has anything that it wrote, nor its arguments, since either may be secret.
package secretcommand

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"strings"
	"time"

	"github.com/graphrun/graphrun/internal/textfile"
)

// ErrTimeout means that the program was stopped, since it had not ended in time.
var ErrTimeout = errors.New("did not end in time")

// A Command is a program that prints a secret.
type Command struct {
	// Line is the program and its arguments. Spaces part them, and quotes keep words together.
	Line    string
	Env     []string
	Timeout time.Duration
}

// Run returns the first line of the program's output. Password managers put their notes on the lines after it.
func (c Command) Run(ctx context.Context) (string, error) {
	words, err := split(c.Line)
	if err != nil {
		return "", err
	}
	program := words[0]
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	timer := time.AfterFunc(c.Timeout, func() { stop(fmt.Errorf("%s %w (%v)", program, ErrTimeout, c.Timeout)) })
	defer timer.Stop()

	output := &boundedOutput{overflow: func() { stop(fmt.Errorf("%s printed over %d kB, which is no secret", program, longestOutput>>10)) }}
	cmd := exec.CommandContext(ctx, program, words[1:]...)
	cmd.Env, cmd.Stdout = c.Env, output
	cmd.WaitDelay = time.Second // it may have started an agent, which stays and keeps the output open
	err = cmd.Run()
	exit, hasFailed := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no program %s: install it, or give its whole path", program)
	case hasFailed:
		return "", fmt.Errorf("%s failed (%s); what it wrote may be secret and is not shown, so run it yourself to see why", program, exit.ProcessState)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return "", fmt.Errorf("%s cannot be run: %w", program, err)
	}

	text, err := textfile.Decode(output.kept.Bytes())
	if err != nil {
		return "", fmt.Errorf("what %s printed is not text in UTF-8", program)
	}
	secret, _, _ := strings.Cut(string(text), "\n")
	if strings.TrimSpace(secret) == "" {
		return "", fmt.Errorf("%s printed nothing on its first line, where the secret must be", program)
	}
	return secret, nil
}

const longestOutput = 64 << 10

type boundedOutput struct {
	kept     bytes.Buffer
	overflow func()
}

func (o *boundedOutput) Write(data []byte) (int, error) {
	if o.kept.Len()+len(data) > longestOutput {
		o.overflow()
		return len(data), nil
	}
	return o.kept.Write(data)
}

// split parts a line into words. A backslash is an ordinary character, as it is in the paths of Windows.
// What only a shell would understand is refused, since the program would get it as an argument and might print the wrong thing.
func split(line string) (words []string, _ error) {
	var word strings.Builder
	var quote rune
	isInWord := false
	for _, char := range line + " " {
		switch {
		case quote != 0 && char == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(char)
		case char == '"' || char == '\'':
			quote, isInWord = char, true
		case strings.ContainsRune(" \t\r\n", char):
			if isInWord {
				words = append(words, word.String())
			}
			word.Reset()
			isInWord = false
		case strings.ContainsRune("|&;<>$`", char) || char == '~' && !isInWord:
			return nil, fmt.Errorf("no shell runs the command, so %c has no meaning: put it in quotes if it is part of an argument, or name a script of your own", char)
		default:
			word.WriteRune(char)
			isInWord = true
		}
	}
	switch {
	case quote != 0:
		return nil, fmt.Errorf("the command has a %c that is not closed", quote)
	case len(words) == 0 || words[0] == "":
		return nil, errors.New("the command names no program")
	case strings.Contains(words[0], "=") && !strings.ContainsAny(strings.Split(words[0], "=")[0], `/\`):
		return nil, errors.New("the command must begin with its program: set variables before graphrun starts, or in .env")
	}
	return words, nil
}
