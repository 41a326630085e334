package executor

import (
	"fmt"
	"time"
	_ "time/tzdata" // for machines that have no zones of their own
)

// Locale returns the locale that the browser was opened with. It is empty if that is the system's.
func (b *Browser) Locale() string { return b.config.Locale }

// Timezone returns the time zone that the browser was opened with, or else the system's.
func (b *Browser) Timezone() *time.Location { return b.zone }

func zoneNamed(name string) (*time.Location, error) {
	if name == "" {
		return time.Local, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("there is no time zone %q: give one such as Europe/Berlin or UTC", name)
	}
	return zone, nil
}
