package listing

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// wordsIn matches any of the alternatives as whole words. Those of scripts without spaces match anywhere.
func wordsIn(spaced, unspaced string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[^\pL\d])(` + strings.Join(strings.Fields(spaced), "|") + `)($|[^\pL\d])|` + strings.Join(strings.Fields(unspaced), "|"))
}

// "You have no orders" and "You have no licence" are built and styled alike, so here only words can tell. A message is believed
// for what it is known to say, or where the page's markup calls it that of an empty list. Known words of failure overrule both.
var (
	saysNothing = wordsIn(`nothing none empty all\s(done|clear|caught\sup) nichts leer vide vací[oa] vuot[oa] vazi[oa] leeg ничего пуст\pL* не\sнайден[оы]`, `暂无 无数据`)
	saysNo      = wordsIn(`no 0 zero (not|\pL+n['’]t)\s(\pL+\s){0,2}any\pL* kein\pL* aucune? pas\s(encore\s)?d\pL? ningún ninguna sin nessun[ao]? nenhuma? não\shá
		geen brak inga ingen нет немає`, `没有 ありません 없 لا\sتوجد`)
	// namesItems matches a plural, a word for the items of any list, or one that expects some to come.
	namesItems = wordsIn(`\pL+[^su\PL]s \pL{4,}(en|ов|ей) data result\pL* résultat risultat[oi] dat[io] match\pL* record entry item élément elemento donnée einträge ergebnis\pL* treffer
		данных danych wyników yet today`, `数据 记录 结果 データ 結果 데이터 결과 بيانات نتائج`)
	stem = regexp.MustCompile(`([\p{Han}\p{Hangul}]{2})|(\pL{4})\pL*`)
	// A word as short as "to", "for" or "zu" ends what a "no" is about.
	nounPhrase = regexp.MustCompile(`^(?:[\pL-]{1,3} ){0,2}[\pL-]*(?: (?:[\pL-]{4,}|yet)){0,3}`)
	saysFailed = wordsIn(`(no|not|\pL+n['’]t|lacks?|missing|insufficient|without|need)\s(\pL+\s){0,3}(permissions?|privileges?|rights|access(\sto|\s?[.:!]|$))
		(not|\pL+n['’]t)\s(allowed|authori[sz]ed|permitted|available\sto\syou|(signed|logged)\sin) (access|permission)\s(\pL+\s)?(denied|restricted|required) forbidden unauthori[sz]ed
		(sign|log)\s?in\s(again|to\s(see|view|continue)) session\s(\pL+\s)?expired no\s(\pL+\s)?(connection|response) you\sare\soffline
		(could\s?n[o'’]t|can\s?n?[o'’]t|unable\sto|failed\sto)\s(be\s)?(load|fetch|get|retriev|show|display|connect|reach|view)\pL* (loading|request)\sfailed
		went\swrong error\s(\pL+\s)?(occurred|loading|fetching) (server|network)\serror try\sagain\slater (temporarily|currently|service)\sunavailable too\smany\srequests
		keine\s(berechtigung|verbindung)\pL* kein\szugriff zugriff\sverweigert nicht\sgeladen fehler\sbeim accès\srefusé (pas|aucune?)\s(\pL+\s|[ld]['’])?(autoris\pL+|permission|droits?|accès) impossible\sde
		acceso\sdenegado (sin|no\stienes?)\s(permisos?|acceso) no\sse\spudo accesso\snegato impossibile (sem|não\stem)\s(permissão|acesso) geen\s(toegang|rechten) brak\s(uprawnień|dostępu)
		нет\s(прав|доступа|соединения) недостаточно\sправ доступ\sзапрещ\pL+ не\sудалось`, `没有权限 无权 暂无权限 加载失败 権限 失敗しました 권한`)
)

var saysLoading = regexp.MustCompile(`^\pL+( \pL+){0,2} ?(…|\.\.\.)$`)

// SaysEmpty reports whether a text says that there is none of something. That need not be the list's items.
func SaysEmpty(text string) bool {
	return (saysNothing.MatchString(text) || saysNo.MatchString(text)) && !SaysFailed(text)
}

// SaysFailed reports whether a text says that something was refused, or could not be loaded.
func SaysFailed(text string) bool { return saysFailed.MatchString(text) }

// SaysLoading reports whether a text is a few words that trail off, as "Loading…" is in any language.
func SaysLoading(text string) bool { return saysLoading.MatchString(text) }

// ErrBusy means that a list's page was still loading when the wait for it ended.
var ErrBusy = errors.New("the page is still loading it")

// An EmptyList is a list that shows no items.
type EmptyList struct {
	Around
	Trouble
	// Replaced is true if the list's own box is gone, or holds something other than items.
	Replaced bool
	// Usual is nil unless the list has been recorded.
	Usual *Usual
}

// SaysSo reports whether the page states that the list has no items.
func (e EmptyList) SaysSo() bool {
	return slices.ContainsFunc(e.Lines, func(line Line) bool {
		if count := CountIn([]Line{line}, 0, 0); count.Text != "" && count == (Count{Text: count.Text}) {
			return true // it says "0 results"
		}
		isMessage := line.Kind != control && !line.Apart && !e.Usual.has(line.Text)
		return isMessage && (line.MarksEmpty && !SaysFailed(line.Text) || e.deniesItems(line.Text))
	})
}

// deniesItems reports whether a text says that there is nothing, or none of what a list may hold.
// "No orders" does, and so does "No mail" under the heading "Mail". "No licence for orders" does not.
func (e EmptyList) deniesItems(text string) bool {
	if SaysFailed(text) {
		return false
	}
	for _, at := range saysNo.FindAllStringIndex(text, -1) {
		denied := nounPhrase.FindString(text[at[1]:])
		if strings.Contains(text, "ありません") || strings.Contains(text, "없") { // Japanese and Korean name the thing first
			denied = text
		}
		if namesItems.MatchString(denied) || e.isTitledWith(denied) {
			return true
		}
	}
	return saysNothing.MatchString(text)
}

// isTitledWith reports whether a heading over the list has one of a phrase's words, whatever its ending.
func (e EmptyList) isTitledWith(phrase string) bool {
	for _, line := range e.Lines {
		if line.Kind != heading || saysNo.MatchString(line.Text) {
			continue
		}
		for _, found := range stem.FindAllStringSubmatch(strings.ToLower(line.Text), -1) {
			if strings.Contains(strings.ToLower(phrase), found[1]+found[2]) {
				return true
			}
		}
	}
	return false
}

// Problem returns why the list cannot be taken for empty, or nil if it can. The page must be at rest, with no objection and
// no failed read. It must also say that the list is empty, or else show the list's bare box with only known texts beside it.
func (e EmptyList) Problem() error {
	if e.Busy || e.Loading {
		return ErrBusy
	}
	if len(e.FailedReads) > 0 {
		return fmt.Errorf("a request of its page failed: %s", e.FailedReads[0].Text)
	}
	if message := e.complaint(); message != "" {
		return fmt.Errorf("the page says %q", message)
	}
	if count := CountIn(e.Lines, 0, 0); count.Total > 0 {
		return fmt.Errorf("the page says %q", count.Text)
	}
	if e.SaysSo() {
		return nil
	}
	for nearness, line := range e.notices() {
		isUnusual := formOf(line.Text) != "" && !e.Usual.has(line.Text)
		mayHaveBeenCut := e.Usual.isCut() && nearness >= mostUsual/2 && !line.Within
		if isUnusual && !mayHaveBeenCut {
			return fmt.Errorf(`the page says %q, and not that it is empty. If that text is harmless, add it to "beside", with %q between texts`, line.Text, separator)
		}
	}
	switch {
	case e.Replaced:
		return errors.New("the page does not have the list, and does not say that it is empty")
	case e.Unanswered:
		return ErrBusy
	}
	return nil
}

// complaint returns a message by which the page objects, or says that it has refused or failed.
func (e EmptyList) complaint() string {
	messages := slices.Clone(e.Objections)
	for _, alert := range e.Alerts {
		if !e.deniesItems(alert) {
			messages = append(messages, alert)
		}
	}
	for _, message := range slices.Concat(messages, refusals(e.Lines)) {
		if !e.Usual.has(message) {
			return message
		}
	}
	return ""
}

func refusals(lines []Line) (texts []string) {
	for _, line := range lines {
		if line.Kind != control && saysFailed.MatchString(line.Text) {
			texts = append(texts, line.Text)
		}
	}
	return texts
}

// A Moment is how a list's page stood at one time.
type Moment struct {
	Around
	Trouble
}

// BrokeOff returns what has gone wrong between two moments of one document, or nil. A list that
// stops growing for such a reason has not shown its end.
func BrokeOff(before, after Moment) error {
	for _, read := range after.FailedReads {
		if read.Continues || !slices.Contains(before.FailedReads, read) {
			return fmt.Errorf("the request for more of it failed: %s", read.Text)
		}
	}
	known := slices.Concat(before.Objections, refusals(before.Lines))
	for _, message := range slices.Concat(after.Objections, refusals(after.Lines)) {
		if !slices.Contains(known, message) {
			return fmt.Errorf("the page says %q", message)
		}
	}
	for _, alert := range after.Alerts {
		if !slices.Contains(before.Alerts, alert) && !saysEnd.MatchString(alert) && !SaysEmpty(alert) && !digit.MatchString(alert) {
			return fmt.Errorf("the page says %q", alert)
		}
	}
	return nil
}

var saysEnd = wordsIn(`end all last ende alle fin tous todos конец все`, `全部 到底 すべて`)
