package recipe

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/words"
)

// describe says in plain words what a step does: by its own description, or else as in `Click the button "Close" in "Ann"`.
// It never has the text that a step types, since that may be a password.
func (s Step) describe() string {
	switch {
	case s.Description != "":
		return words.OneLine(s.Description)
	case s.isGroup() && s.When != "":
		return "Decide whether " + s.When
	case s.isGroup():
		return "Go through " + s.ForEach + after(", once for each ", s.Once)
	case s.Use != "":
		return "Use " + s.Use
	case s.Check != nil:
		return describeCheck(*s.Check)
	case s.Retrieve != "":
		return "Have the model extract: " + words.OneLine(s.Retrieve)
	}
	return s.describeCall() + after(", and save the file as ", s.SaveAs)
}

func describeCheck(check executor.Condition) string {
	var claims []string
	if check.Text != "" {
		claims = append(claims, "the page shows "+quoted(check.Text))
	}
	if check.TextGone != "" {
		claims = append(claims, "the page no longer shows "+quoted(check.TextGone))
	}
	if check.URL != "" {
		claims = append(claims, "the address has "+quoted(check.URL))
	}
	if check.Expr != "" {
		claims = append(claims, check.Expr)
	}
	return "Check that " + strings.Join(claims, ", and that ")
}

func (s Step) describeCall() string {
	target := s.describeTarget(0)
	switch s.Tool {
	case "browser_navigate":
		return "Open " + s.argument("url")
	case "browser_navigate_back":
		return "Go back"
	case "browser_click":
		return s.verbOfClick() + " " + target
	case "browser_hover":
		return "Point at " + target
	case "browser_type":
		if s.Args["submit"] == true {
			return "Type into " + target + ", and press Enter"
		}
		return "Type into " + target
	case "browser_fill_form":
		return "Fill in the form"
	case "browser_select_option":
		return "Choose " + quoted(s.argument("values")) + " in " + target
	case "browser_press_key":
		return "Press " + s.argument("key") + after(" in ", target)
	case "browser_file_upload":
		return "Upload " + s.argument("paths")
	case "browser_drag":
		return "Drag " + target + after(" to ", s.describeTarget(1))
	case "browser_handle_dialog":
		if s.Args["accept"] == false {
			return "Dismiss the browser's dialog"
		}
		return "Accept the browser's dialog"
	case "browser_tabs":
		return s.describeTabs()
	case "browser_wait_for":
		return s.describeWait()
	case "select_text":
		return "Select text in " + target
	case "scroll":
		return "Scroll" + after(" ", target) + after(" ", s.argument("direction"))
	case "read_text", "read_state", "read_table", "read_list", "read_file":
		return "Read " + s.describeSource() + after(" as ", s.As)
	}
	return "Call " + s.Tool + after(" on ", target)
}

func (s Step) verbOfClick() string {
	switch {
	case s.Args["checked"] == true:
		return "Switch on"
	case s.Args["checked"] == false:
		return "Switch off"
	case s.Args["doubleClick"] == true:
		return "Double-click"
	case s.Args["button"] == "right":
		return "Right-click"
	}
	return "Click"
}

func (s Step) describeTabs() string {
	switch s.argument("action") {
	case "new":
		return "Open a new tab" + after(" at ", s.argument("url"))
	case "select":
		return "Go to tab " + s.argument("index")
	case "close":
		return "Close " + cmp.Or(after("tab ", s.argument("index")), "the tab")
	}
	return "List the tabs"
}

func (s Step) describeWait() string {
	switch {
	case s.argument("text") != "":
		return "Wait until the page shows " + quoted(s.argument("text"))
	case s.argument("textGone") != "":
		return "Wait until the page no longer shows " + quoted(s.argument("textGone"))
	}
	return "Wait" + after(" for ", strings.TrimPrefix(s.argument("time")+" s", " s"))
}

// describeSource names what a reading tool reads.
func (s Step) describeSource() string {
	target := s.describeTarget(0)
	switch {
	case s.Tool == "read_file":
		return "the file " + s.argument("file")
	case s.Tool == "read_list":
		return "the list" + after(" in ", target)
	case s.Tool == "read_table":
		return cmp.Or(target, "the table")
	case s.argument("column") != "":
		return "the column " + quoted(s.argument("column")) + " of " + target
	}
	return target
}

// describeTarget names the element of the step's first or second target, or returns "" if it has none.
func (s Step) describeTarget(which int) string {
	id := []*executor.Identity{s.Target, s.To}[which]
	if id == nil {
		written, _ := s.Args[targetNames(s.Tool)[which]].(string)
		return after("the ", s.withFieldForLabel(written))
	}
	text := "the " + s.withFieldForLabel(id.Role)
	if id.Name != "" {
		text += " " + quoted(id.Name)
	}
	if len(id.Context) > 0 {
		const mostShown = 3
		text += " in " + quoted(strings.Join(id.Context[:min(len(id.Context), mostShown)], ", "))
	}
	return text
}

// withFieldForLabel renames the role "label" at the start of a target that is filled in, since it stands for the field with that label.
func (s Step) withFieldForLabel(target string) string {
	if rest, isLabel := strings.CutPrefix(target, "label"); isLabel && (s.Tool == "browser_type" || s.Tool == "browser_select_option") {
		return "field" + rest
	}
	return target
}

// argument writes one of the step's arguments, or returns "" if it is not given.
func (s Step) argument(name string) string {
	switch value := s.Args[name].(type) {
	case nil:
		return ""
	case []any:
		texts := make([]string, len(value))
		for i, item := range value {
			texts[i] = fmt.Sprint(item)
		}
		return strings.Join(texts, ", ")
	default:
		return fmt.Sprint(value)
	}
}

// quoted escapes nothing, so that an expression in the text can still be filled in.
func quoted(text string) string { return `"` + words.OneLine(text) + `"` }

// after returns a text after its lead, or "" if there is no text.
func after(lead, text string) string {
	if text == "" {
		return ""
	}
	return lead + text
}
