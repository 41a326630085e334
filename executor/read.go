package executor

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

// The tools that return a page's data exactly, with no model.

func (p *passage) readText(ctx context.Context) error {
	t := &p.args.Target
	if err := p.look(ctx, 0); err != nil {
		return err
	}
	var node *tree.Node
	var text string
	var err error
	if slices.Contains([]string{"label", "text", "row", "heading", "cell", "term"}, t.Role) && t.Name != "" {
		if err := p.Await(ctx, Condition{Text: t.Name}, namedWait); err != nil {
			return err
		}
		node, text, err = resolve.Beside(t.Target, p.args.Column, p.now)
	} else {
		var matches []resolve.Match
		if matches, err = p.locate(ctx, []*target{t}); err == nil {
			node = matches[0].Node
			text, err = resolve.TextOf(node, p.args.Column)
		}
	}
	if err != nil {
		return err
	}
	if err := p.admit(ctx, resolve.Match{Node: node}); err != nil {
		return err
	}
	p.outcome.add(Informational, "read %q", words.Cut(text, 200))
	p.outcome.Data, err = json.Marshal(text)
	return err
}

func (p *passage) readTable(ctx context.Context) error {
	t := &p.args.Target
	if !t.given() {
		t.Role = "table"
	}
	if err := p.look(ctx, 0); err != nil {
		return err
	}
	// A table is the same one on its next page, whatever has changed around it.
	if meant := p.meantBy(t.Ref); meant != nil && meant.IsTable() {
		t.node = resolve.SameTable(meant, p.now)
	}
	matches, err := p.locate(ctx, []*target{t})
	if err == nil {
		err = p.admit(ctx, matches...)
	}
	if err != nil {
		return err
	}
	r, err := p.op(ctx, "table", object{"ref": matches[0].Node.Ref})
	if err != nil {
		return err
	}
	if r.Table == nil || len(r.Table.Grid) == 0 {
		return errors.New("that is not a table, or it has no rows; read a list with a retrieval that has no calls")
	}
	data, count := r.Table.objects()
	p.outcome.Data = data
	p.outcome.Partial = r.Table.DeclaredRows > len(r.Table.Grid) || hasNextPage(p.now)
	p.outcome.add(Informational, "read %d rows", count)
	if p.outcome.Partial {
		p.outcome.add(Informational, "the table goes on: move to its next page and read again")
	}
	return nil
}

// A grid is a table's cells, with spans spelled out.
type grid struct {
	Grid         [][]string
	Headings     int // how many of the first rows are headings
	DeclaredRows int
}

// objects returns a JSON array of the rows, keyed by the headings in their order.
func (g *grid) objects() (json.RawMessage, int) {
	keys := g.keys()
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	write := func(before, text string) {
		b.WriteString(before)
		_ = encoder.Encode(text) // a string always encodes
		b.Truncate(b.Len() - 1)  // its line end
	}
	count := 0
	b.WriteByte('[')
	for _, row := range g.Grid[g.Headings:] {
		if strings.Join(row, "") == "" {
			continue
		}
		if count++; count > 1 {
			b.WriteByte(',')
		}
		row = append(row, make([]string, len(keys)-len(row))...)
		for i, before := 0, "{"; i < len(keys); i, before = i+1, "," {
			write(before, keys[i])
			write(":", row[i])
		}
		b.WriteByte('}')
	}
	b.WriteByte(']')
	return b.Bytes(), count
}

func (g *grid) keys() []string {
	keys := make([]string, len(slices.MaxFunc(g.Grid, func(a, b []string) int { return len(a) - len(b) })))
	for i := range keys {
		var parts []string
		for _, row := range g.Grid[:g.Headings] {
			if i < len(row) && row[i] != "" {
				parts = append(parts, row[i])
			}
		}
		name := cmp.Or(strings.Join(slices.Compact(parts), " "), fmt.Sprintf("column %d", i+1))
		key := name
		for n := 2; slices.Contains(keys, key); n++ {
			key = fmt.Sprintf("%s %d", name, n)
		}
		keys[i] = key
	}
	return keys
}

var nextPage = regexp.MustCompile(`(?i)^\W*((go to )?next( page)?|(load|show) more|older|weiter|nächste( seite)?|далее|следующая( страница)?|вперёд|下一页|加载更多)\W*$|^[›»>]$`)

func hasNextPage(s *tree.Snapshot) bool {
	return slices.ContainsFunc(s.Nodes, func(n *tree.Node) bool {
		if !n.Is("link", "button") || n.Ref == "" || n.Has("disabled") {
			return false
		}
		return nextPage.MatchString(n.Label()) || n.Size < 12 && pageOf(n.URL) > pageOf(s.URL)
	})
}

var pageNumber = regexp.MustCompile(`(?i)[?&/]page[=/](\d+)`)

func pageOf(address string) int {
	number := 1
	if m := pageNumber.FindStringSubmatch(address); m != nil {
		number, _ = strconv.Atoi(m[1])
	}
	return number
}
