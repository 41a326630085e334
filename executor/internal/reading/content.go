package reading

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/go-shiori/dom"
	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

// A content is the part of a page that is read. Readability only says where it is: its own
// copy lacks the headings, lists and tables that have many links, and the replies of a thread.
type content struct {
	root *html.Node
	// core is the smallest element that holds all that Readability chose. It is root, or inside it.
	core *html.Node
	// chosen has the elements that Readability chose, and those that hold them.
	chosen map[*html.Node]bool
	// isStory is true if the page calls itself an article. Only then are its comments left out.
	isStory, hasComments bool
	// isDeclared is true if its metadata say so.
	isDeclared bool

	title, byline, published string
}

var (
	storyType  = regexp.MustCompile(`"@type"\s*:\s*\[?\s*"\w*(Article|BlogPosting)"`)
	threadType = regexp.MustCompile(`"@type"\s*:\s*\[?\s*"(DiscussionForumPosting|QAPage)"`)
)

const (
	unread = `script, style, noscript, template, svg, iframe, select, textarea, [hidden]:not([hidden=until-found]), [style*="display:none"], [style*="display: none"]`
	// numberKey is the attribute by which an element of Readability's copy is found in the page.
	numberKey = "data-graphrun-number"
)

// findContent returns nil if Readability finds nothing. It changes doc.
func findContent(doc *html.Node, address *url.URL) *content {
	body := dom.QuerySelector(doc, "body")
	if body == nil {
		return nil
	}
	dom.RemoveNodes(dom.QuerySelectorAll(body, "*"), isNotice)
	elements := dom.QuerySelectorAll(body, "*")
	for i, n := range elements {
		dom.SetAttribute(n, numberKey, strconv.Itoa(i))
	}
	scored := dom.Clone(doc, true)
	dom.RemoveNodes(dom.QuerySelectorAll(scored, "body *"), isComments)
	found, err := readability.FromDocument(scored, address)
	if err != nil || found.Node == nil {
		return nil
	}
	c := &content{chosen: map[*html.Node]bool{}, title: found.Title(), byline: words.OneLine(found.Byline())}
	c.isDeclared, c.isStory = kindOf(doc)
	if published, err := found.PublishedTime(); err == nil {
		c.published = published.Format("2006-01-02")
	}
	for n := range found.Node.Descendants() {
		if !isText(n) {
			continue
		}
		numbered := closest(n, func(a *html.Node) bool { return dom.HasAttribute(a, numberKey) })
		if numbered == nil {
			continue
		}
		if i, err := strconv.Atoi(dom.GetAttribute(numbered, numberKey)); err == nil && i >= 0 && i < len(elements) {
			c.choose(elements[i])
		}
	}
	if c.core == nil {
		c.choose(body)
	}
	if c.isStory {
		c.openTabs()
	}
	dom.RemoveNodes(dom.QuerySelectorAll(body, unread), nil)
	c.root = c.rootIn(body)
	if c.isStory {
		dom.RemoveNodes(dom.QuerySelectorAll(body, "*"), func(n *html.Node) bool {
			goes := !c.chosen[n] && isComments(n)
			c.hasComments = c.hasComments || goes && measure(n).all >= shortestParagraph
			return goes
		})
	}
	return c
}

func (c *content) choose(n *html.Node) {
	c.core = around(cmp.Or(c.core, n), n)
	for ; n != nil && !c.chosen[n]; n = n.Parent {
		c.chosen[n] = true
	}
}

// openTabs keeps the text of every tab within an article, such as the steps for each operating system.
func (c *content) openTabs() {
	for _, panel := range dom.QuerySelectorAll(c.core, "[role=tabpanel]") {
		dom.RemoveAttribute(panel, "hidden")
		dom.RemoveAttribute(panel, "style")
		c.choose(panel)
		for _, n := range dom.QuerySelectorAll(panel, "*") {
			c.choose(n)
		}
	}
}

// rootIn widens the core to what the page marks as its article or its main part.
func (c *content) rootIn(body *html.Node) *html.Node {
	main := closest(c.core, isMain)
	article := closest(c.core, isArticle)
	switch {
	case !c.isStory:
		return cmp.Or(main, body)
	case !c.isDeclared: // it may be an offer, whose price stands beside its text
		return cmp.Or(main, article, body)
	}
	return cmp.Or(article, main, around(c.core, cmp.Or(dom.QuerySelector(body, "h1"), c.core)))
}

func isArticle(n *html.Node) bool { return n.Data == "article" }

func isMain(n *html.Node) bool { return n.Data == "main" || dom.GetAttribute(n, "role") == "main" }

