package main

import (
	"bytes"
	"fmt"
	"net"
	"os/exec"
	"time"
)

// startServer starts a program on a free loopback port, and waits until it listens.
func startServer(commandFor func(*net.TCPAddr) *exec.Cmd) (addr string, stop func(), err error) {
	free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return "", nil, err
	}
	free.Close()
	addr = free.Addr().String()

	var output bytes.Buffer
	command := commandFor(free.Addr().(*net.TCPAddr))
	command.Stdout, command.Stderr = &output, &output
	if err := command.Start(); err != nil {
		return "", nil, err
	}
	stop = func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	}
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if conn, err := net.Dial("tcp", addr); err == nil {
			conn.Close()
			return addr, stop, nil
		}
	}
	stop()
	return "", nil, fmt.Errorf("%s did not listen on %s:\n%s", command.Path, addr, &output)
}
