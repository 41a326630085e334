package proof

import (
	"hash/crc32"
	"slices"
)

// Fingerprints tell whether a page had a line, in a fraction of the room that its lines take.
// A page with too many lines has only a zero, and is taken to have had every line.
type Fingerprints []uint32

const mostFingerprints = 400

// FingerprintsOf returns those of a page's lines.
func FingerprintsOf(lines []string) Fingerprints {
	var all Fingerprints
	for _, line := range lines {
		all = append(all, crc32.ChecksumIEEE([]byte(line)))
	}
	slices.Sort(all)
	if all = slices.Compact(all); len(all) > mostFingerprints {
		return Fingerprints{0}
	}
	return all
}

func (f Fingerprints) has(line string) bool {
	_, found := slices.BinarySearch(f, crc32.ChecksumIEEE([]byte(line)))
	return found || slices.Equal(f, Fingerprints{0})
}
