package graph_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/graph"
)

// A sketch is a random graph as plain data. The state is a hash of all that has happened.
type sketch []struct {
	kind    string // plain, fails, asks, maps or nests
	targets []int  // indexes of nodes; past the last is End
	rescue  int    // the target of its error edge, or -1
	inner   sketch
}

func draw(r *rand.Rand, depth int) sketch {
	s := make(sketch, 1+r.IntN(5))
	for i := range s {
		s[i].kind = []string{"plain", "plain", "fails", "asks", "maps", "nests"}[r.IntN(6-depth/2)]
		s[i].targets, s[i].rescue = []int{i + 1}, r.IntN(len(s)+2)-1
		for range r.IntN(3) {
			s[i].targets = append(s[i].targets, r.IntN(len(s)+1))
		}
		if s[i].kind == "nests" {
			s[i].inner = draw(r, depth+1)
		}
	}
	return s
}

func mix(state uint32, n int) uint32 { return (state*2654435761 + uint32(n) + 1) >> 3 }

var errPlanned = errors.New("planned failure")

const propertyLimit = 40

// interpret is the reference: the engine's meaning, with no machine, store or goroutine.
func (s sketch) interpret(state uint32) (uint32, error) {
	for i, steps := 0, 0; i < len(s); steps++ {
		if steps == propertyLimit {
			return state, graph.ErrStepLimit
		}
		n, next, err := s[i], mix(state, i), error(nil)
		switch {
		case n.kind == "fails" && state%3 == 0:
			err = errPlanned
		case n.kind == "asks":
			next = mix(next, int(state%100))
		case n.kind == "maps":
			next = mix(mix(next, int(state%7)), int(state%11))
		case n.kind == "nests":
			next, err = n.inner.interpret(next)
		}
		switch {
		case err == nil:
			state, i = next, n.targets[int(next)%len(n.targets)]
		case n.rescue < 0 || errors.Is(err, graph.ErrStepLimit):
			return state, err
		default:
			state, i = mix(state, 99), n.rescue
		}
	}
	return state, nil
}

func (s sketch) compile(t *testing.T) *graph.Graph[uint32] {
	name := func(i int) string {
		if i == len(s) {
			return graph.End
		}
		return fmt.Sprint("n", i)
	}
	echo := func(ctx context.Context, n uint32) (int, error) { return graph.Ask[int](ctx, "echo", n) }
	b := graph.New[uint32]()
	b.AddEdge(graph.Start, name(0))
	for i, n := range s {
		run := func(ctx context.Context, state uint32) (uint32, error) {
			if n.kind == "asks" {
				answer, err := echo(ctx, state%100)
				return mix(mix(state, i), answer), err
			}
			if n.kind == "fails" && state%3 == 0 {
				return 0, errPlanned
			}
			return mix(state, i), nil
		}
		switch n.kind {
		case "maps":
			run = graph.Map(0, func(state uint32) []uint32 { return []uint32{state % 7, state % 11} }, echo,
				func(state uint32, answers []int) uint32 { return mix(mix(mix(state, i), answers[0]), answers[1]) })
		case "nests":
			run = graph.Subgraph(n.inner.compile(t), func(state uint32) uint32 { return mix(state, i) }, func(_, inner uint32) uint32 { return inner })
		}
		b.AddNode(name(i), run)
		targets := map[string]string{}
		for label, to := range n.targets {
			targets[strconv.Itoa(label)] = name(to)
		}
		b.AddConditionalEdges(name(i), func(state uint32) string { return strconv.Itoa(int(state) % len(n.targets)) }, targets)
		if n.rescue >= 0 {
			b.AddErrorEdge(name(i), name(n.rescue), func(state uint32, _ error) uint32 { return mix(state, 99) })
		}
	}
	g, err := b.Compile()
	require.NoError(t, err)
	return g
}

func TestRandomGraphsEndAsAReferenceInterpreterSays(t *testing.T) {
	compared := 0
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 2))
		s, initial := draw(r, 0), r.Uint32()
		want, wantErr := s.interpret(initial)
		if errors.Is(wantErr, graph.ErrStepLimit) {
			continue // the engine's limit counts from each resume, the reference's from the start
		}
		g, store := s.compile(t), new(graph.MemoryStore)
		got, err := g.Run(t.Context(), initial, graph.WithStore(store, "r"))
		for interrupt, parked := errors.AsType[*graph.Interrupt](err); parked; interrupt, parked = errors.AsType[*graph.Interrupt](err) {
			q := interrupt.Questions[r.IntN(len(interrupt.Questions))]
			got, err = g.Resume(t.Context(), store, "r", graph.WithAnswer(q.ID, q.Value))
		}
		require.ErrorIs(t, err, wantErr, "seed %d", seed)
		require.Equal(t, want, got, "seed %d", seed)
		compared++
	}
	require.Greater(t, compared, 1000)
}
