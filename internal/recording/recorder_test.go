package recording

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A memoryLog keeps its parts as they are stored.
type memoryLog struct {
	parts [][]byte
	err   error
}

func (l *memoryLog) Append(part *Recording) error {
	l.parts = append(l.parts, part.Encode())
	return l.err
}

func (l *memoryLog) Clear() error {
	l.parts = nil
	return nil
}

func (l *memoryLog) read(t *testing.T) (whole Recording) {
	for _, stored := range l.parts {
		part, err := Decode(stored)
		require.NoError(t, err)
		whole.Append(part)
	}
	return whole
}

func page(number int64, html string) Exchange {
	return Exchange{Number: number, Kind: Document, Method: "GET", URL: site + "/", Status: 200, AnswerHeaders: []Header{{"Content-Type", "text/html"}}, Answer: []byte(html)}
}

func TestASecretIsHiddenInEveryEncodingAndComesBackAsItWas(t *testing.T) {
	const value = `Tr0ub "4dor" <&3>/é`
	m := newMasker([]Secret{{"KEY", value}})
	for _, encode := range encodings {
		text := "before " + encode(value) + " after"
		masked := m.maskText(text)
		assert.Regexp(t, `^before ~hidden~KEY~\d+~ after$`, masked)
		assert.Equal(t, text, m.revealText(masked))
		assert.Equal(t, masked, m.maskText(masked), "a mark stays")
	}
	for _, prefix := range []string{"", "a", "a:"} {
		assert.Contains(t, m.maskText(base64.StdEncoding.EncodeToString([]byte(prefix+value+"!"))), markStart)
	}
}

func TestASecretIsAlsoHiddenInLooseSpellingsAndHarmlessTextIsNot(t *testing.T) {
	for _, c := range []struct {
		value, text string
		isHidden    bool
	}{
		{"open&sesame/1", `open\u0026sesame\/1`, true},
		{"open&sesame/1", "open&#x26;sesame&#x2F;1", true},
		{"open&sesame/1", "OPEN%26sesame%2f1", true},
		{"4111111111111111", "4111 1111 1111 1111", true},
		{"123", "cvv=123&", true},
		{"123", "order 41234", false},
		{"123456", "1 2 3 4 5 6", false},
		{"sesame", "a session may end", false},
	} {
		masked := newMasker([]Secret{{"KEY", c.value}}).maskText(c.text)
		assert.Equal(t, c.isHidden, masked != c.text, "%s in %s", c.value, masked)
	}
}

func TestEqualBodiesAreKeptOnceAlsoAcrossBrowsers(t *testing.T) {
	log := &memoryLog{}
	for range 2 {
		recorder := NewRecorder(log.read(t), log)
		recorder.firstNumber = int64(len(log.parts) * 10)
		recorder.Hear([]Exchange{page(1, "same"), page(2, "other"), page(3, "same")}, "")
		_, err := recorder.Finish()
		require.NoError(t, err)
	}
	whole := log.read(t)
	require.Len(t, whole.Exchanges, 6)
	assert.Len(t, whole.Bodies, 2)
	assert.Equal(t, "other", string(whole.answerOf(whole.Exchanges[4])))
}

func TestAPasswordThatIsTypedLaterLeavesTheEarlierPartsToo(t *testing.T) {
	log, secrets := &memoryLog{}, []Secret(nil)
	recorder := NewRecorder(Recording{}, log)
	recorder.Attach(func() []Secret { return secrets })
	recorder.Hear([]Exchange{page(1, "Your password is sesame")}, "")
	recorder.FlushIfDue()
	secrets = []Secret{{TypedPassword(0), "sesame"}}
	_, err := recorder.Finish()
	require.NoError(t, err)
	assert.Equal(t, [][]byte{[]byte("Your password is ~hidden~typed_password_0~0~")}, log.read(t).Bodies)
}

