package words

import (
	"slices"
	"strconv"
)

// SameDay reports whether two dates may be one day in two formats: each number of the one that has fewer is in the other.
// It cannot tell the day from the month, and does not read a month's name.
func SameDay(a, b string) bool {
	fewer, more := numbersOfDate(a), numbersOfDate(b)
	if len(fewer) > len(more) {
		fewer, more = more, fewer
	}
	for _, number := range fewer {
		at := slices.Index(more, number)
		if at < 0 {
			return false
		}
		more = slices.Delete(more, at, at+1)
	}
	return true
}

// numbersOfDate leaves out the time of day, and a year's century.
func numbersOfDate(date string) []int {
	var numbers []int
	for _, digits := range digitRun.FindAllString(timeOfDay.ReplaceAllString(date, " "), -1) {
		if len(digits) > 4 { // written with no separators
			return nil
		}
		number, _ := strconv.Atoi(digits)
		numbers = append(numbers, number%100)
	}
	return numbers
}
