package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/graphrun/graphrun/internal/testkit/giteatest"
	"github.com/graphrun/graphrun/planner"
)

// dailyJobs are the four jobs of docs/cookbook.md.
var dailyJobs = []dailyJob{
	{"copy-issues", copyIssues},
	{"reassign-overdue", reassignOverdue},
	{"total-export", totalExport},
	{"watch-issues", watchIssues},
}

func giteaAccount() string {
	return "On Gitea, sign in as " + giteatest.User + " with {{GITEA_PASSWORD}}."
}

func redmineAccount(d *desk) string {
	return "On Redmine, sign in as " + d.login + " with {{REDMINE_PASSWORD}}."
}

// copyIssues is killed on its third and fourth days. One of the new issues has the title of an old one.
func copyIssues(o *office) (schedule, error) {
	repository := o.repository()
	d, front, err := o.desk()
	if err != nil {
		return schedule{}, err
	}
	random := rand.New(rand.NewPCG(25, 1))
	var titles []string
	copies := func() (subjects []string) {
		for _, issue := range (&redmineClient{url: d.url}).list(d.path+"/issues", "status_id=*") {
			subjects = append(subjects, apiText(issue["subject"]))
		}
		return subjects
	}
	withNew := func(kills int, added ...string) day {
		return func(c *command) error {
			for _, title := range added {
				repository.addIssue(title, "")
			}
			titles = append(titles, added...)
			for range kills {
				front.after(3+random.IntN(6), c.kill)
				_, _ = c.run() // it gives no result
			}
			front.after(0, nil)
			if err := finishAfterKills(c, copies); err != nil {
				return err
			}
			return expect(sortedList(copies()...), sortedList(titles...))
		}
	}
	return schedule{
		goal: fmt.Sprintf("Each morning, copy every new open issue of this Gitea repository into the Redmine project at %s, with its title as the subject. Never copy an issue twice. %s %s",
			front.url+d.path, giteaAccount(), redmineAccount(d)),
		url:     repository.gitea.URL + repository.path + "/issues",
		secrets: []string{"GITEA_PASSWORD", "REDMINE_PASSWORD@" + strings.TrimPrefix(front.url, "http://")},
		places:  slices.Concat(repository.places(), d.places(front)),
		days: []day{
			withNew(0, "Invoices show the wrong VAT", "Add a dark theme", "Password reset mail is late"),
			withNew(0, "Add a dark theme", `Quotes & "odd" signs in {{titles}}`),
			withNew(3, "Logo is blurred", "Search is slow", "Export to a spreadsheet", "Pay by direct debit"),
			withNew(2, "Typo on the start page", "Cookie notice comes back"),
		},
	}, nil
}

// finishAfterKills runs the job until it passes. Where it waits for a person, that person looks in Redmine and says what became of the item.
func finishAfterKills(c *command, copies func() []string) error {
	result, err := c.run()
	if err != nil || result.Status == planner.Passed {
		return err
	}
	if result.Status != planner.NeedsHumanReview {
		return fmt.Errorf("the run ended as %s: %s", result.Status, result.Reason)
	}
	for _, item := range result.Items {
		if !item.InDoubt {
			continue
		}
		finding := "--again"
		if slices.ContainsFunc(copies(), func(subject string) bool { return strings.Contains(string(item.Item), subject) }) {
			finding = "--done"
		}
		if _, err := c.call("jobs", "settle", result.Job, item.Key, finding); err != nil {
			return err
		}
	}
	_, err = c.pass()
	return err
}

// reassignOverdue has the user's session end in the middle of each replay that has work to do.
func reassignOverdue(o *office) (schedule, error) {
	first, front, err := o.desk()
	if err != nil {
		return schedule{}, err
	}
	front.sparesRedirects = true
	desks := []*desk{first}
	// withOverdue opens a project if it is given a name, and adds so many overdue issues to each project.
	withOverdue := func(newProject string, sessionLasts int, overdue ...int) day {
		return func(c *command) error {
			if newProject != "" {
				sister, err := first.sister(newProject)
				if err != nil {
					return err
				}
				desks = append(desks, sister)
			}
			var wanted []records
			for i, d := range desks {
				want, err := addOverdueIssues(d, overdue[i])
				if err != nil {
					return err
				}
				wanted = append(wanted, want)
			}
			front.after(sessionLasts, first.endSessions)
			_, err := c.pass()
			errs := []error{err}
			if !front.hasStruck() {
				errs = append(errs, errors.New("the run was over before its session could end"))
			}
			for i, d := range desks {
				got, err := d.records()
				errs = append(errs, err, got.compare(wanted[i]))
			}
			return errors.Join(errs...)
		}
	}
	return schedule{
		goal: "In every Redmine project, reassign every open issue that is past its due date to Maria Lopez. " + redmineAccount(first),
		url:  front.url + "/projects", secrets: []string{"REDMINE_PASSWORD"}, places: first.places(front),
		days: []day{withOverdue("Fleet", 0, 2, 1), withOverdue("", 10, 1, 3), withOverdue("", 0, 0, 0), withOverdue("Canteen", 11, 0, 2, 3)},
	}, nil
}

