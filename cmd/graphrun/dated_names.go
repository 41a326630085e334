package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/template"
)

// fillNames puts the date into the names of the result and the report. It is the date in the run's time zone, as today is in a recipe.
func (o *outputFlags) fillNames(config *agent.Config) (err error) {
	now := time.Now()
	if config != nil && config.Browser.Timezone != "" {
		if zone, err := time.LoadLocation(config.Browser.Timezone); err == nil { // the browser reports one that is unknown
			now = now.In(zone)
		}
	}
	var reportErr error
	o.file, err = withToday("--output", o.file, now)
	o.report, reportErr = withToday("--report", o.report, now)
	return cmp.Or(err, reportErr)
}

func withToday(flag, path string, now time.Time) (_ string, err error) {
	path = template.Replace(path, func(p template.Placeholder) string {
		if strings.TrimSpace(p.Body) != expression.Today {
			err = fmt.Errorf("%s takes {{today}}, and not %s", flag, p)
		}
		return now.Format(time.DateOnly)
	})
	return path, err
}
