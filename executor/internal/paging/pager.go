package paging

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/listing"
	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

// A Pager is the way from one page of a list to the next. Its zero value means that the call gave none.
type Pager struct {
	none    bool // the call says that one page is all that it wants
	scrolls bool
	finds   bool           // it takes whatever reads as a way on
	named   resolve.Target // the control, if it has one name on every page
	first   int            // the number on the control that leads to the second page, if the pages are numbered
}

// The words that "next" takes beside a target.
const (
	byScrolling = "scroll"
	byFinding   = "auto"
	notAtAll    = "none"
)

// PagerOf returns the pager that a call's "next" names. That is one of three words, or the role and the name of a control.
func PagerOf(next resolve.Target) Pager {
	switch next {
	case resolve.Target{}:
		return Pager{}
	case resolve.Target{Role: notAtAll}:
		return Pager{none: true}
	case resolve.Target{Role: byScrolling}:
		return Pager{scrolls: true}
	case resolve.Target{Role: byFinding}:
		return Pager{finds: true}
	}
	number, _ := strconv.Atoi(strings.TrimSpace(numberedPage.ReplaceAllString(next.Name, "$1")))
	return Pager{named: next, first: number}
}

// turns reports whether the pager is to be followed.
func (p Pager) turns() bool { return p != Pager{} && !p.none }

func (p Pager) String() string {
	switch {
	case p.none:
		return notAtAll
	case p.scrolls:
		return byScrolling
	case p.finds:
		return byFinding
	}
	return p.named.String()
}

var (
	numberedPage = regexp.MustCompile(`(?i)^(?:(?:go to )?page )?(\d+)$`)
	digits       = regexp.MustCompile(`\d+`)
	addedCount   = regexp.MustCompile(`\s*[(（][^()]*\d[^()]*[)）]$`)
	nextPage     = regexp.MustCompile(`(?i)^\W*((go to )?next( page)?|(load|show) more|older|(page )?suivante?|(página )?siguiente|(afficher|charger|voir) plus|(cargar|mostrar) más|mehr (laden|anzeigen)|(показать|загрузить) ещё|次へ|weiter|nächste( seite)?|далее|следующая( страница)?|вперёд|下一页|加载更多)\W*$|^[›»>]$`)
	previousPage = regexp.MustCompile(`(?i)^\W*(go to )?(previous|first) page\W*$`)
	wayBack      = regexp.MustCompile(`(?i)^\W*((go to )?prev(ious)?( page)?|newer|zurück|précédente?|anterior|назад|上一页)\W*$|` + leftArrow.String())
	leftArrow    = regexp.MustCompile(`(?i)^(icon: )?((chevron|arrow|angle|caret)[ _-]?)?left$|^[‹<←❮◀]$`)
	rightArrow   = regexp.MustCompile(`(?i)^(icon: )?((chevron|arrow|angle|caret)[ _-]?)?(right|forward|next)$|^[›>→❯▶]$`)
	formsWord    = regexp.MustCompile(`(?i)^(next|forward)$`)
	pointsOn     = regexp.MustCompile(`[›»>→❯▶]$`)
	pointsBack   = regexp.MustCompile(`^(«|<<)`) // a single arrow before words mostly leads out of the page, as in "← Back"
	saysPage     = regexp.MustCompile(`(?i)page|more|seite|plus|más|mehr|ещё|страница|页|更多`)
	pageNumber   = regexp.MustCompile(`(?i)[?&/](?:pg|paged?|page_?(?:no|num|number)|seite|pagina)[=/](\d+)`)
	// placeParameter matches the names under which an address says where in a list its page begins.
	placeParameter = regexp.MustCompile(`(?i)^(p|offset|start|skip)$`)
)

// withoutCount takes a count in brackets off a name such as "Load more (6 left)".
func withoutCount(name string) string { return addedCount.ReplaceAllString(name, "") }

// A wayOn leads to a list's next page. Its zero value means that the page offers none.
type wayOn struct {
	control *tree.Node
	// address is set where the page only names its next one, and has no control for it.
	address string
}

// An unclearPager is a control that may lead to more of a list, and is not sure enough to be pressed.
type unclearPager struct{ control string }

func (u unclearPager) Error() string {
	return u.control + ` may lead to more of it: give that as "next", or else "next": "none"`
}

