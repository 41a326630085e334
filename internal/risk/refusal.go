package risk

import (
	"errors"
	"fmt"
)

// Doubt is the reason for which any call needs a yes if it repeats one of unknown outcome.
const Doubt = "an earlier try may have taken effect"

// ErrRefused is a person's no.
var ErrRefused = errors.New("a person refused this")

// DryRun returns the refusal of a risky call where none may be made.
func DryRun(why string) error {
	return fmt.Errorf("refused, since this is a dry run (--approval deny): %s", why)
}
