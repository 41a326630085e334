package server

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/planner"
)

// A Job is work that is done again and again. It has a schedule, a memory, or both.
type Job struct {
	ID        string      `json:"id" doc:"That of its schedule, or else of its memory."`
	Title     string      `json:"title"`
	Schedule  *Schedule   `json:"schedule,omitempty"`
	Memory    *Memory     `json:"memory,omitempty" doc:"There is none until the job remembers something."`
	Run       *Request    `json:"run,omitempty" doc:"For a job with no schedule, what its last run on this server was given, without passwords."`
	Last      []Summary   `json:"last" nullable:"false" doc:"Its latest runs, the latest first."`
	Attention []Attention `json:"attention" nullable:"false"`
}

// An Attention is something about a job that a person should see to.
type Attention struct {
	Kind  string `json:"kind" enum:"waiting,in_doubt,mismatch,failed,webhook"`
	Text  string `json:"text"`
	RunID string `json:"run_id,omitempty"`
}

// Jobs returns every schedule, and every memory that no schedule uses. Those that need attention come first, and then they go by title and values.
func (s *Server) Jobs(ctx context.Context) ([]Job, error) {
	schedules, err := s.schedules(ctx)
	if err != nil {
		return nil, err
	}
	names, err := s.jobNames(ctx)
	if err != nil {
		return nil, err
	}
	byMemory := map[string]Job{}
	for _, name := range names {
		if byMemory[name], err = s.jobOfMemory(ctx, name, schedules); err != nil {
			return nil, err
		}
	}

	jobs, unscheduled := []Job{}, maps.Clone(byMemory)
	for _, stored := range schedules {
		schedule, err := s.described(ctx, stored)
		if err != nil {
			return nil, err
		}
		job := Job{ID: stored.ID, Title: stored.title(), Schedule: &schedule, Memory: byMemory[stored.Memory].Memory, Last: schedule.Last}
		schedule.Last = nil
		jobs = append(jobs, job)
		delete(unscheduled, stored.Memory)
	}
	jobs = slices.AppendSeq(jobs, maps.Values(unscheduled))

	for i := range jobs {
		jobs[i].Attention = attentionFor(jobs[i])
	}
	slices.SortFunc(jobs, func(a, b Job) int {
		byNeed := min(len(b.Attention), 1) - min(len(a.Attention), 1)
		return cmp.Or(byNeed, compareNames(a.Title, b.Title), compareNames(a.values(), b.values()), strings.Compare(a.ID, b.ID))
	})
	return jobs, nil
}

var digits = regexp.MustCompile(`\d+`)

// compareNames ignores case, and puts "Shop 2" before "Shop 10".
func compareNames(a, b string) int {
	const width = 20
	padded := func(number string) string { return strings.Repeat("0", max(0, width-len(number))) + number }
	key := func(name string) string { return digits.ReplaceAllStringFunc(strings.ToLower(name), padded) }
	return strings.Compare(key(a), key(b))
}

// values are what tells the jobs of one recipe apart.
func (j Job) values() string {
	run := cmp.Or(j.Run, new(Request))
	if j.Schedule != nil {
		run = &j.Schedule.Run
	}
	return encode(run.Vars) + run.URL
}

// jobOfMemory returns a job as it is listed if it has no schedule.
func (s *Server) jobOfMemory(ctx context.Context, name string, schedules []storedSchedule) (Job, error) {
	records, err := s.runsOfJob(ctx, name)
	if err != nil {
		return Job{}, err
	}
	job := Job{ID: memoryID(name), Last: []Summary{}}
	for _, r := range records {
		job.Last = append(job.Last, r.summary())
	}
	memory, err := s.countMemory(ctx, name, job.Last)
	memory.Name = shownJobName(name, schedules, records)
	job.Memory, job.Title = &memory, memory.Name
	if len(records) == 0 {
		return job, err
	}

	last := records[0]
	clean := last.Passwords.outOfText(last.Goal.Vars)
	job.Run = &Request{Goal: clean(last.Goal.Text), Recipe: last.Recipe, URL: clean(last.Goal.URL), Job: last.shownJob(), Vars: map[string]string{}}
	if last.Goal.Recipe != nil {
		maps.Copy(job.Run.Vars, last.Goal.Recipe.Vars)
	}
	maps.Copy(job.Run.Vars, last.Goal.Vars)
	maps.DeleteFunc(job.Run.Vars, func(name, value string) bool {
		return conceal.IsPasswordName(name) || slices.Contains(last.Passwords, value)
	})
	job.Title = titleOf(*job.Run)
	return job, err
}

