// Package family measures a process with all its descendants, on Linux.
package family

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/graphrun/graphrun/bench/internal/must"
)

// A Use is the resident memory of a process and of its whole family, and the processor time that the family has used.
type Use struct {
	OwnMB, AllMB int
	CPU          time.Duration
}

// Of measures the family of a process.
func Of(pid int) (use Use) {
	members := map[string]bool{strconv.Itoa(pid): true}
	for line := range strings.Lines(string(must.Get(exec.Command("ps", "-eo", "pid=,ppid=,rss=", "--forest").Output()))) {
		fields := strings.Fields(line)
		process, parent, kB := fields[0], fields[1], fields[2]
		if !members[process] && !members[parent] {
			continue
		}
		members[process] = true
		use.AllMB += must.Get(strconv.Atoi(kB)) / 1024
		use.CPU += processorTime(process)
		if use.OwnMB == 0 {
			use.OwnMB = use.AllMB
		}
	}
	return use
}

// processorTime is zero for a process that has just ended.
func processorTime(process string) time.Duration {
	const tick = 10 * time.Millisecond
	stat, err := os.ReadFile("/proc/" + process + "/stat")
	if err != nil {
		return 0
	}
	afterName := strings.Fields(string(stat[strings.LastIndex(string(stat), ")"):]))
	user, system := must.Get(strconv.Atoi(afterName[12])), must.Get(strconv.Atoi(afterName[13]))
	return time.Duration(user+system) * tick
}
