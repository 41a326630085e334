package listing

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// A Count is what a page states of its list's size. Its zero value states nothing.
type Count struct {
	// Text is the statement as the page has it.
	Text string
	// From is the number of the page's first item, or 0 if that is not stated.
	From int
	// Total is the exact number of items, or 0 if that is not stated.
	Total int
	// AtLeast is set in place of Total where the page gives an estimate, as in "of about 1,200" or "of 100+".
	AtLeast int
	// Page and Pages are the two numbers of "Page 2 of 7".
	Page, Pages int
}

var (
	digit = regexp.MustCompile(`\d`)
	// A number may have its thousands set apart, in the ways of several countries.
	number = regexp.MustCompile(`\d{1,3}(?:[,.'’ ]\d{3})+\b|\d{1,2}(?:,\d\d)+,\d{3}\b|\d+`)
	// notACount matches dates, times, prices, shares and fractions.
	notACount = regexp.MustCompile(`\d+/\d+/\d+|\d+-\d+-\d+|\d{1,2}\.\d{1,2}\.\d{2,4}|\d:\d\d|\p{Sc} ?\d|\d ?[\p{Sc}%]|\d[.,]\d\d?(?:$|[^\d,])`)

	dash      = regexp.MustCompile(`^\PL{0,1}\pL?\s*[-–—−~〜‐‑]\s*\pL?$`)
	shortWord = regexp.MustCompile(`^\pL{0,2} ?[\pL\pM]{1,6}$`)
	outOf     = wordsIn(`of von sur de di van z av af из з iz din od من מתוך`, `/ 共 件中 중`)
	estimate  = wordsIn(`about around approx\pL* over more\sthan at\sleast etwa ungefähr ca über mehr\sals environ plus\sde más\sde circa около примерно более`, `约 約 以上 ~`)
	showing   = wordsIn(`show\pL* display\pL* view\pL* seen loaded angezeigt zeige affich\pL+ mostr\pL+ показан\pL* results? entries records rows items`, `显示 表示`)
	selected  = wordsIn(`selected ausgewählt sélectionn\pL+ seleccionad\pL+ выбран\pL* filtered`, `已选 選択`)
	pageWord  = wordsIn(`page seite página pagina strona sida side страница стр`, `页 ページ 페이지`)
	onlyTotal = regexp.MustCompile(`(?i)^(?:(?:total|found|共|всего):? ?)?# ?(?:(?:total )?(?:results?|entries|records|rows|matches|ergebnisse|treffer|einträge|résultats?|resultados?|risultati|результат\pL*|запис\pL+|条\pL*)(?: found| total| in total)?)\.?$`)
)

// CountIn finds the list's counter among the lines near it. The page shows onPage items, and soFar have been read with those.
//
// A counter is known by its arithmetic, in any language: it has a range that is as long as the page, and a number that
// is no less than the range's end. A range of another length counts only beside a known word for "of".
func CountIn(lines []Line, onPage, soFar int) Count {
	var statements []statement
	for _, line := range lines {
		if s, ok := statementOf(line); ok {
			statements = append(statements, s)
		}
	}
	fitsPage := func(_ statement, from, to int) bool {
		return to-from+1 == onPage || from == 1 && to == soFar
	}
	isPlainlyStated := func(s statement, _, _ int) bool { return !s.Apart && s.hasOutOf() }
	var count Count
	for _, read := range []func(statement) (Count, bool){
		func(s statement) (Count, bool) { return s.asRange(fitsPage) },
		func(s statement) (Count, bool) { return s.asRange(isPlainlyStated) },
		func(s statement) (Count, bool) { return s.asShare(soFar, onPage) },
		statement.asTotal,
	} {
		if count = first(statements, read); count.Text != "" {
			break
		}
	}
	if pages := first(statements, statement.asPages); pages.Pages > 0 {
		count.Page, count.Pages = pages.Page, pages.Pages
		if count.Text == "" {
			count.Text = pages.Text
		}
	}
	return count
}

func first(statements []statement, read func(statement) (Count, bool)) Count {
	for _, s := range statements {
		if count, ok := read(s); ok {
			return count
		}
	}
	return Count{}
}

// A statement is a line that is split into its numbers and the words around them.
type statement struct {
	Line
	numbers []int
	// gaps has the text before each number, and last the text after them all.
	gaps []string
}

func statementOf(line Line) (statement, bool) {
	const longest = 100 // letters
	text := strings.Join(strings.Fields(strings.Map(plainRune, width.Fold.String(line.Text))), " ")
	if len([]rune(text)) > longest || !digit.MatchString(text) || notACount.MatchString(text) {
		return statement{}, false
	}
	s := statement{Line: line}
	for _, gap := range number.Split(text, -1) {
		s.gaps = append(s.gaps, strings.TrimSpace(gap))
	}
	for _, written := range number.FindAllString(text, -1) {
		value, err := strconv.Atoi(strings.Join(digit.FindAllString(written, -1), ""))
		if err != nil {
			return statement{}, false
		}
		s.numbers = append(s.numbers, value)
	}
	return s, len(s.gaps) == len(s.numbers)+1
}

// plainRune writes the digits of any script as 0 to 9, and drops the marks that only set a text's direction.
func plainRune(r rune) rune {
	switch {
	case unicode.Is(unicode.Cf, r):
		return -1
	case r == '٬':
		return ','
	case r > unicode.MaxASCII && unicode.IsDigit(r):
		zero := r
		for unicode.IsDigit(zero - 1) { // each script's ten digits stand in a row
			zero--
		}
		return '0' + (r-zero)%10
	}
	return r
}

func (s statement) hasOutOf() bool {
	return slices.ContainsFunc(s.gaps[:len(s.numbers)], outOf.MatchString)
}

