package mockserver

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"strconv"
	"syscall"
)

// memoryEndpoint fails at once, without leaving the machine, for a client that
// forgets to use the server's transport.
const memoryEndpoint = "http://127.0.0.1:0/graphql"

// memoryTransport calls the server's handler with no socket in between.
type memoryTransport struct{ server *Server }

func (t memoryTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx := req.Context()
	incoming, err := receive(req)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, err
	case !t.server.enter():
		return nil, &net.OpError{Op: "dial", Net: "tcp", Err: syscall.ECONNREFUSED}
	}
	trace := httptrace.ContextClientTrace(ctx)
	if trace != nil && trace.WroteHeaders != nil {
		trace.WroteHeaders()
	}
	if trace != nil && trace.WroteRequest != nil {
		trace.WroteRequest(httptrace.WroteRequestInfo{})
	}

	// The handler has its own goroutine so that, as on a socket, the caller can
	// give up while the request goes on.
	w := &memoryWriter{header: http.Header{}, done: make(chan struct{})}
	go t.serve(w, incoming)
	select {
	case <-w.done:
	case <-ctx.Done():
	}
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case w.aborted && w.status == 0:
		return nil, &net.OpError{Op: "read", Net: "tcp", Err: syscall.ECONNRESET}
	}
	if trace != nil && trace.GotFirstResponseByte != nil {
		trace.GotFirstResponseByte()
	}
	return w.response(req), nil
}

// receive returns the server's copy of a request, which shares nothing that the caller may reuse.
func receive(req *http.Request) (*http.Request, error) {
	incoming := req.Clone(req.Context())
	incoming.RemoteAddr, incoming.Body = "127.0.0.1:0", http.NoBody
	if incoming.Host == "" {
		incoming.Host = req.URL.Host
	}
	if req.Body == nil {
		return incoming, nil
	}
	defer req.Body.Close()
	body, err := io.ReadAll(io.LimitReader(req.Body, maxRequestBytes+1))
	incoming.Body = io.NopCloser(bytes.NewReader(body))
	return incoming, err
}

func (t memoryTransport) serve(w *memoryWriter, r *http.Request) {
	defer t.server.inMemory.Done()
	defer close(w.done)
	defer func() {
		cause := recover()
		if w.aborted = cause != nil; w.aborted && cause != any(http.ErrAbortHandler) {
			panic(cause)
		}
	}()
	t.server.ServeHTTP(w, r)
	w.WriteHeader(http.StatusOK)
}

type memoryWriter struct {
	header  http.Header
	status  int
	body    bytes.Buffer
	aborted bool
	done    chan struct{}
}

func (w *memoryWriter) Header() http.Header { return w.header }

func (w *memoryWriter) WriteHeader(status int) {
	if w.status == 0 {
		w.status = status
	}
}

func (w *memoryWriter) Write(p []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.body.Write(p)
}

func (w *memoryWriter) response(req *http.Request) *http.Response {
	length, err := strconv.ParseInt(w.header.Get("Content-Length"), 10, 64)
	if err != nil {
		length = int64(w.body.Len())
	}
	return &http.Response{
		Status: fmt.Sprintf("%d %s", w.status, http.StatusText(w.status)), StatusCode: w.status,
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header: w.header, ContentLength: length, Body: (*memoryBody)(w), Request: req,
	}
}

// memoryBody reads what was written, and ends early if the handler aborted.
type memoryBody memoryWriter

func (b *memoryBody) Close() error { return nil }

func (b *memoryBody) Read(p []byte) (int, error) {
	if b.aborted && b.body.Len() == 0 {
		return 0, io.ErrUnexpectedEOF
	}
	return b.body.Read(p)
}
