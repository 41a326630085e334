package expression_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/expression"
)

func eval(source string) (string, error) {
	values := expression.FromJSON([]byte(`{"stock": "1,200 left", "count": "9", "limit": "10", "item": {"state": "stale", "labels": ["bug", "stale"], "none": [], "groups": "user, staff", "due": "2026-01-30", "In stock": "0"},
		"orders": [{"total": "$5.10"}, {"total": "$0.20"}]}`)).(map[string]any)
	values["today"], values["page"] = time.Date(2026, 1, 31, 0, 0, 0, 0, time.UTC), strings.Repeat("x", 100_000)
	e, err := expression.Compile(source, append(slices.Collect(maps.Keys(values)), "later"))
	if err != nil {
		return "", err
	}
	value, err := e.Eval(func(name string) (any, bool) { return values[name], values[name] != nil }, expression.Locale{})
	return expression.Text(value), err
}

func TestExpressionsGiveWhatTheirWriterMeans(t *testing.T) {
	for source, want := range map[string]string{
		`number(stock) > 0`:                               "true",
		`date(today) == today`:                            "true",
		`item.STATE + item.in_stock`:                      "stale0",
		`find(orders, .Total == "$0.20")?.TOTAL`:          "$0.20",
		`find(orders, .total == "$7")?.total ?? "none"`:   "none",
		`first(sortBy(orders, number(.total))).total`:     "$0.20",
		`sortBy(["$10", "-$2", "$9", "-$11"], #)`:         "-$11, -$2, $9, $10",
		`len(take(sortBy(item.none, number(.total)), 1))`: "0",
		`uniq(map(orders, .total contains "$"))`:          "true",
		`toFixed(sum(orders, number(.total)), 2)`:         "5.30",
		`toFixed(1.005, 2)`:                               "1.01",
		`number(count) + 1`:                               "10",
		`item.state == "stale"`:                           "true",
		`item["In stock"] != "0"`:                         "false",
		`"stale" in item.labels`:                          "true",
		`"stale" not in item.labels`:                      "false",
		`"stale" in item.state`:                           "true",
		`"staff" in item.groups`:                          "true",
		`"stal" in item.state`:                            "false",
		`item.labels == "bug"`:                            "true",
		`item.labels contains "sta"`:                      "false",
		`item.none == ""`:                                 "true",
		`item.state in ["new", "stale"]`:                  "true",
		`item.labels`:                                     "bug, stale",
		`item.labels[-1]`:                                 "stale",
		`item?.gone ?? "none"`:                            "none",
		`item.due < today`:                                "true",
		`today - duration("48h")`:                         "2026-01-29",
		`today.Format("02.01.2006")`:                      "31.01.2026",
		`"On " + today`:                                   "On 2026-01-31",
		`sum(orders, number(.total))`:                     "5.3",
		`find(orders, .total == "$0.20").total`:           "$0.20",
		`len(filter(orders, number(.total) > 1))`:         "1",
		`join(map(orders, .total), "; ")`:                 "$5.10; $0.20",
		`replace(upper(item.state), "S", "")`:             "TALE",
		`let n = number(count); n > 5 ? "many" : ""`:      "many",
		`false && later == ""`:                            "false",
		`item.state matches "^st"`:                        "true",
	} {
		got, err := eval(source)
		assert.NoError(t, err, source)
		assert.Equal(t, want, got, source)
	}
}

func TestAMistakeIsAnErrorAndNeverAQuietFalse(t *testing.T) {
	for source, want := range map[string]string{
		`stok > 0`:                           "unknown name stok (the names here are count, item,",
		`find(orders, .total == "$7").total`: "no item was found",
		`minBy(orders, .total)`:              "first(sortBy(",
		`min(orders, number(.total))`:        "first(sortBy(",
		`distinct(item.labels)`:              "uniq(map(",
		`filter(orders, o => o.total)`:       "after a dot",
		`toFixed(count, 2)`:                  "takes a number",
		`item.state ==`:                      "unexpected token",
		`item.staet == "stale"`:              `there is no field "staet"`,
		`count == 9`:                         "put number() around the text",
		`count + 1`:                          "put number() around the text",
		`count < limit`:                      "put number() around each",
		`number(item.state)`:                 "does not hold exactly one number",
		`item.state < today`:                 "is not a date",
		`later == ""`:                        "later has not been read",
		`stock.total`:                        `has no field "total"`,
	} {
		_, err := eval(source)
		assert.ErrorContains(t, err, want, source)
	}
}

func TestTimeAndMemoryAreBounded(t *testing.T) {
	for _, source := range []string{
		`let xs = 1..9000; all(xs, all(xs, all(xs, true)))`,
		`reduce(1..60, #acc + #acc, "x")`,
		`reduce(1..60, [#acc, #acc], 1)`,
		`replace(page, "", page)`,
		`join(split(page, ""), page)`,
		`toJSON(map(1..90000, page))`,
		`repeat(page, 900000)`,
		`1..9999999999`,
		strings.Repeat("1+", 2000) + "1",
	} {
		_, err := eval(source)
		assert.Regexp(t, "too much|budget|over the limit", err, source)
	}
}

func TestOnlyANameCountsAsAMention(t *testing.T) {
	known := []string{"item"}
	assert.True(t, expression.Mentions(` upper(item.title) +`, known))
	assert.False(t, expression.Mentions(`order.item`, known))
	assert.False(t, expression.Mentions(`"item"`, known))
}

func TestAQuotedValueBecomesItsVariable(t *testing.T) {
	nameOf := func(text string) string { return map[string]string{"stale": "label"}[text] }
	assert.Equal(t, `"é" != label && label in item.stale`, expression.WithNames(`"é" != 'stale' && "stale" in item.stale`, nameOf))
}
