package recording

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const site = "https://shop.test"

var began = time.Date(2026, 3, 1, 10, 0, 3, 0, time.UTC)

// asking makes a request of a line such as "POST /t/7/close note=fixed". With PAGE for its method, it is a navigation.
func asking(line string) Exchange {
	parts := append(strings.SplitN(line, " ", 3), "")
	exchange := Exchange{Kind: Data, Method: parts[0], URL: site + parts[1], Body: []byte(parts[2])}
	if exchange.Method == "PAGE" {
		exchange.Kind, exchange.Method = Document, "GET"
	}
	return exchange
}

// standInFor makes a stand-in of lines such as "GET /list -> 2 open". A line begins with + for a wanted change,
// with ~ for one that was undone, and with - for one that was refused. With > it follows a redirect from the line before.
func standInFor(given []string, lines ...string) *StandIn {
	recorder, undone := NewRecorder(Recording{}, nil), map[string]bool{}
	recorder.Begin(Start{Time: began})
	for i, line := range lines {
		asked, answer, _ := strings.Cut(strings.TrimLeft(line, "+~->"), " -> ")
		exchange := asking(asked)
		exchange.Number, exchange.Time, exchange.Status, exchange.Answer = int64(i+1), began.UnixMilli()+int64(i), 200, []byte(answer)
		if i+1 < len(lines) && lines[i+1][0] == '>' {
			exchange.Status = 303
		}
		switch line[0] {
		case '>':
			exchange.From = int64(i)
		case '+', '~', '-':
			exchange.Change = fmt.Sprint(i)
			undone[exchange.Change] = line[0] == '~'
			recorder.NoteChange(Change{ID: exchange.Change, Operation: asked, IsAccepted: line[0] != '-'})
		}
		recorder.Hear([]Exchange{exchange}, "")
	}
	recording, _ := recorder.Finish()
	return NewStandIn(&recording, Replay{Undone: undone, Given: given})
}

const (
	annsID, bobsID   = "0b9f4c1e-5d2a-4f7b-9c3e-8a1d6e2f4b70", "e7a35d90-1c4b-48e2-b6f1-3d9c0a7e5b28"
	random, another  = "6f1d2c3b-aaaa-4bbb-8ccc-91e04d7f52a6", "c48e7a15-dddd-4eee-9fff-07b3a6c9d1e2"
	token1, token2   = "Zk3vQ9xLp2Rt7mWa", "Hb8nC4yJd6Fs1qEu"
	firstID, laterID = "a1b2c3d4e5f60718", "9f8e7d6c5b4a3921"
)

func TestTokensAndTimesDoNotBreakAMatchAndRecordsAndValuesDo(t *testing.T) {
	pages := []string{
		"GET /list -> " + annsID + " " + bobsID + " 1772359200111 1772359200222",
		"PAGE /form -> <input name=k value=" + token1 + ">", "PAGE /form -> <input name=k value=" + token2 + ">",
		"GET /next -> " + firstID, "GET /next -> " + laterID,
	}
	for _, c := range []struct {
		name, recorded, asked string
		isSame                bool
	}{
		{"fields in another order", "POST /save a=1&b=2", "POST /save b=2&a=1", true},
		{"an anti-forgery field", "POST /save _csrf=1&a=1", "POST /save _csrf=2&a=1", true},
		{"a served token of any name", "POST /save k=" + token2, "POST /save k=" + token1, true},
		{"a short token by its name", "POST /save?token=t1", "POST /save?token=t2", true},
		{"a cache buster", "POST /save?r=0.4817263549912", "POST /save?r=0.9120374655301", true},
		{"milliseconds", `POST /save {"at":1772359203123}`, `POST /save {"at":1772359260456}`, true},
		{"seconds", "POST /save?t=1772359203", "POST /save?t=1772359209", true},
		{"a time in a text", `POST /save {"note":"sent 2026-03-01T10:00:03.120Z"}`, `POST /save {"note":"sent 2026-03-01T10:00:05.007Z"}`, true},
		{"an ID that the page made up", `POST /save {"id":"` + random + `"}`, `POST /save {"id":"` + another + `"}`, true},
		{"one in the path", "PUT /notes/" + random, "PUT /notes/" + another, true},
		{"one in a GraphQL document", `POST /q {"query":"mutation { add(key: \"` + random + `\") }"}`, `POST /q {"query":"mutation { add(key: \"` + another + `\") }"}`, true},
		{"the ID of a remote call", `POST /rpc {"jsonrpc":"2.0","id":4,"params":{"id":7}}`, `POST /rpc {"jsonrpc":"2.0","id":2,"params":{"id":7}}`, true},

		{"the record of a remote call", `POST /rpc {"jsonrpc":"2.0","id":4,"params":{"id":7}}`, `POST /rpc {"jsonrpc":"2.0","id":4,"params":{"id":8}}`, false},
		{"another number", "POST /t/7/close", "POST /t/8/close", false},
		{"a topic called t", "POST /reply?t=7", "POST /reply?t=8", false},
		{"a record called request", "POST /approve request_id=7", "POST /approve request_id=8", false},
		{"another listed record", "POST /delete who=" + annsID, "POST /delete who=" + bobsID, false},
		{"one in a longer value", "POST /delete who=user-" + annsID, "POST /delete who=user-" + bobsID, false},
		{"one under a token's name", "POST /revoke token=" + annsID, "POST /revoke token=" + bobsID, false},
		{"one whose ID is a time", "POST /delete message=1772359200111", "POST /delete message=1772359200222", false},
		{"the next record of a queue", "POST /done id=" + firstID, "POST /done id=" + laterID, false},
		{"a record that nobody listed", "POST /delete who=" + annsID, "POST /delete who=" + random, false},
		{"another typed code", "POST /save code=X7K2P9QM4T", "POST /save code=B3N8R1WZ6C", false},
		{"another value under a token's name", "POST /save token=Ann", "POST /save token=Bob", false},
		{"another word", "POST /save state=approved", "POST /save state=rejected", false},
		{"another day", "POST /save due=2026-01-05", "POST /save due=2025-12-31", false},
		{"another chosen time", `POST /save {"at":"2026-03-01T10:00:00.000Z"}`, `POST /save {"at":"2026-03-01T10:01:00.000Z"}`, false},
		{"another text in base64", "POST /save text=SGVsbG8gQW5uIDEyMw", "POST /save text=R29vZGJ5ZSBCb2IgOQ", false},
		{"one more field", "POST /save a=1", "POST /save a=1&notify=on", false},
		{"one more item", `POST /save {"ids":[1]}`, `POST /save {"ids":[1,2]}`, false},
		{"another method", "PUT /t/7", "DELETE /t/7", false},
	} {
		standIn := standInFor([]string{"X7K2P9QM4T", "Ann"}, append(slices.Clone(pages), "+"+c.recorded)...)
		_, isKnown := standIn.Answer(asking(c.asked))
		assert.Equal(t, c.isSame, isKnown, c.name)
	}
}

