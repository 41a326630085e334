package server

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/report"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes"
)

// An ItemRow is one item of a run's loops. An item of a loop in a loop has a row of its own, after that of its outer item.
type ItemRow struct {
	Number  int               `json:"number" doc:"Its place in the run's table, from 1."`
	Within  []string          `json:"within,omitempty" doc:"The first value of each item around it, from the outermost."`
	Values  []ItemValue       `json:"values" nullable:"false"`
	Status  string            `json:"status" enum:"passed,failed,needs_human_review,skipped,not_run,held"`
	Reason  string            `json:"reason,omitempty"`
	Key     string            `json:"key,omitempty" doc:"The one under which its job remembers it."`
	InDoubt bool              `json:"in_doubt,omitempty" doc:"No run takes its key up until a person has said whether it is done."`
	Changes []executor.Change `json:"changes,omitempty" doc:"What it has sent, or in a dry run would send, without the changes of the items within it."`
	Picture string            `json:"picture,omitempty" doc:"The name of the picture of the page on which it failed."`
}

// An ItemValue is one field of an item.
type ItemValue struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// rowsOf adds a row for each item, and for each item within it.
func rowsOf(rows []ItemRow, items []nodes.Item, within []string) []ItemRow {
	for _, item := range items {
		row := ItemRow{
			Number: len(rows) + 1, Within: within, Values: valuesIn(item), Status: string(item.Status), Reason: item.Reason,
			Key: item.Key, InDoubt: item.InDoubt, Changes: withoutChangesOf(item.Items, item.Changes),
		}
		if item.Picture > 0 {
			row.Picture = fmt.Sprint(itemPicture, item.Picture)
		}
		if slices.ContainsFunc(item.Items, func(inner nodes.Item) bool { return repeatsReasonOf(row.Reason, inner) }) {
			row.Reason = "not all of the items within it were done"
		}
		if len(row.Changes) == 1 { // the row shows that request already
			row.Reason = strings.Replace(row.Reason, row.Changes[0].Request(), "its change", 1)
		}
		name := append(slices.Clip(row.Values), ItemValue{})[0].Value
		rows = rowsOf(append(rows, row), item.Items, append(slices.Clip(within), name))
	}
	return rows
}

// repeatsReasonOf reports whether a reason only hands on that of an item.
func repeatsReasonOf(reason string, item nodes.Item) bool {
	return item.Status != nodes.Skipped && item.Reason != "" && strings.Contains(reason, item.Reason)
}

// valuesIn leaves out a list of records, which is there for an inner loop.
func valuesIn(item nodes.Item) []ItemValue {
	value := shape.Decode(item.Item)
	record, isRecord := value.(shape.Object)
	if !isRecord {
		record = shape.Object{{Key: "value", Value: value}}
	}
	record = slices.DeleteFunc(record, func(field shape.Member) bool {
		list, _ := field.Value.([]any)
		return len(list) > 0 && shape.Encode(list[0])[0] == '{'
	})
	table, values := report.TableOf([]shape.Object{record}), []ItemValue{}
	for i, name := range table.Columns {
		values = append(values, ItemValue{Name: name, Value: table.Rows[0][i]})
	}
	return values
}

// withoutChangesOf returns the changes that none of these items has made.
func withoutChangesOf(items []nodes.Item, changes []executor.Change) (own []executor.Change) {
	theirs := map[string]int{}
	for _, item := range items {
		for _, change := range item.Changes {
			theirs[encode(change)]++
		}
	}
	for _, change := range changes {
		if text := encode(change); theirs[text] > 0 {
			theirs[text]--
		} else {
			own = append(own, change)
		}
	}
	return own
}

func (row ItemRow) sent() string {
	var lines []string
	for _, change := range row.Changes {
		line := change.String()
		for _, field := range change.Values {
			line += fmt.Sprintf("; %s: %s", field.Name, field.Value)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// words are what a search finds the row by.
func (row ItemRow) words() string {
	texts := append([]string{row.Reason, row.Key, row.sent()}, row.Within...)
	for _, field := range row.Values {
		texts = append(texts, field.Value)
	}
	return searchable(strings.Join(texts, "\n"))
}

func insertItems(ctx context.Context, tx *sql.Tx, id string, rows []ItemRow) error {
	const perStatement = 100 // a trip to PostgreSQL for each row would hold the queue up
	for chunk := range slices.Chunk(rows, perStatement) {
		args, tuples := []any{id}, []string(nil)
		for _, row := range chunk {
			n := len(args)
			tuples = append(tuples, fmt.Sprintf("($1, $%d, $%d, $%d, $%d)", n+1, n+2, n+3, n+4))
			args = append(args, row.Number, row.Status, row.words(), encode(row))
		}
		statement := `INSERT INTO server_items (run, number, status, words, item) VALUES ` + strings.Join(tuples, ", ")
		if _, err := tx.ExecContext(ctx, statement, args...); err != nil {
			return err
		}
	}
	return nil
}

// An ItemFilter picks rows of a run's items. What is left empty picks all.
type ItemFilter struct {
	Status string
	Search string // words that the item's values, reason or changes must all have
	After  int    // the next of an earlier page
	Limit  int
}

// Items returns a page of the items of a run that has stopped. Next is for the following page's filter, or 0 after the last.
func (s *Server) Items(ctx context.Context, id string, filter ItemFilter) (page []ItemRow, next int, err error) {
	if _, _, err := s.overviewOf(ctx, id); err != nil { // it makes the rows of a run that an earlier release has stored
		return nil, 0, err
	}
	query, args := `SELECT item FROM server_items WHERE run = $1 AND number > $2`, []any{id, filter.After}
	if filter.Status != "" {
		query, args = query+` AND status = $3`, append(args, filter.Status)
	}
	for _, pattern := range likePatterns(filter.Search) {
		args = append(args, pattern)
		query += fmt.Sprintf(` AND words LIKE $%d ESCAPE '!'`, len(args))
	}
	query += ` ORDER BY number`
	if filter.Limit > 0 {
		query += fmt.Sprint(` LIMIT `, filter.Limit+1)
	}
	page, err = decodeAll[ItemRow](ctx, s, query, args...)
	if filter.Limit > 0 && len(page) > filter.Limit {
		page = page[:filter.Limit]
		next = page[len(page)-1].Number
	}
	return page, next, err
}

// ItemTable lays rows out for a spreadsheet: how each item ended, and then its values.
func ItemTable(rows []ItemRow) report.Table {
	isNested := slices.ContainsFunc(rows, func(row ItemRow) bool { return len(row.Within) > 0 })
	var records []shape.Object
	for _, row := range rows {
		record := shape.Object{{Key: "status", Value: row.Status}, {Key: "reason", Value: row.Reason}, {Key: "changes", Value: row.sent()}}
		if isNested {
			record = append(record, shape.Member{Key: "within", Value: strings.Join(row.Within, " › ")})
		}
		for _, field := range row.Values {
			record = append(record, shape.Member{Key: field.Name, Value: field.Value})
		}
		records = append(records, record)
	}
	if records == nil {
		return report.Table{Columns: []string{"status", "reason", "changes"}}
	}
	return report.TableOf(records)
}
