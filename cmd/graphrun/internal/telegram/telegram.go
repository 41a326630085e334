// Package telegram puts a run's questions to one chat, through the Bot API.
package telegram

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/graphrun/graphrun/nodes"
)

// A Bot asks one question at a time, since the API serves one reader of updates.
type Bot struct {
	url, token string
	chat       int64
	logger     *slog.Logger

	turn   chan struct{} // holds a value while a question is open
	offset int64
}

// New returns a bot that talks to one chat, by its number. The URL may be empty. The logger is warned of waits.
func New(url, token, chat string, logger *slog.Logger) (*Bot, error) {
	id, err := strconv.ParseInt(strings.TrimSpace(chat), 10, 64)
	if token == "" || err != nil {
		return nil, errors.New("--approval telegram needs TELEGRAM_BOT_TOKEN, and the chat's number in TELEGRAM_CHAT_ID")
	}
	return &Bot{url: strings.TrimRight(cmp.Or(url, "https://api.telegram.org"), "/"), token: token, chat: id, logger: logger, turn: make(chan struct{}, 1)}, nil
}

type object = map[string]any

type message struct {
	ID      int64 `json:"message_id"`
	Chat    struct{ ID int64 }
	Text    string
	ReplyTo *message `json:"reply_to_message"`
}

type update struct {
	ID       int64 `json:"update_id"`
	Message  *message
	Callback *struct {
		ID, Data string
		Message  message
	} `json:"callback_query"`
}

const (
	// patience is how long a run keeps its browser open for a reply, before it parks.
	patience    = 30 * time.Minute
	pollSeconds = 25

	longestMessage = 4096 // in UTF-16 units
	mostMessages   = 10   // for one question
)

// Ask sends the question, and waits for a button or a reply to it from the chat.
func (b *Bot) Ask(ctx context.Context, q nodes.Question) (nodes.Reply, error) {
	select {
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	case <-ctx.Done():
		return nodes.Reply{}, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	nonce := rand.Text() // so that a button of an earlier question cannot answer this one
	sent, err := b.send(ctx, q, nonce)
	for err == nil {
		var updates []update
		err = b.call(ctx, "getUpdates", object{"offset": b.offset, "timeout": pollSeconds, "allowed_updates": []string{"message", "callback_query"}}, &updates)
		for _, u := range updates {
			b.offset = u.ID + 1
			if reply, ok := b.replyIn(ctx, u, q, sent, nonce); ok {
				return reply, nil
			}
		}
	}
	return nodes.Reply{}, err
}

// send sends all of a question, so that a yes covers nothing unseen. It returns the last message, which has the buttons.
func (b *Bot) send(ctx context.Context, q nodes.Question, nonce string) (message, error) {
	parts := split("graphrun: " + q.String())
	if len(parts) > mostMessages {
		return message{}, fmt.Errorf("the question is too long for Telegram, at over %d messages", mostMessages)
	}
	markup := object{"inline_keyboard": [][]object{{{"text": "Approve", "callback_data": "yes " + nonce}, {"text": "Reject", "callback_data": "no " + nonce}}}}
	if q.Kind == nodes.Tell {
		markup = object{"force_reply": true}
	}
	var sent message
	for i, part := range parts {
		// A link's preview would make Telegram open the page.
		args := object{"chat_id": b.chat, "text": part, "link_preview_options": object{"is_disabled": true}}
		if i == len(parts)-1 {
			args["reply_markup"] = markup
		}
		if err := b.call(ctx, "sendMessage", args, &sent); err != nil {
			return sent, err
		}
	}
	return sent, nil
}

// split divides text into messages, between characters.
func split(text string) []string {
	var parts []string
	start, units := 0, 0
	for i, r := range text {
		if units+utf16.RuneLen(r) > longestMessage {
			parts = append(parts, text[start:i])
			start, units = i, 0
		}
		units += utf16.RuneLen(r)
	}
	return append(parts, text[start:])
}

func (b *Bot) replyIn(ctx context.Context, u update, q nodes.Question, sent message, nonce string) (nodes.Reply, bool) {
	if c := u.Callback; c != nil && c.Message.Chat.ID == b.chat && strings.HasSuffix(c.Data, " "+nonce) {
		_ = b.call(ctx, "answerCallbackQuery", object{"callback_query_id": c.ID}, new(bool)) // it only stops the button's spinner
		return nodes.Reply{Yes: strings.HasPrefix(c.Data, "yes ")}, true
	}
	m := u.Message
	if m == nil || m.Chat.ID != b.chat || m.Text == "" || m.ID < sent.ID || m.ReplyTo != nil && m.ReplyTo.ID != sent.ID {
		return nodes.Reply{}, false
	}
	return nodes.Reply{Text: m.Text}, q.Kind == nodes.Tell
}
