package risk_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/risk"
)

func hit(role, name string) executor.Resolved {
	return executor.Resolved{Hit: executor.Identity{Role: role, Name: name}}
}

func TestCommandsAskAndMentionsDoNot(t *testing.T) {
	for role, names := range map[string][2]string{
		"button": {"Delete|Pay by card|Pay total $45|Refund orders|Review and purchase|Pay $20|Pay 20|Buy now|Place your order|Order|Order 3 items|Issue refund|Refund ORD-7|Send|Confirm and pay|Cancel subscription|icon: trash|Delete order history|" +
			"Zahlungspflichtig bestellen|Konto löschen|Удалить|Оформить заказ|Оплатить 500 ₽|立即支付|删除用户|提交订单",
			"Search|Save|Submit resolution|Order history|View order|Sort by order date|Border|Sender|Remove filter|Cancel|Suchen|Поиск|Отправленные|支付方式|搜索"},
		"link": {"Delete|Delete account|Buy now|Konto löschen|Удалить|删除",
			"Order history|Orders|Order #1042|Order ORD-1042|Refund policy|Payment methods|Sent items|How to delete a file|Send a rocket to the moon, they said|Bestellungen|История заказов|退款政策|待付款"},
		"dialog":   {"Really delete 3 files?", "Leave this page?"},
		"checkbox": {"", "Send me news"},
		"tool":     {"send_mail", "get_order"},
	} {
		for i, list := range names {
			for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == '|' }) {
				assert.Equal(t, i == 0, risk.Judge{}.Why(hit(role, name), false) != "", "%s %q", role, name)
			}
		}
	}
}

func TestPatternsTheModelsFlagAndAFormsValuesCount(t *testing.T) {
	judge, err := risk.New([]string{"^archive"}, []string{"send code"})
	require.NoError(t, err)
	assert.NotEmpty(t, judge.Why(hit("link", "Archive all"), false))
	assert.Empty(t, judge.Why(hit("button", "Send code"), true))
	assert.NotEmpty(t, judge.Why(hit("button", "Continue"), true))

	apply := hit("button", "Apply")
	apply.Form = []executor.Field{{Name: "Action", Value: "Delete selected", Choice: true}}
	assert.Empty(t, judge.Why(apply, false), "a filter is sent by GET")
	apply.Posts = true
	assert.Contains(t, judge.Why(apply, false), "Delete selected")

	_, err = risk.New([]string{"Pay ("}, nil)
	assert.ErrorContains(t, err, "--risky")
}
