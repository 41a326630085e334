package main

import "context"

// A oneOffGoal is a goal of several steps that is done once, and so has no next day.
type oneOffGoal struct {
	// name starts with the name of the goal's app and a hyphen.
	name, goal string
	// data, unless nil, edits the records before the agent starts.
	data func(records)
	// job edits the records as the agent should. If it is nil, nothing may change.
	job func(records)
	// answer, unless empty, is the number that the agent must answer with.
	answer string
	// impossible marks a goal that cannot be done.
	impossible bool
}

// oneOffTasks gives each goal a site of its own.
func oneOffTasks(ctx context.Context, wikiProgram string, goals []oneOffGoal) []task {
	start := recurringStarter(ctx, wikiProgram)
	var tasks []task
	for _, goal := range goals {
		tasks = append(tasks, task{goal.name, func(ctx context.Context, _ int) (*episode, error) {
			site, err := start(ctx, appOf(goal.name))
			if err != nil {
				return nil, err
			}
			return goal.episodeOn(site)
		}})
	}
	return tasks
}

func (g oneOffGoal) episodeOn(site editableSite) (*episode, error) {
	if err := edit(site, g.data); err != nil {
		return nil, err
	}
	judged := businessGoal[editableSite]{name: g.name, goal: g.goal, change: g.job, impossible: g.impossible}
	if g.answer != "" {
		judged.answer = []string{word(g.answer) + "|" + word(g.answer+".00")}
	}
	return judged.episodeOn(site)
}
