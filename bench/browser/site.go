package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"time"
)

// A call types Text into the textbox of that name, or with no text, clicks the element.
type call struct {
	Role string `json:"role"`
	Name string `json:"name"`
	Text string `json:"text"`
}

// A scenario is the calls to make on each of its pages.
type scenario struct {
	Name  string   `json:"name"`
	URL   string   `json:"url"`
	Pages [][]call `json:"pages"`

	html []string
	want string // what the last page must post
}

const script = `<script>
const log = JSON.parse(sessionStorage.log || '[]');
const note = (text) => { log.push(text); document.querySelector('output').textContent = log.length + ' done' };
const load = async (name) => note(await (await fetch('/slow?' + name)).text());
const keep = () => log.push(...[...document.querySelectorAll('input[type=text]')].map((field) => field.value));
const next = (form) => { keep(); sessionStorage.log = JSON.stringify(log) };
const send = (form) => { keep(); sessionStorage.clear(); form.log.value = log.sort().join() };
</script>`

// fetchTime is how long the server takes over a fetch.
const fetchTime = 100 * time.Millisecond

// build makes pages that each have some fields, buttons that redraw, and buttons that fetch.
func build(name string, pages, fields, redraws, fetches int) (s scenario, values []string) {
	s.Name = name
	for page := range pages {
		var calls []call
		var html strings.Builder
		for i := range max(fields, redraws+fetches) {
			id := fmt.Sprintf("%c%c", 'a'+page, 'a'+i)
			if i < fields {
				fmt.Fprintf(&html, `<p><input type=text aria-label="Field %s">`, id)
				calls, values = append(calls, call{"textbox", "Field " + id, "v" + id}), append(values, "v"+id)
			}
			if i < redraws+fetches {
				fmt.Fprintf(&html, `<button type=button onclick="%s('%s')">Add %[2]s</button>`, map[bool]string{true: "note", false: "load"}[i < redraws], id)
				calls, values = append(calls, call{"button", "Add " + id, ""}), append(values, id)
			}
		}
		form := fmt.Sprintf(`<form action="/%s/%d" onsubmit="next(this)">`, name, page+1)
		if page == pages-1 {
			form = `<form method=post action=/done onsubmit="send(this)"><input type=hidden name=log>`
		}
		s.Pages = append(s.Pages, append(calls, call{"button", "Continue", ""}))
		s.html = append(s.html, fmt.Sprintf(`<!doctype html><link rel=icon href="data:,"><style>p { display: inline-block; margin: 4px }</style>%s<h1>Order</h1>%s%s<p><button>Continue</button></form><output></output>`, script, form, &html))
	}
	return s, values
}

// A site times each round from the request for its first page to the post from
// its last, so that every contender is timed alike and only for work that was right.
type site struct {
	*httptest.Server
	rounds chan round
}

type round struct {
	took   time.Duration
	posted string
}

func serve(scenarios []scenario) *site {
	s, starts := &site{rounds: make(chan round, 100)}, make(chan time.Time, 100)
	mux := http.NewServeMux()
	for _, sc := range scenarios {
		mux.HandleFunc("/"+sc.Name+"/{page}", func(w http.ResponseWriter, r *http.Request) {
			page, _ := strconv.Atoi(r.PathValue("page"))
			if page == 0 {
				starts <- time.Now()
			}
			fmt.Fprint(w, sc.html[page])
		})
	}
	mux.HandleFunc("/slow", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(fetchTime)
		fmt.Fprint(w, r.URL.RawQuery)
	})
	mux.HandleFunc("POST /done", func(w http.ResponseWriter, r *http.Request) {
		s.rounds <- round{time.Since(<-starts), r.FormValue("log")}
		fmt.Fprint(w, "<!doctype html><h1>Done</h1>")
	})
	s.Server = httptest.NewServer(mux)
	return s
}
