package recipe

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/template"
)

// These checks find what could run, but was almost surely not meant.

// halfBraces matches a name, or a field of one, that has two braces on one side only.
var halfBraces = regexp.MustCompile(`\{\{ ?([\pL\pN_-]+)[^{}]*\}?|\{([\pL\pN_-]+)[^{}]*\}\}`)

// checkBraces finds a known name whose braces do not pair. It would be typed or looked for just as it is written.
func (v *validator) checkBraces() {
	known := slices.Concat(v.givenNames(), v.namesInLoops(), []string{expression.Today})
	holders := slices.Clone(v.steps)
	for _, key := range []string{"goal", "url", "checks", "answer", "data"} {
		holders = append(holders, member(v.root, key))
	}
	for _, holder := range holders {
		for _, text := range ownTexts(holder) {
			outside := template.Replace(text.Value, func(template.Placeholder) string { return " " })
			for _, found := range halfBraces.FindAllStringSubmatch(outside, -1) {
				if name := found[1] + found[2]; slices.Contains(known, name) {
					v.at(text, "the braces of %s do not pair: write two on each side, as in %s", found[0], template.Of(name))
				}
			}
		}
	}
}

// roles has the roles of ARIA, and the few words that graphrun adds to them.
var roles = strings.Fields(`button link textbox checkbox combobox label text row table heading option radio tab menuitem cell dialog
	alert alertdialog application article banner blockquote caption code columnheader complementary contentinfo definition deletion
	directory document emphasis feed figure form generic grid gridcell group iframe img insertion list listbox listitem log main mark
	marquee math menu menubar menuitemcheckbox menuitemradio meter navigation note paragraph progressbar radiogroup region rowgroup
	rowheader scrollbar search searchbox separator slider spinbutton status strong subscript superscript switch tablist tabpanel term
	time timer toolbar tooltip tree treegrid treeitem`)

// writtenTarget is the rough form of a target in one text. It gives the role.
var writtenTarget = regexp.MustCompile(`^\s*(\pL+)\s*($|\s["']|\sin\s+["'])`)

func (v *validator) checkSlips() {
	for i, s := range v.AllSteps() {
		node, number := v.steps[i], i+1
		targets := slices.Concat([]*yaml.Node{member(node, "target"), member(node, "to")}, itemsOf(member(node, "links")))
		if slices.Contains(toolNames(), s.Tool) {
			targets = append(targets, member(member(node, "args"), "target"))
		}
		for _, target := range targets {
			v.checkTarget(target, number)
		}
		isNearATool := closest(s.Tool, toolNames()) != "" || slices.Contains(toolNames(), "browser_"+s.Tool)
		if isNearATool && !slices.Contains(toolNames(), s.Tool) {
			v.reportTool(s, number)
		}
	}
}

func (v *validator) checkTarget(target *yaml.Node, number int) {
	node := member(target, "role")
	role := node.Value
	if target.Kind == yaml.ScalarNode && target.Value != "" && !strings.HasPrefix(target.Value, "{{") {
		found := writtenTarget.FindStringSubmatch(target.Value)
		isBareName := found != nil && found[2] == "" && found[1] != strings.ToLower(found[1])
		if found == nil || isBareName {
			v.inStep(number, target, `%q is no target: write a role and a name in quotes, such as button "Save"`, target.Value)
			return
		}
		node, role = target, found[1]
	}
	if meant := closest(role, roles); meant != "" && !slices.Contains(roles, role) {
		v.inStep(number, node, "there is no role %q; did you mean %s?", role, meant)
	}
}
