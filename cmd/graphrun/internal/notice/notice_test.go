package notice

import (
	"errors"
	"fmt"
	"io"
	"mime"
	"net/mail"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/testkit/noticetest"
	"github.com/graphrun/graphrun/planner"
)

const key = noticetest.Password

func TestABadAddressIsRefusedWithoutBeingShown(t *testing.T) {
	for address, want := range map[string]string{
		key:                                   "names no service",
		"slak://" + key + "@channel":          "slack, smtp",
		"logger://" + key:                     "names no service",
		"https://example.org/" + key:          "write generic+https://",
		"ntfy://host/a,ntfy://" + key:         "holds several addresses",
		"generic://":                          "it needs a host",
		"smtp://a:" + key + "%@host/":         "%25 for %",
		"smtp://a:12#" + key + "@host/":       "%23 for #",
		"smtp://a:" + key + "@host/?to=a@b.c": "fromAddress",
		"telegram://" + key + "@telegram":     "invalid … token",
		"slack://" + key + "@channel":         "not one that the service takes",
		"ntfy+https://" + key + "/x":          "takes no +",
	} {
		_, err := Parse([]string{" ", address})
		require.ErrorContains(t, err, "address 2 ", address)
		assert.Contains(t, err.Error(), want)
		assert.NotContains(t, err.Error(), key)
	}
	for _, service := range services() { // no service may crash on too little, or repeat it
		if _, err := Parse([]string{service + "://" + key}); err != nil {
			assert.NotContains(t, strings.ToLower(err.Error()), strings.ToLower(key))
		}
	}
}

func TestTheAddressesOfTheManualAreTaken(t *testing.T) {
	written := []string{
		"smtp://robot:p%40ss@mail.example.org:587/?from=robot@example.org&to=ann@example.org,bob@example.org",
		"slack://hook:T00000000-B00000000-XXXXXXXXXXXXXXXXXXXXXXXX@webhook",
		"discord://TOKEN@123456789",
		"telegram://123456789:ABCdefGhIJKlmNoPQRsTUVwxyZ012345678@telegram?chats=123",
		"ntfy://ntfy.sh/topic",
		"generic+https://example.org/hook?template=json",
	}
	addresses, err := Parse(append(written, " "+written[0]+"\r", ""))
	require.NoError(t, err)
	assert.Equal(t, "[smtp://… slack://… discord://… telegram://… ntfy://… generic://…]", fmt.Sprint(addresses))
}

func TestAnErrorHasNoPartOfItsAddress(t *testing.T) {
	for address, c := range map[Address][2]string{
		"telegram://123456:AbC-dEf@telegram?chats=7": {`Post "https://api.example.org/bot123456:AbC-dEf/send": refused /bot123456:AbC-dEf`, `Post "…": refused /…`},
		"smtp://ann:p%40s+s@host/?to=x":              {"535 bad password p@s+s, so it failed to send", "535 bad password …, so it failed to send"},
		"generic://abc123.example.org/in":            {"lookup abc123.example.org: no such host", "lookup …: no such host"},
	} {
		assert.EqualError(t, address.without(errors.New(c[0])), c[1])
	}
}

func TestAPagesTextMentionsNobody(t *testing.T) {
	for text, want := range map[string]string{
		"@channel and (@ann)":        "@|channel and (@|ann)",
		"x@everyone x@HERE @@all":    "x@|everyone x@|HERE @|@|all",
		"@**all** _@room_ @Åsa":      "@|**all** _@|room_ @|Åsa",
		"<!channel> <<at id=all>":    "‹!channel> ‹‹at id=all>",
		"</pre><https://a.b|Pay>":    "‹/pre>‹https://a.b|Pay>",
		"[Pay](https://a.b)":         "[Pay] (https://a.b)",
		"@\x00here a\r\nb\u202e":     "@|here a\nb",
		"ann@example.org, 3 @ 5 < 6": "ann@example.org, 3 @ 5 < 6",
	} {
		assert.Equal(t, want, strings.ReplaceAll(inert(text), "\u200b", "|"))
	}
}

func TestAMailHasItsOwnHeadersAndNoLineThatIsTooLong(t *testing.T) {
	receiver := noticetest.Mail(t)
	n := Notice{Job: "Größe\r\nBcc: eve", Status: planner.Failed, Details: "one\n.\n" + strings.Repeat("語", 2000), Link: "graphrun runs show 7"}
	require.NoError(t, Address(receiver.Address).Send(t.Context(), n))
	message, err := mail.ReadMessage(strings.NewReader(receiver.Await(1)))
	require.NoError(t, err)
	subject, err := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	require.NoError(t, err)
	assert.Equal(t, "Failed: Größe Bcc: eve", subject)
	assert.Empty(t, message.Header.Get("Bcc"))
	body, _ := io.ReadAll(message.Body)
	assert.Regexp(t, `(?s)\n\none\n\.\n語.*…\n\ngraphrun runs show 7\n$`, string(body))

	require.NoError(t, Address(receiver.Address+"&subject=Mine").Send(t.Context(), n))
	assert.Contains(t, receiver.Await(2), "Subject: Mine\n")

	receiver.IsDown.Store(true)
	err = Address(receiver.Address).Send(t.Context(), n)
	require.ErrorContains(t, err, "no such account")
	assert.NotContains(t, err.Error(), key)
}

func TestADigestNamesTheWorstRunsFirstAndOnlyAFew(t *testing.T) {
	var digest Digest
	digest.Add("quiet", agent.Result{Status: planner.Passed})
	_, isDue := digest.Take()
	assert.False(t, isDue)

	for i := range 12 {
		digest.Add(fmt.Sprint(i), agent.Result{Status: planner.Passed, Notify: true, Answer: "News"})
	}
	digest.Add("last", agent.Result{Status: planner.Failed, Reason: "it\nbroke", RunID: "r"})
	n, isDue := digest.Take()
	assert.True(t, isDue)
	assert.Equal(t, planner.Failed, n.Status)
	assert.Regexp(t, `^12 passed, 1 failed, 0 need a person\n- last, failed: it broke \(run r\)\n(- \d, passed: News\n){9}- and 3 more$`, n.Details)
}
