package agent

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/jobkey"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner/recipe"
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
	// file is that of its recipe, if that is known.
	file jobFile
}

// identityOf names the job of a goal that has been completed. No secret, password or token is part of that name.
func identityOf(goal Goal, c *concealer) jobIdentity {
	written := cmp.Or(goal.Recipe, new(recipe.Recipe)).Goal
	goal = c.goal(goal)
	if name := jobkey.Clean(goal.fill(goal.Job)); name != "" {
		return jobIdentity{Name: name}
	}
	vars := maps.Clone(goal.Vars)
	maps.DeleteFunc(vars, func(name, _ string) bool { return slices.Contains(c.vars, name) })
	address := withoutUsersPassword(strings.TrimSpace(goal.start()))
	// A goal's own words may hold a password that nothing has told us of yet.
	stem := "goal-" + digestOf(goal.Text)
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
	identity.file = jobFile{Path: goal.RecipeFile, Goal: digestOf(written)}
	return identity
}

func digestOf(goal string) string {
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(words.OneLine(goal))))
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

// A foundJob is the job in which a run has its memory.
type foundJob struct {
	name string
	// conflict says that the job is that of another recipe with the same name.
	conflict error
	// warning says that an edit of the recipe has left an earlier job behind.
	warning string
}

// resolve finds the name under which the job has its memory. That is an earlier name, if an edit of the recipe has added or removed a variable,
// or has moved its start within the site. For a goal that was saved as a recipe, it is that recipe's. If isKept is set, it notes the name for later runs.
func (j jobIdentity) resolve(ctx context.Context, memory graph.Rememberer, isKept bool) (foundJob, error) {
	var byName, byCall jobIdentity
	isKnown, err := recall(ctx, memory, namesSpace, j.Name, &byName)
	found := foundJob{name: cmp.Or(byName.Name, j.Name)}
	if err != nil || j.asCalled == "" {
		return found, err
	}
	wasCalled, err := recall(ctx, memory, namesSpace, j.asCalled, &byCall)
	if err != nil {
		return found, err
	}
	if !isKnown && wasCalled {
		other, err := j.file.otherOwner(ctx, memory, byCall.Name)
		switch {
		case err != nil:
			return found, err
		case other != "":
		case j.Site == byCall.Site && jobkey.Agree(j.Vars, byCall.Vars): // or else item 7 may be another item
			found.name = byCall.Name
		default:
			const warning = "the recipe's site or the default of a variable has changed, so this is the new job %q, and every item is new to it. To go on with the earlier one, name the job %q"
			found.warning = fmt.Sprintf(warning, j.Name, byCall.Name)
		}
	}
	other, err := j.file.otherOwner(ctx, memory, found.name)
	if other != "" {
		const text = "the job %q belongs to %s, which has the same name as this recipe and another goal, so each would skip the other's items"
		found.conflict = cause.JobTaken.Wrap(fmt.Errorf(text, found.name, other))
	}
	if err != nil || other != "" || !isKept {
		return found, err
	}
	var notes []graph.Memory
	if !isKnown || byCall.Name != found.name {
		noted := j
		noted.Name = found.name
		notes = append(notes, memoryOf(namesSpace, j.Name, noted, ""), memoryOf(namesSpace, j.asCalled, noted, ""))
	}
	if j.file.Path != "" {
		notes = append(notes, memoryOf(filesSpace, found.name, j.file, ""))
	}
	if notes == nil {
		return found, nil
	}
	return found, memory.Remember(ctx, notes...)
}

// leadTo has the later runs of a goal use the job of its recipe, so that neither repeats what the other has done.
func leadTo(ctx context.Context, memory graph.Rememberer, goalsJob, recipesJob string) error {
	return memory.Remember(ctx, memoryOf(namesSpace, goalsJob, jobIdentity{Name: recipesJob}, ""))
}

// filesSpace has, under the name of a job, the [jobFile] that last ran it.
const filesSpace = "graphrun job files"

// A jobFile is a recipe's file, with a digest of its goal.
type jobFile struct {
	Path string `json:"path"`
	Goal string `json:"goal"`
}

// otherOwner returns the path of the file that last ran a job, if that still exists elsewhere and has another goal.
func (f jobFile) otherOwner(ctx context.Context, memory graph.Rememberer, job string) (string, error) {
	var last jobFile
	if found, err := recall(ctx, memory, filesSpace, job, &last); !found || f.Path == "" || last.Path == f.Path {
		return "", err
	}
	theirs, missing := os.Stat(last.Path)
	ours, _ := os.Stat(f.Path) // a recipe that is yet to be saved has no file
	if saved, err := recipe.Load(last.Path); err == nil {
		last.Goal = digestOf(saved.Goal)
	}
	if isElsewhere := missing == nil && !os.SameFile(ours, theirs); isElsewhere && last.Goal != f.Goal {
		return last.Path, nil
	}
	return "", nil
}
