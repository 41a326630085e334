package agenttest

import (
	"fmt"
	"slices"
)

// An Object is a reply, a task or a call, as the JSON that a model writes. Set a key for what no function here writes.
// For example, task["risky"] = true asks for approval, and task["as"] = "rows" names what a retrieval reads.
type Object = map[string]any

// Plan returns a reply with tasks. After those the model is asked again.
func Plan(tasks ...Object) Object { return Object{"tasks": tasks} }

// Pass returns a reply that ends the run as passed, after its tasks if it has any.
// The evidence is a whole line of the last page. After a change, it must be one that the change has brought.
func Pass(answer, evidence string, tasks ...Object) Object {
	return Object{"tasks": tasks, "finish": Object{"status": "passed", "answer": answer, "evidence": []string{evidence}}}
}

// GiveUp returns a reply that ends the run with the status "failed" or "needs_human_review".
func GiveUp(status, answer string) Object {
	return Object{"finish": Object{"status": status, "answer": answer}}
}

// Extraction returns the reply to a [Read] of one page. The evidence is quoted from that page.
func Extraction(data any, evidence ...string) Object {
	return Object{"data": data, "evidence": evidence}
}

// Act returns a task that makes calls.
func Act(calls ...Object) Object {
	return Object{"type": "action", "description": "Act", "calls": calls}
}

// Read returns a task that has the model read some links, or with none, the current page. Each page needs an [Extraction].
func Read(links ...string) Object {
	return Object{"type": "retrieval", "description": "Summarise", "links": links}
}

// Retrieve returns a task whose last call gives data, as read_table or a tool of your own does.
func Retrieve(calls ...Object) Object {
	return Object{"type": "retrieval", "description": "Read", "calls": calls}
}

// Check returns a task that fails unless the page shows a text.
func Check(text string) Object {
	return Object{"type": "check", "description": "Check", "expect": Object{"text": text}}
}

// Call returns a call of any tool. Its arguments are names and values in turn, as in Call("browser_navigate", "url", "/cart").
func Call(tool string, pairs ...any) Object {
	if len(pairs)%2 != 0 {
		panic(fmt.Sprintf("agenttest: the argument %v of %s has no value", pairs[len(pairs)-1], tool))
	}
	args := Object{}
	for pair := range slices.Chunk(pairs, 2) {
		args[fmt.Sprint(pair[0])] = pair[1]
	}
	return Object{"tool": tool, "args": args}
}

// Click returns a call that clicks a target, such as `link "Help"` or `button "Delete" in "Ann"`.
func Click(target string) Object { return Call("browser_click", "target", target) }

// Type returns a call that types a text into a target, such as `textbox "Name"`.
func Type(target, text string) Object { return Call("browser_type", "target", target, "text", text) }
