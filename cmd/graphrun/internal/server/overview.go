package server

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/report"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes"
)

// A run's page must open at once however many items the run has. So when a run stops, its result is laid out for that page:
// as an overview, whose size these numbers bound, and as a row for each item. The CSV and the result itself have everything.
const (
	mostListed    = 100    // rows of data, files, quotes, tasks, and changes outside the loops
	lastEvents    = 300    // events, counted from the last
	longestCell   = 1000   // bytes
	longestAnswer = 50_000 // bytes
)

// An Overview is the part of a run's result that its page opens with.
type Overview struct {
	Result     agent.Result `json:"result" doc:"Without its items, data and calls, and with only the changes that were made outside its loops."`
	AnswerHTML string       `json:"answer_html" doc:"The answer, in which nothing can run or load. It is empty if the reason says the same."`
	Table      report.Table `json:"table" doc:"The first 100 rows of the data."`
	Rows       int          `json:"rows" doc:"How many there are in all."`
	Pictures   []string     `json:"pictures" nullable:"false"`
	Files      []string     `json:"files" nullable:"false" doc:"The first 100."`
	FileCount  int          `json:"file_count"`

	ItemCounts     map[string]int `json:"item_counts" doc:"The number of its items by their status, once it has stopped."`
	ItemsAreReason bool           `json:"items_are_reason,omitempty" doc:"The run's reason only repeats those of its items."`
}

// Details are all that a run's page opens with.
type Details struct {
	Summary
	Overview
	Origin
	EventsAfter int64 `json:"events_after" doc:"Give it as Last-Event-ID, to get only the last 300 events."`
}

// Details returns those of a run.
func (s *Server) Details(ctx context.Context, id string) (Details, error) {
	r, overview, err := s.overviewOf(ctx, id)
	if err != nil {
		return Details{}, err
	}
	overview.Result = r.withStatus(overview.Result)
	overview.ItemsAreReason = overview.ItemsAreReason && r.Run.Status != runs.Cancelled
	if page, _ := s.pagePicture(ctx, r); page != nil && (r.Run.Question != nil || overview.Result.Page != nil) { // a page can do without
		overview.Pictures = append(overview.Pictures, "page")
	}
	d := Details{Summary: r.summary(), Overview: overview, Origin: s.originOf(r)}
	err = s.db.QueryRowContext(ctx, `SELECT COALESCE(MAX(number), 0) FROM server_events WHERE run = $1`, id).Scan(&d.EventsAfter)
	d.EventsAfter = max(0, d.EventsAfter-lastEvents)
	return d, err
}

// overviewOf returns a run's record and its overview. That of a run which is at work on this machine is empty, since its events tell of it.
func (s *Server) overviewOf(ctx context.Context, id string) (record, Overview, error) {
	r, err := s.record(ctx, id)
	if err != nil {
		return r, Overview{}, err
	}
	stored, err := decodeAll[Overview](ctx, s, `SELECT overview FROM server_overviews WHERE run = $1`, id)
	switch {
	case err != nil:
		return r, Overview{}, err
	case len(stored) > 0:
		return r, stored[0], nil
	case r.Run.Status.HasEnded():
		return s.addOverview(ctx, id)
	}
	result := runs.EmptyResult(id)
	if s.config.IsFleet {
		if result, err = s.latestResult(ctx, r); err != nil {
			return r, Overview{}, err
		}
	}
	laidOut, err := layOut(result)
	return r, laidOut.overview, err
}

// addOverview lays out a run that has ended without one: it was cancelled while it had no worker, or an earlier release has stored it.
func (s *Server) addOverview(ctx context.Context, id string) (record, Overview, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, err := s.record(ctx, id)
	if err != nil {
		return r, Overview{}, err
	}
	result, err := s.latestResult(ctx, r)
	if err != nil {
		return r, Overview{}, err
	}
	page, err := s.pageOf(ctx, r, &result)
	if err != nil {
		return r, Overview{}, err
	}
	return r, page.overview, database.Transact(ctx, s.db, func(tx *sql.Tx) error { return savePage(ctx, tx, r, page) })
}