func TestAHeaderBreaksAMatchOnlyIfItNamesARecord(t *testing.T) {
	for name, isSame := range map[string]bool{"X-Request-Id": true, "X-Sent-At": true, "Authorization": true, "X-Ticket-Id": false} {
		recorded, asked := asking("POST /close"), asking("POST /close")
		recorded.Headers, asked.Headers = []Header{{name, "7"}}, []Header{{name, "8"}}
		_, isKnown := NewStandIn(&Recording{Start: &Start{}, Exchanges: []Exchange{recorded}}, Replay{}).Answer(asked)
		assert.Equal(t, isSame, isKnown, name)
	}
}

func TestAStandInAnswersAsTheSiteDidAfterTheSameChanges(t *testing.T) {
	for _, c := range []struct {
		name string
		// run is the recording. replay has the requests with the answers that they must get, or ? for none.
		run, replay []string
		made, lacks int
	}{
		{
			name:   "before and after a change",
			run:    []string{"GET /list -> open", "+POST /close -> ok", "GET /list -> closed"},
			replay: []string{"GET /list -> open", "GET /list -> open", "POST /close -> ok", "GET /list -> closed", "GET /list -> closed"},
			made:   1,
		},
		{
			name:   "a change is taken once",
			run:    []string{"+POST /pay -> ok"},
			replay: []string{"POST /pay -> ok", "POST /pay -> ?"},
			made:   1, lacks: 1,
		},
		{
			name:   "unless the page also sent it by itself",
			run:    []string{"POST /lock -> ok", "+POST /lock -> ok"},
			replay: []string{"POST /lock -> ok", "POST /lock -> ok", "POST /lock -> ok"},
			made:   1, lacks: 1, // that answer is from before the change
		},
		{
			name:   "without a refused attempt, and without its message",
			run:    []string{"PAGE /form -> empty", "-POST /save a=1 -> busy", ">PAGE /form -> try again", "+POST /save a=1 -> ok", ">PAGE /form -> saved"},
			replay: []string{"PAGE /form -> empty", "PAGE /form -> empty", "POST /save a=1 -> ok", "PAGE /form -> saved"},
			made:   1,
		},
		{
			name:   "a refused attempt is refused again",
			run:    []string{"-POST /save a= -> no", "+POST /save a=1 -> ok"},
			replay: []string{"POST /save a= -> no"},
		},
		{
			name:   "without a mistake",
			run:    []string{"PAGE / -> home", "~POST /star -> ok", "GET /list -> starred", "~POST /unstar -> ok", "GET /list -> plain", "+POST /close -> ok", "GET /list -> closed"},
			replay: []string{"GET /list -> plain", "POST /close -> ok", "GET /list -> closed"},
			made:   1,
		},
		{
			name:   "a change that was made, undone and made again, once",
			run:    []string{"~POST /star -> ok", "GET /list -> starred", "~POST /unstar -> ok", "GET /list -> plain", "+POST /star -> ok", "GET /list -> starred again"},
			replay: []string{"POST /star -> ok", "GET /list -> starred again"},
			made:   1,
		},
		{
			name:   "and all three times",
			run:    []string{"~POST /star -> ok", "GET /list -> starred", "~POST /unstar -> ok", "GET /list -> plain", "+POST /star -> ok", "GET /list -> starred again"},
			replay: []string{"POST /star -> ok", "POST /unstar -> ok", "GET /list -> plain", "POST /star -> ok", "GET /list -> starred again"},
			made:   3,
		},
		{
			name:   "in another order, a list never shows a change that is still to be made",
			run:    []string{"GET /list -> a b", "+POST /a -> ok", "GET /list -> b", "+POST /b -> ok", "GET /list -> none"},
			replay: []string{"POST /b -> ok", "GET /list -> a b", "POST /a -> ok", "GET /list -> none"},
			made:   2, lacks: 1,
		},
		{
			name:   "a poll hears each answer once",
			run:    []string{"GET /job -> busy", "GET /job -> busy", "GET /job -> busy", "GET /job -> done"},
			replay: []string{"GET /job -> busy", "GET /job -> done", "GET /job -> done"},
		},
		{
			name:   "a choice that the session remembers",
			run:    []string{"PAGE /board -> sales", "PAGE /use/support -> ok", "PAGE /board -> support"},
			replay: []string{"PAGE /use/support -> ok", "PAGE /board -> support"},
		},
		{
			name:   "the page's own ID comes back to it",
			run:    []string{"+PUT /n/" + random + " -> ok", "GET /list -> " + random, "+DELETE /n/" + random + " -> ok"},
			replay: []string{"PUT /n/" + another + " -> ok", "GET /list -> " + another, "DELETE /n/" + another + " -> ok"},
			made:   2,
		},
		{
			name:   "so does the ID of its call",
			run:    []string{`POST /rpc {"jsonrpc":"2.0","id":4} -> {"id":4,"result":{"id":4}}`},
			replay: []string{`POST /rpc {"jsonrpc":"2.0","id":9} -> {"id":9,"result":{"id":4}}`},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			standIn := standInFor(nil, c.run...)
			standIn.page = site
			for _, line := range c.replay {
				asked, wanted, _ := strings.Cut(line, " -> ")
				answer, isKnown := standIn.Answer(asking(asked))
				require.Equal(t, wanted != "?", isKnown, line)
				if isKnown {
					require.Equal(t, wanted, string(answer.Answer), line)
				}
			}
			assert.Len(t, standIn.Outcome().Made, c.made)
			assert.Len(t, standIn.Outcome().Lacks, c.lacks)
		})
	}
}