// addOverdueIssues adds them with some that only look alike. It returns the records as they should be after the job.
func addOverdueIssues(d *desk, count int) (records, error) {
	err := edit(d, func(all records) {
		add := func(fields record) {
			all.addRedmineIssue(fmt.Sprint("Call ", personName(len(all)), " about ", d.path[len("/projects/"):]), fields)
		}
		for i := range count {
			add(record{"due_date": inDays(-2 - i), "assigned_to": []string{"Tom Weber", "", "Omar Aziz"}[i%3]})
		}
		add(record{"due_date": inDays(3), "assigned_to": "Tom Weber"})
		add(record{"due_date": inDays(-4), "assigned_to": "Tom Weber", "status": "Closed"})
		add(record{"assigned_to": "Omar Aziz"})
	})
	want, readErr := d.records()
	for _, issue := range want.openRedmineIssues(record{}) {
		if issue["due_date"] != "" && issue["due_date"] < inDays(0) {
			issue["assigned_to"] = "Maria Lopez"
		}
	}
	return want, errors.Join(err, readErr)
}

// totalExport gets its other dates from time zones, of which these two never share one.
func totalExport(o *office) (schedule, error) {
	d, front, err := o.desk()
	if err != nil {
		return schedule{}, err
	}
	var total float64
	var comments []string
	withHours := func(zone string, hours ...string) day {
		return func(c *command) error {
			err := edit(d, func(all records) {
				subject := fmt.Sprint("Work package ", len(comments)+1)
				all.addRedmineIssue(subject, nil)
				for _, spent := range hours {
					number, _ := strconv.ParseFloat(spent, 64)
					total, comments = total+number, append(comments, "Visit to "+personName(len(comments)))
					all.addTimeEntry("Tom Weber", subject, spent, "Development", comments[len(comments)-1])
				}
			})
			if err != nil {
				return err
			}
			folder := fmt.Sprint("exports-", len(comments))
			result, err := c.pass("--timezone", zone, "--downloads", folder)
			if err != nil {
				return err
			}
			place, _ := time.LoadLocation(zone)
			kept, err := os.ReadFile(filepath.Join(c.dir, folder, "hours-"+time.Now().In(place).Format(time.DateOnly)+".csv"))
			if err == nil && slices.ContainsFunc(comments, func(comment string) bool { return !strings.Contains(string(kept), comment) }) {
				err = fmt.Errorf("the file that was kept lacks an entry: %s", kept)
			}
			return errors.Join(err, matches("the answer", result.Answer, `(^|[^\d.])`+strconv.FormatFloat(total, 'f', -1, 64)+`0?($|\D)`))
		}
	}
	const east, west = "Pacific/Kiritimati", "Pacific/Pago_Pago"
	return schedule{
		goal: "Download the CSV export of this project's spent time, keep it as hours-DATE.csv with today's date written as YYYY-MM-DD, and tell me the total of its Hours column. " + redmineAccount(d),
		url:  front.url + d.path + "/time_entries", secrets: []string{"REDMINE_PASSWORD"}, places: d.places(front),
		days: []day{withHours(west, "1.5", "2.25", "4"), withHours(east, "0.5", "3"), withHours(west, slices.Repeat([]string{"1.25"}, 9)...), withHours(east, "7.75")},
	}, nil
}

func watchIssues(o *office) (schedule, error) {
	repository, inbox := o.repository(), &mailbox{}
	address := "generic+" + o.serve(inbox)
	// withChange expects one notice that has the text, or none if that is empty.
	const anyNotice = "*" // on the first day, there is no earlier list to compare with
	withChange := func(text string, change func()) day {
		return func(c *command) error {
			change()
			_, err := c.pass("--notify", address)
			switch notices := inbox.empty(); {
			case err != nil || text == anyNotice:
				return err
			case text == "" && len(notices) > 0:
				return fmt.Errorf("nothing had changed, and yet a notice came: %s", notices[0])
			case text != "" && (len(notices) != 1 || !strings.Contains(notices[0], text)):
				return fmt.Errorf("there should be one notice of %q, and there are: %q", text, notices)
			}
			return nil
		}
	}
	var oldest string
	return schedule{
		goal: "Each morning, look at the open issues of this repository. Send me a notice only if that list has changed, and say which issues are new and which are gone. " + giteaAccount(),
		url:  repository.gitea.URL + repository.path + "/issues", secrets: []string{"GITEA_PASSWORD"}, places: repository.places(),
		days: []day{
			withChange(anyNotice, func() {
				oldest = repository.addIssue("Invoices show the wrong VAT", "")
				repository.addIssue("Add a dark theme", "")
				repository.addIssue("Password reset mail is late", "")
			}),
			withChange("", func() {}),
			withChange("Search is slow", func() { repository.addIssue("Search is slow", "") }),
			withChange("Invoices show the wrong VAT", func() { repository.closeIssue(oldest) }),
		},
	}, nil
}

// places returns pairs of a text in the cookbook, and what stands for it in this office.
func (p *project) places() []string {
	return []string{"https://git.example.org", p.gitea.URL, "/acme/portal", p.path, "text: robot", "text: " + giteatest.User}
}

func (d *desk) places(front *door) []string {
	return []string{"https://redmine.example.org", front.url, "/projects/support", d.path, "text: dana", "text: " + d.login}
}
