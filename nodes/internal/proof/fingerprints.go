package proof

import (
	"encoding/json"
	"hash/crc32"
	"slices"
	"strings"
)

// Fingerprints tell whether a page had a line, in a fraction of the room that its lines take.
// A page with too many lines has only a zero, and is taken to have had every line.
type Fingerprints []uint32

const mostFingerprints = 400

func fingerprintsOf(lines []string) Fingerprints {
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

// UnmarshalJSON also reads the text of the page, which is what run format 2 stored.
func (f *Fingerprints) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*f = fingerprintsOf(strings.Split(text, "\n"))
		return nil
	}
	return json.Unmarshal(data, (*[]uint32)(f))
}
