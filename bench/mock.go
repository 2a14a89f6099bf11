package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/Khan/genqlient/graphql"

	"github.com/vitrine-go/vitrine/mockserver"
)

const connections = 32

// mockRate compares the mock's rate on a small query with that of a handler that only returns its answer.
func (b *bench) mockRate(ctx context.Context) error {
	ours, theirs, _, err := mockContenders(catalogueQuery("Shop", "shop { name mainUrl }"))
	if err != nil {
		return err
	}
	b.table("The mock's rate", fmt.Sprintf("Requests a second over %d loopback connections, each from a new visitor, with the default limiter on. "+
		"The load comes from the same process, on plain TCP so that it costs little. The ratio is the mock's rate over the handler's.", connections))
	costs, err := b.pace(connections, 5, 500*time.Millisecond).compare(ctx, ours, theirs)
	if err != nil {
		return err
	}
	b.print(rateRow("Small query", bareHandlerName, costs[0], costs[1], 0.5))
	return nil
}

const bareHandlerName = "a bare handler with the same bytes"

// mockContenders returns the mock and a bare handler, serving one query, and the size of its answer.
func mockContenders(query graphql.Request) (ours, theirs contender, answerSize int, err error) {
	reference, err := mockserver.New()
	if err != nil {
		return nil, nil, 0, err
	}
	defer reference.Close()
	body, err := json.Marshal(query)
	if err != nil {
		return nil, nil, 0, err
	}
	answer, err := answeredBy(reference)(body)
	if err != nil {
		return nil, nil, 0, err
	}

	ours = func() (task, func() error, error) {
		mock, err := mockserver.New()
		if err != nil {
			return nil, nil, err
		}
		return underLoad(mock, body, answer, mock.Close)
	}
	theirs = func() (task, func() error, error) {
		return underLoad(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(answer)
		}), body, answer, func() {})
	}
	return ours, theirs, len(answer), nil
}

// underLoad serves handler, and returns a task that posts body to it and expects answer.
func underLoad(handler http.Handler, body, answer []byte, closeHandler func()) (task, func() error, error) {
	server := httptest.NewServer(handler)
	idle := make(chan *loadConn, connections)
	end := func() error {
		for range len(idle) {
			(<-idle).Close()
		}
		closeHandler()
		server.Close()
		return nil
	}
	for range connections {
		conn, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			return nil, nil, cmp.Or(err, end())
		}
		idle <- &loadConn{Conn: conn, reader: bufio.NewReader(conn)}
	}
	return func(_ context.Context, n int) error {
		conn := <-idle
		defer func() { idle <- conn }()
		return conn.post(n, body, answer)
	}, end, nil
}

type loadConn struct {
	net.Conn
	reader   *bufio.Reader
	received bytes.Buffer
}

func (c *loadConn) post(n int, body, answer []byte) error {
	_, err := fmt.Fprintf(c, "POST /graphql HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nTCS-Access-Token: %s\r\n"+
		"X-Forwarded-For: %s\r\nContent-Length: %d\r\n\r\n%s", mockserver.DefaultToken, address(n), len(body), body)
	if err != nil {
		return err
	}
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	c.received.Reset()
	_, err = c.received.ReadFrom(response.Body)
	return cmp.Or(err, expect("status", response.StatusCode, http.StatusOK), expect("the same answer", bytes.Equal(c.received.Bytes(), answer), true))
}