// A page is a result as it is laid out.
type page struct {
	overview Overview
	items    []ItemRow
}

// pageOf returns nil if there is no result.
func (s *Server) pageOf(ctx context.Context, r record, result *agent.Result) (*page, error) {
	if result == nil {
		return nil, nil
	}
	p, err := layOut(*result)
	if r.Screenshots || s.config.Agent.Screenshots {
		pictures, _ := s.taskPictures(ctx, r.RunID) // a page can do without
		for name := range pictures {
			p.overview.Pictures = append(p.overview.Pictures, name)
		}
		slices.Sort(p.overview.Pictures)
	}
	return &p, err
}

func layOut(result agent.Result) (page, error) {
	items := rowsOf(nil, result.Items, nil)
	o := Overview{Result: shortened(result), Table: report.DataTable(result), Pictures: []string{}, ItemCounts: map[string]int{}}
	for _, item := range items {
		o.ItemCounts[item.Status]++
	}
	o.ItemsAreReason = slices.ContainsFunc(result.Items, func(item nodes.Item) bool { return repeatsReasonOf(result.Reason, item) })
	o.Files, o.FileCount = firstOf(FileNames(result)), len(result.Downloads)
	o.Table.Rows, o.Rows = firstOf(o.Table.Rows), len(o.Table.Rows)
	for _, row := range o.Table.Rows {
		for i := range row {
			row[i] = words.Cut(row[i], longestCell)
		}
	}
	if strings.Contains(result.Reason, result.Answer) {
		return page{o, items}, nil
	}
	answer, err := report.RenderMarkdown(o.Result.Answer)
	o.AnswerHTML = string(answer)
	return page{o, items}, err
}

// shortened returns a result without what grows with its items.
func shortened(result agent.Result) agent.Result {
	short := runs.EmptyResult(result.RunID)
	short.Job, short.Cause, short.URL, short.Page, short.SignedOut = result.Job, result.Cause, result.URL, result.Page, result.SignedOut
	short.Steps, short.Usage, short.Left, short.Steering = result.Steps, result.Usage, result.Left, result.Steering
	short.Answer, short.Verified = words.Cut(result.Answer, longestAnswer), firstOf(result.Verified)
	short.Changes = firstOf(withoutChangesOf(result.Items, result.Changes))
	if result.DryRun != nil {
		short.DryRun = &nodes.DryRun{WouldSend: []nodes.HeldChange{}, Untried: firstOf(result.DryRun.Untried)}
	}
	for _, entry := range result.History[max(0, len(result.History)-mostListed):] {
		entry.Calls = nil
		short.History = append(short.History, entry)
	}
	return short
}

func firstOf[T any](list []T) []T { return append([]T{}, list[:min(len(list), mostListed)]...) }

// savePage stores a new page, if there is one. A run that goes on loses its last one, which is out of date.
func savePage(ctx context.Context, tx *sql.Tx, r record, p *page) error {
	if p == nil && r.Run.Status.HasStopped() {
		return nil
	}
	if err := deletePage(ctx, tx, r.RunID); err != nil || p == nil || !r.Run.Status.HasStopped() {
		return err
	}
	if _, err := tx.ExecContext(ctx, `INSERT INTO server_overviews (run, overview) VALUES ($1, $2)`, r.RunID, encode(p.overview)); err != nil {
		return err
	}
	return insertItems(ctx, tx, r.RunID, p.items)
}

func deletePage(ctx context.Context, tx *sql.Tx, id string) error {
	if _, err := tx.ExecContext(ctx, `DELETE FROM server_overviews WHERE run = $1`, id); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `DELETE FROM server_items WHERE run = $1`, id)
	return err
}
