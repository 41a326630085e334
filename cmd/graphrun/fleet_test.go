//go:build fleet && linux

package main

import (
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/graph/sqlstore"
	"github.com/graphrun/graphrun/internal/testkit/pgtest"
	"github.com/graphrun/graphrun/internal/testkit/shoptest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/planner"
)

const cli = "../../.cache/temporal/bin/temporal"

func TestTwentyOrdersOverTwoWorkersSurviveTheLossOfOne(t *testing.T) {
	u, shop, temporal, database := newUser(t), shoptest.New(t), freeAddress(t), pgtest.Start(t)
	_, port, _ := net.SplitHostPort(temporal)
	daemon(t, exec.Command(cli, "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port, "--namespace", "shop"))
	u.recordOrder(shop)
	awaitPort(t, temporal)
	u.env = append(u.env, "GRAPHRUN_TEMPORAL="+temporal, "GRAPHRUN_STORE="+database, "GRAPHRUN_STORE_KEY=shared", "TEMPORAL_NAMESPACE=shop")
	submitter := slices.Clip(u.env)
	u.env = append(u.env, "GRAPHRUN_APPROVAL=", "GIFT=very-secret-gift") // approval comes with each run, secrets do not
	first, second := u.start("worker", "--workers", "1", "--state-dir", t.TempDir()), u.start("worker", "--workers", "1", "--state-dir", t.TempDir())
	defer func() { _ = second.Process.Kill(); second.wait() }()
	u.env = submitter

	var once sync.Once
	shop.OnOrder.Store(new(func(*http.Request) {
		if len(shop.Did()) > 6 {
			once.Do(func() { _ = first.Process.Kill(); first.wait() })
		}
	}))
	u.write("orders.csv", "id,item\n"+sitetest.Repeat(20, func(i int) string { return fmt.Sprintf("%d,item %d\n", i, i) }))
	p := u.start("batch", "orders.csv", "--recipe", "order.yaml", "--out", "out.jsonl", "--workers", "4").wait()
	results, orders := u.results(), shop.Did()
	require.Len(t, results, 20, p.log.String())
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(orders))), len(orders), "no order is doubled")
	for _, result := range results {
		if id, status, _ := strings.Cut(result, " "); status == "passed" {
			assert.Contains(t, orders, "item "+id)
		} else {
			assert.Equal(t, "needs_human_review", status, p.log.String())
		}
	}
	assert.Contains(t, first.log.String(), "taking run")

	u.write("gift.yaml", strings.NewReplacer("text: '{{item}}'", "text: '{{GIFT}}'", "steps:", "secrets: [GIFT]\nsteps:").Replace(u.read("order.yaml")))
	u.run(2, "replay", "gift.yaml", "--secret", "GIFT", "--approval", "ask", "--run-id", "gift")
	u.run(0, "resume", "gift", "--approve")
	assert.Equal(t, append(orders, "very-secret-gift"), shop.Did())
	assert.Regexp(t, `gift +passed`, u.run(0, "runs", "list").out.String())

	history, err := exec.Command(cli, "workflow", "show", "--address", temporal, "--namespace", "shop", "--workflow-id", "graphrun/job/gift", "--detailed").Output()
	require.NoError(t, err)
	assert.Contains(t, string(history), "{{GIFT}}")
	assert.NotContains(t, string(history), "very-secret")
	store, err := sqlstore.Open(t.Context(), database)
	require.NoError(t, err)
	defer store.Close()
	session, err := store.Latest(t.Context(), "gift/session")
	require.NoError(t, err)
	assert.NotContains(t, string(session.State), "cart-cookie")
}

func TestAServerIsTheFrontOfWorkers(t *testing.T) {
	u, shop, temporal, database := newUser(t), shoptest.New(t), freeAddress(t), pgtest.Start(t)
	_, port, _ := net.SplitHostPort(temporal)
	daemon(t, exec.Command(cli, "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port))
	u.recordOrder(shop)
	awaitPort(t, temporal)
	u.env = append(u.env, "GRAPHRUN_TEMPORAL="+temporal, "GRAPHRUN_STORE="+database, "GRAPHRUN_STORE_KEY=shared", "GRAPHRUN_APPROVAL=")
	s := u.serve("--recipes", u.dir)
	order := func(item string) string { return s.submit(object{"recipe": "order", "vars": object{"item": item}}) }
	hasEnded := func(run string) {
		until(t, func() bool {
			described, err := exec.Command(cli, "workflow", "describe", "--address", temporal, "--workflow-id", "graphrun/job/"+path.Base(run), "--output", "json").Output()
			require.NoError(t, err)
			return !strings.Contains(string(described), "STATUS_RUNNING")
		})
	}

	// Both commands are given before there is a worker.
	paused, cancelled := order("paused"), order("cancelled")
	s.becomes(paused, runs.Running.Public())
	until(t, func() bool {
		return exec.Command(cli, "workflow", "describe", "--address", temporal, "--workflow-id", "graphrun/job/"+path.Base(cancelled)).Run() == nil
	})
	s.call(200, "POST "+cancelled+"/cancel", nil)
	s.call(200, "POST "+paused+"/pause", nil)
	hasEnded(cancelled)
	worker := u.start("worker", "--state-dir", t.TempDir())
	defer func() { _ = worker.Process.Kill(); worker.wait() }()
	s.becomes(paused, runs.Paused.Public())
	s.call(409, "POST "+paused+"/take-over", nil)

	s.call(200, "POST "+paused+"/resume", nil)
	s.ends(paused, planner.NeedsHumanReview)
	s.call(200, "POST "+paused+"/answer", object{"approve": true})
	s.ends(paused, planner.Passed)
	s.ends(cancelled, runs.Cancelled.Public())

	parked := order("parked")
	s.ends(parked, planner.NeedsHumanReview)
	s.call(200, "POST "+parked+"/cancel", nil)
	s.ends(parked, runs.Cancelled.Public())
	assert.Equal(t, []string{"tea", "paused"}, shop.Did())
	for _, run := range []string{paused, cancelled, parked} {
		hasEnded(run)
	}
}