// kindOf reports whether the page's metadata call it an article, and whether they or its markup do.
// The markup does if the only article element outside the comments has the page's title.
func kindOf(doc *html.Node) (isDeclared, isStory bool) {
	var metadata strings.Builder
	for _, n := range dom.QuerySelectorAll(doc, `script[type="application/ld+json"]`) {
		metadata.WriteString(dom.TextContent(n))
	}
	if threadType.MatchString(metadata.String()) {
		return false, false
	}
	articles := slices.DeleteFunc(dom.QuerySelectorAll(doc, "article"), func(n *html.Node) bool { return closest(n, isComments) != nil })
	isDeclared = storyType.MatchString(metadata.String())
	return isDeclared, isDeclared || len(articles) == 1 && dom.QuerySelector(articles[0], "h1") != nil
}

// keepShown removes the text that the page does not show, unless Readability chose it: that may be a folded section.
// It reports whether any chosen text is shown. On an app's page, Readability may choose the texts of closed dialogs.
func (c *content) keepShown(s *tree.Snapshot) bool {
	const sample = 40
	shown, from, chosenShown, chosenHidden := lettersOf(s.Root().Text()), 0, 0, 0
	for _, n := range slices.Collect(c.root.Descendants()) {
		if !isText(n) {
			continue
		}
		letters := lettersOf(n.Data)
		opening := letters[:min(sample, len(letters))]
		at := strings.Index(shown[from:], opening) // both are in the same order, so it is usually near
		if at >= 0 {
			from += at
		} else {
			at = strings.Index(shown[:min(len(shown), from+sample)], opening)
			from = max(at, 0)
		}
		switch isChosen := c.chosen[n.Parent]; {
		case !isChosen && at < 0 && closest(n, isCode) == nil:
			n.Data = " "
		case isChosen && len(opening) == sample && at >= 0:
			chosenShown++
		case isChosen && len(opening) == sample:
			chosenHidden++
		}
	}
	return chosenShown > 0 || chosenHidden == 0
}

func isCode(n *html.Node) bool { return n.Data == "pre" }

var (
	furnitureRoles = []string{"navigation", "banner", "contentinfo", "complementary", "search", "menu", "toolbar"}
	furnitureName  = regexp.MustCompile(`(?i)(^|[\s_-])(nav(bar|box|igation)?|menu|sidebar|footer|breadcrumbs?|toc|share|social|related|editsection|ads?|newsletter)($|[\s_-])`)
)

// trim removes the page around the content. It returns the bytes of those links that it took for menus though nothing calls them so.
func (c *content) trim() (menus int) {
	var walk func(parent *html.Node, inCore, inMain bool)
	walk = func(parent *html.Node, inCore, inMain bool) {
		inCore, inMain = inCore || parent == c.core, inMain || isMain(parent) || isArticle(parent)
		// Links beside a story are teasers. On another page's main part, they may be what is sought.
		keepsLinks := inCore || inMain && !c.isStory || !c.isDeclared && closest(parent, isArticle) != nil
		for _, n := range dom.Children(parent) {
			isNamed := furnitureName.MatchString(dom.ClassName(n)) || !inMain && !inCore && furnitureName.MatchString(dom.ID(n))
			// Where a story has no paragraphs, Readability chooses the site's menu too.
			isMenu := c.isStory && !inMain && n.Data == "nav" && dom.QuerySelector(n, "article") == nil
			if c.chosen[n] && !isMenu && (!inCore || !isNamed) || n.Data == "h1" || !inCore && dom.QuerySelector(n, "h1") != nil {
				walk(n, inCore, inMain)
				continue
			}
			size := measure(n)
			isLinks := size.linked > size.all/2
			isMarked := n.Data == "nav" || n.Data == "aside" || slices.Contains(furnitureRoles, dom.GetAttribute(n, "role")) ||
				n.Parent.Data == "body" && (n.Data == "header" || n.Data == "footer")
			switch {
			case (isMarked || isNamed) && (isLinks || !inCore && !inMain):
				parent.RemoveChild(n)
			case !keepsLinks && isLinks && blocks[n.Data] && len(dom.QuerySelectorAll(n, "a")) > 2:
				menus += size.linked
				parent.RemoveChild(n)
			case !isCode(n):
				walk(n, inCore, inMain)
			}
		}
	}
	walk(c.root, false, false)
	return menus
}

func isText(n *html.Node) bool { return n.Type == html.TextNode && strings.TrimSpace(n.Data) != "" }

// closest returns the nearest element that matches, of n and those that hold it.
func closest(n *html.Node, matches func(*html.Node) bool) *html.Node {
	for n != nil && (n.Type != html.ElementNode || !matches(n)) {
		n = n.Parent
	}
	return n
}

// around returns the smallest element that holds both a and b.
func around(a, b *html.Node) *html.Node {
	return closest(a, func(outer *html.Node) bool {
		return closest(b, func(n *html.Node) bool { return n == outer }) != nil
	})
}
