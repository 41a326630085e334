// Package approval is the one policy on what needs a person's yes. A run, a replay and the
// MCP server's single steps all go through it.
//
// A [Policy] judges a call by the name of what it sets off, by the question around that, and by
// each request that it sends. A [Gate] applies the policy to one call, and keeps its [Memory].
package approval

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/lexicon"
	"github.com/graphrun/graphrun/internal/patterns"
)

// A Policy holds the user's own patterns. Its zero value judges by the lexicon alone.
type Policy struct {
	Risky, Safe patterns.List
}

// WhyCall returns the reason for which a call needs a yes, or "". Flagged is the model's own opinion.
func (p Policy) WhyCall(call executor.Resolved, flagged bool) string {
	hit := call.Hit
	switch {
	case hit.Role == "" || p.Safe.Match(hit.Name) || call.Opens != "" && p.Safe.MatchAddress(call.Opens):
		return ""
	case p.Risky.Match(hit.Name):
		return "it matches a pattern that was given as risky"
	}
	if word := wordInName(call); word != "" {
		return fmt.Sprintf("it says %q", word)
	}
	if why := cmp.Or(whyDialog(hit, call.Dialog), whyForm(call), whyMoney(call)); why != "" {
		return why
	}
	if flagged {
		return "the plan marks it as risky"
	}
	return ""
}

// onlyChooses reports whether a control chooses or shows something. It is a button that commits.
func onlyChooses(hit executor.Identity) bool {
	return slices.Contains([]string{"checkbox", "radio", "textbox", "searchbox", "combobox", "option", "tab", "switch", "columnheader", "heading"}, hit.Role)
}

var actionField = regexp.MustCompile(`(?i)^_?(action|act|do|op|cmd|task|intent)$`)

// whyChoice judges a call that only chose an option, now that the page has sent something for it.
func whyChoice(call executor.Resolved) string {
	values, _ := call.Args["values"].([]any)
	for _, value := range values {
		if word := lexicon.OnLink(fmt.Sprint(value)); word != "" {
			return fmt.Sprintf("its choice says %q", word)
		}
	}
	return ""
}

func whyForm(call executor.Resolved) string {
	if !call.Posts {
		return ""
	}
	for _, field := range call.Form {
		switch {
		case field.Choice && lexicon.OnLink(field.Value) != "":
			return fmt.Sprintf("its form has %q chosen", field.Value) // a bulk action behind "Apply"
		case field.Hidden && actionField.MatchString(field.Name) && lexicon.InPath(field.Value) != "":
			return fmt.Sprintf("its form's %s is %q", field.Name, field.Value)
		}
	}
	return ""
}
