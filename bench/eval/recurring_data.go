package main

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// addLine adds a line to a field that holds several, such as an issue's comments.
func (r record) addLine(field, line string) { r[field] = strings.TrimSpace(r[field] + "\n" + line) }

// addedLines returns what addLine has added to a field.
func addedLines(before, after string) string {
	return strings.TrimSpace(strings.TrimPrefix(after, before))
}

// namesIn splits a field that sortedList has joined.
func (r record) namesIn(field string) []string {
	return strings.FieldsFunc(r[field], func(c rune) bool { return c == ',' })
}

// withLowest returns the record whose field comes first as text, as the earliest date does.
func withLowest(field string, candidates []record) record {
	return slices.MinFunc(candidates, func(a, b record) int { return strings.Compare(a[field], b[field]) })
}

// inDays returns the date that is so many days from now.
func inDays(days int) string { return time.Now().AddDate(0, 0, days).Format(time.DateOnly) }

// addRedmineIssue adds a new bug of normal priority, but for the given fields.
func (all records) addRedmineIssue(subject string, fields record) {
	issue := record{"subject": subject, "tracker": "Bug", "status": "New", "priority": "Normal"}
	maps.Copy(issue, fields)
	all.add("issue", subject, issue)
}

// addTimeEntry adds time that was spent on an issue in Redmine.
func (all records) addTimeEntry(user, subject, hours, activity, comment string) {
	all.add("time entry", comment, record{"user": user, "issue": subject, "hours": hours, "activity": activity, "comments": comment})
}

// isOpenInRedmine says whether an issue's status is one that Redmine counts as open.
func isOpenInRedmine(issue record) bool {
	return issue["status"] != "Closed" && issue["status"] != "Rejected"
}

// openRedmineIssues returns the open issues that match the filter.
func (all records) openRedmineIssues(filter record) []record {
	return slices.DeleteFunc(all.where(filter), func(r record) bool { return r["kind"] != "issue" || !isOpenInRedmine(r) })
}

// addGiteaIssue adds an open issue with the next number and the given fields.
func (all records) addGiteaIssue(title string, fields record) {
	number := strconv.Itoa(len(all.where(record{"kind": "issue"})) + 1)
	issue := record{"number": number, "title": title, "state": "open"}
	maps.Copy(issue, fields)
	all.add("issue", number, issue)
}

// openGiteaIssues returns the open issues that have a label, oldest first.
func (all records) openGiteaIssues(label string) []record {
	issues := slices.DeleteFunc(all.where(record{"kind": "issue", "state": "open"}), func(issue record) bool {
		return !slices.Contains(issue.namesIn("labels"), label)
	})
	slices.SortFunc(issues, func(a, b record) int { return int(a.numberIn("number") - b.numberIn("number")) })
	return issues
}

// setPage adds or replaces a page of DokuWiki or of a project's wiki in Redmine.
func (all records) setPage(id, text string) { all.add("page", id, record{"text": text}) }

// addClaim adds an expense claim.
func (all records) addClaim(employee, date, category, purpose, amount, status string) {
	all.insert("claim", record{"employee": employee, "date": date, "category": category, "purpose": purpose, "amount": amount, "status": status})
}