// wayOn returns what leads on from the page that was read last. Where the named control is missing,
// any other way on is taken, so that a wrong name cannot make a list look shorter than it is.
func (p *traversal) wayOn(ctx context.Context) (wayOn, error) {
	named := p.Pager.withName(p.tab.Snapshot(), len(p.pages))
	usable := slices.DeleteFunc(slices.Clone(named), isSpent)
	if len(named) > 1 { // another list on the page may have the same pager
		own, err := p.own(ctx, named)
		if err != nil {
			return wayOn{}, err
		}
		if len(own) > 0 {
			usable = slices.DeleteFunc(own, isSpent)
		}
	}
	if len(usable) > 0 {
		return oneOf(usable)
	}
	if len(named) > 0 {
		return wayOn{}, nil
	}
	if next := p.shown.around.Next; next != "" {
		links := slices.DeleteFunc(slices.Clone(p.tab.Snapshot().Nodes), func(n *tree.Node) bool { return n.Role != "link" || n.URL != next || isSpent(n) })
		if len(links) == 0 {
			return wayOn{address: next}, nil
		}
		return oneOf(links)
	}
	return p.unnamedWayOn(ctx)
}

// unnamedWayOn looks for a control that leads on by its address, its words, its number or its arrow.
func (p *traversal) unnamedWayOn(ctx context.Context) (wayOn, error) {
	addressed, worded := waysOn(p.tab.Snapshot())
	addressed = append(addressed, p.buttonsForTheRest()...)
	numbered := numberedPages(p.tab.Snapshot(), len(p.pages)+1)
	// A button that only says "Next" may be a form's, unless the counter says that there is more.
	isShort := p.pages.Shortfall() != nil
	arrows, err := p.arrowsOn(ctx, isShort)
	if err != nil {
		return wayOn{}, err
	}
	candidates := slices.Concat(addressed, worded, numbered, arrows)
	// Beside a single arrow, a double one leads to the last page.
	hasSingleArrow := slices.ContainsFunc(candidates, func(n *tree.Node) bool { return rightArrow.MatchString(n.Label()) })
	own, err := p.own(ctx, slices.DeleteFunc(slices.Clone(p.tab.Snapshot().Nodes), func(n *tree.Node) bool {
		return !slices.Contains(candidates, n) || hasSingleArrow && n.Label() == "»" && !slices.Contains(addressed, n)
	}))
	if err != nil || len(own) == 0 {
		return wayOn{}, err
	}
	isSure := func(n *tree.Node) bool {
		return isShort || n.Role == "link" || saysPage.MatchString(n.Label()) || standsInBar(n)
	}
	isBareArrow := func(n *tree.Node) bool {
		return rightArrow.MatchString(n.Label()) && (isShort || !formsWord.MatchString(n.Label()))
	}
	for _, isOfKind := range []func(*tree.Node) bool{
		func(n *tree.Node) bool { return slices.Contains(addressed, n) },
		func(n *tree.Node) bool { return slices.Contains(worded, n) && isSure(n) },
		func(n *tree.Node) bool { return slices.Contains(numbered, n) && n.Role == "link" },
		func(n *tree.Node) bool { return slices.Contains(arrows, n) && isBareArrow(n) && p.Pager.finds },
		func(n *tree.Node) bool { return slices.Contains(numbered, n) && p.Pager.finds },
	} {
		if found := slices.DeleteFunc(slices.Clone(own), func(n *tree.Node) bool { return !isOfKind(n) }); len(found) > 0 {
			return oneOf(found)
		}
	}
	return wayOn{}, unclearPager{resolve.Identify(own[0]).String()}
}

// buttonsForTheRest returns the buttons of a form that ask for the list from just where the read has got to.
func (p *traversal) buttonsForTheRest() []*tree.Node {
	return slices.DeleteFunc(slices.Clone(p.tab.Snapshot().Nodes), func(n *tree.Node) bool {
		isItsLine := func(line listing.Line) bool {
			return line.Offset > 0 && line.Offset == p.pages.Len() && line.Text == n.Label()
		}
		return n.Role != "button" || isSpent(n) || !slices.ContainsFunc(p.shown.around.Lines, isItsLine)
	})
}

// arrowsOn returns the controls that point onward from the list. Unless its counter says that there is more, they must stand just after it.
func (p *traversal) arrowsOn(ctx context.Context, isShort bool) ([]*tree.Node, error) {
	arrows := controlsNamed(p.tab.Snapshot(), rightArrow)
	if len(p.pages) == 1 { // a list that has been turned has another pager
		arrows = append(arrows, controlsNamed(p.tab.Snapshot(), pointsOn)...)
	}
	if isShort {
		return arrows, nil
	}
	return p.justAfter(ctx, arrows)
}

func standsInBar(n *tree.Node) bool {
	return n.Closest(func(a *tree.Node) bool { return a.Is("navigation", "list") }) != nil
}

// own leaves out the controls that belong to an item, to another list, or to the chapters of a manual.
func (p *traversal) own(ctx context.Context, controls []*tree.Node) ([]*tree.Node, error) {
	return p.ownControls(ctx, controls, false)
}

