package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/graphrun/graphrun/internal/testkit/redminetest"
)

// A redmine is Debian's Redmine, served on loopback with a database of its own.
type redmine struct {
	url string
	// ids holds Redmine's IDs by kind and name, such as "status Closed" or "user Maria Lopez".
	ids map[string]string
}

// redmineColleagues are members of every project.
var redmineColleagues = []string{"Maria Lopez", "Omar Aziz", "Tom Weber"}

// serveRedmine installs Redmine if that has not been done, and serves it until the context ends.
func serveRedmine(ctx context.Context) (*redmine, error) {
	_, here, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(here), "../..")
	install := exec.CommandContext(ctx, "scripts/redmine.sh")
	install.Dir, install.Stderr = root, os.Stderr
	if err := install.Run(); err != nil {
		return nil, fmt.Errorf("scripts/redmine.sh could not install Redmine: %w", err)
	}
	r := &redmine{url: redminetest.Start(rig{ctx: ctx}).URL, ids: map[string]string{}}
	return r, r.furnish()
}

// furnish adds the colleagues, and learns the IDs that all projects share.
func (r *redmine) furnish() error {
	api := &redmineClient{url: r.url}
	for _, name := range redmineColleagues {
		r.ids["user "+name] = api.addUser(strings.ToLower(strings.Fields(name)[0]), name)
	}
	for kind, path := range map[string]string{
		"status": "/issue_statuses", "tracker": "/trackers", "role": "/roles",
		"priority": "/enumerations/issue_priorities", "activity": "/enumerations/time_entry_activities",
	} {
		for _, item := range api.list(path, "") {
			r.ids[kind+" "+apiText(item["name"])] = apiText(item["id"])
		}
	}
	return api.err
}

// An apiObject is an object of a JSON API.
type apiObject = map[string]any

// A redmineClient calls Redmine's REST API as the administrator. It keeps its first error, and makes no request after that.
type redmineClient struct {
	url string
	err error
}

// call returns the decoded answer, which is nil if it has no body.
func (c *redmineClient) call(method, path string, body apiObject) (answer apiObject) {
	if c.err == nil {
		answer, c.err = callRedmine(method, c.url+path, body)
	}
	return answer
}

func callRedmine(method, url string, body apiObject) (answer apiObject, err error) {
	var data []byte
	if body != nil {
		data, _ = json.Marshal(body)
	}
	request, err := http.NewRequest(method, url, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	request.SetBasicAuth(redminetest.User, redminetest.Password)
	request.Header.Set("Content-Type", "application/json")
	// WEBrick is slow to answer on a connection that is kept open.
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		return nil, fmt.Errorf("%s %s answers %s: %.200s", method, url, response.Status, text)
	}
	if err != nil || len(text) == 0 {
		return nil, err
	}
	return answer, json.Unmarshal(text, &answer)
}

// one returns the object of a kind, such as "issue", at a path.
func (c *redmineClient) one(path, kind string) apiObject {
	object, _ := c.call(http.MethodGet, path, nil)[kind].(apiObject)
	return object
}

// list returns the first 100 objects at a path, which is more than any goal has.
func (c *redmineClient) list(path, query string) (objects []apiObject) {
	for _, value := range c.call(http.MethodGet, path+".json?limit=100&"+query, nil) {
		objects = append(objects, objectsIn(value)...)
	}
	return objects
}

// objectsIn returns the objects of a JSON array, and nothing for any other value.
func objectsIn(value any) (objects []apiObject) {
	items, _ := value.([]any)
	for _, item := range items {
		if object, ok := item.(apiObject); ok {
			objects = append(objects, object)
		}
	}
	return objects
}

// create posts an object of a kind, and returns its ID.
func (c *redmineClient) create(path, kind string, fields apiObject) string {
	return idOf(c.call(http.MethodPost, path+".json", apiObject{kind: fields})[kind])
}

func (c *redmineClient) put(path, kind string, fields apiObject) {
	c.call(http.MethodPut, path+".json", apiObject{kind: fields})
}

func (c *redmineClient) addUser(login, name string) string {
	first, last, _ := strings.Cut(name, " ")
	return c.create("/users", "user", apiObject{"login": login, "firstname": first, "lastname": last, "mail": mailOf(login), "password": password})
}

func idOf(value any) string {
	object, _ := value.(apiObject)
	return apiText(object["id"])
}
