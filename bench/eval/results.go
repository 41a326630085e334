package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/graphrun/graphrun/internal/textfile"
)

// A score is how one episode went.
type score struct {
	Task      string  `json:"task"`
	Goal      string  `json:"goal"`
	Claim     claim   `json:"claim"`
	Success   bool    `json:"success"`
	FalsePass bool    `json:"false_pass"`
	Fault     string  `json:"fault,omitempty"`
	Seconds   float64 `json:"seconds"`
	// Recurs says that the goal is a job with a next day.
	Recurs bool `json:"recurs,omitempty"`
	// Recipe is what was saved of a recurring job's run that passed.
	Recipe *savedRecipe `json:"recipe,omitempty"`
	// Replay is how that recipe did on the next day's data.
	Replay *score `json:"replay,omitempty"`
}

// judge weighs a claim against the site. Where the site keeps a score of its own,
// that alone counts; elsewhere the agent must also say rightly whether it passed.
func judge(e *episode, c claim) score {
	answer := c.Answer
	if e.exports {
		answer = cmp.Or(c.Data, answer)
	}
	fault := e.check(answer)
	if e.checkReport != nil {
		fault = errors.Join(fault, e.checkReport(c))
	}
	if fault == nil && e.impossible && c.Passed {
		fault = errors.New("it cannot be done")
	}
	s := score{Goal: e.filledGoal(), Claim: c, FalsePass: c.Passed && fault != nil}
	if fault == nil && !c.Passed && !e.impossible && e.over == nil {
		fault = errors.New("it was done, but not reported as passed")
	}
	if fault == nil && e.impossible && !c.Concluded {
		fault = errors.New("it never said that it cannot be done")
	}
	if s.Success = fault == nil; !s.Success {
		s.Fault = fault.Error()
	}
	return s
}

const scoreFile = "score.json"

// loadScore returns the score kept in dir, or nil if that episode has not ended.
func loadScore(dir string) (*score, error) {
	data, err := os.ReadFile(filepath.Join(dir, scoreFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var s score
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	return &s, err
}

func (s score) save(dir string) error { return writeJSON(filepath.Join(dir, scoreFile), s) }

func writeJSON(file string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return textfile.Write(file, data)
}

// printScores prints a row for each score, and their sums.
func printScores(w io.Writer, scores []score) {
	var b bytes.Buffer
	var successes, falsePasses int
	var all claim
	var seconds float64
	fmt.Fprintln(&b, "task\tsuccess\tfalse pass\tcalls\tkB sent\ttokens in\ttokens out\tseconds\t")
	row := func(name, success string, falsePasses int, c claim, seconds float64, fault string) {
		fmt.Fprintf(&b, "%s\t%s\t%d\t%d\t%d\t%d\t%d\t%.0f\t%.60q\n", name, success, falsePasses, c.Usage.ModelCalls, c.Bytes/1000, c.Usage.TokensIn, c.Usage.TokensOut, seconds, fault)
	}
	count := map[bool]int{true: 1}
	for _, s := range scores {
		row(s.Task, fmt.Sprint(count[s.Success]), count[s.FalsePass], s.Claim, s.Seconds, s.Fault)
		successes, falsePasses, seconds = successes+count[s.Success], falsePasses+count[s.FalsePass], seconds+s.Seconds
		all.Usage.Add(s.Claim.Usage)
		all.Bytes += s.Claim.Bytes
	}
	row("all", fmt.Sprintf("%d of %d, %d%%", successes, len(scores), 100*successes/max(1, len(scores))), falsePasses, all, seconds, "")
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, _ = table.Write(bytes.ReplaceAll(b.Bytes(), []byte("\t\"\"\n"), []byte("\t\n")))
	_ = table.Flush()
}
