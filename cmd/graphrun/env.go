package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graphrun/graphrun/internal/textfile"
)

// An environment is the process's variables, and behind them those of a .env file.
type environment struct{ file map[string]string }

func (e *environment) get(name string) string { return cmp.Or(os.Getenv(name), e.file[name]) }

// LookupEnv and Environ let Temporal's SDK read its own variables, also from the file.
func (e *environment) LookupEnv(name string) (string, bool) { return e.get(name), e.get(name) != "" }

func (e *environment) Environ() []string {
	all := os.Environ()
	for name := range e.file {
		all = append(all, name+"="+e.get(name))
	}
	return all
}

// fromVariable annotates a flag that was not on the command line.
const fromVariable = "variable"

// load reads the file, then gives each flag that was not passed its GRAPHRUN_ variable.
func (e *environment) load(flags *pflag.FlagSet) error {
	named, _ := flags.GetString("env-file")
	named = cmp.Or(named, os.Getenv("GRAPHRUN_ENV_FILE"))
	if err := e.read(cmp.Or(named, ".env"), named != ""); err != nil {
		return err
	}
	var errs []error
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "GRAPHRUN_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := e.get(name)
		if flag.Changed || value == "" || flag.Name == "help" || flag.Name == "version" {
			return
		}
		_ = flags.SetAnnotation(flag.Name, fromVariable, []string{name}) // the flag exists
		values := []string{value}
		if _, repeatable := flag.Value.(pflag.SliceValue); repeatable {
			values = strings.Split(strings.TrimSpace(value), "\n")
		}
		for _, value := range values {
			if err := flags.Set(flag.Name, value); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", name, err))
			}
		}
	})
	return errors.Join(errs...)
}

// assignment is one line of the file, or several where a value in quotes spans them.
var assignment = regexp.MustCompile(`^[ \t]*(?:export[ \t]+)?([\w.]+)[ \t]*[=:][ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|((?:[^"'\s].*?)?))(?:[ \t]+#.*|[ \t]*)(?:\n|$)`)

// read takes each value as it is written. Libraries for .env expand $NAME, which would change a password in silence.
func (e *environment) read(path string, required bool) error {
	if info, err := os.Stat(path); !required && (errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir()) {
		return nil // a folder of that name is a Python environment
	}
	data, err := textfile.ReadUpTo(path, 1)
	if err != nil {
		return fmt.Errorf("read the variables: %w", err)
	}
	e.file = map[string]string{}
	for rest := string(data); rest != ""; {
		line, after, _ := strings.Cut(rest, "\n")
		if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "#") {
			rest = after
			continue
		}
		found := assignment.FindStringSubmatch(rest)
		if found == nil { // the line itself is not shown, since it may hold a key
			number := strings.Count(string(data[:len(data)-len(rest)]), "\n") + 1
			return fmt.Errorf("%s, line %d: write NAME=value, and close each quote", path, number)
		}
		name, doubleQuoted, singleQuoted, bare := found[1], found[2], found[3], found[4]
		e.file[name] = e.expand(escapes.Replace(doubleQuoted)) + singleQuoted + e.expand(bare)
		rest = rest[len(found[0]):]
	}
	return nil
}

var (
	escapes   = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\$`, "$")
	reference = regexp.MustCompile(`\$\{\w+\}`)
)

// expand replaces ${NAME} where the file has set NAME further up. Any other dollar sign is part of the value.
func (e *environment) expand(value string) string {
	return reference.ReplaceAllStringFunc(value, func(written string) string {
		return cmp.Or(e.file[strings.Trim(written, "${}")], written)
	})
}
