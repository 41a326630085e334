// Package agenttest tests your own nodes, policies and tools in the real graph, with no model, browser or network.
//
// A test has a [Site], whose pages are plain HTML, and a [Model], whose replies you write:
//
//	site := agenttest.NewSite(agenttest.Pages{
//		"/":          `<form method="post" action="/join"><label>Name <input name="name"></label><button>Join</button></form>`,
//		"POST /join": `<p>Welcome aboard</p>`,
//	})
//	model := agenttest.NewModel(agenttest.Pass("Ann has joined.", "Welcome aboard",
//		agenttest.Act(agenttest.Type(`textbox "Name"`, "Ann"), agenttest.Click(`button "Join"`))))
//
//	config := agent.Config{Extend: addYourNode}
//	config.Planner.Model = model
//	config.Browser.InMemory = site
//	result, err := agent.Run(ctx, config, agent.Goal{Text: "Join as Ann", URL: "https://club.test/"})
//
// Then judge by what the site saw, with [Site.Opened] and [Site.Sent], and by what the model was told, with [Model.Prompts].
// To test a run that parks, set Config.Store to a graph.MemoryStore, and call agent.Resume with the same config.
//
// # What is real
//
// Only the browser itself is replaced. Targets are matched, gates and approval are asked, changes are held and judged, and
// a finish needs its evidence, all by the code of a real run. So a scripted [Pass] is rejected unless the page bears it out.
//
// # What the pages can have
//
// They can have text, headings, lists, tables, links, and forms with text fields, boxes, radio buttons, selects and buttons.
// Redirects and cookies work, and cookies last through agent.Resume. An element can be hidden by the attribute hidden.
// A message is an error if its class says so, as in class="error".
//
// There are no scripts, styles, frames, tabs or files. Enter is the only key, and required is the only constraint of a field.
// The tools read_table and read_text work, but read_list and a table's pager do not.
// A page or a call that needs one of those ends the run with an error that names it, and that is [errors.ErrUnsupported].
// For such a test, serve the same Site with httptest.NewServer, and leave InMemory unset. The Model works with a real browser too.
//
// A run keeps no pictures and no recording, so a recipe can be replayed but not proven.
package agenttest
