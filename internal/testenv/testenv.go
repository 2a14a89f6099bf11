// Package testenv finds the programs and files that some tests need beyond Go.
// A test that lacks one is skipped, except under .ci/run, where it fails.
package testenv

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name+" is not on PATH")
	}
	return path
}

// Root returns the repository's root directory.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Schema returns the path of the API's introspection result: the file named by
// WAKE_SCHEMA, or else shared/wake/introspection.json beside the repository.
func Schema(t testing.TB) string {
	t.Helper()
	path := os.Getenv("WAKE_SCHEMA")
	if path == "" {
		path = filepath.Join(Root(), "..", "shared", "wake", "introspection.json")
	}
	if _, err := os.Stat(path); err != nil {
		missing(t, "the API's schema is absent; set WAKE_SCHEMA to its introspection JSON")
	}
	return path
}

// FreeAddr returns a loopback address that nothing listens on.
func FreeAddr(t testing.TB) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	return listener.Addr().String()
}

// Serve starts a server program, waits until it listens on addr, and kills it
// when the test ends. The returned function kills it sooner.
func Serve(t testing.TB, addr, program string, args ...string) (kill func()) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), Program(t, program), args...)
	cmd.Stderr = t.Output()
	require.NoError(t, cmd.Start())
	kill = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	t.Cleanup(kill)
	require.Eventually(t, func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", addr)
		return err == nil && conn.Close() == nil
	}, 20*time.Second, 10*time.Millisecond, "%s did not listen on %s", program, addr)
	return kill
}

func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("VITRINE_CI") != "" {
		t.Fatal(what)
	}
	t.Skip(what)
}
