package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/joho/godotenv"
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

var assignment = regexp.MustCompile(`^\s*(#|$|(export\s+)?[\w.]+\s*[=:])`)

func (e *environment) read(path string, required bool) error {
	if info, err := os.Stat(path); !required && (errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir()) {
		return nil // a folder of that name is a Python environment
	}
	text, err := textfile.Read(path)
	if err != nil {
		return fmt.Errorf("read the variables: %w", err)
	}
	if e.file, err = godotenv.UnmarshalBytes(text); err == nil && e.file[""] == "" {
		return nil
	}
	// The parser's own message quotes the rest of the file, keys and all.
	for i, line := range strings.Split(string(text), "\n") {
		if _, err := godotenv.Unmarshal(line); err != nil || !assignment.MatchString(line) {
			return fmt.Errorf("%s, line %d: write NAME=value, and close each quote", path, i+1)
		}
	}
	return fmt.Errorf("%s: write each line as NAME=value, and close each quote", path)
}
