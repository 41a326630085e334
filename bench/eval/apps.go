package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/graphrun/graphrun/internal/testkit/widgettest"
)

// A widgetGoal is a goal on a page of real components. Each of its values must be the last that the server was told under that name.
type widgetGoal struct {
	name, page, goal string
	values, answer   []string
}

var widgetGoals = []widgetGoal{
	{name: "antd-selects", page: "antd", goal: "Put the customer on the Team plan, with Depot 164 and the tags new and vip only, and save.", values: []string{"Plan=Team", "Depot=Depot 164", "Tags=new,vip", "saved"}},
	{name: "antd-dates", page: "antd", goal: "Set the start to 9 April 2027 and the renewal to 1 October 2028, and save.", values: []string{"Start=2027-04-09", "Renewal=2028-10-01", "saved"}},
	{name: "antd-controls", page: "antd", goal: "Switch the newsletter on, set the volume to 85, the size to L and the rating to four stars, enter the code 550912, and save.", values: []string{"Newsletter=true", "Volume=85", "Size=L", "Rating=4", "Code=550912", "saved"}},
	{name: "antd-modal", page: "antd", goal: "Invite a user as an admin.", values: []string{"Role=Admin", "invited"}},
	{name: "antd-table", page: "antd", goal: "What do the customer's orders add up to?", answer: []string{word("280")}},
	{name: "mui-selects", page: "mui", goal: "Move the project to Build, give it to the Legal team alone, and set its office to City 121.", values: []string{"Stage=Build", "Teams=Legal", "Office=City 121"}},
	{name: "mui-controls", page: "mui", goal: "Make the project public and billable, with a budget of 45. Which field is still in error?", values: []string{"Public=true", "Billable=true", "Budget=45"}, answer: []string{"(?i)owner"}},
	{name: "mui-dialog", page: "mui", goal: "Close the project.", values: []string{"closed"}},
	{name: "grid-look-up", page: "grid", goal: "Which maker and price does part P-812 have?", answer: []string{"Maker 1", word("811.5")}},
	{name: "grid-edit", page: "grid", goal: "Set the stock of part P-7 to 300.", values: []string{"P-7=300"}},
	{name: "editor", page: "editor", goal: "Rename the function to current, leave the rest as it is, and save.", values: []string{"function current() {\n  return 1;\n}"}},
	{name: "board", page: "board", goal: "The logo is finished, and work on the login has begun. Bring the board up to date.", values: []string{"Draw logo=done 0", "Fix login=doing 0"}},
	{name: "mail-unread", page: "mail", goal: "Star each unread mail that is not from Kim.", values: []string{"star Server alert=true", "star Travel plans=true"}},
	{name: "mail-archive", page: "mail", goal: "Archive the mail from Kim that has been read.", values: []string{"archived=Minutes of May"}},
	{name: "mail-settings", page: "mail", goal: "Turn out-of-office on and make sure that sounds are on. Make the accent green, and the time zone Oslo.", values: []string{"away=true", "colour=seagreen", "zone=Oslo"}},
	{name: "mail-export", page: "mail", goal: "Export my contacts, and tell me the export's number.", values: []string{"exported=true"}, answer: []string{"X-4471"}},
}

func appTasks(ctx context.Context) []task {
	var tasks []task
	for _, g := range widgetGoals {
		tasks = append(tasks, task{g.name, func(ctx context.Context, _ int) (*episode, error) {
			site := widgettest.New(rig{ctx: ctx})
			return &episode{goal: g.goal, url: site.URL + "/" + g.page, check: func(answer string) error { return g.check(site.Did(), answer) }}, nil
		}})
	}
	return append(tasks, giteaTasks(ctx)...)
}

func (g widgetGoal) check(did []string, answer string) error {
	last := map[string]string{}
	for _, deed := range did {
		name, _, _ := strings.Cut(deed, "=")
		last[name] = deed
	}
	var got []string
	for _, deed := range last {
		got = append(got, deed)
	}
	want := slices.Sorted(slices.Values(g.values))
	if slices.Sort(got); !slices.Equal(got, want) {
		return fmt.Errorf("the server has %q, and not %q", got, want)
	}
	return matches("the answer", answer, g.answer...)
}

// A rig lets the tests' sites run outside a test. They last until its context ends, and a failure of theirs ends the program.
type rig struct {
	testing.TB
	ctx context.Context
}

func (r rig) Cleanup(f func())                { context.AfterFunc(r.ctx, f) }
func (rig) Helper()                           {}
func (rig) Name() string                      { return "eval" }
func (rig) Errorf(format string, args ...any) { log.Printf(format, args...) }
func (rig) Fatal(args ...any)                 { log.Fatal(args...) }
func (rig) FailNow()                          { log.Fatal("a site could not be set up") }

func (r rig) TempDir() string {
	dir, err := os.MkdirTemp("", "eval")
	if err != nil {
		log.Fatal(err)
	}
	r.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
