// Package treetest builds snapshots for tests from an outline.
package treetest

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/tree"
)

var line = regexp.MustCompile(`^( *)(\w+)(?: "([^"]*)")?(.*)$`)

// Outline makes a snapshot of lines such as `  button "Save" ref=e2 disabled`,
// indented by two spaces a level. It panics on a mistake in them.
func Outline(outline string) *tree.Snapshot {
	var nodes []tree.Node
	for text := range strings.Lines(outline) {
		m := line.FindStringSubmatch(strings.Trim(text, "\t\n"))
		if m == nil {
			continue
		}
		n := tree.Node{Depth: len(m[1]) / 2, Role: m[2], Name: m[3]}
		for field := range strings.FieldsSeq(m[4]) {
			switch key, value, _ := strings.Cut(field, "="); key {
			case "ref":
				n.Ref = value
			case "value":
				n.Value = value
			case "url":
				n.URL = value
			case "level":
				n.Level, _ = strconv.Atoi(value)
			case "beside":
				n.Beside = value
			case "plain":
				n.Plain = value
			case "guessed":
				n.Guessed = true
			case "pointer":
				n.Pointer = true
			default:
				n.States = append(n.States, key)
			}
		}
		nodes = append(nodes, n)
	}
	s, err := tree.Build("http://site.test/", "Test", nodes)
	if err != nil {
		panic(err)
	}
	return s
}
