package words

import "strings"

// A DecimalMark says which of the point and the comma stands before the decimals in some data.
type DecimalMark string

// These are the marks. With EitherMark, a number such as 1.250 is not read, since it could be either of two.
const (
	UnknownMark DecimalMark = ""
	PointMark   DecimalMark = "point"
	CommaMark   DecimalMark = "comma"
	EitherMark  DecimalMark = "either"
)

// markTag sets a mark apart from a language, as a language tag does with what is for private use.
const markTag = "-x-decimal-"

// WithMark returns the language of data that writes its numbers with a mark of its own, such as an export for programs
// from a German site. [LocaleOf] reads it.
func WithMark(language string, mark DecimalMark) string {
	if mark == UnknownMark {
		return language
	}
	return language + markTag + string(mark)
}

func cutMark(language string) (string, DecimalMark) {
	language, mark, _ := strings.Cut(language, markTag)
	return language, DecimalMark(mark)
}

func (l Locale) withMark(mark DecimalMark) Locale {
	switch mark {
	case PointMark:
		l.decimal, l.isSure = '.', true
	case CommaMark:
		l.decimal, l.isSure = ',', true
	case EitherMark:
		l.decimal = eitherDecimal
	}
	return l
}

// eitherDecimal is a locale's decimal mark if it is known to be in doubt.
const eitherDecimal = '?'

// DecimalMark returns the locale's mark.
func (l Locale) DecimalMark() DecimalMark {
	return map[byte]DecimalMark{'.': PointMark, ',': CommaMark, eitherDecimal: EitherMark}[l.decimal]
}

// MarkOf returns the mark that a number shows by itself: the point for 12.5 and for 1,200,000, either for 1.250, and none for 7.
func MarkOf(number string) DecimalMark {
	digits := grouped.Replace(numeral.FindString(plainSigns(number)))
	switch fitsPoint, fitsComma := withPoint.MatchString(digits), withComma.MatchString(digits); {
	case fitsPoint && fitsComma && strings.ContainsAny(digits, ".,"):
		return EitherMark
	case fitsPoint && !fitsComma:
		return PointMark
	case fitsComma && !fitsPoint:
		return CommaMark
	}
	return UnknownMark
}
