// Package graph runs a typed state through a graph of functions. It knows no
// model and no browser.
//
// Describe the graph with a [Builder], compile it once, and run it as often
// and as concurrently as you like:
//
//	b := graph.New[Order]()
//	b.AddNode("price", price)
//	b.AddNode("review", review)
//	b.AddEdge(graph.Start, "price")
//	b.AddConditionalEdges("price", size, map[string]string{"large": "review", "small": graph.End})
//	b.AddEdge("review", graph.End)
//	g, err := b.Compile()
//	…
//	final, err := g.Run(ctx, Order{Items: 3})
//
// [Builder.Compile] reports every defect at once. Each run owns a state machine
// made from the edges, so it can only make a move that was declared.
// [Graph.Stream] is [Graph.Run] with an [Event] for everything that happens.
//
// # Durable runs
//
// With [WithStore], the state is stored as JSON after every step, and
// [Graph.Resume] goes on from there, in this process or another. The node that was
// running starts again from its top, but three things inside it are remembered:
// the answer to each [Ask], the outcome of each [Once], and the finished parts of
// a [Map], [FanOut] or [Subgraph].
//
// # Memory across runs
//
// The runs of one store share what [Remember] stores and [Recall] reads. [Claim] gives a key
// to one run only, also among runs that overlap. These need a store that is a [Rememberer], as both of graphrun's are.
package graph