// withTotal gives a count the number at an index as its total, or as an estimate if the words around it say so.
func (s statement) withTotal(count Count, index int) Count {
	count.Text = s.Text
	if after := s.gaps[index+1]; estimate.MatchString(s.gaps[index]) || strings.HasPrefix(after, "+") || strings.Contains(after, "以上") {
		count.AtLeast = s.numbers[index]
	} else {
		count.Total = s.numbers[index]
	}
	return count
}

// asRange reads "1–25 of 63", "Showing 1 to 25 of 63 entries" and "63件中 1〜25件".
func (s statement) asRange(isMeant func(s statement, from, to int) bool) (Count, bool) {
	for i := range len(s.numbers) - 1 {
		from, to, joint := s.numbers[i], s.numbers[i+1], s.gaps[i+1]
		isRange := from >= 1 && from <= to && (dash.MatchString(joint) || shortWord.MatchString(joint) && !outOf.MatchString(joint))
		if !isRange || !isMeant(s, from, to) {
			continue
		}
		for _, index := range []int{i + 2, i - 1} {
			if index < 0 || index >= len(s.numbers) || s.numbers[index] < to {
				continue
			}
			link := s.gaps[max(i, index)]
			isYear := s.numbers[index] > 1900 && s.numbers[index] < 2100
			isKnown := outOf.MatchString(link) || estimate.MatchString(link)
			// Where the word for "of" is not known, the line must have no other number, and "1–3 March 2026" is no counter.
			if words := len(strings.Fields(link)); isKnown && (!isYear || words == 1) || !isYear && words <= 3 && len(s.numbers) == 3 {
				return s.withTotal(Count{From: from}, index), true
			}
		}
	}
	return Count{}, false
}

// asShare reads "Showing 20 of 63", where 20 is what has been read. "3 of 10 seats used" is no counter.
func (s statement) asShare(soFar, onPage int) (Count, bool) {
	if len(s.numbers) != 2 || s.Apart || !outOf.MatchString(s.gaps[1]) || selected.MatchString(s.Text) || pageWord.MatchString(s.Text) {
		return Count{}, false
	}
	isRead := soFar > 0 && (s.numbers[0] == soFar || s.numbers[0] == onPage) && s.numbers[1] >= s.numbers[0]
	isBare := s.gaps[0]+s.gaps[2] == "" && s.gaps[1] != "/" && s.numbers[0] > 1
	return s.withTotal(Count{}, 1), isRead && (isBare || showing.MatchString(s.Text))
}

// asTotal reads a line that says only "63 results".
func (s statement) asTotal() (Count, bool) {
	isTotal := len(s.numbers) == 1 && !s.Apart && s.Kind != control && onlyTotal.MatchString(strings.TrimSpace(s.gaps[0]+" # "+s.gaps[1]))
	return Count{Text: s.Text, Total: s.numbers[0]}, isTotal
}

var (
	saysTotal  = wordsIn(`total\pL* gesamt\pL* insgesamt totaal razem toplam всего итого`, `共 合计 合計 总 全 총`)
	saysItems  = wordsIn(`items elements elemente éléments elementos elementi itens`, `项 件 개`)
	pagerLabel = regexp.MustCompile(`^(?:/ ?)?(\d{1,4})$`)
)

// TotalBesidePager reads "Total 63 items", "Total: 63" and "63 items" on the page that follows these, which shows onPage items.
//
// The same words may be a cart's or a sum's, so the pager must bear them out: 63 items at 25 a page end on page 3. Where the
// list is paged and its pager has no numbers, only the words for "total" and "items" together will do.
func (pages Pages) TotalBesidePager(lines []Line, onPage int, isPaged bool) (total int, text string) {
	size := onPage
	if len(pages) > 0 {
		size = max(size, len(pages[0].Items))
	}
	lastPage := lastPageIn(lines)
	for _, line := range lines {
		s, ok := statementOf(line)
		if !ok || len(s.numbers) != 1 || s.Kind != Plain || len(strings.Fields(s.Text)) > 4 || selected.MatchString(s.Text) || estimate.MatchString(s.Text) {
			continue
		}
		number, isTotal, isOfItems := s.numbers[0], saysTotal.MatchString(s.Text), saysItems.MatchString(s.gaps[1])
		endsOnLastPage := (lastPage-1)*size < number && number <= lastPage*size
		isBorneOut := endsOnLastPage && (isTotal || isOfItems && s.gaps[0] == "") || lastPage == 0 && isPaged && isTotal && isOfItems && !s.Apart
		if isBorneOut && number > size && !strings.HasPrefix(s.gaps[1], "+") {
			return number, s.Text
		}
	}
	return 0, ""
}

// lastPageIn returns the highest number that stands alone among the lines, as those of a pager do, or 0.
func lastPageIn(lines []Line) (last int) {
	for _, line := range lines {
		if label := pagerLabel.FindStringSubmatch(line.Text); label != nil && !line.Within {
			number, _ := strconv.Atoi(label[1])
			last = max(last, number)
		}
	}
	return last
}

// asPages reads "Page 2 of 7" and "第 2 / 7 页".
func (s statement) asPages() (Count, bool) {
	for i := range len(s.numbers) - 1 {
		isNamed := pageWord.MatchString(s.gaps[i]) && !strings.Contains(s.gaps[i], ":") || len(s.numbers) == 2 && pageWord.MatchString(s.gaps[i+2])
		if !s.Apart && isNamed && outOf.MatchString(s.gaps[i+1]) && s.numbers[i] >= 1 && s.numbers[i] <= s.numbers[i+1] {
			return Count{Text: s.Text, Page: s.numbers[i], Pages: s.numbers[i+1]}, true
		}
	}
	return Count{}, false
}
