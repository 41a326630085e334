package resolve_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree/treetest"
)

func TestDecorationIsForgivenAndMeaningIsNot(t *testing.T) {
	const rowWithDelete = "listitem\n  text \"Ann\"\n  button \"Delete\" ref=e2 on-hover\n"
	for name, c := range map[string]struct{ target, page, want string }{
		"a leading sign":                {`button "New Template"`, `button "+ New Template" ref=e1`, "e1"},
		"its text":                      {`text "New Template"`, `button "+ New Template" ref=e1`, "e1"},
		"an icon's word":                {`button "Withdraw"`, `button "arrow_upward Withdraw" ref=e1 plain=Withdraw`, "e1"},
		"a word that is no icon":        {`button "All"`, `button "delete All" ref=e1`, ""},
		"a unit and a mark":             {`label "Amount"`, `textbox "Amount (USD) *" ref=e1`, "e1"},
		"another unit":                  {`label "Amount (EUR)"`, `textbox "Amount (USD) *" ref=e1`, ""},
		"two units":                     {`label "Amount"`, "textbox \"Amount (USD)\" ref=e1\ntextbox \"Amount (EUR)\" ref=e2", ""},
		"a field's number":              {`label "Address"`, `textbox "Address 2" ref=e1`, ""},
		"the target's own sign":         {`button "+ Tea"`, `button "− Tea" ref=e1`, ""},
		"the sign of a number":          {`button "5"`, `button "+5" ref=e1`, ""},
		"the plain name first":          {`button "New"`, "button \"+ New\" ref=e1\nbutton \"New\" ref=e2", "e2"},
		"a plain name in no row":        {`button "Lock" in "Ann"`, "banner\n  text \"Top\"\n  button \"Lock\" ref=e9\nlistitem\n  text \"Ann\"\n  button \"⚿ Lock\" ref=e1", "e1"},
		"a sign that negates":           {`button "Approved"`, `button "✗ Approved" ref=e1`, ""},
		"a sign that approves":          {`text "Follow"`, `button "✓ Follow" ref=e1`, ""},
		"a sign that judges":            {`button "Vote"`, `button "Vote 👎" ref=e1`, ""},
		"a sign that points":            {`button "Vote"`, `button "↓ Vote" ref=e1`, ""},
		"a minus":                       {`button "Tea"`, `button "− Tea" ref=e1`, ""},
		"an unknown sign":               {`button "Deploy"`, `button "🔴 Deploy" ref=e1`, ""},
		"an icon that judges":           {`button "Vote"`, `button "thumb_down Vote" ref=e1 plain=Vote`, ""},
		"an icon that negates":          {`button "Alerts"`, `button "notifications_off Alerts" ref=e1 plain=Alerts`, ""},
		"an image of a sign":            {`button "Vote"`, `button "👎 Vote" ref=e1 plain=Vote`, ""},
		"an icon before such a word":    {`button "Cancel"`, `button "event Cancel" ref=e1 plain=Cancel`, "e1"},
		"a currency on a button":        {`button "Remove"`, `button "Remove (ALL)" ref=e1`, ""},
		"a currency on a box":           {`label "Remove"`, `checkbox "Remove (ALL)" ref=e1`, ""},
		"a count":                       {`button "Wake"`, `button "Wake (12)" ref=e1`, "e1"},
		"a count on a box":              {`label "Red"`, `checkbox "Red (12)" ref=e1`, "e1"},
		"a year":                        {`button "Report"`, `button "Report (2023)" ref=e1`, ""},
		"a bare year":                   {`button "Report"`, `button "Report 2023" ref=e1`, ""},
		"a count on a field":            {`label "Address"`, `textbox "Address (2)" ref=e1`, ""},
		"a count on an upload":          {`label "File"`, `button "File (2)" ref=e1 upload`, ""},
		"a box with its own name":       {`label "Gift"`, "text \"Gift\"\ncheckbox \"Insurance\" ref=e1", ""},
		"a box with words after it":     {`label "Gift"`, "text \"Gift\"\ncheckbox \"Insurance\" ref=e1 guessed beside=Insurance", ""},
		"a field with its own name":     {`label "Nickname"`, "text \"Nickname\"\ntextbox \"IBAN\" ref=e1", ""},
		"a button with its own name":    {`label "Gift"`, "text \"Gift\"\nbutton \"Delete\" ref=e1", ""},
		"a switch that shows its state": {`label "Alerts"`, "text \"Alerts\"\ncheckbox \"Off\" ref=e1 guessed beside=Off", "e1"},
		"a field with no name":          {`label "Nickname"`, "text \"Nickname\"\ntextbox ref=e1", "e1"},
		"a box and its label":           {`text "I agree"`, "checkbox \"I agree\" ref=e1\ngeneric ref=e2\n  text \"I agree\"", "e1"},
		"two boxes":                     {`text "I agree"`, "checkbox \"I agree\" ref=e1\ncheckbox \"I agree\" ref=e2", ""},
		"a box and a button":            {`text "Archive"`, "checkbox \"Archive\" ref=e1\nbutton \"Archive\" ref=e2", ""},
		"a toolbar before a hover":      {`button "Delete"`, "button \"Delete\" ref=e1\n" + rowWithDelete, "e1"},
		"a hover in the named row":      {`button "Delete" in "Ann"`, "button \"Delete\" ref=e1\n" + rowWithDelete, "e2"},
		"no row for being the shown":    {`button "Delete"`, "listitem\n  text \"Bob\"\n  button \"Delete\" ref=e1\n" + rowWithDelete, ""},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.want, found(written(t, c.target), treetest.Outline(c.page)))
		})
	}
}

