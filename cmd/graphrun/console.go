package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/charmbracelet/lipgloss"
	"github.com/mattn/go-isatty"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// A console writes progress for a person: in colour on a terminal, as plain lines elsewhere.
type console struct {
	w                          io.Writer
	started                    time.Time
	mu                         sync.Mutex     // several runs may share the console
	lastCall                   nodes.Progress // of the task in hand
	recipeStep                 string         // the description of that task, if it is a step of a recipe and has not been shown yet
	good, bad, warn, dim, bold lipgloss.Style
}

func newConsole(w io.Writer) *console {
	style := lipgloss.NewRenderer(w).NewStyle()
	colour := func(ansi string) lipgloss.Style { return style.Foreground(lipgloss.Color(ansi)) }
	return &console{w: w, started: time.Now(), good: colour("2"), bad: colour("1"), warn: colour("3"), dim: style.Faint(true), bold: style.Bold(true)}
}

func (c *console) say(format string, args ...any) { fmt.Fprintf(c.w, format+"\n", args...) }

func (c *console) problem(err error) {
	c.say("%s %s", c.bad.Render("graphrun:"), printable(advice.Error(err)))
}

func (c *console) mark(failed bool) string {
	if failed {
		return c.bad.Render("✗")
	}
	return c.good.Render("✓")
}

func (c *console) markOf(p nodes.Progress) string {
	if p.Cause.Kind == cause.WaitsForPerson {
		return c.warn.Render("?")
	}
	if p.Cause.Kind == cause.DryRun {
		return c.warn.Render("–")
	}
	return c.mark(p.Failed)
}

func (c *console) progress(p nodes.Progress) {
	c.mu.Lock()
	defer c.mu.Unlock()
	text, took := oneLine(p.Text), ""
	outcome := printable(advice.Text(oneLine(strings.TrimPrefix(p.Outcome, "FAILED: ")), p.Cause))
	if p.Elapsed > 0 {
		took = c.dim.Render(" (" + round(p.Elapsed) + ")")
	}
	if outcome != "" {
		outcome = c.dim.Render(" → " + outcome)
	}
	switch p.Kind {
	case nodes.Planned:
		c.say("%s %s%s", c.bold.Render(fmt.Sprintf("step %d", p.Step)), text, took)
	case nodes.TaskStarted:
		c.lastCall = nodes.Progress{}
		if c.recipeStep = ""; p.RecipeStep == 0 {
			c.say("  %s", text)
		} else {
			_, c.recipeStep, _ = strings.Cut(text, ": ") // after the task's type
		}
	case nodes.CallFinished:
		c.lastCall = p
		if c.recipeStep != "" { // such a step is its one call
			text, c.recipeStep = c.recipeStep, ""
		}
		c.say("    %s %s%s%s", c.markOf(p), text, outcome, took)
	case nodes.TaskFinished:
		// A task's end is news only if its calls have not told of it.
		if c.lastCall.Kind == "" || p.Failed && !c.lastCall.Failed {
			c.say("    %s %s%s%s", c.markOf(p), text, outcome, took)
		}
	case nodes.ItemFinished:
		c.say("  %s %s%s", c.markOf(p), text, outcome)
	case nodes.Warned:
		c.say("%s %s", c.warn.Render("warning:"), text)
	}
}

func (c *console) summary(r agent.Result) {
	style := map[planner.Status]lipgloss.Style{planner.Passed: c.good, planner.Failed: c.bad, planner.NeedsHumanReview: c.warn}[r.Status]
	reason := ""
	if r.Reason != "" {
		reason = ": " + printable(advice.Text(r.Reason, r.Cause))
	}
	if r.Page != nil && r.Question == nil {
		reason += "\nthe last page was " + oneLine(r.Page.String())
	}
	tokensIn := fmt.Sprint(r.Usage.TokensIn, " tokens in")
	if r.Usage.TokensCached > 0 {
		tokensIn += fmt.Sprintf(" (%d cached)", r.Usage.TokensCached)
	}
	status := string(r.Status)
	if r.DryRun != nil {
		status += " (dry run)"
	}
	counts := fmt.Sprintf("run %s: %d steps, %d model calls, %s, %d out, %s",
		r.RunID, r.Steps, r.Usage.ModelCalls, tokensIn, r.Usage.TokensOut, round(time.Since(c.started)))
	c.say("%s%s\n%s", style.Bold(true).Render(status), reason, c.dim.Render(counts))
}

// wayOn says how a run that has not ended for good goes on.
func (c *console) wayOn(r agent.Result, err error) {
	c.waysToSettle(r.Job, r.Items)
	switch {
	case r.Question != nil && r.Question.Kind == nodes.Tell:
		c.say("to go on: graphrun resume %s --answer TEXT", r.RunID)
	case r.Question != nil:
		c.say("to go on: graphrun resume %s --approve, or --reject", r.RunID)
	case err != nil || r.SignedOut:
		c.say("to go on: graphrun resume %s", r.RunID)
	}
}

func round(d time.Duration) string {
	if d < time.Second {
		return d.Round(time.Millisecond).String()
	}
	return d.Round(100 * time.Millisecond).String()
}

// printable removes control characters, with which a page could drive the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

func oneLine(text string) string {
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(printable(text)), " "))
}

// Enabled, Handle, WithAttrs and WithGroup make the console the libraries' log.
func (c *console) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }
func (c *console) WithAttrs([]slog.Attr) slog.Handler               { return c }
func (c *console) WithGroup(string) slog.Handler                    { return c }

func (c *console) Handle(_ context.Context, record slog.Record) error {
	line := record.Message
	record.Attrs(func(a slog.Attr) bool {
		if known, isCause := a.Value.Any().(cause.Cause); isCause {
			line = advice.Text(line, known)
		} else {
			line += fmt.Sprintf(", %s %s", a.Key, a.Value)
		}
		return true
	})
	if record.Level >= slog.LevelWarn {
		c.say("%s %s", c.warn.Render("warning:"), printable(line))
		return nil
	}
	c.say("%s", c.dim.Render(line))
	return nil
}

func (c *console) isTerminal() bool {
	file, ok := c.w.(*os.File)
	return ok && isatty.IsTerminal(file.Fd())
}
