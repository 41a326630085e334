package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/batch"
	"github.com/graphrun/graphrun/internal/testkit/shoptest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/internal/testkit/waittest"
)

func (u *user) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(u.dir, name))
	return string(content)
}

// results returns "id status" for each line of out.jsonl.
func (u *user) results() []string {
	var results []string
	for text := range strings.Lines(u.read("out.jsonl")) {
		var line batch.Line
		if json.Unmarshal([]byte(text), &line) == nil {
			require.WithinDuration(u.t, time.Now(), line.FinishedAt, time.Hour)
			results = append(results, line.ID+" "+string(line.Status))
		}
	}
	return results
}

// recordOrder saves order.yaml from a run that orders tea.
func (u *user) recordOrder(shop *shoptest.Shop) {
	u.env = append(u.env, "GRAPHRUN_APPROVAL=auto")
	keyless := u.env
	u.model(shoptest.Buyer("tea"))
	saved := u.run(0, "--goal", "Order {{item}}", "--var", "item=tea", "--url", shop.URL, "--approval", "auto", "--save-recipe", "order.yaml")
	assert.Contains(u.t, saved.log.String(), "a replay needs no model")
	u.env = keyless
}

func TestAKilledBatchLosesAndDoublesNothing(t *testing.T) {
	u, shop, held := newUser(t), shoptest.New(t), make(chan struct{})
	u.recordOrder(shop)
	u.write("items.csv", "\uFEFFThis week's orders\r\n\r\nID;Item\r\na;jam\r\nb;oil\r\nc;too;many\r\n;\r\nd;\"salt; fine\"\r\n")
	shop.OnOrder.Store(new(func(r *http.Request) {
		if r.FormValue("item") == "oil" {
			close(held)
			<-r.Context().Done()
		}
	}))
	args := []string{"batch", "items.csv", "--recipe", "order.yaml", "--out", "out.jsonl"}
	p := u.start(args...)
	waittest.For(t, "the order of oil", held)
	require.NoError(t, p.Process.Kill())
	p.wait()
	shop.OnOrder.Store(nil)
	u.write("out.jsonl", u.read("out.jsonl")+`{"id":"b","run_`)

	assert.Regexp(t, `(?s)line 6: it has 3 cells.*2 passed, 1 failed, 1 need a person; 1 of these`, u.run(1, append(args, "--workers", "2")...).log.String())
	assert.ElementsMatch(t, []string{"a passed", "b needs_human_review", "d passed"}, u.results())
	u.run(1, append(args, "--retry-failed")...)
	assert.Len(t, u.results(), 3)
	assert.Equal(t, []string{"tea", "jam", "oil", "salt; fine"}, shop.Did())

	u.run(1, append(args, "--fresh")...)
	assert.Equal(t, []string{"a passed", "b passed", "d passed"}, u.results())
	assert.Len(t, shop.Did(), 7)
}

func TestAFollowedFileSurvivesHalfLinesAndRotationAndSharesNoCookies(t *testing.T) {
	u := newUser(t)
	site := sitetest.New(t, map[string]string{"/": `Hello<script>did('cookies: ' + document.cookie + localStorage.length); document.cookie = 'a=1'; localStorage.a = 1</script>`})
	u.write("hello.yaml", "version: 1\ngoal: Greet\nurl: "+site.URL+"\nsteps: []\nchecks: [Hello]\n")
	line := func(id int) string { return fmt.Sprintf(`{"id": %d, "recipe": "hello.yaml"}`+"\n", id) }
	u.write("in.jsonl", line(1)+line(2)[:9])
	p := u.start("batch", "in.jsonl", "--out", "out.jsonl", "--follow")
	await := func(n int) {
		require.Eventually(t, func() bool { return len(u.results()) == n }, time.Minute, 20*time.Millisecond)
	}
	await(1)
	file, err := os.OpenFile(filepath.Join(u.dir, "in.jsonl"), os.O_APPEND|os.O_WRONLY, 0)
	require.NoError(t, err)
	require.NoError(t, os.Rename(file.Name(), file.Name()+".1"))
	fmt.Fprint(file, line(2)[9:])
	require.NoError(t, file.Close())
	u.write("in.jsonl", line(3))
	await(3)
	require.NoError(t, p.Process.Signal(syscall.SIGTERM))
	assert.Equal(t, 0, p.wait().code, p.log.String())
	assert.Equal(t, []string{"1 passed", "2 passed", "3 passed"}, u.results())
	assert.Equal(t, []string{"cookies: 0", "cookies: 0", "cookies: 0"}, site.Did())
}