func TestAPasswordThatNoCallTypedIsHiddenAndAPlainWordOnlyInItsField(t *testing.T) {
	sending := asking("POST /login user=ann&password=secret")
	sending.Number = 2
	recorder := NewRecorder(Recording{}, nil)
	recorder.Hear([]Exchange{
		page(1, `<input type="password" value="password"> is no secret. <input value='f1lled-in' type=password> f1lled-in, by-hand`),
		sending, {Kind: PersonsPassword, Body: []byte("by-hand")},
	}, "")
	whole, err := recorder.Finish()
	require.NoError(t, err)
	const mark = "~hidden~field_password~0~"
	assert.Equal(t, `<input type="password" value="`+mark+`"> is no secret. <input value='`+mark+`' type=password> `+mark+", "+mark, string(whole.Bodies[0]))
	require.Len(t, whole.Exchanges, 2)
	assert.Equal(t, "user=ann&password="+mark, string(whole.Exchanges[1].Body))
}

func TestARecordingOverTheLimitIsGivenUp(t *testing.T) {
	log := &memoryLog{}
	recorder := NewRecorder(Recording{}, log)
	recorder.Hear([]Exchange{page(1, "small")}, "")
	recorder.FlushIfDue()
	recorder.Hear([]Exchange{{Number: 2, Answer: bytes.Repeat([]byte("x"), Limit)}}, "")
	_, err := recorder.Finish()
	require.NoError(t, err)
	assert.Equal(t, Recording{IsOverLimit: true}, log.read(t))
}

func TestNothingIsWrittenAfterAPartThatWasLost(t *testing.T) {
	log := &memoryLog{err: errors.New("the disk is full")}
	recorder := NewRecorder(Recording{}, log)
	recorder.Hear([]Exchange{page(1, "first")}, "")
	recorder.FlushIfDue()
	recorder.Hear([]Exchange{page(2, "second")}, "")
	_, err := recorder.Finish()
	require.ErrorContains(t, err, "the disk is full")
	assert.Len(t, log.parts, 1)
}

func TestADamagedPartIsAnError(t *testing.T) {
	stored := (&Recording{Bodies: [][]byte{bytes.Repeat([]byte("abc"), 999)}}).Encode()
	for _, damaged := range [][]byte{nil, []byte("no gzip"), stored[:len(stored)/2]} {
		_, err := Decode(damaged)
		assert.ErrorContains(t, err, "damaged")
	}
}

func TestCookiesLastAsLongInAReplayAsTheyDidInTheRun(t *testing.T) {
	assert.Equal(t, "a=b; Expires=Tue, 03 Mar 2026 10:00:00 GMT; Secure", withLaterExpiry("a=b; expires=Sun, 01 Mar 2026 10:00:00 GMT; Secure", 48*time.Hour))
	standIn := NewStandIn(&Recording{Start: &Start{Storage: `{"cookies":[{"expires":100},{"expires":-1}]}`}}, Replay{})
	standIn.behind = time.Minute
	assert.JSONEq(t, `{"cookies":[{"expires":160},{"expires":-1}]}`, string(standIn.Storage()))
}

func TestAProxyAnswersOnlyWhoHasItsPassword(t *testing.T) {
	recording := &Recording{Start: &Start{}, Bodies: [][]byte{[]byte("private")}, Exchanges: []Exchange{{Kind: Data, Method: "GET", URL: "http://shop.test/", Status: 200, Stored: 1}}}
	proxy, err := StartProxy(t.Context(), NewStandIn(recording, Replay{}))
	require.NoError(t, err)
	defer proxy.Close()
	get := func(through *url.URL) string {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://shop.test/", nil)
		require.NoError(t, err)
		response, err := (&http.Transport{Proxy: http.ProxyURL(through)}).RoundTrip(request)
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return string(body)
	}
	assert.Equal(t, "private", get(proxy.URL()))
	assert.Empty(t, get(&url.URL{Scheme: "http", Host: proxy.URL().Host}))
}
