package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
)

const (
	connections     = 32
	bareHandlerName = "a bare handler with the same bytes"
)

// A load is one HTTP request, sent again and again by new visitors. It goes on
// plain TCP, as net/http's client would cost as much as the server under test.
type load struct {
	head         string // The request line and some headers, each with its line end.
	body, answer []byte
}

// on is a contender that sends the load to a server that is already running.
func (l load) on(addr string) contender {
	return func() (task, func() error, error) { return l.connect(addr, func() {}) }
}

// onBareHandler is a contender that sends the load to a handler that only returns the answer.
func (l load) onBareHandler() (task, func() error, error) {
	return l.serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "text/plain") // Or net/http would look at the answer to guess one.
		_, _ = w.Write(l.answer)
	}), func() {})
}

func (l load) serve(handler http.Handler, closeHandler func()) (task, func() error, error) {
	server := httptest.NewServer(handler)
	return l.connect(server.Listener.Addr().String(), func() {
		closeHandler()
		server.Close()
	})
}

func (l load) connect(addr string, closeServer func()) (task, func() error, error) {
	idle := make(chan *loadConn, connections)
	end := func() error {
		for range len(idle) {
			(<-idle).Close()
		}
		closeServer()
		return nil
	}
	for range connections {
		conn, err := dial(addr)
		if err != nil {
			return nil, nil, cmp.Or(err, end())
		}
		idle <- conn
	}
	return func(context.Context, int) error {
		conn := <-idle
		defer func() { idle <- conn }()
		answer, err := conn.send(l)
		return cmp.Or(err, expect("the same answer", bytes.Equal(answer, l.answer), true))
	}, end, nil
}

// once sends the request one time, and returns the answer.
func (l load) once(addr string) ([]byte, error) {
	conn, err := dial(addr)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return conn.send(l)
}

type loadConn struct {
	net.Conn
	reader   *bufio.Reader
	received bytes.Buffer
}

func dial(addr string) (*loadConn, error) {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return nil, err
	}
	return &loadConn{Conn: conn, reader: bufio.NewReader(conn)}, nil
}

// send returns an answer that is good until the next call.
func (c *loadConn) send(l load) ([]byte, error) {
	_, err := fmt.Fprintf(c, "%sHost: localhost\r\nX-Forwarded-For: %s\r\nContent-Length: %d\r\n\r\n%s", l.head, newcomer(), len(l.body), l.body)
	if err != nil {
		return nil, err
	}
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	c.received.Reset()
	_, err = c.received.ReadFrom(response.Body)
	return c.received.Bytes(), cmp.Or(err, expect("status", response.StatusCode, http.StatusOK))
}
