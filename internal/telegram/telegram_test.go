package telegram_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/telegram"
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
	bot, err := telegram.New(server.URL, "1:TOKEN", "42")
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
