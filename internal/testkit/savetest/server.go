package savetest

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/coder/websocket"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

//go:embed page.html
var page string

// Serve puts the app on a site, and returns its address. The site's Did has each value that was saved.
func (a App) Serve(site *sitetest.Site) string {
	s := server{App: a, site: site}
	site.HandleFunc("GET /notes", func(w http.ResponseWriter, r *http.Request) {
		s.writePage(w, r.FormValue("outcome"), r.FormValue("value"))
	})
	site.HandleFunc("/api", s.answer)
	site.HandleFunc("/socket", s.answerFrames)
	site.HandleFunc("/inbox", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"unread":0}`) })
	site.HandleFunc("/analytics/collect", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	site.HandleFunc("/enter", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		sitetest.Write(w, `<h1>Welcome</h1><form method=post><input name=user><input type=password name=password><button>Go</button></form>`)
	})
	return site.URL + "/notes"
}

type server struct {
	App
	site *sitetest.Site
}

func (s server) writePage(w http.ResponseWriter, outcome, value string) {
	otherHost := strings.Replace(s.site.URL, "127.0.0.1", "localhost", 1)
	config, _ := json.Marshal(map[string]any{"app": s.App, "otherHost": otherHost, "outcome": outcome, "value": value})
	sitetest.Write(w, strings.Replace(page, "CONFIG", string(config), 1))
}

var sentValue = regexp.MustCompile(`title(?:=|":")([^"&]+)`)

// outcome saves the value of a body, unless the app fails. It returns what the page is told.
func (s server) outcome(body string) (outcome, value string) {
	if found := sentValue.FindStringSubmatch(body); found != nil {
		value, _ = url.QueryUnescape(found[1])
	}
	if s.Failure != "" {
		return s.Failure, value
	}
	s.site.Record(value)
	return "done", value
}

// body writes an answer in the app's protocol.
func (s server) body(outcome string) string {
	isError := outcome == "error inside"
	switch {
	case s.Travel == "graphql" && isError:
		return `{"data":null,"errors":[{"message":"No"}]}`
	case s.Travel == "graphql":
		return fmt.Sprintf(`{"data":{"saveNote":{"outcome":%q}}}`, outcome)
	case (s.Travel == "json-rpc" || s.Travel == "socket with id") && isError:
		return `{"id":1,"error":{"code":7,"message":"No"}}`
	case s.Travel == "json-rpc" || s.Travel == "socket with id":
		return fmt.Sprintf(`{"id":1,"result":{"outcome":%q}}`, outcome)
	case isError:
		return `{"ok":false}`
	}
	return fmt.Sprintf(`{"outcome":%q}`, outcome)
}

func (s server) answer(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Access-Control-Allow-Headers", "*")
	if r.Method != http.MethodPost {
		return
	}
	body, _ := io.ReadAll(r.Body)
	outcome, value := s.outcome(string(body))
	statuses := map[string]int{"500": http.StatusInternalServerError, "422": http.StatusUnprocessableEntity, "504": http.StatusGatewayTimeout}
	switch {
	case statuses[outcome] != 0:
		http.Error(w, "Try again later", statuses[outcome])
	case outcome == "dropped":
		panic(http.ErrAbortHandler)
	case outcome == "sign-in":
		http.Redirect(w, r, "/enter?next=/notes", http.StatusSeeOther)
	case s.Travel == "form with redirect":
		http.Redirect(w, r, "/notes?"+url.Values{"outcome": {outcome}, "value": {value}}.Encode(), http.StatusSeeOther)
	case s.Travel == "form":
		s.writePage(w, outcome, value)
	default:
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, s.body(outcome))
	}
}

func (s server) answerFrames(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer socket.CloseNow() //nolint:errcheck // the page may have closed it first
	for {
		_, frame, err := socket.Read(r.Context())
		if err != nil {
			return
		}
		if string(frame) == "ping" {
			continue
		}
		outcome, _ := s.outcome(string(frame))
		if outcome == "dropped" || socket.Write(r.Context(), websocket.MessageText, []byte(s.body(outcome))) != nil {
			return
		}
	}
}
