// Package statefile keeps the sign-ins of several sites in one Playwright storage state.
//
// A login adds to the file, and a run writes back only what it has changed. Each takes a lock, reads the file as it
// is at that moment, and replaces it whole. So neither loses what another has saved meanwhile.
package statefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/shape"
)

// A key names one item of a state: a cookie, an entry of a site's local or session storage, or a database.
type key struct {
	// Kind is cookies, or one of the listsOfOrigin.
	Kind string `json:"kind"`
	// Site is a cookie's domain, or else an origin.
	Site string `json:"site"`
	Name string `json:"name"`
	// Path and Partition tell cookies of one name apart.
	Path      string `json:"path,omitempty"`
	Partition string `json:"partition,omitempty"`
}

func (k key) String() string { return string(shape.Encode(k)) }

const (
	cookies = "cookies"
	// leftOut lists the databases that a browser could not save, each with its reason.
	leftOut = "indexedDBLeftOut"
)

var listsOfOrigin = []string{"localStorage", "sessionStorage", "indexedDB", leftOut}

// A state is a storage state, taken apart into its items.
type state struct {
	items map[key]json.RawMessage
	// logins has the items that each login brought, by its address.
	logins map[string][]key
	// others has the members that this package does not know, by their origin. Those of the whole state are under "".
	others map[string]object
}

type object = map[string]json.RawMessage

var errNoState = errors.New("it is not a storage state, which is Playwright's JSON of cookies and origins")

// parse takes an empty text for an empty state.
func parse(data []byte) (*state, error) {
	s := &state{items: map[key]json.RawMessage{}, logins: map[string][]key{}, others: map[string]object{}}
	if len(bytes.TrimSpace(data)) == 0 {
		return s, nil
	}
	var whole object
	if json.Unmarshal(data, &whole) != nil || len(whole) > 0 && whole[cookies] == nil && whole["origins"] == nil {
		return nil, errNoState
	}
	var origins []object
	err := errors.Join(s.takeItems(whole, cookies, ""), take(whole, "origins", &origins), take(whole, "logins", &s.logins))
	s.others[""] = whole
	for _, members := range origins {
		var origin string
		err = errors.Join(err, take(members, "origin", &origin))
		for _, kind := range listsOfOrigin {
			err = errors.Join(err, s.takeItems(members, kind, origin))
		}
		if len(members) > 0 && origin != "" {
			s.others[origin] = members
		}
	}
	if err != nil {
		return nil, errNoState
	}
	return s, nil
}

// take moves a member out of an object, if it is there.
func take(from object, name string, into any) error {
	member, isThere := from[name]
	delete(from, name)
	if !isThere || string(member) == "null" {
		return nil
	}
	return json.Unmarshal(member, into)
}

func (s *state) takeItems(from object, kind, origin string) error {
	var items []json.RawMessage
	if err := take(from, kind, &items); err != nil {
		return err
	}
	for _, item := range items {
		var named struct{ Name, Domain, URL, Path, PartitionKey string }
		if err := json.Unmarshal(item, &named); err != nil {
			return err
		}
		site := origin + named.Domain + named.URL // a cookie that was written by hand may have a URL in place of a domain
		s.items[key{Kind: kind, Site: site, Name: named.Name, Path: named.Path, Partition: named.PartitionKey}] = item
	}
	return nil
}

func (s *state) keys() []key {
	return slices.SortedFunc(maps.Keys(s.items), func(a, b key) int { return strings.Compare(a.String(), b.String()) })
}

func (s *state) encode() []byte {
	allCookies := []json.RawMessage{}
	lists := map[string]map[string][]json.RawMessage{}
	for origin := range s.others {
		lists[origin] = map[string][]json.RawMessage{}
	}
	for _, k := range s.keys() {
		if k.Kind == cookies {
			allCookies = append(allCookies, s.items[k])
			continue
		}
		if lists[k.Site] == nil {
			lists[k.Site] = map[string][]json.RawMessage{}
		}
		lists[k.Site][k.Kind] = append(lists[k.Site][k.Kind], s.items[k])
	}
	delete(lists, "")

	origins := []object{}
	for _, origin := range slices.Sorted(maps.Keys(lists)) {
		members := object{"origin": shape.Encode(origin), "localStorage": json.RawMessage("[]")} // Playwright requires that list
		maps.Copy(members, s.others[origin])
		for kind, items := range lists[origin] {
			members[kind] = shape.Encode(items)
		}
		origins = append(origins, members)
	}
	whole := object{cookies: shape.Encode(allCookies), "origins": shape.Encode(origins)}
	maps.Copy(whole, s.others[""])
	if len(s.logins) > 0 {
		whole["logins"] = shape.Encode(s.logins)
	}
	return shape.Encode(whole)
}
