package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/jobkey"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// This file carries a job's memory into the proof of a recipe, and from that proof into the job of the new recipe.

// A jobAsFound is what a run found in its job's memory. Its proof starts with a copy, and so skips the same items.
type jobAsFound struct {
	previous json.RawMessage
	lists    jobkey.Lists
}

func (s *runStore) jobAsFoundBy(ctx context.Context, run Stored) (found jobAsFound, err error) {
	if found.previous, err = s.previousGivenTo(ctx, run.RunID); err == nil && s.memory() != nil {
		_, err = recall(ctx, s.memory(), jobkey.ListsSpace, run.header.Job.Name, &found.lists)
	}
	return found, err
}

// joinJob fills the memory of a proof, which is its own and ends with it.
func (p *proving) joinJob(ctx context.Context) error {
	job := &p.runner.job
	job.previous = p.job.previous
	memories := []graph.Memory{memoryOf(jobkey.ListsSpace, job.Name, p.job.lists, "")}
	keyed := keyedItems(p.items)
	wasWorkedOn := map[string]bool{}
	for _, item := range keyed {
		wasWorkedOn[item.Key] = wasWorkedOn[item.Key] || item.Status == planner.Passed
	}
	for _, item := range keyed {
		if wasLeftAlone := item.Memo.IsDone || item.Memo.IsElsewhere; wasLeftAlone && !wasWorkedOn[item.Key] {
			memories = append(memories, memoryOf(jobkey.Space(job.Name), item.Key, jobkey.Record{Done: true}, ""))
		}
	}
	return p.runner.store.memory().Remember(ctx, memories...)
}

// keyedItems returns the items that have a key, also those of inner loops.
func keyedItems(items []nodes.Item) (keyed []nodes.Item) {
	for _, item := range items {
		if item.Key != "" {
			keyed = append(keyed, item)
		}
		keyed = append(keyed, keyedItems(item.Items)...)
	}
	return keyed
}

// A seed is what the run that a recipe was made of leaves to that recipe's job.
type seed struct {
	run Stored
	// state is that of the recipe's proof, which has the keys and the names as the recipe gives them. Without a proof it is the run's.
	state nodes.State
}

// Seed gives the recipe's job the memory of the run that it was made of. The first replay then skips the items which
// that run has done, and has its data as previous. Call it once the recipe is saved, with the name of its file
// without the folder and the extension. It does nothing for a recipe that has neither once nor previous.
func (c Compiled) Seed(ctx context.Context, config Config, name string) error {
	run := c.seed.run
	if run.RunID == "" || run.Goal.DryRun || !c.Recipe.Remembers() {
		return nil
	}
	return withMemory(ctx, config, func(memory graph.Rememberer) error {
		named := *c.Recipe
		named.Name = name
		replay := Goal{Recipe: &named, Text: named.Goal, URL: named.URL, Vars: maps.Clone(named.Vars)}
		for variable, value := range run.header.Goal.Vars {
			if _, has := replay.Vars[variable]; has {
				replay.Vars[variable] = value
			}
		}
		if recipe.NameOf(run.Goal.RecipeFile) == name {
			replay.RecipeFile = run.Goal.RecipeFile
		}
		found, err := identityOf(replay, newConcealer(replay, nodes.State{}, named.Secrets)).resolve(ctx, memory, true)
		if err == nil && found.conflict == nil {
			err = c.seedJob(ctx, memory, found.name)
		}
		switch own := run.header.Job.GoalsName; {
		case err != nil:
			return err
		case run.Goal.Job != "": // the replays may be given that name too
			return c.seedJob(ctx, memory, run.header.Job.Name)
		case found.conflict == nil && own != "":
			return leadTo(ctx, memory, own, found.name)
		}
		return found.conflict
	})
}

func (c Compiled) seedJob(ctx context.Context, memory graph.Rememberer, job string) error {
	run := c.seed.run
	// The run's own job may also have keys of earlier runs, and the lists that those keys belong to.
	memories, err := memory.Memories(ctx, jobkey.Space(run.header.Job.Name))
	if err != nil {
		return err
	}
	for _, item := range keyedItems(c.seed.state.Items) {
		if item.Memo.IsDone && item.Status == planner.Passed {
			memories = append(memories, memoryOf(jobkey.Space(job), item.Key, jobkey.Record{Run: run.RunID, Done: true}, run.RunID))
		}
	}
	if err := addKeys(ctx, memory, job, memories, c.seed.state.Memo.Program.Lists); err != nil {
		return err
	}
	data, began := namedData(c.seed.state), run.header.Job.Began
	if data == nil || !isWhole(run.Goal, run.state) || c.Verdict == Disproven {
		return nil
	}
	var before lastRun
	if _, err := recall(ctx, memory, lastRunSpace, job, &before); err != nil || before.Began.After(began) {
		return err
	}
	return memory.Remember(ctx, memoryOf(lastRunSpace, job, lastRun{Run: run.RunID, Began: began, Data: data}, run.RunID))
}

// addKeys gives a job those of the keys that it lacks. If it had none, it also gets the lists that they belong to.
func addKeys(ctx context.Context, memory graph.Rememberer, job string, keys []graph.Memory, lists jobkey.Lists) error {
	known, err := memory.Memories(ctx, jobkey.Space(job))
	if err != nil {
		return err
	}
	var memories []graph.Memory
	for _, m := range keys {
		if _, isKnown := slices.BinarySearchFunc(known, m.Key, func(k graph.Memory, key string) int { return cmp.Compare(k.Key, key) }); !isKnown {
			m.Space = jobkey.Space(job)
			memories = append(memories, m)
		}
	}
	if len(known) == 0 && lists != nil {
		memories = append(memories, memoryOf(jobkey.ListsSpace, job, lists, ""))
	}
	return memory.Remember(ctx, memories...)
}
