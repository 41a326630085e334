package approval

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/lexicon"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
)

// wordInName returns the words by which the name of a control says that it is risky, or "".
func wordInName(call executor.Resolved) string {
	hit := call.Hit
	switch {
	case onlyChooses(hit):
		return ""
	case hit.Role == "dialog":
		return lexicon.InQuestion(hit.Name)
	case hit.Role == "form":
		// A form with no button and no label is named by the segments of its address.
		return cmp.Or(lexicon.OnButton(hit.Name), lexicon.InPath(strings.ReplaceAll(hit.Name, " ", "/")))
	case hit.Role == "button" || hit.Role == "tool":
		return lexicon.OnButton(hit.Name)
	case hit.Role == "menuitem" || hit.Role == "link" && !isHeadline(call):
		return lexicon.OnMenuItem(hit.Name)
	case hit.Role == "link" && recordsPage.MatchString(cmp.Or(call.Link, call.Opens)):
		return lexicon.OnTitle(hit.Name)
	}
	return lexicon.OnLink(hit.Name)
}

// endsInID matches the address of one record, such as /issues/12 or /view?id=12.
var endsInID = regexp.MustCompile(`\d\w*(\.\w+)?/?(#.*)?$`)

// recordsPage matches an address that names one record and says nothing else. Whatever a script sends for it is judged as a change.
var recordsPage = regexp.MustCompile(`^[^?#]*/\d+/?$`)

// isHeadline reports whether a link's words may be the title of the page that it opens, as "Remove duplicates from a list" is.
// Such a link leads to another site, to one record, or to an address that spells the title.
func isHeadline(call executor.Resolved) bool {
	address := cmp.Or(call.Link, call.Opens)
	if address == "" {
		return false
	}
	page := weburl.Decoded(address[len(weburl.Origin(address)):])
	return !weburl.SameSite(address, call.URL) || endsInID.MatchString(page) || spells(page, call.Hit.Name)
}

// spells reports whether a path has most of a title's words.
func spells(path, title string) bool {
	path, all, found := words.Bare(path), strings.Fields(title), 0
	for _, word := range all {
		if strings.Contains(path, words.Bare(word)) {
			found++
		}
	}
	return 2*found > len(all)
}