// title is what a person knows a schedule's job by.
func (s storedSchedule) title() string { return titleOf(s.shown().Run) }

// titleOf returns the name that a person has given a job, or else its recipe or its goal. The run must have no password.
func titleOf(run Request) string {
	isMadeUp := strings.Contains(run.Job, "=") || strings.Contains(run.Job, "://") // as "copy shop=north https://example.org" is
	if isMadeUp {
		run.Job = ""
	}
	return template.Fill(cmp.Or(run.Job, run.Recipe, run.Goal), run.Vars, template.Verbatim)
}

// shownJob returns the job that a run was given. If that is a memory which its schedule has kept, the name has the variables' values.
func (r record) shownJob() string { return r.Passwords.outOfText(r.Goal.Vars)(r.Goal.Job) }

// shownJobName returns a job's name without the values that its schedules and runs know to be passwords.
func shownJobName(name string, schedules []storedSchedule, records []record) string {
	shown := name
	for _, schedule := range schedules {
		if schedule.Memory == name {
			shown = schedule.Passwords.outOfText(schedule.Run.Vars)(shown)
		}
	}
	for _, r := range records {
		shown = r.Passwords.outOfText(r.Goal.Vars)(shown)
	}
	return shown
}

// attentionFor returns what a person should see to.
func attentionFor(job Job) []Attention {
	all := []Attention{}
	if i := slices.IndexFunc(job.Last, func(run Summary) bool { return run.Status == planner.NeedsHumanReview && run.Question != nil }); i >= 0 {
		all = append(all, Attention{Kind: "waiting", Text: "a run waits for your answer", RunID: job.Last[i].RunID})
	}
	hasDoubts := job.Memory != nil && job.Memory.InDoubt > 0
	if hasDoubts {
		text := fmt.Sprintf("nobody knows whether %d items were done", job.Memory.InDoubt)
		if job.Memory.InDoubt == 1 {
			text = "nobody knows whether 1 item was done"
		}
		all = append(all, Attention{Kind: "in_doubt", Text: text})
	}
	warning := cmp.Or(job.Schedule, new(Schedule)).Warning
	if warning != "" {
		all = append(all, Attention{Kind: "mismatch", Text: warning})
	}
	if i := slices.IndexFunc(job.Last, func(run Summary) bool { return run.WebhookProblem != "" }); i >= 0 {
		all = append(all, Attention{Kind: "webhook", Text: job.Last[i].WebhookProblem, RunID: job.Last[i].RunID})
	}

	// A run that is still at work, or was cancelled, says nothing about whether the job works again.
	i := slices.IndexFunc(job.Last, func(run Summary) bool {
		return run.Status == planner.Passed || run.Status == planner.Failed || run.Status == planner.NeedsHumanReview
	})
	if i < 0 {
		return all
	}
	switch last := job.Last[i]; {
	case last.Status == planner.Failed && last.Reason != "" && strings.HasSuffix(warning, last.Reason): // the warning has said it
	case last.Status == planner.Failed:
		all = append(all, Attention{Kind: "failed", Text: "its last run failed: " + last.Reason, RunID: last.RunID})
	case last.Status == planner.NeedsHumanReview && last.Question == nil && !hasDoubts:
		all = append(all, Attention{Kind: "waiting", Text: "its last run stopped for a person: " + last.Reason, RunID: last.RunID})
	}
	return all
}

// noteJobOfRun notes whose memory a run uses, so that a job with no schedule has last results too. A dry run is no result.
func (s *Server) noteJobOfRun(ctx context.Context, r record) error {
	mayRemember := r.Goal.Job != "" || r.Goal.Recipe == nil || r.Goal.Recipe.Remembers()
	if r.Goal.DryRun || !mayRemember {
		return nil
	}
	name, unknown := s.jobOf(ctx, r.Goal)
	if unknown == nil && name != "" { // the run itself reports a goal that has no job
		_, err := s.db.ExecContext(ctx, `INSERT INTO server_job_runs (run, job) VALUES ($1, $2) ON CONFLICT DO NOTHING`, r.RunID, memoryID(name))
		return err
	}
	return nil
}

// runsOfJob returns the latest runs that have used a job's memory, the latest first.
func (s *Server) runsOfJob(ctx context.Context, name string) ([]record, error) {
	const query = `SELECT record FROM server_runs WHERE position IN (
		SELECT position FROM server_runs JOIN server_job_runs ON run = id WHERE job = $1 ORDER BY position DESC LIMIT $2) ORDER BY position DESC`
	return decodeAll[record](ctx, s, query, memoryID(name), lastRunsShown)
}
