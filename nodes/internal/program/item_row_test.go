package program

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnItemThatWasReshapedIsKnownByTheOneRecordThatItCameFrom(t *testing.T) {
	ann := map[string]string{"Name": "Ann", "State": "new", "Tags": "a\nb"}
	bob, otherBob := map[string]string{"Name": "Bob", "State": "new"}, map[string]string{"Name": "Bob", "State": "old"}
	for item, want := range map[string]map[string]string{
		`{"Name":"Ann","State":"new","Tags":["a","b"],"hours":3}`: ann,
		`{"who":"Bob","is":"old","greeting":"Dear Bob"}`:          otherBob,
		`"Ann"`: ann,
		`"Bob"`: bob,
		`"Cy"`:  nil,
	} {
		record, isOneOfSeveral := recordFor([]byte(item), []string{"hours"}, []map[string]string{ann, bob, otherBob})
		assert.Equal(t, want, record, item)
		assert.Equal(t, item == `"Bob"`, isOneOfSeveral, item)
	}
}
