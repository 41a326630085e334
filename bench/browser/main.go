// Browser times the same calls through graphrun and its peers. Given addresses, it
// compares the sizes of their views instead.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/graphrun/graphrun/internal/installed"
)

// A contender runs the scenarios in order, in one browser.
type contender struct {
	name string
	run  func(context.Context, []scenario) error
}

func main() {
	python := flag.String("python", "python3", "a Python that has browser-use")
	rounds := flag.Int("rounds", 5, "rounds of each scenario; the median counts")
	only := flag.String("only", "", "a pattern for the contenders to run")
	earlier := flag.String("earlier", "", "another build of graphrun, whose whole replay is timed too")
	flag.Parse()
	if err := run(context.Background(), *python, *earlier, *rounds, regexp.MustCompile(*only)); err != nil {
		log.Fatal(err)
	}
}

func scenarios() []scenario {
	var all []scenario
	add := func(s scenario, values []string) {
		slices.Sort(values)
		s.want = strings.Join(values, ",")
		all = append(all, s)
	}
	add(build("form", 1, 12, 9, 2))
	add(build("fetches", 1, 0, 0, 10))
	add(build("pages", 5, 2, 1, 0))
	return all
}

func run(ctx context.Context, python, earlier string, rounds int, only *regexp.Regexp) error {
	browser, err := installed.Browser("")
	if err != nil {
		return err
	}
	if flag.NArg() > 0 {
		return sizes(ctx, browser, flag.Args())
	}
	all := scenarios()
	s := serve(all)
	defer s.Close()
	var schedule []scenario
	for i := range all {
		all[i].URL = s.URL + "/" + all[i].Name + "/0"
		schedule = append(schedule, slices.Repeat(all[i:i+1], rounds)...)
	}
	if only.MatchString("the whole process") {
		if err := whole(ctx, s, all[0], browser, earlier, rounds); err != nil {
			return err
		}
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "median, and ratio to graphrun\tform\tfetches\tpages")
	var ours []time.Duration
	for _, c := range []contender{
		{"graphrun", graphrun},
		{"Playwright MCP, defaults", peer{browser: browser}.mcp},
		{"browser-use", peer{browser, python}.browserUse},
		{"Playwright script", peer{browser: browser}.playwright},
	} {
		if c.name != "graphrun" && !only.MatchString(c.name) {
			continue
		}
		if err := c.run(ctx, schedule); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		fmt.Fprint(table, c.name)
		for i, sc := range all {
			took, err := s.median(sc, rounds)
			if err != nil {
				return fmt.Errorf("%s on %s: %w", c.name, sc.Name, err)
			}
			ours = append(ours, took)
			fmt.Fprintf(table, "\t%.2f s  %.2fx", took.Seconds(), took.Seconds()/ours[i].Seconds())
		}
		fmt.Fprintln(table)
	}
	return table.Flush()
}

func (s *site) median(sc scenario, rounds int) (time.Duration, error) {
	var times []time.Duration
	for range rounds {
		select {
		case r := <-s.rounds:
			if r.posted != sc.want {
				return 0, fmt.Errorf("it posted %q, not %q", r.posted, sc.want)
			}
			times = append(times, r.took)
		case <-time.After(time.Second):
			return 0, fmt.Errorf("it finished only %d rounds", len(times))
		}
	}
	slices.Sort(times)
	return times[rounds/2], nil
}
