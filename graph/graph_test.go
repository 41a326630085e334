package graph_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/graphrun/graphrun/graph"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func write(letter string) graph.NodeFunc[string] {
	return func(_ context.Context, s string) (string, error) { return s + letter, nil }
}

// loop runs a, and then b until the state has n letters.
func loop(n int, b graph.NodeFunc[string], options ...graph.NodeOption) *graph.Builder[string] {
	builder := graph.New[string]()
	builder.AddNode("a", write("a"))
	builder.AddNode("b", b, options...)
	builder.AddEdge(graph.Start, "a")
	builder.AddEdge("a", "b")
	builder.AddConditionalEdges("b", func(s string) string {
		if len(s) < n {
			return "again"
		}
		return "end"
	}, map[string]string{"again": "b", "end": graph.End})
	return builder
}

func compile(t *testing.T, b *graph.Builder[string]) *graph.Graph[string] {
	t.Helper()
	g, err := b.Compile()
	require.NoError(t, err)
	return g
}

func TestConcurrentRunsEachFollowTheirOwnRoute(t *testing.T) {
	g := compile(t, loop(4, write("b")))
	var runs sync.WaitGroup
	for range 20 {
		for start, want := range map[string]string{"": "abbb", "xx": "xxab"} {
			runs.Go(func() {
				got, err := g.Run(t.Context(), start)
				assert.NoError(t, err)
				assert.Equal(t, want, got)
			})
		}
	}
	runs.Wait()
}

func TestCompileReportsEveryDefectAtOnce(t *testing.T) {
	b := graph.New[string]()
	b.AddNode("twice", write(""))
	b.AddNode("twice", write(""))
	b.AddNode("empty", nil)
	b.AddNode("trap", write(""))
	b.AddNode(graph.End, write(""))
	b.AddEdge(graph.Start, "twice")
	b.AddEdge("twice", "nowhere")
	b.AddEdge("twice", graph.End)
	b.AddEdge("ghost", "twice")
	b.AddEdge("trap", "trap")
	b.InsertAfter("absent", "audit", write(""))
	_, err := b.Compile()
	for _, defect := range []string{
		`"twice": added twice`, `"empty": its function is nil`, `"__end__": the name is reserved`,
		`"twice": its edge leads to "nowhere"`, `"twice": more than one way out`, `"ghost": an edge leaves it`,
		`"empty": no edge leaves it`, `"trap": no path leads to it`, `"trap": no path leads from it`,
		`"audit": cannot follow "absent"`,
	} {
		assert.ErrorContains(t, err, defect)
	}
}

func TestInsertedNodesTakeOverEdgesButLeaveCompiledGraphsAlone(t *testing.T) {
	b := loop(6, write("b"))
	before := compile(t, b)
	b.InsertBefore("b", "open", write("("))
	b.InsertAfter("b", "close", write(")"))
	for g, want := range map[*graph.Graph[string]]string{before: "abbbbb", compile(t, b): "a(b)(b)"} {
		got, err := g.Run(t.Context(), "")
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestAFailureNamesItsNodeAndKeepsTheLastState(t *testing.T) {
	for cause, node := range map[string]graph.NodeFunc[string]{
		"broken":      func(context.Context, string) (string, error) { return "lost", errors.New("broken") },
		"panic: oops": func(context.Context, string) (string, error) { panic("oops") },
		"context deadline exceeded": func(ctx context.Context, s string) (string, error) {
			<-ctx.Done()
			return s, ctx.Err()
		},
	} {
		got, err := compile(t, loop(2, node, graph.WithTimeout(time.Millisecond))).Run(t.Context(), "")
		require.EqualError(t, err, `node "b": `+cause)
		assert.Equal(t, "a", got)
	}
}

func TestAnUndeclaredMoveIsRefused(t *testing.T) {
	b := graph.New[string]()
	b.AddConditionalEdges(graph.Start, func(s string) string { return s[:2] }, map[string]string{"ok": graph.End})
	g := compile(t, b)
	_, err := g.Run(t.Context(), "no")
	require.ErrorContains(t, err, `returned "no", which is none of ["ok"]`)
	_, err = g.Run(t.Context(), "")
	require.ErrorContains(t, err, `node "__start__": panic`)
}

func TestTheStepLimitEndsALoop(t *testing.T) {
	g := compile(t, loop(5, write("b")))
	got, err := g.Run(t.Context(), "", graph.WithStepLimit(4))
	require.ErrorIs(t, err, graph.ErrStepLimit)
	assert.Equal(t, "abbb", got)
	_, err = g.Run(t.Context(), "", graph.WithStepLimit(5))
	require.NoError(t, err)
}

func TestCancellingStopsBeforeTheNextNode(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	got, err := compile(t, loop(9, func(_ context.Context, s string) (string, error) {
		cancel()
		return s + "b", nil
	})).Run(ctx, "")
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, "ab", got)
}

func TestLeavingAStreamStopsTheRun(t *testing.T) {
	calls := 0
	g := compile(t, loop(9, func(_ context.Context, s string) (string, error) {
		calls++
		return s + "b", nil
	}))
	for event, err := range g.Stream(t.Context(), "") {
		require.NoError(t, err)
		if event.State == "abb" {
			break
		}
	}
	assert.Equal(t, 2, calls)
}

func ExampleGraph_Stream() {
	b := graph.New[int]()
	b.AddNode("double", func(_ context.Context, n int) (int, error) { return 2 * n, nil })
	b.AddEdge(graph.Start, "double")
	b.AddEdge("double", graph.End)
	g, _ := b.Compile()
	for event, err := range g.Stream(context.Background(), 21) {
		fmt.Println(event.Kind, event.Path, event.State, err)
	}
	// Output:
	// node_started [double] 21 <nil>
	// node_finished [double] 42 <nil>
	// run_finished [] 42 <nil>
}

func ExampleGraph_Mermaid() {
	g, _ := loop(2, write("b")).Compile()
	fmt.Print(g.Mermaid())
	// Output:
	// flowchart TD
	//     start([Start])
	//     n1["a"]
	//     n2["b"]
	//     finish([End])
	//     start --> n1
	//     n1 --> n2
	//     n2 -.->|"again"| n2
	//     n2 -.->|"end"| finish
}
