package server

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// longestFolder leaves room for the socket that Chromium makes in its temporary
// folder: that adds 45 bytes, and on macOS a socket's path may have 103.
const longestFolder = 103 - 45

// makeFolder makes the server's working and temporary folder. That is in the
// user's temporary folder, unless it is missing or its path is too long.
func makeFolder() (string, error) {
	own, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	if runtime.GOOS == "windows" { // where Chromium needs no socket
		return os.MkdirTemp(own, "graphrun-")
	}
	var failures error
	for _, parent := range []string{own, "/tmp", "/var/tmp"} {
		dir, err := os.MkdirTemp(parent, "graphrun-")
		if err == nil && len(dir) <= longestFolder {
			return dir, nil
		}
		if err == nil {
			err = errors.Join(fmt.Errorf("the path %s is too long", parent), os.Remove(dir))
		}
		failures = errors.Join(failures, err)
	}
	return "", fmt.Errorf("no temporary folder can be used; set TMPDIR to a short path that you can write to: %w", failures)
}
