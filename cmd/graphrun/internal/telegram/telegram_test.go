package telegram_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/telegram"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes"
)

func TestOnlyTheSetChatAnswersAndOnlyThisQuestion(t *testing.T) {
	var sent struct {
		Chat   int64 `json:"chat_id"`
		Text   string
		Markup struct {
			Keys [][]struct {
				Data string `json:"callback_data"`
			} `json:"inline_keyboard"`
		} `json:"reply_markup"`
	}
	var offsets []int
	api := http.NewServeMux()
	api.HandleFunc("POST /bot1:TOKEN/sendMessage", func(w http.ResponseWriter, r *http.Request) {
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&sent))
		fmt.Fprint(w, `{"ok":true,"result":{"message_id":50,"chat":{"id":42}}}`)
	})
	api.HandleFunc("POST /bot1:TOKEN/getUpdates", func(w http.ResponseWriter, r *http.Request) {
		var asked struct{ Offset int }
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&asked))
		offsets = append(offsets, asked.Offset)
		press := func(chat int, data string) string {
			return fmt.Sprintf(`"callback_query":{"id":"c","data":%q,"message":{"message_id":50,"chat":{"id":%d}}}`, data, chat)
		}
		keys := sent.Markup.Keys[0]
		updates := []string{press(666, keys[0].Data), press(42, "yes STALE"), press(42, keys[1].Data),
			`"message":{"message_id":51,"chat":{"id":666},"text":"wrong"}`, `"message":{"message_id":52,"chat":{"id":42},"text":"blue"}`}
		fmt.Fprintf(w, `{"ok":true,"result":[{"update_id":%d,%s}]}`, len(offsets), updates[len(offsets)-1])
	})
	api.HandleFunc("POST /bot1:TOKEN/answerCallbackQuery", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"ok":true,"result":true}`) })
	server := httptest.NewServer(api)
	bot, err := telegram.New(server.URL, "1:TOKEN", "42", slog.New(slog.DiscardHandler))
	require.NoError(t, err)

	reply, err := bot.Ask(t.Context(), nodes.Question{Kind: nodes.Approve, URL: "http://shop.test/", Element: `button "Pay"`, Form: []executor.Field{{Name: "Sum", Value: "20"}}})
	require.NoError(t, err)
	assert.False(t, reply.Yes)
	assert.EqualValues(t, 42, sent.Chat)
	assert.Regexp(t, `(?s)button "Pay" on http://shop.test/.*Sum: "20"`, sent.Text)

	reply, err = bot.Ask(t.Context(), nodes.Question{Kind: nodes.Tell, Text: "Which colour?"})
	require.NoError(t, err)
	assert.Equal(t, "blue", reply.Text)
	assert.Equal(t, []int{0, 2, 3, 4, 5}, offsets)

	server.Close()
	_, err = bot.Ask(t.Context(), nodes.Question{})
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "TOKEN")
}

func TestALongQuestionIsSentWholeWithinTheLimitsAndItsButtonsComeLast(t *testing.T) {
	type sent struct {
		Text   string
		Markup json.RawMessage `json:"reply_markup"`
	}
	var messages []sent
	var mayGoOn time.Time
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var m sent
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&m))
		switch {
		case strings.HasSuffix(r.URL.Path, "getUpdates"):
			yes := regexp.MustCompile(`yes \w+`).Find(messages[len(messages)-1].Markup)
			fmt.Fprintf(w, `{"ok":true,"result":[{"update_id":1,"callback_query":{"data":%q,"message":{"chat":{"id":42}}}}]}`, yes)
		case !strings.HasSuffix(r.URL.Path, "sendMessage"):
			fmt.Fprint(w, `{"ok":true,"result":true}`)
		case len(utf16.Encode([]rune(m.Text))) > 4096:
			http.Error(w, `{"ok":false,"description":"Bad Request: message is too long"}`, http.StatusBadRequest)
		case mayGoOn.IsZero():
			mayGoOn = time.Now().Add(2 * time.Second)
			http.Error(w, `{"ok":false,"description":"Too Many Requests","parameters":{"retry_after":2}}`, http.StatusTooManyRequests)
		default:
			assert.True(t, time.Now().After(mayGoOn), "the wait was ignored")
			messages = append(messages, m)
			fmt.Fprint(w, `{"ok":true,"result":{"message_id":50}}`)
		}
	}))
	defer server.Close()
	bot, err := telegram.New(server.URL, "1:TOKEN", "42", slog.New(slog.DiscardHandler))
	require.NoError(t, err)

	letter := strings.Repeat("😀", 2500)
	reply, err := bot.Ask(t.Context(), nodes.Question{Form: []executor.Field{{Name: "Letter", Value: letter}, {Name: "Sum", Value: "9000"}}})
	require.NoError(t, err)
	assert.True(t, reply.Yes)
	require.Len(t, messages, 2)
	assert.Empty(t, messages[0].Markup)
	assert.Contains(t, messages[0].Text+messages[1].Text, letter+"\"\n  Sum: \"9000\"")

	_, err = bot.Ask(t.Context(), nodes.Question{Form: []executor.Field{{Value: strings.Repeat(letter, 10)}}})
	require.ErrorContains(t, err, "too long")
	assert.Len(t, messages, 2)
}
