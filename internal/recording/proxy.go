package recording

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/subtle"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"image"
	"image/png"
	"io"
	"log/slog"
	"mime"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/coder/websocket"
)

// NotRecorded is the HTTP status with which a proxy answers a request that the recording lacks.
const NotRecorded = 599

const notRecordedText = "The recording has no answer to this request."

// A Proxy is an HTTP proxy on the loopback address that answers everything from a stand-in. A browser sends all of its
// requests to its proxy, those of workers and beacons too, and this one has no code that opens a connection. So nothing reaches a site.
type Proxy struct {
	standIn *StandIn
	address string
	// password keeps the machine's other users from reading the recording.
	password string
	tls      *tls.Config
	ctx      context.Context //nolint:containedctx // it ends the tunnels and the sockets, which outlive their requests
	stop     context.CancelFunc
}

// StartProxy starts a proxy that runs until it is closed. The browser must accept any certificate.
func StartProxy(ctx context.Context, standIn *StandIn) (*Proxy, error) {
	certificate, err := selfSigned()
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Proxy{
		standIn: standIn, address: listener.Addr().String(), password: rand.Text(),
		tls: &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12},
	}
	p.ctx, p.stop = context.WithCancel(context.WithoutCancel(ctx))
	p.serve(listener, http.HandlerFunc(p.admit))
	return p, nil
}

// URL returns the proxy's address, with its user and password.
func (p *Proxy) URL() *url.URL {
	return &url.URL{Scheme: "http", User: url.UserPassword("graphrun", p.password), Host: p.address}
}

// Close stops the proxy. A browser that still uses it reaches nothing at all.
func (p *Proxy) Close() { p.stop() }

func (p *Proxy) serve(listener net.Listener, handler http.Handler) {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: time.Minute, ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelError),
		BaseContext: func(net.Listener) context.Context { return p.ctx },
	}
	go server.Serve(listener) //nolint:errcheck // it ends with an error when it is closed
	context.AfterFunc(p.ctx, func() { _ = server.Close() })
}

func selfSigned() (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{DNSNames: []string{"graphrun.invalid"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return tls.Certificate{Certificate: [][]byte{certificate}, PrivateKey: key}, err
}

func (p *Proxy) admit(w http.ResponseWriter, r *http.Request) {
	wanted := "Basic " + base64.StdEncoding.EncodeToString([]byte("graphrun:"+p.password))
	switch {
	case subtle.ConstantTimeCompare([]byte(r.Header.Get("Proxy-Authorization")), []byte(wanted)) != 1:
		w.Header().Set("Proxy-Authenticate", `Basic realm="graphrun"`)
		w.WriteHeader(http.StatusProxyAuthRequired)
	case r.Method == http.MethodConnect:
		p.openTunnel(w)
	default:
		p.answer(w, r)
	}
}

// openTunnel plays the far end of a tunnel, which carries either TLS or a plain WebSocket.
func (p *Proxy) openTunnel(w http.ResponseWriter) {
	const tlsHandshake = 0x16
	raw, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	context.AfterFunc(p.ctx, func() { _ = raw.Close() })
	_, _ = io.WriteString(raw, "HTTP/1.1 200 OK\r\n\r\n") // a browser that has gone sends nothing more
	first, err := buffered.Peek(1)
	if err != nil {
		return
	}
	var connection net.Conn = peekedConn{raw, buffered.Reader}
	if first[0] == tlsHandshake {
		connection = tls.Server(connection, p.tls)
	}
	p.serve(&oneConnection{connection: connection, address: raw.LocalAddr()}, http.HandlerFunc(p.answer))
}

// A peekedConn is a connection whose first bytes are in a buffer.
type peekedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c peekedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }

// oneConnection is a listener that accepts one connection which is open already.
type oneConnection struct {
	connection net.Conn
	address    net.Addr
}

func (l *oneConnection) Accept() (net.Conn, error) {
	connection := l.connection
	if l.connection = nil; connection == nil {
		return nil, net.ErrClosed
	}
	return connection, nil
}

func (l *oneConnection) Close() error   { return nil }
func (l *oneConnection) Addr() net.Addr { return l.address }

// decoration is the path of a font or of media. A recording leaves those out, and a page does without them.
var decoration = regexp.MustCompile(`(?i)\.(woff2?|[ot]tf|eot|mp[34]|webm|ogg|wav|ico|webmanifest)$`)

func (p *Proxy) answer(w http.ResponseWriter, r *http.Request) {
	address := "http://" + r.Host + r.URL.RequestURI()
	if r.TLS != nil {
		address = "https" + strings.TrimPrefix(address, "http")
	}
	accept := r.Header.Get("Accept")
	switch {
	case strings.EqualFold(r.Header.Get("Upgrade"), "websocket"):
		p.answerSocket(w, r, "ws"+strings.TrimPrefix(address, "http"))
	case r.Method == http.MethodOptions && r.Header.Get("Access-Control-Request-Method") != "":
		allowOrigin(w, r)
		w.Header().Set("Access-Control-Allow-Methods", r.Header.Get("Access-Control-Request-Method"))
		w.Header().Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	case r.Method == http.MethodGet && strings.HasPrefix(accept, "image/") && strings.Contains(accept, "image/*"):
		allowOrigin(w, r)
		w.Header().Set("Cache-Control", longLived)
		_, _ = w.Write(blankImage())
	default:
		p.answerRequest(w, r, address)
	}
}

func allowOrigin(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", cmp.Or(r.Header.Get("Origin"), "*"))
	w.Header().Set("Access-Control-Allow-Credentials", "true")
}

// blankImage takes the place of every image. An image that failed to load would have no size, and a link around it could not be clicked.
var blankImage = sync.OnceValue(func() []byte {
	const side = 24
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, image.NewGray(image.Rect(0, 0, side, side))) // a buffer takes any write
	return encoded.Bytes()
})

