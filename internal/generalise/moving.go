package generalise

import "regexp"

var (
	age   = regexp.MustCompile(`(?i)\d\s*\pL+\.?\s+(ago|назад)$|^vor \d|前$|^((just )?now|today|yesterday|last (week|month|year))$`)
	count = regexp.MustCompile(`^[^\pL\pN#№]*\d[\d.,]*[kKM+]? ?(%|\p{Han}{1,3}| \pL+|( \p{Ll}+){2,3})$`)
	price = regexp.MustCompile(`^[-−+]?(\pL{0,2}\p{Sc}\s?\d[\d.,\s]*|\d[\d.,\s]*\s?\p{Sc}|(USD|EUR|GBP|CHF) \d[\d.,]*|\d[\d.,]* (USD|EUR|GBP|CHF))$`)
	date  = regexp.MustCompile(`(?i)(^|[\s(])(\d{4}[-/.年]\d\d?[-/.月]\d|\d\d?[-/.]\d\d?[-/.]\d{2,4}\b|\d\d?:\d\d\b|` + month + ` \d\d?\b|\d\d?\.? ` + month + `(\s|,|$))`)
)

const month = `(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)\.?`

// IsAge reports whether a text ends in an age, as "updated 2 days ago" does.
func IsAge(text string) bool { return age.MatchString(text) }

// IsCount reports whether a text is a number and what it counts, such as "3 votes", "12 in stock" or "40%".
func IsCount(text string) bool { return count.MatchString(text) && !IsPrice(text) && !HasDate(text) }

// IsPrice reports whether a text is a sum of money.
func IsPrice(text string) bool { return price.MatchString(text) }

// HasDate reports whether a text has a date or a time of day in it.
func HasDate(text string) bool { return date.MatchString(text) }
