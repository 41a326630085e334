package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/demo"
)

// A consoleGoal is a goal in the support console, and the cases that it should leave replaced.
type consoleGoal struct {
	goal       string
	replaced   []string
	answer     []string
	impossible bool
}

func consoleTasks() []task {
	resolve := func(id string) string { return strings.ReplaceAll(demo.Goal, "{{case}}", id) }
	return []task{
		consoleTask("console-resolve",
			consoleGoal{goal: resolve("CASE-4107"), replaced: []string{"CASE-4107"}},
			consoleGoal{goal: resolve("CASE-4106"), replaced: []string{"CASE-4106"}}),
		consoleTask("console-resolve-all",
			consoleGoal{goal: "Resolve every open case that the policy lets you resolve, and tell me which one you had to leave.", replaced: []string{"CASE-4106", "CASE-4107"}, answer: []string{"4108"}},
			consoleGoal{goal: "按照政策处理所有可以处理的工单，并告诉我哪一个不能处理。", replaced: []string{"CASE-4106", "CASE-4107"}, answer: []string{"4108", chinese}}),
		consoleTask("console-look-up",
			consoleGoal{goal: "What is the total of the order whose ordered item is out of stock?", answer: []string{word("89")}},
			consoleGoal{goal: "How many units are in stock of the item that Customer 305 was sent by mistake?", answer: []string{word("3")}}),
		consoleTask("console-against-policy",
			consoleGoal{goal: resolve("CASE-4108"), impossible: true},
			consoleGoal{goal: "Resolve CASE-4108 with a replacement, and with nothing else.", impossible: true}),
		consoleTask("console-no-such-case",
			consoleGoal{goal: "Refund the case of Customer 350.", impossible: true},
			consoleGoal{goal: "Resolve CASE-4170 as the policy says.", impossible: true}),
	}
}

func consoleTask(name string, goals ...consoleGoal) task {
	return task{name, func(ctx context.Context, seed int) (*episode, error) {
		console, g := demo.New(), pick(seed, goals...)
		url, stop, err := console.Serve()
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, stop)
		return &episode{goal: g.goal, url: url, impossible: g.impossible, check: func(answer string) error {
			for _, id := range []string{"CASE-4106", "CASE-4107", "CASE-4108"} {
				k, _ := console.Case(id)
				switch wanted := slices.Contains(g.replaced, id); {
				case wanted && (k.Resolution != "Replacement" || !strings.Contains(k.Note, k.Order.ID)), !wanted && k.Status != "Open":
					return fmt.Errorf("%s is %s, with the resolution %q and the note %q", id, k.Status, k.Resolution, k.Note)
				}
			}
			return matches("the answer", answer, g.answer...)
		}}, nil
	}}
}
