package mockserver

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"
)

// A reply is an answer that has yet to be written. The zero reply resets the connection.
type reply struct {
	status      int
	contentType string
	retryAfter  string
	body        []byte
	cut         bool
}

func jsonReply(status int, body []byte) reply {
	return reply{status: status, contentType: "application/json; charset=utf-8", body: body}
}

// errorReply is a GraphQL error with no path and no data.
func errorReply(status int, code, message string) reply {
	quotedCode, _ := json.Marshal(code)
	quotedMessage, _ := json.Marshal(message)
	return jsonReply(status, fmt.Appendf(nil, `{"errors":[{"message":%s,"extensions":{"code":%s}}]}`, quotedMessage, quotedCode))
}

var (
	tooManyRequests = errorReply(http.StatusTooManyRequests, "TOO_MANY_REQUESTS", "Too many requests from this address.")
	unauthenticated = errorReply(http.StatusUnauthorized, "AUTH_NOT_AUTHENTICATED", "The TCS-Access-Token header is missing or is not this store's token.")
)

// spoil returns what the client gets in place of the shop's answer.
func (f *Fault) spoil(answer reply) reply {
	switch f.Kind {
	case TooManyRequests:
		answer = tooManyRequests
	case ServerError:
		answer = reply{status: f.Status, contentType: "text/plain; charset=utf-8", body: []byte(http.StatusText(f.Status) + "\n")}
	case HTMLPage:
		page := "<!doctype html>\n<title>Error</title>\n<h1>The service could not be reached</h1>\n"
		answer = reply{status: f.Status, contentType: "text/html; charset=utf-8", body: []byte(page)}
	case RequestError:
		answer = errorReply(http.StatusOK, f.Code, f.Message)
	case CutBody:
		answer.cut = true
	case Hang, ResetBefore, ResetAfter:
		answer = reply{}
	}
	answer.retryAfter = f.RetryAfter
	return answer
}

func (a reply) write(w http.ResponseWriter) {
	if a.status == 0 {
		reset(w)
		return
	}
	header := w.Header()
	header["Content-Type"] = []string{a.contentType}
	header["Content-Length"] = []string{strconv.Itoa(len(a.body))}
	if a.retryAfter != "" {
		header["Retry-After"] = []string{a.retryAfter}
		header["Date"] = []string{time.Now().UTC().Format(http.TimeFormat)}
	}
	w.WriteHeader(a.status)
	if !a.cut {
		_, _ = w.Write(a.body)
		return
	}
	_, _ = w.Write(a.body[:len(a.body)/2])
	_ = http.NewResponseController(w).Flush()
	panic(http.ErrAbortHandler)
}

// reset sends a TCP RST where it can, and otherwise aborts the stream.
func reset(w http.ResponseWriter) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0)
	}
	_ = conn.Close()
}
