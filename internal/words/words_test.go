package words_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/words"
)

func TestANumberIsReadAsAPersonWouldReadIt(t *testing.T) {
	for text, want := range map[string]string{
		"$1,200.50": "1200.50", "12,50 €": "12.50", "1.200,50 €": "1200.50", "1 200,50 ₽": "1200.50", "CHF 1'200.50": "1200.50",
		"-$5.00": "-5.00", "$-5.00": "-5.00", "−5": "-5", "(5.00)": "-5.00", "($5)": "-5", "5.00-": "-5.00", "Balance: -5 EUR": "-5", "- $5.00": "-5.00",
		"$.99": "0.99", "-.5": "-0.5", "0.125": "0.125", "$1.299": "1.299", "1,200 items": "1200", "₹1,20,000": "120000", "1.200.000": "1200000",
		"Inbox (5)": "5", "Tea ($3.10)": "3.10", "ORD-17": "17", "Tea - 5 left": "5", "No.5": "5", "007": "7", "0": "0", "5,- €": "5",
	} {
		got, err := words.Number(text)
		assert.NoError(t, err, text)
		assert.EqualValues(t, want, got, text)
	}
}

func TestANumberThatCanBeReadInTwoWaysIsRefused(t *testing.T) {
	for _, text := range []string{"1.200 €", "1,200 €", "1.200", "$20 $15", "1.2k", "1.2.3", "none", "3 of 5"} {
		_, err := words.Number(text)
		assert.ErrorContains(t, err, text)
	}
}

func TestADayIsKnownInAnotherFormat(t *testing.T) {
	for _, same := range []string{"05.03.2027", "3/5/27", "March 5, 2027", "5 Mar 2027 12:00", "2027年3月5日"} {
		assert.True(t, words.SameDay("2027-03-05", same), same)
	}
	for _, other := range []string{"04.03.2027", "3/5/26", "March 6, 2027", "2027-05-05"} {
		assert.False(t, words.SameDay("2027-03-05", other), other)
	}
}
