package ledger

import (
	"encoding/json"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/weburl"
)

// Addresses is a set of web addresses, in which the spellings of one address count as one.
// It holds digests, so a stored set is small and gives away no token that an address has.
type Addresses map[string]bool

// Add puts in all the addresses that the texts have, and the front page of each one's site.
func (a Addresses) Add(texts ...string) {
	for _, text := range texts {
		for _, address := range weburl.In(text) {
			page, _, _ := strings.Cut(address, "#")
			for _, form := range []string{address, page, weburl.BeforeWords(address), weburl.FrontPage(address)} {
				a[digestOf(form)] = true
			}
		}
	}
}

// Has reports whether the set has an address that was found in a text.
func (a Addresses) Has(address string) bool {
	return a[digestOf(address)] || a[digestOf(weburl.BeforeWords(address))]
}

// With returns a set that has the texts' addresses too, and leaves a as it is.
func (a Addresses) With(texts ...string) Addresses {
	grown := Addresses{}
	maps.Copy(grown, a)
	grown.Add(texts...)
	if len(grown) == len(a) {
		return a
	}
	return grown
}

// Set returns a set that has just this one address more or less, and leaves a as it is.
func (a Addresses) Set(address string, isIn bool) Addresses {
	digest := digestOf(address)
	if a[digest] == isIn {
		return a
	}
	changed := Addresses{digest: true}
	maps.Copy(changed, a)
	if !isIn {
		delete(changed, digest)
	}
	return changed
}

// Lacks returns those of the addresses that the set does not have.
func (a Addresses) Lacks(addresses []string) []string {
	return slices.DeleteFunc(slices.Clone(addresses), a.Has)
}

func digestOf(address string) string {
	hash := fnv.New64a()
	hash.Write([]byte(weburl.Plain(address)))
	return strconv.FormatUint(hash.Sum64(), 36)
}

// AddressesInData returns the addresses in data at any depth, also those within longer texts and in the names of fields.
func AddressesInData(data json.RawMessage) []string { return addressesInValue(shape.Decode(data)) }

func addressesInValue(value any) (found []string) {
	switch v := value.(type) {
	case string:
		return weburl.In(v)
	case []any:
		for _, item := range v {
			found = append(found, addressesInValue(item)...)
		}
	case shape.Object:
		for _, member := range v {
			found = append(append(found, weburl.In(member.Key)...), addressesInValue(member.Value)...)
		}
	}
	return found
}
