package server

import (
	"os"
	"os/exec"
	"syscall"
)

// detach keeps a terminal's Ctrl-C from the server, which we close in order.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// sweepsBrowser says that the sweep ends the browser as well as the server.
const sweepsBrowser = false

// watch returns what ends the server. The browser exits when its pipe closes.
func watch(server *os.Process, _ string) (sweep func()) { return func() { _ = server.Kill() } }
