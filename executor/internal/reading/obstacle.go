package reading

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/go-shiori/dom"
	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

// ErrConsentWall means that a notice hides the page, and code knows no way to decline it.
var ErrConsentWall = errors.New("a consent notice hides the page")

// A page that says more than this many bytes is not a notice, whatever words it uses.
const longestNotice = 1500

var (
	challengeMarkup = `.g-recaptcha, .h-captcha, .cf-turnstile, #challenge-form, #challenge-running, [class*=anomaly-modal], ` +
		`form[action*=captcha], #captcha-form, #b_captcha, #px-captcha, altcha-widget, iframe[src*="captcha-delivery"]`
	challengeWords = regexp.MustCompile(`(?i)unusual traffic|automated (queries|requests)|(verify|confirm|prove)\w* (that )?you(.re| are) (a )?(human|not a (ro)?bot)|` +
		`are you a (robot|human)|not a robot|checking your browser|just a moment\.\.\.|(solve|complete|enter) (the|this) (following )?(captcha|challenge)|` +
		`^(captcha|access denied|attention required|verification required)|you have been blocked|安全验证|人机验证|访问异常|вы не робот|kein roboter`)
	paywallWords = regexp.MustCompile(`(?i)(subscribe|sign in|log in|register)( \w+){0,3} to (continue|keep|read|unlock)|(for|to) (paid )?(subscribers|members) only|` +
		`only (available )?(for|to) (paid )?subscribers|subscribers?.only|(reached|used) your (\w+ ){0,3}(limit|free articles)|` +
		`(订阅|付费|登录)后.{0,6}(阅读|查看)|mit (einem )?abo weiterlesen|nur für abonnenten|только (для )?подписчик`)
	paywallMarkup = regexp.MustCompile(`(?i)"isAccessibleForFree"\s*:\s*"?false`)
	shellWords    = regexp.MustCompile(`(?i)^\W*(loading|redirecting|please wait|加载中|загрузка|wird geladen)?\W*$|(enable|requires?|turn on) javascript|javascript is (disabled|required)`)
	consentWords  = regexp.MustCompile(`(?i)cookie|consent|your privacy|personal data|our (\d+ )?partners|einwillig|datenschutz|隐私|куки|персональных данных`)
	consentButton = regexp.MustCompile(`(?i)^(i )?(accept|agree|allow|consent|reject|decline|refuse|deny|disagree|continue without|no,? thanks)|(necessary|essential)|akzeptieren|zustimmen|ablehnen|同意|接受|拒绝|принять|отклонить`)
)

// Blocked returns an error if the site refused a robot, by its status or with a challenge.
func Blocked(status int, doc *html.Node, s *tree.Snapshot) error {
	if slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests, http.StatusUnavailableForLegalReasons}, status) {
		return fmt.Errorf("blocked with HTTP %d", status)
	}
	if s.Root().Size > longestNotice {
		return nil
	}
	// A challenge beside other fields guards a form, not the page.
	challenged := dom.QuerySelector(doc, challengeMarkup) != nil && dom.QuerySelector(doc, "textarea:not([name*=captcha]), input[type=email]") == nil
	if challenged || challengeWords.MatchString(s.Title) || challengeWords.MatchString(s.Root().Text()) {
		return errors.New("blocked by a CAPTCHA or a check for robots")
	}
	return nil
}

// Obstacle returns what keeps a page from being read, or nil. The article may be nil.
func Obstacle(status int, doc *html.Node, s *tree.Snapshot, article *Article) error {
	if err := Blocked(status, doc, s); err != nil {
		return err
	}
	if status >= http.StatusBadRequest {
		return fmt.Errorf("HTTP %d %s", status, http.StatusText(status))
	}
	region := mainRegion(s)
	own := ownText(region)
	if notice := consentNotice(s); notice != nil {
		const teaser = 300
		beneath := article != nil && !isConsentText(article.Text, notice)
		if region.Holds(notice) {
			own -= ownText(notice)
		}
		if !beneath && own < teaser {
			return ErrConsentWall
		}
	}
	if article != nil {
		own = len(article.Text)
	}
	if own <= longestNotice {
		marked := slices.ContainsFunc(dom.QuerySelectorAll(doc, `script[type="application/ld+json"]`), func(n *html.Node) bool {
			return paywallMarkup.MatchString(dom.TextContent(n))
		})
		if marked || slices.ContainsFunc(s.Nodes, func(n *tree.Node) bool { return !isFurniture(n) && paywallWords.MatchString(n.Name) }) {
			return errors.New("a paywall or a sign-in hides the page")
		}
	}
	const shortestPage = 200
	if s.Root().Size < shortestPage && shellWords.MatchString(s.Root().Text()) {
		return errors.New("the page is an empty shell")
	}
	return nil
}

// mainRegion returns the article with the page's title, or else the main landmark, or else the page.
func mainRegion(s *tree.Snapshot) *tree.Node {
	region := s.Root()
	for _, n := range s.Nodes {
		if n.Role == "main" {
			region = n
		}
		if n.Role != "heading" || n.Level != 1 {
			continue
		}
		if article := n.Closest(func(a *tree.Node) bool { return a.Role == "article" }); article != nil {
			return article
		}
	}
	return region
}

// consentNotice returns the element that asks for consent, or nil.
func consentNotice(s *tree.Snapshot) *tree.Node {
	for _, n := range s.Nodes {
		if !n.Is("button", "link") || n.Size > 60 || !consentButton.MatchString(n.Label()) {
			continue
		}
		notice := n.Parent.Closest(func(a *tree.Node) bool { return a.Size > n.Size+60 || a.Parent == nil })
		if frame := n.Closest(func(a *tree.Node) bool { return a.IsDialog() || a.Role == "iframe" }); frame != nil {
			notice = frame
		}
		if notice.Size < 4*longestNotice && consentWords.MatchString(notice.Text()) && (n.Role == "button" || notice.Size < longestNotice) {
			return notice
		}
	}
	return nil
}

// isConsentText reports whether what was taken for the article is the notice itself.
func isConsentText(text string, notice *tree.Node) bool {
	const sample = 60
	middle := words.Fold(text)
	middle = middle[len(middle)/2:]
	return strings.Contains(words.Fold(notice.Text()), middle[:min(sample, len(middle))])
}

// ownText counts the bytes under n that are neither links nor the site's furniture.
func ownText(n *tree.Node) int {
	size := 0
	for d, text := range n.Texts() {
		if !isFurniture(d) && d.Closest((*tree.Node).IsControl) == nil {
			size += len(text)
		}
	}
	return size
}

func isFurniture(n *tree.Node) bool {
	return n.Closest(func(a *tree.Node) bool { return a.Is("navigation", "banner", "contentinfo", "complementary") }) != nil
}
