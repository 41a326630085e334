//go:build unix

package server

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// detach keeps a terminal's Ctrl-C from the server, which we close in order.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// kill ends the server's process group. The browser has a group of its own and
// exits with its pipe, unless it hangs; where there is a /proc it is found by its
// profile, which lies in dir.
func kill(server *os.Process, dir string) {
	_ = syscall.Kill(-server.Pid, syscall.SIGKILL)
	commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range commands {
		if command, _ := os.ReadFile(path); bytes.Contains(command, []byte("--user-data-dir="+dir+"/")) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}
