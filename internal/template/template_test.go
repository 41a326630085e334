package template_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/template"
)

func TestAValueIsPutInOnceWhateverItsName(t *testing.T) {
	values := map[string]string{"user-name": "{{имя}}", "имя": "Анна", "first name": "Ann"}
	filled := template.Fill("{{user-name}} {{имя}} {{first name}} {{!имя}} {{other}}", values, template.Verbatim)
	assert.Equal(t, "{{имя}} Анна Ann {{!имя}} {{other}}", filled)
	assert.Equal(t, []string{"user-name", "имя"}, template.Names("{{user-name}} {{#}} {{имя}} {{read:1}} {{имя}} {{!x}}"))
}

func TestAWildcardIsOneWithAnySpacesInIt(t *testing.T) {
	for _, text := range []string{"{{*}}", "{{ * }}", "a {{#}}", "{{\u00a0+}}"} {
		assert.True(t, template.HasWildcard(text), text)
		assert.False(t, template.HasWildcard(template.Literal(text)), text)
	}
}

func TestAPhraseIsFoundAsWholeWordsAndNumbers(t *testing.T) {
	for _, c := range []struct {
		phrase, text string
		count        int
	}{
		{"Paid", "Unpaid", 0},
		{"Paid", "Unpaid, then PAID.", 1},
		{"Оплачен", "Неоплачен", 0},
		{"Total: 10", "Total: 100", 0},
		{"Total: 10", "Total: 10.50", 0},
		{"Total: 10", "Total:\n10. Thanks", 1},
		{"200 items", "1,200 items", 0},
		{"12", "1 2", 0},
		{"Sav ed", "Saved saved saved", 3},
		{"已保存", "订单已保存成功", 1},
		{"{{+}} rows, 0 errors", "12 rows, 0 errors", 1},
		{"{{+}} rows, 0 errors", "0 rows, 0 errors", 0},
		{"{{+}} rows", "0.00 rows", 0},
		{"0 errors", "10 errors", 0},
		{"ticket {{#}}.", "ticket 1,024.", 1},
		{"Sent to {{*}}", "Sent to Ann", 1},
		{template.Literal("Hi {{*}}"), "Hi Ann", 0},
		{template.Literal("Hi {{*}}"), "Hi {{*}}", 1},
		{"", "anything", 0},
	} {
		assert.Equal(t, c.count, template.Compile(c.phrase).Count(c.text), "%q in %q", c.phrase, c.text)
	}
}
