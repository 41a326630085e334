package recipe

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// outline returns the file's nodes, for their lines. It refuses what YAML would read, but not as its writer meant.
func outline(text []byte) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, plainError(err)
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("line 1: a recipe starts with `version: 3`, and has a goal and steps")
	}
	root := document.Content[0]
	if version := member(root, "version"); !slices.Contains([]string{"1", "2", "3"}, version.Value) {
		return nil, at(version, "the version is %q, and this release reads versions 1 to %d: mend it, or upgrade graphrun", version.Value, FormatVersion)
	}
	return root, checkSpelling(root)
}

// numberSign starts a comment that is far more likely the rest of a text, as in Member #42 added.
var numberSign = regexp.MustCompile(`^#\d`)

func checkSpelling(n *yaml.Node) error {
	switch {
	case n.Kind == yaml.AliasNode:
		return at(n, "aliases are not supported: put text that starts with * in quotes")
	case n.Kind == yaml.MappingNode && len(n.Content) > 0 && n.Content[0].Kind == yaml.MappingNode:
		return at(n, "put text that starts with {{ in quotes")
	case n.Kind == yaml.ScalarNode && n.Style == 0 && numberSign.MatchString(n.LineComment):
		return at(n, "a # starts a comment, so only %q would be read: put the whole text in quotes, or a space after the #", n.Value)
	}
	for _, child := range n.Content {
		if err := checkSpelling(child); err != nil {
			return err
		}
	}
	return nil
}

// withLowerKeys returns the text with the recipe's own keys in lower case, and every line where it was.
func withLowerKeys(text []byte, root *yaml.Node) []byte {
	mappings := []*yaml.Node{root}
	for _, step := range stepNodes(root) {
		mappings = append(mappings, step, member(step, "target"), member(step, "to"), member(step, "check"), member(step, "did"))
		mappings = append(mappings, member(step, "links").Content...)
	}
	lines := strings.Split(string(text), "\n")
	for _, mapping := range mappings {
		for pair := range slices.Chunk(pairsOf(mapping), 2) {
			key := pair[0]
			if lower := strings.ToLower(key.Value); lower != key.Value && key.Line <= len(lines) {
				line := []rune(lines[key.Line-1])
				start := min(key.Column-1, len(line))
				lines[key.Line-1] = string(line[:start]) + strings.Replace(string(line[start:]), key.Value, lower, 1)
			}
		}
	}
	return []byte(strings.Join(lines, "\n"))
}

// stepNodes returns the nodes of all steps, in the order of [Recipe.AllSteps].
func stepNodes(holder *yaml.Node) (nodes []*yaml.Node) {
	for _, step := range slices.Concat(member(holder, "steps").Content, member(holder, "else").Content) {
		nodes = append(append(nodes, step), stepNodes(step)...)
	}
	return nodes
}

// nodeWith returns the first node within another that has a text, or else that other one.
func nodeWith(text string, within *yaml.Node) *yaml.Node {
	for _, child := range within.Content {
		if found := nodeWith(text, child); found.Value != "" && strings.Contains(text, found.Value) && (found.Value == text || strings.Contains(found.Value, "{{")) {
			return found
		}
	}
	return within
}

func pairsOf(n *yaml.Node) []*yaml.Node {
	if n.Kind != yaml.MappingNode {
		return nil
	}
	return n.Content
}

// member returns the value at key, or an empty one on the mapping's own line.
func member(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(pairsOf(mapping), 2) {
		if strings.EqualFold(pair[0].Value, key) {
			return pair[1]
		}
	}
	return &yaml.Node{Line: mapping.Line}
}

func at(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", n.Line, fmt.Sprintf(format, args...))
}
