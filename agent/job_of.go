package agent

import (
	"context"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
)

// JobOf returns the name of the job whose memory a run of the goal would use. It changes nothing, and that job need not remember anything yet.
func JobOf(ctx context.Context, config Config, goal Goal) (name string, err error) {
	goal, secrets := goal.withoutPassword(config.Browser.Secrets)
	goal, err = goal.completed(secrets)
	if err != nil {
		return "", err
	}
	var secretNames []string
	for _, secret := range secrets {
		secretNames = append(secretNames, secret.Name)
	}
	identity := identityOf(goal, newConcealer(goal, nodes.State{}, secretNames))
	err = withMemory(ctx, config, func(memory graph.Rememberer) error {
		found, err := identity.resolve(ctx, memory, false)
		name = found.name
		return err
	})
	return name, err
}

// JobNames returns the names of the jobs that [Jobs] lists. It reads none of their keys, so it stays quick however many they have.
func JobNames(ctx context.Context, config Config) (names []string, err error) {
	err = withMemory(ctx, config, func(memory graph.Rememberer) error {
		names, err = jobNames(ctx, memory)
		return err
	})
	return names, err
}
