// Package runid makes and checks the names of runs, which are also the names of folders.
package runid

import (
	"crypto/rand"
	"fmt"
	"regexp"
	"strings"
	"time"
)

var form = regexp.MustCompile(`^[\pL\pN_][\pL\pN._-]{0,99}$`)

// New returns a name made of the time and a random part.
func New() string { return time.Now().Format("20060102-150405-") + strings.ToLower(rand.Text()[:5]) }

// Validate returns what is wrong with a name that a user chose.
func Validate(id string) error {
	if !form.MatchString(id) {
		return fmt.Errorf("the run ID %q may hold only letters, digits, dots, dashes and underscores, up to 100", id)
	}
	return nil
}