// Each page has decorated names, and names that only look so. The meant element may be missing.
func TestNoDecoratedNameLeadsToAnotherElement(t *testing.T) {
	t.Parallel()
	decorated := []string{"%s", "+ %s", "+%s", "✎ %s", "🗑️ %s", "%s…", "* %s", "%s *", "%s (required)"}
	units, counts := []string{"%s (USD) *", "%s [kg]", "%s (%%)", "%s (in days)"}, []string{"%s (12)", "+ %s (3)"}
	others := []string{"%s all", "Un%s", "not %s", "%s (old)", "%s (net)", "%s (all)", "%s (XL)", "@%s", "#%s", ".%s", "-%s", "%s++", "%s-", "≠ %s", "+ %s copy", "old_%s", "%s (2 of 3)", "← %s", "%s →", "🚫 %s", "%s 👍", "%s (2023)"}
	names := []string{"Amount", "Save", "Вес", "金额"}
	var count tally
	for seed := range seeds {
		d := newDice(seed)
		roles := [][2]string{{"button", "button"}, {"text", "button"}, {"label", "textbox"}, {"textbox", "textbox"}}[d.IntN(4)]
		fitting, unfitting := counts, units
		if roles[1] == "textbox" {
			fitting, unfitting = units, counts
		}
		decorated, others := slices.Concat(decorated, fitting), slices.Concat(others, unfitting)
		s, keys, outline := scene{meant: 1 + d.IntN(len(names))}, map[string]int{}, ""
		for _, i := range d.Perm(len(names)) {
			outline += fmt.Sprintf("%s \"%s\" ref=x%d\n", roles[1], fmt.Sprintf(d.pick(others...), names[i]), i)
			if d.IntN(3) > 0 {
				outline += fmt.Sprintf("%s \"%s\" ref=e%d\n", roles[1], fmt.Sprintf(d.pick(decorated...), names[i]), i)
				keys[fmt.Sprint("e", i)] = i + 1
			}
		}
		s.hasOneAnswer = refOf(keys, s.meant) != ""
		match, err := resolve.Named(resolve.Target{Role: roles[0], Name: names[s.meant-1], Exact: seed%2 == 0}, treetest.Outline(outline))
		count.add(s, keyOf(match, keys), err, func() string { return fmt.Sprintf("seed %d, %s %q in\n%s", seed, roles[0], names[s.meant-1], outline) })
	}
	count.judge(t)
}

func TestARecipesNameIsForgivenNoDecoration(t *testing.T) {
	for name, want := range map[string]string{"Pay": "e1", "+ Pay": "", "🚫 Pay": "", "👎 Pay": "", "Pay (EUR)": "", "Pay (3)": "", "✓ Pay": ""} {
		now := treetest.Outline(fmt.Sprintf("button %q ref=e1", name))
		assert.Equal(t, want, found(resolve.Query{Identity: &resolve.Identity{Role: "button", Name: "Pay"}}, now), name)
	}
}

func TestAReadOfADecoratedLabelGivesItsFieldsValue(t *testing.T) {
	now := treetest.Outline("text \"Amount (USD) *\"\ntextbox \"Amount (USD) *\" ref=e1 value=12")
	_, value, err := resolve.Beside(written(t, `label "Amount"`), "", "", now)
	assert.NoError(t, err)
	assert.Equal(t, "12", value)
}
