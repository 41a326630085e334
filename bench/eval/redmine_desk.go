package main

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"sync"
	"sync/atomic"
)

// deskUser is the name of the user who signs in. Each episode has an account of its own with this name.
const deskUser = "Dana Scott"

// A desk is one episode's private project in a shared Redmine. Its user sees no other project, so episodes can run at once.
type desk struct {
	url, path, login string
	// ids holds the shared IDs, and those of the project's records by their keys.
	ids map[string]string
}

// deskStarter returns what makes desks. They share one Redmine, which lasts until the context ends.
func deskStarter(ctx context.Context) func() (*desk, error) {
	shared := sync.OnceValues(func() (*redmine, error) { return serveRedmine(ctx) })
	var count atomic.Int32
	return func() (*desk, error) {
		server, err := shared()
		if err != nil {
			return nil, err
		}
		return newDesk(server, int(count.Add(1)))
	}
}

func newDesk(server *redmine, number int) (*desk, error) {
	identifier := fmt.Sprint("desk-", number)
	d := &desk{url: server.url, path: "/projects/" + identifier, login: fmt.Sprint("dana", number), ids: maps.Clone(server.ids)}
	api := &redmineClient{url: d.url}
	d.ids["user "+deskUser] = api.addUser(d.login, deskUser)
	api.create("/projects", "project", apiObject{"name": "Service desk", "identifier": identifier, "is_public": false})
	join := func(name, role string) {
		api.create(d.path+"/memberships", "membership", apiObject{"user_id": d.ids["user "+name], "role_ids": []string{d.ids["role "+role]}})
	}
	join(deskUser, "Manager")
	for _, name := range redmineColleagues {
		join(name, "Developer")
	}
	return d, api.err
}

func (d *desk) signIn() (address, user, secret string) {
	return d.url + "/login?back_url=" + url.QueryEscape(d.path), d.login, password
}

// records knows an issue by its subject and a time entry by its comment, since IDs depend on the other episodes.
func (d *desk) records() (records, error) {
	api := &redmineClient{url: d.url}
	all := records{"project": recordOf(api.one(d.path+".json", "project"), []string{"name", "description", "status"})}
	add := func(kind, name string, object apiObject, fields ...string) record {
		for all[kind+" "+name] != nil {
			name += ", again"
		}
		d.ids[kind+" "+name] = idOf(object)
		all.add(kind, name, recordOf(object, fields))
		return all[kind+" "+name]
	}
	subjects := map[string]string{}
	for _, object := range api.list(d.path+"/issues", "status_id=*&sort=id") {
		issue := add("issue", apiText(object["subject"]), object,
			"subject", "description", "tracker", "status", "priority", "assigned_to", "fixed_version", "category", "due_date", "done_ratio", "estimated_hours", "is_private")
		if issue["done_ratio"] == "0" {
			delete(issue, "done_ratio")
		}
		for _, journal := range objectsIn(api.one("/issues/"+idOf(object)+".json?include=journals", "issue")["journals"]) {
			issue.addLine("notes", apiText(journal["notes"]))
		}
		subjects[idOf(object)] = issue["subject"]
	}
	for _, object := range api.list(d.path+"/time_entries", "") {
		entry := add("time entry", apiText(object["comments"]), object, "user", "hours", "activity", "comments")
		entry["issue"] = subjects[idOf(object["issue"])]
	}
	for _, object := range api.list(d.path+"/versions", "") {
		add("version", apiText(object["name"]), object, "name", "status", "description", "due_date")
	}
	for _, object := range api.list(d.path+"/news", "") {
		add("news", apiText(object["title"]), object, "title", "summary", "description")
	}
	for _, object := range api.list(d.path+"/memberships", "") {
		add("member", apiText(object["user"]), object, "roles")
	}
	for _, object := range api.list(d.path+"/wiki/index", "") {
		title := apiText(object["title"])
		add("page", title, api.one(d.path+"/wiki/"+url.PathEscape(title)+".json", "wiki_page"), "text")
	}
	return all, api.err
}

func (d *desk) save(key string, before, after record) error {
	api := &redmineClient{url: d.url}
	switch kind := after["kind"]; {
	case kind == "issue":
		d.saveIssue(api, key, before, after)
	case kind == "page":
		api.put(d.path+"/wiki/"+key[len("page "):], "wiki_page", apiObject{"text": after["text"]})
	case kind == "version" && before == nil:
		d.ids[key] = api.create(d.path+"/versions", "version", apiObject{"name": after["name"]})
	case kind == "version":
		api.put("/versions/"+d.ids[key], "version", apiObject{"status": after["status"]})
	case kind == "news" && before == nil:
		api.create(d.path+"/news", "news", apiObject{"title": after["title"], "description": after["description"]})
	case kind == "time entry" && before == nil:
		api.create("/time_entries", "time_entry", apiObject{
			"issue_id": d.ids["issue "+after["issue"]], "user_id": d.ids["user "+after["user"]],
			"activity_id": d.ids["activity "+after["activity"]], "hours": after["hours"], "comments": after["comments"],
		})
	default:
		return fmt.Errorf("cannot save %s in Redmine", key)
	}
	return api.err
}

func (d *desk) saveIssue(api *redmineClient, key string, before, after record) {
	fields := apiObject{
		"subject": after["subject"], "description": after["description"], "start_date": "", "due_date": after["due_date"], "estimated_hours": after["estimated_hours"],
		"tracker_id": d.ids["tracker "+after["tracker"]], "priority_id": d.ids["priority "+after["priority"]],
		"assigned_to_id": d.ids["user "+after["assigned_to"]], "fixed_version_id": d.ids["version "+after["fixed_version"]],
	}
	if before == nil {
		// Redmine's workflow lets an issue start only as New.
		d.ids[key] = api.create(d.path+"/issues", "issue", fields)
	}
	fields["status_id"], fields["notes"] = d.ids["status "+after["status"]], addedLines(before["notes"], after["notes"])
	api.put("/issues/"+d.ids[key], "issue", fields)
}
