// Package telegram puts a run's questions to one chat, through the Bot API.
package telegram

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/graphrun/graphrun/nodes"
)

// A Bot asks one question at a time, since the API serves one reader of updates.
type Bot struct {
	url, token string
	chat       int64

	turn   sync.Mutex
	offset int64
}

// New returns a bot that talks to one chat, by its number. The URL may be empty.
func New(url, token, chat string) (*Bot, error) {
	id, err := strconv.ParseInt(strings.TrimSpace(chat), 10, 64)
	if token == "" || err != nil {
		return nil, errors.New("--approval telegram needs TELEGRAM_BOT_TOKEN, and the chat's number in TELEGRAM_CHAT_ID")
	}
	return &Bot{url: strings.TrimRight(cmp.Or(url, "https://api.telegram.org"), "/"), token: token, chat: id}, nil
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
	maxFailures = 5
)

// Ask sends the question, and waits for a button or a reply to it from the chat.
func (b *Bot) Ask(ctx context.Context, q nodes.Question) (nodes.Reply, error) {
	b.turn.Lock()
	defer b.turn.Unlock()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	nonce := rand.Text() // so that a button of an earlier question cannot answer this one
	markup := object{"inline_keyboard": [][]object{{{"text": "Approve", "callback_data": "yes " + nonce}, {"text": "Reject", "callback_data": "no " + nonce}}}}
	if q.Kind == nodes.Tell {
		markup = object{"force_reply": true}
	}
	var sent message
	// A link's preview would make Telegram open the page.
	err := b.call(ctx, "sendMessage", object{
		"chat_id": b.chat, "text": fmt.Sprintf("graphrun: %.2000s", q), "reply_markup": markup, "link_preview_options": object{"is_disabled": true},
	}, &sent)
	for failures := 0; err == nil; {
		var updates []update
		if err = b.call(ctx, "getUpdates", object{"offset": b.offset, "timeout": pollSeconds, "allowed_updates": []string{"message", "callback_query"}}, &updates); err == nil {
			failures = 0
		} else if failures++; failures < maxFailures && ctx.Err() == nil {
			err = nil
			time.Sleep(time.Second)
		}
		for _, u := range updates {
			b.offset = u.ID + 1
			if reply, ok := b.replyIn(ctx, u, q, sent, nonce); ok {
				return reply, nil
			}
		}
	}
	return nodes.Reply{}, err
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

func (b *Bot) call(ctx context.Context, method string, args object, result any) error {
	ctx, cancel := context.WithTimeout(ctx, 2*pollSeconds*time.Second)
	defer cancel()
	body, _ := json.Marshal(args) // plain data
	reply := struct {
		OK          bool
		Description string
		Result      any
	}{Result: result}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, b.url+"/bot"+b.token+"/"+method, bytes.NewReader(body))
	if err == nil {
		request.Header.Set("Content-Type", "application/json")
		var response *http.Response
		if response, err = http.DefaultClient.Do(request); err == nil {
			err = errors.Join(json.NewDecoder(response.Body).Decode(&reply), response.Body.Close())
		}
	}
	if err == nil && !reply.OK {
		err = errors.New(reply.Description)
	}
	if err != nil { // the token is part of the address, which errors quote
		return fmt.Errorf("the Telegram API's %s failed: %s", method, strings.ReplaceAll(err.Error(), b.token, "…"))
	}
	return nil
}