// justAfter keeps the list's own controls that stand where its pager would.
func (p *traversal) justAfter(ctx context.Context, controls []*tree.Node) ([]*tree.Node, error) {
	return p.ownControls(ctx, controls, true)
}

func (p *traversal) ownControls(ctx context.Context, controls []*tree.Node, justAfter bool) ([]*tree.Node, error) {
	if len(controls) == 0 {
		return nil, nil
	}
	var refs []string
	for _, control := range controls {
		refs = append(refs, control.Ref)
	}
	r, err := protocol.OwnControls.Run(ctx, p.tab.Send, protocol.OwnControlsArgs{Refs: refs, JustAfter: justAfter})
	return slices.DeleteFunc(slices.Clone(controls), func(n *tree.Node) bool { return !slices.Contains(r.Refs, n.Ref) }), err
}

// beginsLate reports whether the page shows that the list has earlier pages than this one.
func (p *traversal) beginsLate(ctx context.Context) (bool, error) {
	if count := p.pages[0].Count; count.From > 0 || count.Page > 0 {
		return p.pages.BeginLate(), nil
	}
	if p.shown.around.HasPrevious {
		return true, nil
	}
	here := p.tab.Snapshot().URL
	earlier, err := p.own(ctx, slices.DeleteFunc(slices.Clone(p.tab.Snapshot().Nodes), func(n *tree.Node) bool {
		isEarlier := pageOf(n.URL) > 0 && pageOf(n.URL) < pageOf(here) && pageNumber.MatchString(n.URL)
		return !n.Is("link", "button") || isSpent(n) || n.URL == here || !isEarlier && !previousPage.MatchString(n.Label())
	}))
	if err != nil || len(earlier) > 0 {
		return err == nil, err
	}
	earlier, err = p.justAfter(ctx, signsOfEarlierPages(p.tab.Snapshot()))
	return len(earlier) > 0, err
}

// signsOfEarlierPages returns a pager's first number if a later one is marked as current. With no such mark, it returns the ways back.
func signsOfEarlierPages(s *tree.Snapshot) []*tree.Node {
	for _, n := range s.Nodes {
		if number := numberedPage.FindStringSubmatch(n.Label()); number != nil && n.Has("current") {
			if number[1] == "1" {
				return nil
			}
			return slices.DeleteFunc(controlsNamed(s, numberedPage), func(n *tree.Node) bool { return digits.FindString(n.Label()) != "1" })
		}
	}
	// A button that only says "Previous" may be a form's.
	worded := slices.DeleteFunc(controlsNamed(s, wayBack), func(n *tree.Node) bool { return !standsInBar(n) })
	ways := slices.Concat(worded, controlsNamed(s, leftArrow), controlsNamed(s, pointsBack))
	return slices.DeleteFunc(ways, func(n *tree.Node) bool { return n.URL == s.URL })
}

// withName returns the controls with the pager's name. A count in it, as in "Show 20 more", may differ.
func (p Pager) withName(now *tree.Snapshot, turns int) []*tree.Node {
	if p.named.Role == "" {
		return nil
	}
	form := func(name string) string { return words.Fold(digits.ReplaceAllString(withoutCount(name), "0")) }
	number := strconv.Itoa(p.first + turns - 1)
	found := slices.DeleteFunc(slices.Clone(now.Nodes), func(n *tree.Node) bool {
		isControl := n.Role == p.named.Role || n.Actionable() && !n.IsField()
		return n.Ref == "" || !isControl || form(n.Label()) != form(p.named.Name) || p.first > 0 && digits.FindString(n.Label()) != number
	})
	if p.first > 0 { // a row may have a link with the same number
		return slices.DeleteFunc(found, func(n *tree.Node) bool { return !standsAmongNumbers(n) })
	}
	if own := slices.DeleteFunc(slices.Clone(found), func(n *tree.Node) bool { return n.Role != p.named.Role }); len(own) > 0 {
		return own
	}
	return found
}

func standsAmongNumbers(n *tree.Node) bool {
	before, _ := strconv.Atoi(digits.FindString(n.Label()))
	near := n.Snapshot.Nodes[max(0, n.Index-4):n.Index]
	inTable := n.Closest(func(a *tree.Node) bool { return a.Role == "row" && len(a.Children) > 1 && a.Size > 60 }) != nil
	return !inTable && slices.ContainsFunc(near, func(other *tree.Node) bool {
		return other.Size < 40 && slices.Contains(digits.FindAllString(other.Name, -1), strconv.Itoa(before-1))
	})
}

func isSpent(n *tree.Node) bool {
	return n.Closest(func(a *tree.Node) bool { return a.Has("disabled") }) != nil || !n.Actionable()
}

