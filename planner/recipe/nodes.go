package recipe

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// These functions find the place of a recipe's parts among the nodes of its file.

// stepNodes returns the nodes of all steps, in the order of [Recipe.AllSteps].
func stepNodes(holder *yaml.Node) (nodes []*yaml.Node) {
	for _, step := range slices.Concat(itemsOf(member(holder, "steps")), itemsOf(member(holder, "else"))) {
		nodes = append(append(nodes, step), stepNodes(step)...)
	}
	return nodes
}

// ownTexts returns the single values within a node. It leaves out those of the steps that the node holds.
func ownTexts(n *yaml.Node) (texts []*yaml.Node) {
	if n.Kind == yaml.ScalarNode {
		return []*yaml.Node{n}
	}
	for _, item := range itemsOf(n) {
		texts = append(texts, ownTexts(item)...)
	}
	for pair := range slices.Chunk(pairsOf(n), 2) {
		if key := strings.ToLower(pair[0].Value); key != "steps" && key != "else" {
			texts = append(texts, ownTexts(pair[1])...)
		}
	}
	return texts
}

// nodeWith returns the node within another that has a text, or else that other one.
func nodeWith(text string, within *yaml.Node) *yaml.Node {
	texts := ownTexts(within)
	if i := slices.IndexFunc(texts, func(n *yaml.Node) bool { return n.Value == text }); i >= 0 {
		return texts[i]
	}
	return within
}

func itemsOf(n *yaml.Node) []*yaml.Node {
	if n.Kind != yaml.SequenceNode {
		return nil
	}
	return n.Content
}

func pairsOf(n *yaml.Node) []*yaml.Node {
	if n.Kind != yaml.MappingNode {
		return nil
	}
	return n.Content
}

// member returns the value at a key, or an empty one on the mapping's own line.
func member(mapping *yaml.Node, key string) *yaml.Node {
	_, value := pairOf(mapping, key)
	return value
}

// keyOf returns the node of a key, which may stand a line above its value.
func keyOf(mapping *yaml.Node, key string) *yaml.Node {
	node, _ := pairOf(mapping, key)
	return node
}

func pairOf(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for pair := range slices.Chunk(pairsOf(mapping), 2) {
		if strings.EqualFold(pair[0].Value, name) {
			return pair[0], pair[1]
		}
	}
	missing := &yaml.Node{Line: mapping.Line}
	return missing, missing
}
