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
