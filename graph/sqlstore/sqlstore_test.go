package sqlstore_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/graph/sqlstore"
	"github.com/graphrun/graphrun/graph/storetest"
	"github.com/graphrun/graphrun/internal/testkit/pgtest"
)

func open(t *testing.T, address string) *sqlstore.Store {
	store, err := sqlstore.Open(t.Context(), address)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, store.Close()) })
	return store
}

func TestSQLite(t *testing.T) {
	storetest.Run(t, func(t *testing.T) graph.Store { return open(t, filepath.Join(t.TempDir(), "odd ?#% name.db")) })
}

func TestPostgreSQL(t *testing.T) {
	address := pgtest.Start(t)
	openSideBySide(t, address)
	storetest.Run(t, func(t *testing.T) graph.Store {
		store := open(t, address)
		runs, err := store.Runs(t.Context())
		require.NoError(t, err)
		for _, run := range runs {
			require.NoError(t, store.Prune(t.Context(), run, 0))
		}
		spaces, err := store.Spaces(t.Context())
		require.NoError(t, err)
		for _, space := range spaces {
			memories, err := store.Memories(t.Context(), space)
			require.NoError(t, err)
			for _, m := range memories {
				require.NoError(t, store.Forget(t.Context(), space, m.Key))
			}
		}
		return store
	})
}

func TestANewFileIsPrivateAndCanBeOpenedByManyAtOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "runs.db")
	openSideBySide(t, path)
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
}

func openSideBySide(t *testing.T, address string) {
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() {
			if store, err := sqlstore.Open(t.Context(), address); assert.NoError(t, err) {
				assert.NoError(t, store.Close())
			}
		})
	}
	group.Wait()
}

type tally struct{ Round, Sum int }

// shipping sends three parcels a round, each from a subgraph in a branch. The
// world is a file with a line for each parcel, which settles an unknown outcome.
func shipping(world string, rounds int) (*graph.Graph[tally], error) {
	inner := graph.New[int]()
	inner.AddNode("send", func(ctx context.Context, parcel int) (int, error) {
		line := fmt.Sprintf("<%d>\n", parcel)
		send := func(context.Context) (int, error) {
			file, err := os.OpenFile(world, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
			if err != nil {
				return 0, err
			}
			_, err = file.WriteString(line)
			return parcel * parcel, errors.Join(err, file.Close())
		}
		for {
			weight, err := graph.Once(ctx, "send", send)
			if !errors.Is(err, graph.ErrUnknownOutcome) {
				return weight, err
			}
			if sent, _ := os.ReadFile(world); strings.Contains(string(sent), line) {
				return parcel * parcel, nil
			}
		}
	})
	inner.AddNode("weigh", func(_ context.Context, weight int) (int, error) { return weight + 1, nil })
	inner.AddEdge(graph.Start, "send")
	inner.AddEdge("send", "weigh")
	inner.AddEdge("weigh", graph.End)
	parcel, err := inner.Compile()
	if err != nil {
		return nil, err
	}
	b := graph.New[tally]()
	b.AddNode("round", graph.Map(2, func(t tally) []int { return []int{3 * t.Round, 3*t.Round + 1, 3*t.Round + 2} },
		graph.Subgraph(parcel, func(n int) int { return n }, func(_, weight int) int { return weight }),
		func(t tally, w []int) tally {
			return tally{t.Round + 1, (t.Sum*31 + w[0] + 2*w[1] + 3*w[2]) % 1_000_003}
		}))
	b.AddEdge(graph.Start, "round")
	b.AddConditionalEdges("round", func(t tally) string { return fmt.Sprint(t.Round < rounds) }, map[string]string{"true": "round", "false": graph.End})
	return b.Compile()
}

// The test runs this binary again as the process to kill, which never ends by itself.
func TestMain(m *testing.M) {
	dir := os.Getenv("SHIP_IN")
	if dir == "" {
		os.Exit(m.Run())
	}
	ctx := context.Background()
	g, _ := shipping(filepath.Join(dir, "world"), 1<<30)
	store, err := sqlstore.Open(ctx, filepath.Join(dir, "runs.db"))
	if err == nil {
		fmt.Println("ready")
		if _, err = g.Resume(ctx, store, "r"); errors.Is(err, graph.ErrNotFound) {
			_, err = g.Run(ctx, tally{}, graph.WithStore(store, "r"))
		}
	}
	panic(err)
}

func kill200Times(t *testing.T, dir string, random *rand.Rand) {
	for range 200 {
		child := exec.Command(os.Args[0])
		child.Env, child.Stderr = append(os.Environ(), "SHIP_IN="+dir), os.Stderr
		ready, err := child.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, child.Start())
		_, err = ready.Read(make([]byte, 1))
		require.NoError(t, err)
		time.Sleep(time.Duration(random.IntN(30_000)) * time.Microsecond)
		require.NoError(t, child.Process.Kill())
		require.ErrorContains(t, child.Wait(), "killed")
	}
}

func TestARunKilledAt200PointsEndsAsAnUnbrokenOneWithNoEffectTwice(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(5, 5))
	kill200Times(t, dir, random)
	store := open(t, filepath.Join(dir, "runs.db"))
	latest, err := store.Latest(t.Context(), "r")
	// On a busy machine, each process does less before it is killed.
	for more := 0; err == nil && latest.Revision <= 200 && more < 5; more++ {
		kill200Times(t, dir, random)
		latest, err = store.Latest(t.Context(), "r")
	}
	require.NoError(t, err)
	require.Greater(t, latest.Revision, 200, "the killed processes got somewhere")

	rounds := latest.Step + 2
	g, err := shipping(filepath.Join(dir, "world"), rounds)
	require.NoError(t, err)
	got, err := g.Resume(t.Context(), store, "r")
	require.NoError(t, err)
	g, err = shipping(filepath.Join(dir, "unbroken"), rounds)
	require.NoError(t, err)
	want, err := g.Run(t.Context(), tally{}, graph.WithStepLimit(rounds))
	require.NoError(t, err)
	assert.Equal(t, want, got)

	parcels := func(name string) []string {
		sent, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		return slices.Sorted(strings.FieldsSeq(string(sent)))
	}
	assert.Equal(t, parcels("unbroken"), parcels("world"))
}
