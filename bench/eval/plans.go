package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// The ways in which a plan can end badly. A failed task is one whose calls went through, such as a check that did not hold.
const (
	failedCall    = "failed call"
	failedTask    = "failed task"
	rejectedReply = "rejected reply"
	refusedFinish = "refused finish"
)

var planFailureKinds = []string{failedCall, failedTask, rejectedReply, refusedFinish}

// A planCount says how many plans a model wrote in one run, and which of them ended badly.
type planCount struct {
	// Total counts the plans that were run, and the replies that were rejected.
	Total int `json:"total"`
	// Failures has at most one entry for each plan.
	Failures []planFailure `json:"failures,omitempty"`
}

// A planFailure is the first thing that went wrong with a plan.
type planFailure struct {
	// Step is the plan's number in the run's history. A rejected reply has the number that it would have had.
	Step   int    `json:"step"`
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
}

// countPlans reads a run's result, its events, and the transcripts of its requests for a plan, in their order.
func countPlans(result agent.Result, events []nodes.Progress, transcripts []string) *planCount {
	var failures []planFailure
	add := func(step int, kind, reason string) {
		if !slices.ContainsFunc(failures, func(f planFailure) bool { return f.Step == step }) {
			failures = append(failures, planFailure{step, kind, reason})
		}
	}
	for _, entry := range result.History {
		for _, call := range entry.Calls {
			if call.Error != "" {
				add(entry.Step, failedCall, call.Error)
			}
		}
		if entry.Error != "" {
			add(entry.Step, failedTask, entry.Error)
		}
	}
	for _, event := range events {
		reason, isRefusal := strings.CutPrefix(event.Text, "finish rejected: ")
		switch {
		case event.Kind == nodes.TaskFinished && event.Failed: // the history leaves out most items of a long loop
			add(event.Step, failedTask, event.Outcome)
		case event.Kind == nodes.Warned && isRefusal:
			add(event.Step, refusedFinish, reason)
		}
	}
	// The refusal that ends a run has no event.
	if reason, isRefusal := strings.CutPrefix(result.Reason, "the model claimed success, but "); isRefusal {
		add(result.Steps, refusedFinish, reason)
	}

	rejected := rejectedReplies(result, transcripts)
	failures = slices.Concat(rejected, failures)
	slices.SortStableFunc(failures, func(a, b planFailure) int { return cmp.Compare(a.Step, b.Step) })
	return &planCount{Total: result.Steps + len(rejected), Failures: failures}
}

var rejectionNotice = regexp.MustCompile(`(?m)^Your last reply was rejected, and nothing of it was done: ((?s).*?)\. Reply again`)

// rejectedReplies finds each rejected reply by the request that follows it, since the run has no event for one.
func rejectedReplies(result agent.Result, transcripts []string) (rejected []planFailure) {
	step := 0
	for _, transcript := range transcripts {
		if notice := rejectionNotice.FindStringSubmatch(transcript); notice != nil {
			rejected = append(rejected, planFailure{step, rejectedReply, notice[1]})
		} else {
			step = min(step, result.Steps) + 1
		}
	}
	// No request follows the reply at which the run gives up.
	if strings.HasPrefix(result.Reason, planner.ErrBadReply.Error()) {
		rejected = append(rejected, planFailure{result.Steps + 1, rejectedReply, result.Reason})
	}
	return rejected
}

// planTranscripts returns the requests for a plan that a run has saved in dir, each with its reply.
func planTranscripts(dir string) (transcripts []string, err error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if !strings.HasSuffix(file.Name(), "-plan.txt") {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, file.Name()))
		if err != nil {
			return nil, err
		}
		transcripts = append(transcripts, string(text))
	}
	return transcripts, nil
}

// printPlans prints how many plans of each task ended badly, and the sums. It prints nothing for an agent that has no plans.
func printPlans(w io.Writer, scores []score) {
	if !slices.ContainsFunc(scores, func(s score) bool { return s.Claim.Plans != nil }) {
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(name string, plans planCount) {
		counts := map[string]int{}
		for _, failure := range plans.Failures {
			counts[failure.Kind]++
		}
		fmt.Fprintf(table, "%s\t%s", name, share(len(plans.Failures), plans.Total))
		for _, kind := range planFailureKinds {
			fmt.Fprintf(table, "\t%d", counts[kind])
		}
		fmt.Fprintln(table)
	}
	fmt.Fprintln(table, "\ntask\tplans that ended badly\t"+strings.Join(planFailureKinds, "\t"))
	var all planCount
	for _, s := range scores {
		if plans := s.Claim.Plans; plans != nil {
			row(s.Task, *plans)
			all.Total += plans.Total
			all.Failures = append(all.Failures, plans.Failures...)
		}
	}
	row("all", all)
	_ = table.Flush()
}
