// Package noticetest has receivers of notices on loopback: a webhook and a mail server.
package noticetest

import (
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/textproto"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Password is in the address of every receiver. No output may have it.
const Password = "tOps3cretKey"

// A Receiver keeps the messages that it has taken.
type Receiver struct {
	// Address is the receiver's, as shoutrrr writes it.
	Address string
	// IsDown makes it refuse every message.
	IsDown atomic.Bool

	t        *testing.T
	mu       sync.Mutex
	messages []string
}

// Messages returns those so far.
func (r *Receiver) Messages() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.messages)
}

// Await returns the message with this number, from 1, once it has come.
func (r *Receiver) Await(number int) string {
	r.t.Helper()
	require.Eventually(r.t, func() bool { return len(r.Messages()) >= number }, time.Minute, 10*time.Millisecond)
	return r.Messages()[number-1]
}

func (r *Receiver) keep(message []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.messages = append(r.messages, string(message))
}

// Webhook starts a receiver whose messages are the bodies that are posted to it.
func Webhook(t *testing.T) *Receiver {
	r, mux := &Receiver{t: t}, http.NewServeMux()
	mux.HandleFunc("POST /hook/"+Password, func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil || r.IsDown.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		r.keep(body)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	r.Address = "generic+" + server.URL + "/hook/" + Password
	return r
}

// Mail starts a receiver whose messages are mails with their headers. It wants the password, and holds to RFC 5321's longest line.
func Mail(t *testing.T) *Receiver {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	r := &Receiver{t: t, Address: "smtp://robot:" + Password + "@" + listener.Addr().String() + "/?from=robot@example.org&to=ann@example.org"}
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			go r.converse(textproto.NewConn(connection))
		}
	}()
	return r
}

func (r *Receiver) converse(c *textproto.Conn) {
	defer c.Close()
	isSignedIn := false
	for reply := "220 ready"; c.PrintfLine("%s", reply) == nil; {
		line, err := c.ReadLine()
		switch verb, rest, _ := strings.Cut(line, " "); {
		case err != nil:
			return
		case verb == "EHLO":
			reply = "250-hello\r\n250-8BITMIME\r\n250 AUTH PLAIN"
		case verb == "AUTH":
			given, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(rest, "PLAIN "))
			isSignedIn, reply = strings.HasSuffix(string(given), "\x00"+Password) && !r.IsDown.Load(), "235 welcome"
			if !isSignedIn {
				reply = "535 no such account: " + strings.ReplaceAll(string(given), "\x00", " ")
			}
		case verb == "QUIT":
			reply = "221 bye"
		case !isSignedIn:
			reply = "530 sign in first"
		case verb == "DATA":
			reply = r.takeMail(c)
		default:
			reply = "250 ok"
		}
	}
}

func (r *Receiver) takeMail(c *textproto.Conn) (reply string) {
	const longestLine = 998
	_ = c.PrintfLine("354 go on") // the read fails too if this does
	mail, err := c.ReadDotBytes()
	if err != nil || slices.ContainsFunc(strings.Split(string(mail), "\n"), func(line string) bool { return len(line) > longestLine }) {
		return "500 line too long"
	}
	r.keep(mail)
	return "250 taken"
}
