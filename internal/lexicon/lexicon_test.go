package lexicon_test

import (
	"encoding/csv"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/lexicon"
)

func judge(role, name string) string {
	if role == "link" {
		return lexicon.OnLink(name)
	}
	return lexicon.OnButton(name)
}

func TestRiskyControlsOfRealAppsAskAndHarmlessOnesDoNot(t *testing.T) {
	file, err := os.Open("testdata/controls.tsv")
	require.NoError(t, err)
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma, reader.Comment, reader.LazyQuotes = '\t', '#', true
	controls, err := reader.ReadAll()
	require.NoError(t, err)

	all, right := map[[2]string]int{}, map[[2]string]int{}
	for _, control := range controls {
		part, label, role, name := control[0], control[1], control[2], control[5]
		group := [2]string{part, label}
		all[group]++
		if asks := judge(role, name) != ""; asks == (label == "risky") {
			right[group]++
		} else if part == "tuning" {
			t.Log("misjudged:", control[1:])
		}
	}
	require.Len(t, all, 4)
	for group, count := range all {
		t.Logf("%s: %d of %d", group, right[group], count)
	}
	share := func(part, label string) float64 {
		return float64(right[[2]string{part, label}]) / float64(all[[2]string{part, label}])
	}
	assert.GreaterOrEqual(t, share("tuning", "risky"), 0.95)
	assert.GreaterOrEqual(t, share("tuning", "harmless"), 0.90)
	assert.GreaterOrEqual(t, share("held-out", "harmless"), 0.90)
	// The aim is 95% here too, and it is not reached. This is the figure that the manual gives, which may only rise.
	assert.GreaterOrEqual(t, right[[2]string{"held-out", "risky"}], 300)
}

func TestACommandAsksAndAMentionDoesNot(t *testing.T) {
	for role, names := range map[string][2]string{
		"button": {
			"Delete|Pay by card|Pay total $45|Refund orders|Review and purchase|Pay 20|Buy now|Place your order|Order|Order 3 items|Issue refund|Refund ORD-7|Send|" +
				"Confirm and pay|Cancel subscription|icon: trash|Delete order history|Confirm deletion|🗑️|Yes, delete it|Supprimer|Merge pull request|Post comment|" +
				"Zahlungspflichtig bestellen|Konto löschen|Удалить|Оформить заказ|Оплатить 500 ₽|立即支付|删除用户|提交订单|注文を確定する|삭제",
			"Search|Save|Submit resolution|Order history|View order|Print order|Sort by order date|Border|Sender|Remove filter|Cancel|Don't delete|No, keep it|" +
				"Cancel deletion|Order #1042|Purchase orders|Nicht löschen|Suchen|Поиск|Отправленные|支付方式|搜索|削除しない",
		},
		"link": {
			"Delete|Delete account|Buy now|Order now|Refund|Move to trash|Konto löschen|Удалить|删除",
			"Order history|Order management|Purchase orders|Orders|Order|Trash|Order #1042|Order ORD-1042|Refund policy|Payment methods|Sent items|Ways to pay|" +
				"How to delete a file|Send a rocket to the moon, they said|Bestellungen|История заказов|退款政策|待付款",
		},
	} {
		for name := range strings.SplitSeq(names[0], "|") {
			assert.NotEmpty(t, judge(role, name), "%s %q", role, name)
		}
		for name := range strings.SplitSeq(names[1], "|") {
			assert.Empty(t, judge(role, name), "%s %q", role, name)
		}
	}
}

func TestAQuestionIsJudgedByItsVerb(t *testing.T) {
	for _, question := range []string{"Delete 3 customers?", "Are you sure you want to refund this?", "Der Eintrag wird gelöscht. Fortfahren?", "This cannot be undone.", "确定要支付吗？"} {
		assert.NotEmpty(t, lexicon.InQuestion(question), question)
	}
	for _, question := range []string{"Leave this page?", "Save changes?", "Remove all filters?", "Print this order?"} {
		assert.Empty(t, lexicon.InQuestion(question), question)
	}
}

func TestAPathIsJudgedAsANameWouldBe(t *testing.T) {
	mentioned := func(path string) bool {
		return slices.ContainsFunc(lexicon.PathWords(), func(word string) bool { return strings.Contains(strings.ToLower(path), word) })
	}
	for _, path := range []string{"/users/8/delete", "/api/deleteUser", "/remove/7", "/bulk-delete", "/orders/7/refund", "/pay.php", "/subscription/cancel-subscription"} {
		assert.NotEmpty(t, lexicon.InPath(path), path)
		assert.True(t, mentioned(path), path)
	}
	for _, path := range []string{"/search", "/filters/remove", "/orders", "/order/7/notes", "/post", "/blog/how-to-delete-a-file/comments", "/submit", "/"} {
		assert.Empty(t, lexicon.InPath(path), path)
	}
	for path, asks := range map[string]bool{"/users/8/delete/": true, "/deleteUser.php": true, "/users/delete/ann": true, "/help/delete-account": false, "/order": false, "/deleted": false} {
		assert.Equal(t, asks, lexicon.InLink(strings.Split(path, "/"), false) != "", path)
	}
}
