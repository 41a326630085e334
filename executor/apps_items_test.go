//go:build apps

package executor_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/giteatest"
	"github.com/graphrun/graphrun/internal/testkit/widgettest"
)

// findItems reads a list, and aims at its first records as a loop would, by a target with one of their fields in it.
// Each must be found in its own row with no need of a yes, and not be found once another of its fields is made to differ.
func (s *session) findItems(read executor.Call, target, field, other string) {
	began, outcome := time.Now(), s.must(read)
	var records []map[string]string
	require.NoError(s.t, json.Unmarshal(outcome.Data, &records))
	require.NotEmpty(s.t, records)

	errFound := errors.New("found")
	aim := func(fields map[string]string) error {
		item := &executor.Item{Fields: fields, List: records, Address: outcome.URL, Read: began}
		hover := call("browser_hover", args{"target": fmt.Sprintf(target, fields[field])})
		hover.Exact, hover.Optional = true, true // so that a miss is not waited for
		_, err := s.Do(s.t.Context(), hover, &executor.CallOptions{Item: item, Gate: func(_ context.Context, r executor.Resolved) error {
			assert.False(s.t, r.ByOtherCell, fields)
			return errFound
		}})
		return err
	}
	for _, record := range records[:min(len(records), 3)] {
		require.ErrorIs(s.t, aim(record), errFound, "%v in\n%s", record, s.look())
	}
	namesake := maps.Clone(records[0])
	namesake[other] = "Something else"
	assert.ErrorContains(s.t, aim(namesake), "is not in the row of the loop's item")
}

func TestAppsRowsAgreeWithWhatWasReadFromThem(t *testing.T) {
	table := call("read_table", args{"target": "table", "max": 3})
	s := start(t, widgettest.New(t), executor.Config{})
	s.visit("/grid").findItems(table, "row in %q", "Part", "Colour")
	assert.Regexp(t, `"Part".*"Stock".*"Shelf"`, s.look(), "the grid has drawn its headings in another order since")
	s.visit("/antd").findItems(table, "row in %q", "Order", "Total")
	s.visit("/tables?virtual").findItems(table, "text %q", "Name", "Sales")
	s.visit("/wide").findItems(table, "row in %q", "Shop", "Week 2")

	gitea := giteatest.Start(t)
	repository := gitea.Repository("shop", []string{"Printer jams", "Billing fails"}, func(int) []string { return []string{"stale"} })
	gitea.API(http.MethodPost, "/admin/users", args{"username": "bob", "email": "bob@example.org", "password": "A-long-password-1"}, nil)
	s = signIn(t, gitea, executor.Config{})
	s.settled(call("browser_navigate", args{"url": gitea.URL + "/-/admin/users"}))
	s.findItems(table, `link "Edit" in %q`, "Email Address", "Last Sign-In")
	s.settled(call("browser_navigate", args{"url": repository + "/issues"}))
	fields := []args{{"name": "title", "example": "Printer jams"}, {"name": "label", "example": "stale"}, {"name": "number", "example": "#1"}}
	for _, target := range []string{"checkbox in %q", "link %q"} {
		s.findItems(call("read_list", args{"fields": fields}), target, "title", "label")
	}
}
