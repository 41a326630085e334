package executor

import (
	"context"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
)

// noteTokens remembers the tokens that one exchange with the driver has brought to light.
func (s *secretSites) noteTokens(order, raw []byte, hasSnapshot bool, credentials []conceal.Held) {
	s.witness.Asked(order)
	for _, token := range s.witness.Saw(raw, hasSnapshot, credentials) {
		if !slices.Contains(s.Tokens, token) {
			s.Tokens = append(slices.Clip(s.Tokens), token)
		}
	}
}

// withTokens puts today's tokens into an address such as /orders?sid={{*}}, which is how a recipe keeps one that had a session's token.
// They are taken from the current page's own address and links.
func (b *Browser) withTokens(ctx context.Context, address string) (string, error) {
	if !strings.Contains(address, template.AnyText) {
		return address, nil
	}
	if err := b.look(ctx, 0); err != nil {
		return "", err
	}
	site := b.snapshots.latest.URL
	if strings.Contains(address, "://") && !strings.HasPrefix(address, "/") {
		site = address
	}
	var known []string
	add := func(link string) {
		if link != "" && weburl.Origin(link) == weburl.Origin(site) { // a token never goes to another host than its own
			known = append(known, link)
		}
	}
	add(b.snapshots.latest.URL)
	for _, n := range b.snapshots.latest.Nodes {
		add(n.URL)
	}
	return conceal.Refill(address, known)
}
