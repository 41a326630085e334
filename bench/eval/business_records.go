package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A record is one thing that a server holds, such as an issue or a contact. A missing field is the same as an empty one.
type record map[string]string

// records are all that a server holds, by a key such as "issue 3".
type records map[string]record

// has says whether the record has every value of the filter.
func (r record) has(filter record) bool {
	for field, value := range filter {
		if r[field] != value {
			return false
		}
	}
	return true
}

// add keeps a record under its kind and name.
func (all records) add(kind, name string, r record) {
	r["kind"] = kind
	all[kind+" "+name] = r
}

// where returns the records that match the filter, in the order of their keys.
func (all records) where(filter record) []record {
	var found []record
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if all[key].has(filter) {
			found = append(found, all[key])
		}
	}
	return found
}

// update sets the values in every record that matches the filter.
func (all records) update(filter, values record) {
	for _, r := range all.where(filter) {
		maps.Copy(r, values)
	}
}

// remove deletes every record that matches the filter.
func (all records) remove(filter record) {
	maps.DeleteFunc(all, func(_ string, r record) bool { return r.has(filter) })
}

// compare reports each difference from the wanted records.
func (all records) compare(want records) error {
	var errs []error
	for _, key := range keysOfBoth(all, want) {
		switch {
		case all[key] == nil:
			errs = append(errs, fmt.Errorf("the server lacks %s", key))
		case want[key] == nil:
			errs = append(errs, fmt.Errorf("the server should not have %s", key))
		default:
			errs = append(errs, all[key].compare(key, want[key]))
		}
	}
	return errors.Join(errs...)
}

func (r record) compare(key string, want record) error {
	var errs []error
	for _, field := range keysOfBoth(r, want) {
		if trimmed(r[field]) != trimmed(want[field]) {
			errs = append(errs, fmt.Errorf("%s has the %s %q, and not %q", key, field, r[field], want[field]))
		}
	}
	return errors.Join(errs...)
}

func keysOfBoth[M ~map[string]V, V any](a, b M) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// sortedList joins names in one order, so that two lists of the same names are equal.
func sortedList(names ...string) string {
	return strings.Join(slices.Sorted(slices.Values(names)), ",")
}

// personName returns one of 64 different names.
func personName(i int) string {
	first := []string{"Anna", "Bruno", "Carla", "Dev", "Elif", "Femi", "Greta", "Hugo"}
	last := []string{"Berg", "Costa", "Dubois", "Haddad", "Ito", "Novak", "Okafor", "Reyes"}
	return first[i%8] + " " + last[(i/8+3*i)%8]
}

// mailOf returns a person's mail address.
func mailOf(name string) string {
	return strings.ToLower(strings.ReplaceAll(name, " ", ".")) + "@example.org"
}
