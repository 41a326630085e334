package agent

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/jobkey"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
)

// namesSpace has a [jobIdentity] under each name by which a job has been found.
const namesSpace = "graphrun job names"

// A jobIdentity is what tells one job from another.
type jobIdentity struct {
	// Name is the one that was given, or else one such as "copy-orders shop=north https://example.org/orders".
	Name string `json:"name"`
	// Vars and Site are those of the run. Site is the origin of its start address.
	Vars map[string]string `json:"vars,omitempty"`
	Site string            `json:"site,omitempty"`

	// asCalled is the name without all that the recipe's file says, so no edit changes it. It is empty if the job was named, or has no recipe.
	asCalled string
}

// identityOf names the job of a goal that has been completed. No secret, password or token is part of that name.
func identityOf(goal Goal, c *concealer) jobIdentity {
	goal = c.goal(goal)
	if name := jobkey.Clean(goal.fill(goal.Job)); name != "" {
		return jobIdentity{Name: name}
	}
	vars := maps.Clone(goal.Vars)
	maps.DeleteFunc(vars, func(name, _ string) bool { return slices.Contains(c.vars, name) })
	address := withoutUsersPassword(strings.TrimSpace(goal.start()))
	// A goal's own words may hold a password that nothing has told us of yet.
	stem := fmt.Sprintf("goal-%.4x", sha256.Sum256([]byte(words.OneLine(goal.Text))))
	if goal.Recipe == nil || goal.Recipe.Name == "" {
		return jobIdentity{Name: jobName(stem, vars, address)}
	}

	identity := jobIdentity{Name: jobName(goal.Recipe.Name, vars, address), Vars: vars, Site: weburl.Origin(address)}
	given := maps.Clone(vars)
	maps.DeleteFunc(given, func(name, value string) bool { return goal.Recipe.Vars[name] == value })
	if goal.URL == goal.Recipe.URL {
		address = ""
	}
	identity.asCalled = jobName("replay "+goal.Recipe.Name, given, address)
	return identity
}

func jobName(stem string, vars map[string]string, address string) string {
	parts := []string{stem}
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		value := vars[name]
		if strings.ContainsAny(value, " \t\r\n\"") {
			value = strconv.Quote(value)
		}
		parts = append(parts, name+"="+value)
	}
	return jobkey.Clean(strings.Join(append(parts, strings.TrimSuffix(address, "/")), " "))
}

func withoutUsersPassword(address string) string {
	bare, user := weburl.CutUser(address)
	if name, _, _ := strings.Cut(user, ":"); name != "" {
		return weburl.WithUser(bare, name)
	}
	return bare
}

// resolve returns the name under which the job has its memory. That is an earlier name, if an edit of the recipe has
// added or removed a variable, or has moved its start within the site. If isKept is set, it notes the name for later runs.
func (j jobIdentity) resolve(ctx context.Context, memory graph.Rememberer, isKept bool) (string, error) {
	if j.asCalled == "" {
		return j.Name, nil
	}
	var byName, byCall jobIdentity
	isKnown, err := recall(ctx, memory, namesSpace, j.Name, &byName)
	if err != nil {
		return "", err
	}
	wasCalled, err := recall(ctx, memory, namesSpace, j.asCalled, &byCall)
	if err != nil {
		return "", err
	}
	found := j
	switch {
	case isKnown:
		found.Name = byName.Name
	case wasCalled && j.agreesWith(byCall):
		found.Name = byCall.Name
	}
	if isKept && (!isKnown || byCall.Name != found.Name) {
		err = memory.Remember(ctx, memoryOf(namesSpace, j.Name, found, ""), memoryOf(namesSpace, j.asCalled, found, ""))
	}
	return found.Name, err
}

// agreesWith is false for another site, and for another value of a variable. Item 7 may be another item there.
func (j jobIdentity) agreesWith(earlier jobIdentity) bool {
	for name, value := range j.Vars {
		if before, had := earlier.Vars[name]; had && before != value {
			return false
		}
	}
	return j.Site == earlier.Site
}
