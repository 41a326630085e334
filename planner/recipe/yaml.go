package recipe

import (
	"bytes"
	"errors"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/graphrun/graphrun/internal/shape"
)

// YAML writes the recipe in today's version, a target to a line.
func (r *Recipe) YAML() ([]byte, error) {
	own := *r.Upgraded()
	own.Name, own.Files = "", nil // they are no keys of its file
	var document yaml.Node
	if err := yaml.Unmarshal(shape.Encode(own), &document); err != nil { // JSON is YAML, and keeps the order
		return nil, err
	}
	restyle(document.Content[0], "")
	var b bytes.Buffer
	encoder := yaml.NewEncoder(&b)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(&document), encoder.Close())
	return b.Bytes(), err
}

func restyle(n *yaml.Node, key string) {
	if n.Style = 0; slices.Contains([]string{"target", "to", "args", "with", "check", "did", "secrets", "schema", "fields item"}, key) && n.Kind != yaml.ScalarNode && member(n, "fields").Kind == 0 {
		n.Style = yaml.FlowStyle
	}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 1 {
			restyle(child, n.Content[i-1].Value)
		} else {
			restyle(child, key+" item")
		}
	}
}
