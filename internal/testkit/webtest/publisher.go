package webtest

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

// A Publisher has articles on one topic, each behind the obstacle that its path names.
type Publisher struct {
	*sitetest.Site
	topic string
}

// Hit lists the publisher's page at path.
func (p *Publisher) Hit(path string) Hit {
	name, _, _ := strings.Cut(path[1:], "?")
	return Hit{URL: p.URL + path, Title: fmt.Sprintf("All about %s, part %d", p.topic, checksum(p.URL+name)), Snippet: "What is known of " + p.topic}
}

// checksum tells pages apart. Two hits with one title and snippet would count as one result.
func checksum(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }

const notice = `<p>We and our 812 partners use cookies to store and access personal data on your device, for advertising, measurement and audience research.</p>`

// NewPublisher starts a publisher on a host of its own. Declining a notice is recorded for Did.
func NewPublisher(t testing.TB, topic string) *Publisher {
	p := &Publisher{Site: sitetest.New(t, nil), topic: topic}
	for _, path := range []string{"/plain", "/other", "/after-meta", "/after-script"} {
		p.Page(path, p.page(p.article(path)))
	}
	// Behind a wall, the article is fetched only once the reader has chosen.
	walled := func(path, wall string) {
		p.Page(path+"/body", p.article(path))
		p.Page(path, p.page(`<div id=slot></div>`)+`<div id=wall style="position:fixed;inset:0;background:#fff">`+wall+`</div><script>
const choose = async (choice) => { await did(choice); slot.innerHTML = await (await fetch(location.pathname + '/body')).text(); wall.remove() };
onmessage = (e) => choose(e.data)</script>`)
	}
	walled("/onetrust", `<div id=onetrust-banner-sdk role=dialog>`+notice+`<button id=onetrust-accept-btn-handler onclick="choose('accepted')">Accept All</button><button id=onetrust-reject-all-handler onclick="choose('declined')">Reject All</button></div>`)
	walled("/wall", notice+`<button onclick="choose('accepted')">Agree</button><button onclick="choose('declined')">No thanks</button>`)
	walled("/quantcast", `<div id=qc-cmp2-ui>`+notice+`<div class=qc-cmp2-summary-buttons><button mode=secondary onclick="did('options')">More options</button>
<button mode=secondary onclick="choose('declined')">Disagree</button><button mode=primary onclick="choose('accepted')">Agree</button></div></div>`)
	walled("/usercentrics", `<aside id=usercentrics-cmp-ui><template shadowrootmode=open>`+notice+`<button data-action-type=accept onclick="choose('accepted')">Yes</button>
<button data-action-type=deny onclick="choose('declined')">Nope</button></template></aside>`)
	walled("/bing", notice+`<button id=bnp_btn_accept onclick="choose('accepted')">Accept</button><button id=bnp_btn_reject onclick="choose('declined')">Reject</button>`)
	manager := sitetest.New(t, map[string]string{"/": notice + `<button class=sp_choice_type_11 onclick="parent.postMessage('accepted', '*')">Accept</button>
<button class=sp_choice_type_13 onclick="parent.postMessage('declined', '*')">Reject</button>`})
	walled("/sourcepoint", `<iframe id=sp_message_iframe_1 title="Consent" width=600 height=400 src="`+strings.Replace(manager.URL, "127.0.0.1", "localhost", 1)+`"></iframe>`)

	p.Page("/meta", `<meta http-equiv=refresh content="1;url=/after-meta"><p>You are being sent on to the page that you asked for, which should take no more than a moment.</p>`)
	p.Page("/script", `<p>Redirecting…</p><script>setTimeout(() => location.replace('/after-script'), 800)</script>`)
	p.Page("/paywall", `<script type="application/ld+json">{"@type":"NewsArticle","isAccessibleForFree":false}</script>`+
		p.page(`<article><h1>Exclusive</h1><p>The first lines of a story that fades out just as it begins to say something…</p><p>Subscribe to continue reading.</p></article>`))
	p.Page("/challenge", `<title>Just a moment...</title><h1>Verifying you are human. This may take a few seconds.</h1><div class=cf-turnstile></div><p>The site needs to review the security of your connection.</p>`)
	p.Page("/shell", `<div id=root></div><script src=/missing.js></script>`)
	p.HandleFunc("/forbidden", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Forbidden", http.StatusForbidden) })
	for path, text := range map[string]string{"/inline.pdf": p.finding("/inline.pdf"), "/attached.pdf": p.finding("/attached.pdf"), "/scan.pdf": ""} {
		p.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			if w.Header().Set("Content-Type", "application/pdf"); path == "/attached.pdf" {
				w.Header().Set("Content-Disposition", "attachment")
			}
			_, _ = w.Write(pdf(text))
		})
	}
	return p
}

func (p *Publisher) finding(path string) string {
	days := 2 + checksum(p.URL+path)%97
	if p.topic[0] > 127 {
		return fmt.Sprintf("发现 %s的周期是%d天。", p.topic, days)
	}
	return fmt.Sprintf("Finding of the study: %s follow a cycle of %d days.", p.topic, days)
}

func (p *Publisher) article(path string) string {
	filler := "The team took readings at several stations, morning and evening, and compared them with older records from the same places. "
	if p.topic[0] > 127 {
		filler = "研究小组在多个观测站早晚记录数据，并与同一地点的历史记录进行比较，以确认结果可靠。"
	}
	return fmt.Sprintf(`<article><h1>%s</h1><p>%s %s</p>%s<p>%sThe closing words.</p></article>`,
		p.Hit(path).Title, p.finding(path), filler, strings.Repeat("<p>"+filler+filler+"</p>", 4), filler)
}

// page sets content among ten times as much of menus, teasers and comments.
func (p *Publisher) page(content string) string {
	return `<title>The Daily</title><header><nav>` + sitetest.Repeat(150, func(i int) string { return fmt.Sprintf(`<a href="/s/%d">Section %[1]d</a> `, i) }) + `</nav></header>
<main>` + content + `</main><aside class=sidebar>` + sitetest.Repeat(60, func(i int) string {
		return fmt.Sprintf(`<div class=teaser><a href="/t/%d">Teaser %[1]d: you will not believe what happened next, say those who saw it</a></div>`, i)
	}) + `</aside><section id=comments class=comments>` + sitetest.Repeat(60, func(i int) string {
		return `<div class=comment><p>Reader comment ` + strconv.Itoa(i) + `: I have my own opinion, and it is quite a long one, as you can see from this.</p></div>`
	}) + `</section>`
}

// pdf returns a file of one page that shows text.
func pdf(text string) []byte {
	stream := "0 0 100 100 re f"
	if text != "" {
		stream = fmt.Sprintf("BT /F1 12 Tf 72 720 Td (%s) Tj 0 -16 Td (It was measured at several stations.) Tj ET", text)
	}
	objects := []string{
		"<< /Type /Catalog /Pages 2 0 R >>",
		"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
		"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
		fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(stream), stream),
		"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
	}
	file, table := bytes.NewBufferString("%PDF-1.4\n"), "0000000000 65535 f \n"
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", file.Len())
		fmt.Fprintf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(file, "xref\n0 6\n%strailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n", table, file.Len())
	return file.Bytes()
}
