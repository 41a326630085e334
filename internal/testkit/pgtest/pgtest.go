// Package pgtest starts a real PostgreSQL for a test.
package pgtest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Start runs a server on loopback until the test ends, and returns its address.
func Start(t testing.TB) string {
	initdb, err := exec.LookPath("initdb")
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		initdb, err = debian[0], nil
	}
	require.NoError(t, err, "PostgreSQL is missing: run `make test`, which installs it")
	dir, err := os.MkdirTemp("", "pg")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	run := func(program string, args ...string) {
		cmd := exec.Command(filepath.Join(filepath.Dir(initdb), program), append(args, "-D", filepath.Join(dir, "data"))...)
		if os.Geteuid() == 0 { // PostgreSQL refuses to run as root
			require.NoError(t, exec.Command("chown", "nobody", dir).Run())
			cmd = exec.Command("runuser", append([]string{"-u", "nobody", "--"}, cmd.Args...)...)
		}
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, string(output))
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	require.NoError(t, listener.Close())

	run("initdb", "--auth=trust", "--username=test", "--encoding=UTF8", "--locale=C", "--no-sync")
	run("pg_ctl", "start", "--wait", "--log", filepath.Join(dir, "log"), "-o", fmt.Sprintf("-h 127.0.0.1 -p %s -k %s", port, dir))
	t.Cleanup(func() { run("pg_ctl", "stop", "--mode=immediate") })
	return "postgres://test@127.0.0.1:" + port + "/postgres?sslmode=disable"
}
