//go:build unix

package server

import (
	_ "embed"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// detach keeps a terminal's Ctrl-C from a process that we end in order.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// sweepsBrowser says that the sweep ends the browser as well as the server.
const sweepsBrowser = true

//go:embed sweep.sh
var sweepScript string

// watch starts a process that sweeps up after the server once its own input
// closes: when sweep is called, or when this process dies in any way.
func watch(server *os.Process, dir string) (sweep func()) {
	cmd := exec.Command("/bin/sh", "-c", sweepScript, "sweep", strconv.Itoa(server.Pid), dir)
	cmd.Dir, cmd.Env = "/", []string{"PATH=/usr/bin:/bin"}
	detach(cmd)
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	return func() {
		_ = syscall.Kill(-server.Pid, syscall.SIGKILL)
		if err == nil {
			_ = input.Close()
			_ = cmd.Wait()
		}
	}
}
