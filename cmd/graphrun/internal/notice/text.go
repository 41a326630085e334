package notice

import (
	"cmp"
	"mime"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/nicholas-fedor/shoutrrr/pkg/types"

	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner"
)

var outcomes = map[planner.Status]string{planner.Passed: "Passed", planner.Failed: "Failed", planner.NeedsHumanReview: "Needs a person"}

// withSubject are the services that show a title apart from the message. A chat would only show the first line twice.
var withSubject = []string{"bark", "generic", "gotify", "join", "ntfy", "pushbullet", "pushover", "smtp"}

// mostDetails is the number of bytes that a notice's details are cut to. Some services take only shorter messages.
const mostDetails = 3000

var mostDetailsOf = map[string]int{"pushover": 600, "wecom": 1500}

// layOut returns a notice as the address's service takes it.
func (a Address) layOut(n Notice) (message string, options types.Params) {
	service, options := a.service(), types.Params{}
	title := outcomes[n.Status] + ": " + words.Cut(words.OneLine(inert(n.Job)), 120)
	details := words.Cut(inert(n.Details), cmp.Or(mostDetailsOf[service], mostDetails))
	message = strings.Join(slices.DeleteFunc([]string{title, details, n.Link}, func(part string) bool { return part == "" }), "\n\n")

	switch service {
	case "smtp": // shoutrrr writes both as they are
		title, message = mime.BEncoding.Encode("utf-8", title), longLine.ReplaceAllString(message, "$1\n")
	case "telegram":
		options["parsemode"] = "None"
	}
	if _, hasOwn := a.option("title", "subject"); !hasOwn && slices.Contains(withSubject, service) {
		options.SetTitle(title)
	}
	return message, options
}

var (
	// longLine finds where to break a line, since one in a mail has at most 998 bytes and a character up to 4.
	longLine = regexp.MustCompile(`([^\n]{200}[^\s]{0,40} ?)`)

	// A mention is @name in most chats. An e-mail address is none, unless it goes on with one of Discord's two words.
	mention = regexp.MustCompile(`(?i)(^|[^a-z0-9])@\b|@(?:everyone|here|[^\w\s])`)
	// A tag is how Slack, Teams and others write a mention or a link, as in <!channel>, and how HTML begins.
	tag = regexp.MustCompile(`<([^\s\d=])`)
)

// inert returns a page's text in a form that no chat takes for a mention, a tag, or a link with words of its own.
func inert(text string) string {
	const noWidth = "\u200b"
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, text)
	text = mention.ReplaceAllStringFunc(text, func(found string) string { return strings.ReplaceAll(found, "@", "@"+noWidth) })
	for tag.MatchString(text) { // the second < of <<b> is part of the first match
		text = tag.ReplaceAllString(text, "‹$1")
	}
	return strings.ReplaceAll(text, "](", "] (")
}
