package mockserver

import (
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"
	"unique"
)

// A Request is what the mock remembers of one request to /graphql. It never
// holds the document, the variables or a token.
type Request struct {
	// Seq counts requests from 1, since the start or the last reset.
	Seq int `json:"seq"`
	// Time is the arrival that the limiter judged, after any Jitter.
	Time time.Time `json:"time"`
	// Address is the first entry of X-Forwarded-For when Forwarded is true. It
	// is the peer when that header is missing or holds no address.
	Address   netip.Addr `json:"address"`
	Forwarded bool       `json:"forwarded"`
	// Fields names the first 64 root fields, without their aliases. It is empty
	// for an invalid document.
	Fields    []string `json:"fields"`
	Operation string   `json:"operation"`
	Mutation  bool     `json:"mutation"`

	// Status is zero until the answer, and stays so after a reset or a hang.
	Status int `json:"status"`
	// Executed is true if the shop ran the request, whatever the client saw.
	Executed bool `json:"executed"`
	// Policy names the policy that refused the request.
	Policy string `json:"policy,omitempty"`
	// RetryAfter is the header that was sent.
	RetryAfter string `json:"retryAfter,omitempty"`
	// Fault is the fault that the request met, other than Latency or Jitter.
	Fault FaultKind `json:"fault,omitempty"`
	// Done is true once the mock has finished with the request, Duration after Time.
	Done     bool          `json:"done"`
	Duration time.Duration `json:"durationNs"`
}

// Totals counts requests since the start or the last reset. It stays exact when
// the record has dropped its oldest.
type Totals struct {
	Requests       int `json:"requests"`
	Refused        int `json:"refused"`        // answered 429, by a policy or a fault
	WithoutVisitor int `json:"withoutVisitor"` // no address in X-Forwarded-For
	Executed       int `json:"executed"`       // run by the shop
	Mutations      int `json:"mutations"`      // mutations among those executed
	Faults         int `json:"faults"`         // met a fault other than Latency or Jitter
}

// Requests returns the latest requests, oldest first: 10,000 unless WithRecordSize says otherwise.
func (s *Server) Requests() []Request {
	requests, _ := s.run.Load().record.latest(maxRecordSize)
	return requests
}

// Totals returns the counts of all requests.
func (s *Server) Totals() Totals {
	_, totals := s.run.Load().record.latest(0)
	return totals
}

const (
	defaultRecordSize = 10_000
	maxRecordSize     = 1_000_000
	maxRecordedFields = 64
	maxRecordedText   = 128
)

// record is a ring of requests, in which Seq n sits at (n-1) % size.
type record struct {
	size int

	mu     sync.Mutex
	ring   []Request
	totals Totals
}

// begin enters a request and gives it its Seq.
func (r *record) begin(req *Request, fields []string) {
	// Names are slices of the document, which they must not keep alive.
	req.Operation = strings.Clone(req.Operation[:min(len(req.Operation), maxRecordedText)])
	req.Fields = make([]string, min(len(fields), maxRecordedFields))
	for i := range req.Fields {
		req.Fields[i] = unique.Make(fields[i]).Value()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.totals.Requests++
	r.totals.WithoutVisitor += count(!req.Forwarded)
	req.Seq = r.totals.Requests
	if len(r.ring) < r.size {
		r.ring = append(r.ring, *req)
	} else {
		r.ring[(req.Seq-1)%r.size] = *req
	}
}

// ran enters what the shop did at once, since the answer may be long in coming.
func (r *record) ran(req *Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.totals.Executed += count(req.Executed)
	r.totals.Mutations += count(req.Executed && req.Mutation)
	r.totals.Faults += count(req.Fault != "")
	r.update(req)
}

func (r *record) end(req *Request, answer reply) {
	req.Status, req.RetryAfter = answer.status, answer.retryAfter
	req.Done, req.Duration = true, time.Since(req.Time)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.totals.Refused += count(req.Status == 429)
	r.update(req)
}

func (r *record) update(req *Request) {
	if slot := &r.ring[(req.Seq-1)%r.size]; slot.Seq == req.Seq {
		*slot = *req
	}
}

// latest returns copies of up to n requests, and the totals at the same instant.
func (r *record) latest(n int) ([]Request, Totals) {
	r.mu.Lock()
	defer r.mu.Unlock()
	requests := make([]Request, min(n, len(r.ring)))
	for i := range requests {
		requests[i] = r.ring[(r.totals.Requests-len(requests)+i)%r.size]
		requests[i].Fields = slices.Clone(requests[i].Fields)
	}
	return requests, r.totals
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}