// oneOf allows a pager above the list and one below it. More controls than that belong to the items.
func oneOf(controls []*tree.Node) (wayOn, error) {
	last := controls[len(controls)-1]
	leadsElsewhere := func(n *tree.Node) bool { return n.URL == "" || n.URL != last.URL }
	if len(controls) > 2 && slices.ContainsFunc(controls, leadsElsewhere) {
		return wayOn{}, unclearPager{fmt.Sprintf("one of %d controls like %s", len(controls), resolve.Identify(last))}
	}
	return wayOn{control: last}, nil
}

// waysOn returns the links whose addresses are the next page's, and the controls that say "next".
func waysOn(s *tree.Snapshot) (addressed, worded []*tree.Node) {
	var further []*tree.Node
	for _, n := range s.Nodes {
		switch {
		case !n.Is("link", "button") || n.Ref == "" || isSpent(n) || n.URL == s.URL && !strings.Contains(n.URL, "#"):
		case pageOf(n.URL) == pageOf(s.URL)+1 && n.Size < 24:
			addressed = append(addressed, n)
		case nextPage.MatchString(withoutCount(n.Label())) && pageOf(n.URL) <= pageOf(s.URL)+1:
			worded = append(worded, n)
		case n.Size < 24 && stepTo(n.URL, s.URL) > 0:
			further = append(further, n)
		}
	}
	if len(addressed)+len(worded) == 0 && len(further) > 0 {
		nearest := slices.MinFunc(further, func(a, b *tree.Node) int { return stepTo(a.URL, s.URL) - stepTo(b.URL, s.URL) })
		addressed = []*tree.Node{nearest}
	}
	return addressed, worded
}

// stepTo returns how far an address lies beyond this page in the same list, as ?offset=40 lies 20 beyond ?offset=20. Any other gives 0.
func stepTo(address, here string) int {
	to, errTo := url.Parse(address)
	from, errFrom := url.Parse(here)
	if errTo != nil || errFrom != nil || to.Host != from.Host || to.Path != from.Path {
		return 0
	}
	const longestPage = 1000
	step := 0
	for name, values := range to.Query() {
		now, err := strconv.Atoi(values[0])
		before, _ := strconv.Atoi(from.Query().Get(name))
		switch {
		case values[0] == from.Query().Get(name):
		case err != nil || !placeParameter.MatchString(name):
			return 0
		case name == "p" && now != max(before, 1)+1: // it may as well be the number of a post
			return 0
		case now-before > longestPage: // it may as well be a year
			return 0
		default:
			step = now - before
		}
	}
	return max(0, step)
}

// numberedPages returns the controls of a pager that bear a page's number.
func numberedPages(s *tree.Snapshot, number int) []*tree.Node {
	return slices.DeleteFunc(slices.Clone(s.Nodes), func(n *tree.Node) bool {
		if !n.Is("link", "button") || n.Label() != strconv.Itoa(number) || isSpent(n) || n.URL == s.URL || pageOf(s.URL) >= number {
			return true
		}
		if n.Role == "link" && !strings.Contains(n.URL, "#") {
			return !standsAmongNumbers(n) || !followsCurrentPage(n, number)
		}
		isFootnote := n.Role == "link" && !strings.HasSuffix(n.URL, "#")
		return isFootnote || !standsAmongNumbers(n) || !standsInBar(n)
	})
}

// followsCurrentPage tells a pager's links from a row of filters, such as for 1 to 5 stars. In a pager, the number before leads nowhere else.
func followsCurrentPage(link *tree.Node, number int) bool {
	return !slices.ContainsFunc(link.Snapshot.Nodes[max(0, link.Index-4):link.Index], func(n *tree.Node) bool {
		isMarked := n.Closest(func(a *tree.Node) bool { return a.Has("current") || a.Has("selected") }) != nil
		return n.Role == "link" && n.Label() == strconv.Itoa(number-1) && n.URL != n.Snapshot.URL && !isMarked
	})
}

func controlsNamed(s *tree.Snapshot, name *regexp.Regexp) []*tree.Node {
	return slices.DeleteFunc(slices.Clone(s.Nodes), func(n *tree.Node) bool {
		return !n.Is("link", "button") || isSpent(n) || !name.MatchString(n.Label())
	})
}

// HasNextPage reports whether a page has a control that leads to the next page of a list.
func HasNextPage(s *tree.Snapshot) bool {
	addressed, worded := waysOn(s)
	return len(addressed)+len(worded)+len(numberedPages(s, 2)) > 0
}

func pageOf(address string) int {
	number := 1
	if m := pageNumber.FindStringSubmatch(address); m != nil {
		number, _ = strconv.Atoi(m[1])
	}
	return number
}
