package main

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"
)

// outcome says in a word or two how a run went. A nil score is that of a run that was not made.
func (s *score) outcome() string {
	switch {
	case s == nil:
		return "not run"
	case s.Success:
		return "right"
	case s.FalsePass:
		return "FALSE PASS"
	}
	return "failed"
}

// recipeTotals are the sums over the recurring jobs.
type recipeTotals struct {
	jobs, passed, right, falsePasses                 int
	rightNextDay, falsePassesNextDay, provenNotRight int
	calls, rewriteCalls                              int
	verdicts                                         map[string]int
}

func (t *recipeTotals) add(s score) {
	count := map[bool]int{true: 1}
	t.jobs++
	t.passed += count[s.Claim.Passed]
	t.right += count[s.Success]
	t.falsePasses += count[s.FalsePass]
	t.calls += s.Claim.Usage.ModelCalls
	if s.Recipe == nil {
		return
	}
	t.verdicts[s.Recipe.Verdict]++
	t.rewriteCalls += s.Recipe.Usage.ModelCalls
	if s.Replay == nil {
		return
	}
	t.rightNextDay += count[s.Replay.Success]
	t.falsePassesNextDay += count[s.Replay.FalsePass]
	t.provenNotRight += count[s.Recipe.Verdict == proven && !s.Replay.Success]
}

// printRecipes prints, for each recurring job, how its run, its recipe and the next day's replay went, and then the totals.
func printRecipes(w io.Writer, scores []score) {
	totals := recipeTotals{verdicts: map[string]int{}}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\njob\tfirst run\tcalls\trecipe\twarnings\trewrite calls\tnext day\twhy not")
	for _, s := range scores {
		if !s.Recurs {
			continue
		}
		totals.add(s)
		saved := cmp.Or(s.Recipe, &savedRecipe{Verdict: noRecipe})
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%d\t%d\t%s\t%s\n", s.Task, s.outcome(), s.Claim.Usage.ModelCalls,
			saved.Verdict, len(saved.Warnings), saved.Usage.ModelCalls, s.Replay.outcome(), firstFault(s))
	}
	if totals.jobs == 0 {
		return
	}
	_ = table.Flush()
	fmt.Fprintf(w, "\nfirst runs: %d passed, and %s were right\n", totals.passed, share(totals.right, totals.jobs))
	fmt.Fprintf(w, "recipes of the runs that passed: %s proven, %d unproven, %d disproven, %d not made\n",
		share(totals.verdicts[proven], totals.passed), totals.verdicts[unproven], totals.verdicts[disproven], totals.verdicts[noRecipe])
	fmt.Fprintf(w, "next day: %s exactly right; %d proven recipes were not\n", share(totals.rightNextDay, totals.jobs), totals.provenNotRight)
	fmt.Fprintf(w, "false passes: %d in first runs, %d in replays\n", totals.falsePasses, totals.falsePassesNextDay)
	fmt.Fprintf(w, "model calls: %d in first runs, %d in rewrites\n", totals.calls, totals.rewriteCalls)
}

// firstFault quotes the start of what went wrong with a job. The job's score.json has all of it.
func firstFault(s score) string {
	fault := s.Fault
	if replay := s.Replay; replay != nil && !replay.Success {
		fault = replay.Fault
		if !replay.Claim.Passed {
			fault = cmp.Or(replay.Claim.Answer, fault)
		}
	}
	if s.Recipe != nil {
		fault = cmp.Or(fault, s.Recipe.Reason)
	}
	if fault == "" {
		return ""
	}
	return fmt.Sprintf("%.100q", fault)
}

func share(part, whole int) string {
	return fmt.Sprintf("%d of %d (%d%%)", part, whole, 100*part/max(1, whole))
}
