package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/graphrun/graphrun/internal/testkit/giteatest"
)

// A project is one episode's repository in a shared Gitea.
type project struct {
	gitea *giteatest.Gitea
	path  string
	// labels and milestones hold Gitea's IDs by name.
	labels, milestones map[string]int
	// readMore, unless nil, adds records that only one goal is judged by, such as the shared user's profile.
	readMore func(*giteaReader, records)
}

// projectStarter returns what makes projects. They share one Gitea, which lasts until the context ends.
func projectStarter(ctx context.Context) func(context.Context) (*project, error) {
	gitea := sync.OnceValue(func() *giteatest.Gitea {
		g := giteatest.Start(rig{ctx: ctx})
		for _, login := range []string{"maria", "omar"} {
			user := map[string]any{"username": login, "email": mailOf(login), "password": giteatest.Password}
			g.API(http.MethodPost, "/admin/users", user, nil)
		}
		return g
	})
	var count atomic.Int32
	return func(context.Context) (*project, error) {
		return newProject(gitea(), fmt.Sprint("portal-", count.Add(1))), nil
	}
}

func newProject(g *giteatest.Gitea, name string) *project {
	p := &project{gitea: g, path: "/" + giteatest.User + "/" + name, labels: map[string]int{}, milestones: map[string]int{}}
	g.API(http.MethodPost, "/user/repos", map[string]any{"name": name, "auto_init": true, "description": "Customer portal"}, nil)
	p.send(http.MethodPut, "/collaborators/maria", map[string]any{"permission": "write"})
	for _, label := range []string{"bug", "feature", "question", "urgent"} {
		p.addLabel(label)
	}
	p.addMilestone("Spring")
	p.addMilestone("Summer")
	p.addIssue("Invoices show the wrong VAT", "Spring", "bug")
	p.addIssue("Add a dark theme", "Summer", "feature")
	p.addIssue("Password reset mail is late", "", "bug")
	p.addIssue("Can we pay by direct debit?", "", "question")
	p.addIssue("Export orders to a spreadsheet", "Spring", "feature")
	p.addIssue("Logo is blurred on tablets", "Summer", "bug")
	return p
}

func (p *project) signIn() (url, user, password string) {
	return p.gitea.URL + "/user/login?redirect_to=" + p.path, giteatest.User, giteatest.Password
}

// send makes a request to a path below the repository.
func (p *project) send(method, path string, body map[string]any) {
	p.gitea.API(method, "/repos"+p.path+path, body, nil)
}

// create posts to a path below the repository, and returns the ID and the number of what Gitea made.
func (p *project) create(path string, body map[string]any) (id, number int) {
	var made struct{ ID, Number int }
	p.gitea.API(http.MethodPost, "/repos"+p.path+path, body, &made)
	return made.ID, made.Number
}

func (p *project) addLabel(name string) {
	p.labels[name], _ = p.create("/labels", map[string]any{"name": name, "color": "#3366cc"})
}

func (p *project) addMilestone(title string) {
	p.milestones[title], _ = p.create("/milestones", map[string]any{"title": title})
}

// addIssue opens an issue, and returns its path below the repository. The milestone may be empty.
func (p *project) addIssue(title, milestone string, labels ...string) string {
	ids := []int{}
	for _, label := range labels {
		ids = append(ids, p.labels[label])
	}
	_, number := p.create("/issues", map[string]any{"title": title, "milestone": p.milestones[milestone], "labels": ids})
	return fmt.Sprint("/issues/", number)
}

func (p *project) closeIssue(path string) {
	p.send(http.MethodPatch, path, map[string]any{"state": "closed"})
}

func (p *project) records() (records, error) {
	reader := &giteaReader{url: p.gitea.URL + "/api/v1"}
	repo := "/repos" + p.path
	all := records{}
	all["repository"] = reader.one(repo, "full_name", "description", "website", "private", "archived", "default_branch", "has_wiki", "has_projects")
	for _, issue := range reader.list(repo+"/issues", "number", "title", "body", "state", "labels", "milestone", "assignees", "due_date", "comments") {
		all.add("issue", issue["number"], issue)
	}
	for _, label := range reader.list(repo+"/labels", "name", "color", "description") {
		all.add("label", label["name"], label)
	}
	for _, milestone := range reader.list(repo+"/milestones", "title", "state", "description", "due_on") {
		all.add("milestone", milestone["title"], milestone)
	}
	for _, release := range reader.list(repo+"/releases", "tag_name", "name", "body", "draft", "prerelease") {
		all.add("release", release["tag_name"], release)
	}
	for _, branch := range reader.list(repo+"/branches", "name") {
		all.add("branch", branch["name"], branch)
	}
	for _, user := range reader.list(repo+"/collaborators", "login") {
		all.add("collaborator", user["login"], reader.one(repo+"/collaborators/"+user["login"]+"/permission", "permission"))
	}
	if p.readMore != nil {
		p.readMore(reader, all)
	}
	return all, reader.err
}

// A giteaReader keeps its first error. Gitea.API would end the program if an agent had removed what is asked for.
type giteaReader struct {
	url string
	err error
}

func (g *giteaReader) one(path string, fields ...string) record {
	var object map[string]any
	g.get(path, &object)
	return recordOf(object, fields)
}

func (g *giteaReader) list(path string, fields ...string) []record {
	const pageSize = 50
	var all []record
	for page := 1; ; page++ {
		var objects []map[string]any
		g.get(fmt.Sprintf("%s?state=all&limit=%d&page=%d", path, pageSize, page), &objects)
		for _, object := range objects {
			all = append(all, recordOf(object, fields))
		}
		if len(objects) < pageSize {
			return all
		}
	}
}

func (g *giteaReader) get(path string, result any) {
	if g.err == nil {
		g.err = getFromGitea(g.url+path, result)
	}
}

func getFromGitea(url string, result any) error {
	request, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	request.SetBasicAuth(giteatest.User, giteatest.Password)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answers %s", url, response.Status)
	}
	return json.NewDecoder(response.Body).Decode(result)
}

func recordOf(object map[string]any, fields []string) record {
	r := record{}
	for _, field := range fields {
		r[field] = apiText(object[field])
	}
	return r
}

// apiText writes a value of a JSON API as text. An object is written as its name, and false as nothing.
func apiText(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case bool:
		if value {
			return "true"
		}
		return ""
	case map[string]any:
		return apiText(value["login"]) + apiText(value["name"]) + apiText(value["title"])
	case []any:
		var names []string
		for _, item := range value {
			names = append(names, apiText(item))
		}
		return sortedList(names...)
	default:
		return strings.TrimSpace(fmt.Sprint(value))
	}
}
