package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/testkit/noticetest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

const watchOrders = `version: 3
goal: Watch for over {{most}} orders
vars: {most: '5'}
steps:
  - {tool: read_table, args: {target: table}, as: orders}
  - check: {expr: number(most) >= 0}
answer: 'The last is from {{orders[-1].Buyer}}.'
notify: len(orders) > number(most)
`

func watchingUser(t *testing.T) (*user, *noticetest.Receiver) {
	u, receiver := newUser(t), noticetest.Webhook(t)
	site := sitetest.New(t, map[string]string{"/": `<table><tr><th>Number<th>Buyer<tr><td>7<td>Ann<tr><td>8<td>&lt;!channel></table>`})
	u.write("watch.yaml", watchOrders+"url: "+site.URL)
	u.write(".env", "GRAPHRUN_NOTIFY="+receiver.Address)
	return u, receiver
}

func TestARunSendsANoticeOnlyIfItIsWorthOne(t *testing.T) {
	u, receiver := watchingUser(t)
	u.run(0, "replay", "watch.yaml")
	assert.Empty(t, receiver.Messages())

	receiver.IsDown.Store(true)
	p := u.run(1, "replay", "watch.yaml", "--var", "most=1", "--run-id", "news", "--json")
	assert.EqualValues(t, "passed", p.result().Status)
	assert.Regexp(t, `the notice was not sent to address 1 \(generic://…\): .*503`, p.log.String())
	assert.NotContains(t, p.log.String()+p.out.String(), noticetest.Password)

	receiver.IsDown.Store(false)
	u.run(0, "resume", "news")
	want := "Passed: Watch for over 1 orders\n\nThe last is from ‹!channel>.\n\ngraphrun runs show news --state-dir '" + u.state + "'"
	assert.Equal(t, []string{want}, receiver.Messages())

	mail := noticetest.Mail(t)
	u.run(1, "replay", "watch.yaml", "--var", "most=-1", "--notify", mail.Address, "--notify", receiver.Address)
	assert.Contains(t, mail.Await(1), "Subject: Failed: Watch for over -1 orders")
	assert.Contains(t, receiver.Await(2), "(step 2) failed")

	require.NoError(t, filepath.WalkDir(u.state, func(path string, _ fs.DirEntry, _ error) error {
		stored, _ := os.ReadFile(path)
		assert.NotContains(t, string(stored), noticetest.Password, path)
		return nil
	}))
}

func TestADryRunSendsANoticeOfAFaultAndNoneOfNews(t *testing.T) {
	u, receiver := watchingUser(t)
	u.run(0, "replay", "watch.yaml", "--dry-run", "--var", "most=1")
	assert.Empty(t, receiver.Messages())
	u.run(1, "replay", "watch.yaml", "--dry-run", "--var", "most=-1")
	assert.Contains(t, receiver.Await(1), "Failed: Watch for over -1 orders (dry run)")
}

func TestABatchSendsOneNoticeAndNoneForWhatWasDoneBefore(t *testing.T) {
	u, receiver := watchingUser(t)
	u.write("rows.csv", "most\n1\n5\n-1\n")
	for range 2 {
		u.run(1, "batch", "rows.csv", "--recipe", "watch.yaml", "--out", "out.jsonl")
	}
	require.Len(t, receiver.Messages(), 1)
	assert.Regexp(t, `^Failed: rows.csv\n\n2 passed, 1 failed, 0 need a person\n- .*, failed: .*\n- .*, passed: The last is from .*\n\nThe results are in out.jsonl.$`, receiver.Await(1))
}

func TestABadAddressStopsTheRunAndARunThatCannotStartSendsANotice(t *testing.T) {
	u, receiver := newUserWithNoBrowser(t), noticetest.Webhook(t)
	for _, command := range [][]string{{"--goal", "Go"}, {"replay", "a.yaml"}, {"resume", "a"}, {"batch", "a.csv"}, {"serve"}} {
		p := u.run(3, append(command, "--notify", "smtp://ann:"+noticetest.Password+"@127.0.0.1/")...)
		assert.Contains(t, p.log.String(), "--notify: address 1 (smtp://…)")
		assert.NotContains(t, p.log.String(), noticetest.Password)
	}
	u.run(3, "replay", "gone.yaml", "--notify", receiver.Address)
	assert.Contains(t, receiver.Await(1), "Failed: gone.yaml\n\nIt could not start: there is no recipe gone.yaml")
}
