// Package modeltest is a scripted model behind HTTP, for tests. It knows a page
// only from the prompt that it is sent. A test that needs no provider's API can use the simpler model of agenttest.
package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/graphrun/graphrun/agent/agenttest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

// An Object is a JSON object.
type Object = map[string]any

// A Prompt is one request.
type Prompt struct {
	Kind         string // plan, extract, judge or recipe
	N            int    // how many of its kind came before
	System, User string
	Images, Size int
	Schema       Object // that the reply is held to, if any
}

// Page returns the prompt's page block.
func (p Prompt) Page() string { return p.User[strings.LastIndex(p.User, "<page url="):] }

// URL returns the page's address.
func (p Prompt) URL() string { return strings.Split(p.Page(), `"`)[1] }

// Ref returns the ref of an element of the page, as [sitetest.Ref] does.
func (p Prompt) Ref(element string, near ...string) string {
	return sitetest.Ref(p.Page(), element, near...)
}

// Match returns the pattern's first group in the page, or "".
func (p Prompt) Match(pattern string) string {
	if m := regexp.MustCompile(pattern).FindStringSubmatch(p.Page()); m != nil {
		return m[1]
	}
	return ""
}

// A Script answers a prompt: with an Object, a string to send as it is, or an [http.HandlerFunc].
type Script func(Prompt) any

// A Model is a running server.
type Model struct {
	URL string

	mu      sync.Mutex
	prompts []Prompt
}

// New serves a script until the test ends. It takes any request, and sends each answer as the script wrote it.
func New(t testing.TB, script Script) *Model { return Service{}.Serve(t, script) }

// Serve serves a script until the test ends. It refuses what the service refuses,
// and holds each answer to the request's schema.
func (s Service) Serve(t testing.TB, script Script) *Model {
	m := &Model{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			if cause := recover(); cause != nil {
				t.Errorf("the scripted model failed: %v", cause)
				http.Error(w, "the script failed", http.StatusBadRequest)
			}
		}()
		m.answer(w, r, s, script)
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.URL = server.URL
	return m
}

func (m *Model) answer(w http.ResponseWriter, r *http.Request, service Service, script Script) {
	body, _ := io.ReadAll(r.Body)
	var sent request
	if err := json.Unmarshal(body, &sent); err != nil || len(sent.System)+len(sent.Messages) != 2 {
		panic(fmt.Sprintf("not a system and a user message: %s", body))
	}
	strict := service.refuse != nil
	if strict {
		if status, refusal := service.refuse(sent); status != 0 {
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(refusal)
			return
		}
	}
	answer := script.pageByPage(m.record(sent, len(body)))
	if handle, ok := answer.(http.HandlerFunc); ok {
		handle(w, r)
		return
	}
	text, isText := answer.(string)
	if !isText {
		data, _ := json.Marshal(answer)
		if strict {
			var meant any
			_ = json.Unmarshal(data, &meant)
			data, _ = json.Marshal(constrained(meant, sent.schema()))
		}
		text = string(data)
	}
	_ = json.NewEncoder(w).Encode(replyAt(r.URL.Path, text))
}

var pageBlock = regexp.MustCompile(`(?s)<page url=.*?\n</page>`)

// pageByPage lets a script answer an extraction from several pages as it would each page alone.
// An answer that is no Object stands for the whole reply.
func (script Script) pageByPage(p Prompt) any {
	blocks := pageBlock.FindAllString(p.User, -1)
	if p.Kind != "extract" || len(blocks) < 2 {
		return script(p)
	}
	head, _, _ := strings.Cut(p.User, "<page url=")
	var pages []Object
	for i, block := range blocks {
		p.User = head + block
		answer := script(p)
		part, isObject := answer.(Object)
		if !isObject {
			return answer
		}
		pages = append(pages, Object{"page": i + 1, "data": part["data"], "evidence": part["evidence"]})
	}
	return Object{"pages": pages}
}

func (m *Model) record(sent request, size int) Prompt {
	p := Prompt{Kind: sent.kind(), System: sent.system(), Size: size, Schema: sent.schema()}
	p.User, p.Images = sent.user()
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, earlier := range m.prompts {
		if earlier.Kind == p.Kind {
			p.N++
		}
	}
	m.prompts = append(m.prompts, p)
	return p
}

// Prompts returns the prompts so far of one kind, or with "" of all.
func (m *Model) Prompts(kind string) []Prompt {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.prompts), func(p Prompt) bool { return kind != "" && p.Kind != kind })
}

// A script writes its replies with the functions of the public kit.
var (
	Plan       = agenttest.Plan
	Pass       = agenttest.Pass
	GiveUp     = agenttest.GiveUp
	Extraction = agenttest.Extraction
	Act        = agenttest.Act
	Read       = agenttest.Read
	Retrieve   = agenttest.Retrieve
	Check      = agenttest.Check
	Call       = agenttest.Call
	Click      = agenttest.Click
	Type       = agenttest.Type
)
