package mockserver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop"
)

const maxRequestBytes = 4 << 20

// A call is a GraphQL request, with either the operation to run or the reason it cannot.
type call struct {
	Query         string          `json:"query"`
	OperationName string          `json:"operationName"`
	Variables     json.RawMessage `json:"variables"`

	op      *engine.Operation
	fields  []string
	invalid reply
}

// serveGraphQL follows a request's path: jitter, token, limiter, faults, shop.
// The record is complete before the answer is written, so a test that has its
// answer can read it.
func (s *Server) serveGraphQL(w http.ResponseWriter, r *http.Request) {
	run := s.run.Load()
	c := s.read(w, r)
	// A request on its way arrives even if its sender has given up.
	if !run.sleep(context.Background(), s.faults.jitter(c)) {
		reset(w)
		return
	}
	var entry Request
	entry.Address, entry.Forwarded = sender(r)
	if c.op != nil {
		entry.Operation, entry.Mutation = c.op.Name(), c.op.Mutation()
	}
	answer := s.judge(r, run, c, &entry)
	run.record.end(&entry, answer)
	answer.write(w)
}

func (s *Server) read(w http.ResponseWriter, r *http.Request) *call {
	body := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), 64<<10)+bytes.MinRead))
	_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return invalidCall(http.StatusRequestEntityTooLarge, fmt.Sprintf("The request is over %d MiB.", maxRequestBytes>>20))
	}
	c := new(call)
	if err != nil || json.Unmarshal(body.Bytes(), c) != nil || c.Query == "" {
		return invalidCall(http.StatusBadRequest, `The body must be one JSON object: {"query": "...", "variables": {...}, "operationName": "..."}.`)
	}
	op, refusal := s.shop.Prepare(c.Query, c.OperationName, c.Variables)
	if refusal != nil {
		c.invalid = jsonReply(refusal.Status, refusal.Body)
		return c
	}
	c.op, c.fields = op, op.Fields()
	return c
}

func invalidCall(status int, message string) *call {
	return &call{invalid: errorReply(status, "BAD_REQUEST", message)}
}

// judge begins the request's record and, if the token and the limiter allow, runs it.
func (s *Server) judge(r *http.Request, run *run, c *call, entry *Request) reply {
	if r.Header.Get("Tcs-Access-Token") != s.settings.token {
		entry.Time = time.Now()
		run.record.begin(entry, c.fields)
		return unauthenticated
	}
	ticket, err := run.limiter.Arrive(entry.Address, c.fields)
	entry.Time = ticket.Arrived
	run.record.begin(entry, c.fields)
	if err != nil {
		return errorReply(http.StatusServiceUnavailable, "MOCK_FULL", err.Error())
	}
	if ticket.Wait > 0 {
		policy, answer := &s.settings.policies[ticket.Rule], tooManyRequests
		entry.Policy, answer.retryAfter = policy.Name, policy.RetryAfter.header(ticket.Arrived, ticket.Wait)
		return answer
	}
	defer ticket.Finish()
	if ticket.Held() {
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(run.ctx, cancel)()
		if ticket.Await(ctx) != nil {
			return reply{}
		}
	}
	return s.execute(r.Context(), run, c, entry)
}

func (s *Server) execute(ctx context.Context, run *run, c *call, entry *Request) reply {
	latency, fault := s.faults.draw(c)
	answer := c.invalid
	if c.op != nil && fault.runs() {
		answer = jsonReply(http.StatusOK, s.shop.Execute(c.op, fault.sabotage(c)))
		entry.Executed = true
	}
	entry.Fault = fault.Kind
	run.record.ran(entry)
	// Of the faults that draw returns, only a hang has a delay.
	if !run.sleep(ctx, latency+fault.Delay) {
		return reply{}
	}
	return fault.spoil(answer)
}

// sabotage returns the part of the fault that happens inside the shop.
func (f *Fault) sabotage(c *call) shop.Sabotage {
	sabotage := shop.Sabotage{
		ExpireSession:  f.Kind == ExpiredSession,
		SkipAdd:        f.Kind == SilentNonAdd,
		DeclinePayment: f.Kind == DeclinedPayment,
	}
	if f.Kind == FieldError {
		fields := f.Fields
		if len(fields) == 0 {
			fields = c.fields[:1]
		}
		sabotage.FieldErrors = map[string]engine.Error{}
		for _, field := range fields {
			sabotage.FieldErrors[field] = engine.Error{Message: f.Message, Code: f.Code}
		}
	}
	return sabotage
}

// sender returns the address that a request is limited under.
func sender(r *http.Request) (addr netip.Addr, forwarded bool) {
	first, _, _ := strings.Cut(r.Header.Get("X-Forwarded-For"), ",")
	if addr = parseAddress(strings.TrimSpace(first)); addr.IsValid() {
		return addr, true
	}
	return parseAddress(r.RemoteAddr), false
}

// parseAddress takes an address with or without a port, and returns the zero Addr for anything else.
func parseAddress(text string) netip.Addr {
	addr, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		addr = withPort.Addr()
	}
	return addr.WithZone("").Unmap()
}