func TestOnlyWhatTheLastPageAskedOfItsOwnSiteIsALack(t *testing.T) {
	standIn := standInFor(nil, "PAGE /a -> a", "PAGE /b -> b")
	advert := Exchange{Kind: Document, Method: "GET", URL: "https://ads.test/frame", Headers: []Header{{"Sec-Fetch-Dest", "iframe"}}}
	pixel := Exchange{Kind: Data, Method: "GET", URL: "https://ads.test/seen"}
	for _, asked := range []Exchange{asking("PAGE /a"), asking("GET /earlier"), asking("PAGE /b"), asking("GET /needed"), advert, pixel} {
		standIn.Answer(asked)
	}
	assert.Equal(t, []string{"the answer to GET " + site + "/needed"}, standIn.Outcome().Lacks)
	assert.Empty(t, standIn.Outcome().Needed)
}

func TestASocketGetsTheFramesThatFollowedFromWhatItHasDone(t *testing.T) {
	frame := func(number int64, kind ExchangeKind, text string) Exchange {
		return Exchange{Number: number, From: 1, Kind: kind, Method: "WS", URL: "wss://shop.test/live", Body: []byte(text)}
	}
	closing := asking("POST /close")
	closing.Number, closing.Change, closing.Status = 5, "c", 200
	standIn := NewStandIn(&Recording{Start: &Start{}, Changes: []Change{{ID: "c", IsAccepted: true}}, Exchanges: []Exchange{
		{Number: 1, Kind: Socket, Method: "WS", URL: "wss://shop.test/live"}, frame(2, FrameReceived, "hello"),
		frame(3, FrameSent, `4217["list"]`), frame(4, FrameReceived, `4317["open"]`), closing, frame(6, FrameReceived, "closed"),
	}}, Replay{})

	var got []string
	socket := standIn.openSocket("wss://shop.test/live", func(frame []byte) { got = append(got, string(frame)) })
	assert.Equal(t, []string{"hello"}, got)
	standIn.hearFrame(socket, []byte(`423["list"]`))
	assert.Equal(t, []string{"hello", `433["open"]`}, got)
	standIn.Answer(asking("POST /close"))
	assert.Equal(t, []string{"hello", `433["open"]`, "closed"}, got)
}
