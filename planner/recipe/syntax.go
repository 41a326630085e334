package recipe

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	goccy "github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/parser"
	"go.yaml.in/yaml/v3"
)

// A YAML parser stops where it can no longer go on, and that is often not where the slip is. If line 80 has a space too many,
// it may blame line 79 or 81, and a quote that is left open shows only at the next quote. So the slip is found by trial:
// each line near that place is repaired in the usual ways, and the repair that gets the parser furthest names the line.
// The repaired text is then read on, so that one slip does not hide the other mistakes. It is never run.

// mostTrialBytes bounds the text that is parsed in the search for slips.
const mostTrialBytes = 4 << 20

// readYAML returns the root of a text, and the mistakes in its syntax. The root is nil if one of them could not be repaired.
func readYAML(text string) (root *yaml.Node, found mistakes) {
	s := slipSearch{lines: strings.Split(text, "\n")}
	for {
		root, second, err := parseDocuments(s.lines)
		if second != nil {
			found.at(second, "a second document starts at this ---, and a file holds one recipe")
		}
		if err == nil {
			return root, found
		}
		stop := stopOf(s.lines, err)
		best, isFound := s.bestRepair(stop)
		if !isFound {
			found.add(stop, "this is not YAML (%s): look at the indentation, the quotes and the brackets here and in the line above", reasonOf(err))
			return nil, found
		}
		found.add(best.line, "%s", best.slip)
		s.lines[best.line-1] = best.text
	}
}

// parseDocuments returns the root of the first document, and any further document that is not empty.
func parseDocuments(lines []string) (root, second *yaml.Node, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(strings.Join(lines, "\n")))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return &yaml.Node{}, nil, nil
		case errors.Is(err, io.EOF):
			return root, nil, nil
		case err != nil:
			return nil, nil, err
		case document.Content[0].Tag == "!!null":
		case root != nil:
			return root, &document, nil
		default:
			root = document.Content[0]
		}
	}
}

var libraryError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

func reasonOf(err error) string { return libraryError.FindStringSubmatch(err.Error())[2] }

// stopOf returns the line at which a text stops being YAML. The library that reads recipes names only the start of the enclosing
// block, so a second one is asked. That one reads no values, since it would read some differently: it drops the tab in a text.
func stopOf(lines []string, err error) int {
	line, _ := strconv.Atoi(libraryError.FindStringSubmatch(err.Error())[1])
	_, err = parser.ParseBytes([]byte(strings.Join(lines, "\n")), 0)
	if placed, isPlaced := errors.AsType[goccy.Error](err); isPlaced && placed.GetToken() != nil {
		line = placed.GetToken().Position.Line
	}
	return min(max(line, 1), len(lines))
}

type slipSearch struct {
	lines []string
	spent int // bytes that have been parsed
}

// A trial is a repair with what came of it.
type trial struct {
	repair
	// reach is the line at which the parser then stops, or one past the end.
	reach int
	// misfits counts the keys and values that are then out of place, and widths the different indentations.
	misfits, widths int
}

func (t trial) rank() []int { return []int{-t.reach, t.misfits, t.widths, indentOf(t.text) % 2} }

func (s *slipSearch) bestRepair(stop int) (_ repair, isFound bool) {
	var trials []trial
	for _, r := range repairsNear(s.lines, stop) {
		if s.spent > mostTrialBytes {
			return repair{}, false
		}
		if tried := s.try(r); tried.reach > stop && tried.reach > r.line+1 {
			trials = append(trials, tried)
		}
	}
	if len(trials) == 0 {
		return repair{}, false
	}
	return slices.MinFunc(trials, func(a, b trial) int { return slices.Compare(a.rank(), b.rank()) }).repair, true
}

func (s *slipSearch) try(r repair) trial {
	lines := slices.Clone(s.lines)
	lines[r.line-1] = r.text
	t := trial{repair: r, reach: len(lines) + 2}
	widths := map[int]bool{}
	for _, line := range lines {
		s.spent += len(line) + 1
		if hasContent(line) {
			widths[indentOf(line)] = true
		}
	}
	t.widths = len(widths)

	root, _, err := parseDocuments(lines)
	if err != nil { // there is a later slip, or this one is still there
		t.reach = stopOf(lines, err)
		root, _, _ = parseDocuments(lines[:max(0, t.reach-2)])
	}
	if root != nil {
		_, d := decode(root)
		t.misfits = len(d.mistakes)
	}
	return t
}
