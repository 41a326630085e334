package notice

import (
	"cmp"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/report"
	"github.com/graphrun/graphrun/planner"
)

// A Notice says how a job has ended.
type Notice struct {
	// Job is the name of the job, or else its goal.
	Job    string         `json:"job"`
	Status planner.Status `json:"status"`
	// Details are the answer or the cause. They may hold the text of a page.
	Details string `json:"details"`
	// Link is the address of the run, or the command that shows it.
	Link string `json:"link,omitempty"`
}

// IsDue reports whether a result is worth a notice. A dry run has no news, but one that does not pass has found a fault.
func IsDue(result agent.Result) bool {
	hasNews := result.Status == planner.Passed && result.Notify && result.DryRun == nil
	return hasNews || result.Status == planner.Failed || result.Status == planner.NeedsHumanReview
}

// Of returns the notice of a run.
func Of(job string, result agent.Result, link string) Notice {
	if result.DryRun != nil {
		job += " (dry run)"
	}
	return Notice{Job: job, Status: result.Status, Details: DetailsOf(result), Link: link}
}

// DetailsOf returns the answer of a run that has passed, and of any other, what it has stopped for.
func DetailsOf(result agent.Result) string {
	switch {
	case result.Status == planner.Passed:
		return strings.TrimSpace(cmp.Or(result.Answer, report.Text(result, report.Options{})))
	case result.Question != nil:
		return result.Question.String()
	}
	return cmp.Or(result.Reason, result.Answer)
}
