package cause

import "cmp"

// renamed has today's kind for each one that a release stored under another name.
var renamed = map[Kind]Kind{"dry_run": Denied}

// UnmarshalText reads a kind, also from a run or a result that an earlier release has stored.
func (k *Kind) UnmarshalText(text []byte) error {
	*k = cmp.Or(renamed[Kind(text)], Kind(text))
	return nil
}