const longLived = "max-age=86400"

func (p *Proxy) answerRequest(w http.ResponseWriter, r *http.Request, address string) {
	asked := Exchange{Kind: Data, Method: r.Method, URL: address}
	asked.Body, _ = io.ReadAll(io.LimitReader(r.Body, Limit)) // a body that breaks off matches nothing
	for name, values := range r.Header {
		asked.Headers = append(asked.Headers, Header{name, strings.Join(values, ", ")})
	}
	if r.Header.Get("Upgrade-Insecure-Requests") != "" { // the browser sends it with each navigation, and with nothing else
		asked.Kind = Document
	} else if r.Method == http.MethodGet && decoration.MatchString(r.URL.Path) {
		w.WriteHeader(http.StatusNotFound)
		return
	}

	recorded, isKnown := p.standIn.Answer(asked)
	if !isKnown {
		allowOrigin(w, r)
		http.Error(w, notRecordedText, NotRecorded)
		return
	}
	if recorded.Status != 0 || !recorded.IsLongPoll {
		p.writeHeaders(w.Header(), recorded)
		w.WriteHeader(cmp.Or(recorded.Status, http.StatusNoContent))
		_, _ = w.Write(recorded.Answer) // the page may have called the request off
	}
	if recorded.IsLongPoll && recorded.Status != 0 {
		_ = http.NewResponseController(w).Flush()
	}
	if recorded.IsLongPoll {
		<-r.Context().Done()
	}
}

var (
	// transportHeader is the name of a header about how the answer once travelled, or that would send the browser elsewhere.
	transportHeader = regexp.MustCompile(`(?i)^(:.*|content-(length|encoding)|transfer-encoding|connection|keep-alive|date|age|expires|etag|last-modified|` +
		`cache-control|pragma|retry-after|alt-svc|nel|report-to|reporting-endpoints|www-authenticate|proxy-.*)$`)
	cookieExpiry = regexp.MustCompile(`(?i);\s*expires=([^;]+)`)
)

func (p *Proxy) writeHeaders(headers http.Header, recorded Exchange) {
	for _, header := range recorded.AnswerHeaders {
		if strings.EqualFold(header.Name, "set-cookie") {
			headers.Add(header.Name, withLaterExpiry(header.Value, p.standIn.behind))
		} else if !transportHeader.MatchString(header.Name) {
			headers.Add(header.Name, header.Value)
		}
	}
	headers.Set("Cache-Control", "no-cache")
	if recorded.Kind == Asset {
		headers.Set("Cache-Control", longLived)
	}
	if recorded.Download != "" && headers.Get("Content-Disposition") == "" {
		headers.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": recorded.Download}))
	}
}

// withLaterExpiry moves a cookie's expiry on, since the browser judges that by the real clock.
func withLaterExpiry(cookie string, by time.Duration) string {
	return cookieExpiry.ReplaceAllStringFunc(cookie, func(attribute string) string {
		parsed, err := http.ParseSetCookie("name=value" + attribute)
		if err != nil || parsed.Expires.IsZero() {
			return attribute
		}
		return "; Expires=" + parsed.Expires.Add(by).UTC().Format(http.TimeFormat)
	})
}

func (p *Proxy) answerSocket(w http.ResponseWriter, r *http.Request, address string) {
	offered := strings.FieldsFunc(r.Header.Get("Sec-WebSocket-Protocol"), func(r rune) bool { return r == ',' || r == ' ' })
	connection, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true, Subprotocols: offered})
	if err != nil {
		return
	}
	defer connection.CloseNow() //nolint:errcheck // the page has closed it, or the replay is over
	connection.SetReadLimit(Limit)
	socket := p.standIn.openSocket(address, func(frame []byte) {
		kind := websocket.MessageBinary
		if utf8.Valid(frame) {
			kind = websocket.MessageText
		}
		_ = connection.Write(r.Context(), kind, frame) // the page may have closed it
	})
	defer p.standIn.closeSocket(socket)
	for {
		_, frame, err := connection.Read(r.Context())
		if err != nil {
			return
		}
		if socket != nil {
			p.standIn.hearFrame(socket, frame)
		}
	}
}
