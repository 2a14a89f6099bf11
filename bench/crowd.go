package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/Khan/genqlient/graphql"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

// A liveMock is the mock on a loopback socket.
type liveMock struct {
	*mockserver.Server
	api
	socket *httptest.Server
}

// serveMock starts a mock with the strict gap, unless the options set another policy.
func (b *bench) serveMock(options ...mockserver.Option) (*liveMock, error) {
	mock, err := mockserver.New(options...)
	if err != nil {
		return nil, err
	}
	socket := httptest.NewServer(mock)
	return &liveMock{mock, api{endpoint: socket.URL + "/graphql", interval: b.interval()}, socket}, nil
}

func (m *liveMock) close() {
	m.Close()
	m.socket.Close()
}

// wakePolicy is Wake's limit, under one of its readings.
func (b *bench) wakePolicy(kind mockserver.PolicyKind) mockserver.Policy {
	return mockserver.Policy{Kind: kind, Limit: bucket, Window: bucket * b.interval()}
}

// jitter is the most that a request's arrival is delayed, and latency the time
// that the API takes: 30 ms and 40 ms in a full run.
func (b *bench) jitter() time.Duration  { return b.interval() * 30 / 500 }
func (b *bench) latency() time.Duration { return b.interval() * 40 / 500 }

func (b *bench) withLatency() mockserver.Option {
	return mockserver.WithFault(mockserver.Fault{Kind: mockserver.Latency, Delay: b.latency()})
}

// serveJittery starts the strict mock with arrival jitter and room to record the
// retries of so many calls. It also returns the mean round trip of an idle client.
func (b *bench) serveJittery(ctx context.Context, calls int) (*liveMock, time.Duration, error) {
	mock, err := b.serveMock(
		mockserver.WithPolicy(b.wakePolicy(mockserver.Gap)),
		mockserver.WithFault(mockserver.Fault{Kind: mockserver.Jitter, Delay: b.jitter()}),
		mockserver.WithRecordSize(5*calls),
	)
	if err != nil {
		return nil, 0, err
	}
	client, trips, start := newBare(mock.api), sized(b, 100, 5), time.Now()
	for n := range trips {
		if err := whoAmI(visitor(ctx, n), client); err != nil {
			mock.close()
			return nil, 0, err
		}
	}
	return mock, time.Since(start) / time.Duration(trips), nil
}

// whoAmI is a small personal query, so each call needs a request of its own.
func whoAmI(ctx context.Context, client graphql.Client) error {
	var data struct{ Customer struct{ Email string } }
	request := customerQuery("WhoAmI", "email")
	if err := client.MakeRequest(ctx, &request, &graphql.Response{Data: &data}); err != nil {
		return err
	}
	return expect("e-mail address", data.Customer.Email, shopdata.CustomerEmail)
}

func customerQuery(name, fields string) graphql.Request {
	return graphql.Request{
		OpName:    name,
		Query:     "query " + name + "($token: String) { customer(customerAccessToken: $token) { " + fields + " } }",
		Variables: map[string]string{"token": shopdata.CustomerToken},
	}
}

// A crowd is visitors who each make their calls one after another, as fast as
// the client lets them. They arrive evenly over Spread.
type crowd struct {
	Visitors, Each int
	Spread         time.Duration
}

func (c crowd) calls() int { return c.Visitors * c.Each }

// A tally counts how calls ended. Any other end fails the benchmark.
type tally struct{ Completed, RateLimited int }

func (c crowd) visit(ctx context.Context, client graphql.Client) (tally, error) {
	var completed, limited atomic.Int64
	err := atOnce(c.Visitors, func(n int) error {
		time.Sleep(c.Spread * time.Duration(n) / time.Duration(c.Visitors))
		for range c.Each {
			switch err := whoAmI(visitor(ctx, n), client); {
			case err == nil:
				completed.Add(1)
			case rateLimited(err):
				limited.Add(1)
			default:
				return err
			}
		}
		return nil
	})
	return tally{int(completed.Load()), int(limited.Load())}, err
}

func rateLimited(err error) bool {
	status, ok := errors.AsType[*graphql.HTTPError](err)
	return ok && status.StatusCode == http.StatusTooManyRequests || errors.Is(err, vitrine.ErrRateLimited)
}

// traffic is what became of a crowd's calls, and what the mock saw of them.
type traffic struct {
	tally
	mockserver.Totals
	took     time.Duration
	interval time.Duration // The mean gap between one visitor's accepted requests.
	inPause  int           // Requests that arrived before an earlier Retry-After had passed.
}

// watch resets the mock, and reports the traffic that visit makes.
func (m *liveMock) watch(visit func() (tally, error)) (traffic, error) {
	m.Reset()
	start := time.Now()
	ended, err := visit()
	t := traffic{tally: ended, Totals: m.Totals(), took: time.Since(start)}
	if err != nil {
		return t, err
	}

	accepted, paused := map[netip.Addr]time.Time{}, map[netip.Addr]time.Time{}
	var gaps, total time.Duration
	for _, request := range m.Requests() {
		if request.Time.Before(paused[request.Address]) {
			t.inPause++
		}
		if request.Status == http.StatusTooManyRequests {
			seconds, _ := strconv.Atoi(request.RetryAfter) // None is no pause.
			paused[request.Address] = request.Time.Add(time.Duration(seconds) * time.Second)
			continue
		}
		if previous, ok := accepted[request.Address]; ok {
			gaps, total = gaps+1, total+request.Time.Sub(previous)
		}
		accepted[request.Address] = request.Time
	}
	t.interval = total / max(gaps, 1)
	return t, expect("requests run by the mock", t.Executed, t.Completed)
}

// receive reports the traffic of a crowd that uses client.
func (m *liveMock) receive(ctx context.Context, c crowd, client graphql.Client) (traffic, error) {
	return m.watch(func() (tally, error) { return c.visit(ctx, client) })
}

// refusals prints the 429s among a mock's requests.
func refusals(t mockserver.Totals) string {
	return fmt.Sprintf("%s of %s (%.0f%%)", count(t.Refused), count(t.Requests), 100*over(t.Refused, t.Requests))
}

// trafficRows compares the 429s, completed calls and interval of two clients.
func trafficRows(ours traffic, peer string, theirs traffic, no429 target) []row {
	return []row{
		{"429s", refusals(ours.Totals), peer, refusals(theirs.Totals), 0, no429},
		{"Calls completed", count(ours.Completed), peer, count(theirs.Completed), 0, target{}},
		{"Interval", duration(ours.interval), peer, duration(theirs.interval), over(ours.interval, theirs.interval), target{}},
	}
}

// floorRow compares an interval with the least that is safe under jitter.
func (b *bench) floorRow(ours traffic, roundTrip time.Duration, most float64) row {
	floor := b.interval() + roundTrip
	ratio := over(ours.interval, floor)
	return row{"Interval", duration(ours.interval), fmt.Sprintf("%g s + one round trip", b.interval().Seconds()), duration(floor), ratio, atMost(ratio, most)}
}
