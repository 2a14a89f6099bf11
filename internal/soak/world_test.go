package soak

import (
	"context"
	"flag"
	"log/slog"
	"math/rand/v2"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/storefront"
)

var seed = flag.Uint64("seed", 1, "seeds the shoppers and the faults")

// A scenario is what differs between the fake clock and sockets.
type scenario struct {
	shoppers int
	interval time.Duration
	// exactTime says that time passes only while everyone waits, so durations can be judged.
	exactTime bool
	// connect returns the settings by which the client reaches the mock.
	connect func(*mockserver.Server) vitrine.Config
}

// A world is one client and one mock, the people who use them, and the books kept on them.
type world struct {
	scenario
	*findings
	t      *testing.T
	mock   *mockserver.Server
	client *vitrine.Client
	shop   *storefront.Shop
	ledger *ledger

	people   []*shopper // The first one floods.
	passerBy netip.Addr // The last address that was used only once.
	closedAt atomic.Pointer[time.Time]
}

func newWorld(t *testing.T, s scenario) *world {
	limit := vitrine.Limit{Interval: s.interval, Window: 240 * s.interval}
	options := []mockserver.Option{
		mockserver.InMemory(),
		mockserver.WithToken(storeToken),
		mockserver.WithShop(stock(s.shoppers)),
		mockserver.WithRandomSeed(*seed),
		mockserver.WithRecordSize(max(10_000, 4*s.shoppers)),
		mockserver.WithPolicy(mockserver.Policy{Kind: mockserver.Gap, Limit: 240, Window: limit.Window}),
	}
	for _, fault := range faults(s.interval) {
		options = append(options, mockserver.WithFault(fault))
	}
	w := &world{scenario: s, findings: newFindings(), t: t, mock: mockserver.Start(t, options...), passerBy: addressOf(0)}
	w.ledger = newLedger(w.findings, s)

	config := s.connect(w.mock)
	config.Token, config.Limit = storeToken, limit
	config.Logger = slog.New(slog.NewTextHandler(logReader{w.findings}, &slog.HandlerOptions{Level: slog.LevelDebug}))
	client, err := vitrine.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { client.Close() })
	t.Cleanup(func() { w.report(t) })
	w.client, w.shop = client, storefront.New(client)
	for i := range s.shoppers {
		w.people = append(w.people, newShopper(w, i, rand.New(rand.NewPCG(*seed, uint64(i)))))
	}
	return w
}

// addressOf gives most shoppers an address each. One in ten is with seven
// strangers behind one IPv4 address, and one in ten with seven in one /64.
func addressOf(shopper int) netip.Addr {
	high, low := byte(shopper>>8), byte(shopper)
	crowd := shopper / 80
	switch {
	case shopper == 0:
		return netip.MustParseAddr("198.18.0.1")
	case shopper%10 == 1:
		return netip.AddrFrom4([4]byte{100, 64, byte(crowd >> 8), byte(crowd)})
	case shopper%10 == 2:
		return netip.AddrFrom16([16]byte{0x20, 0x01, 0x0d, 0xb8, 6: byte(crowd >> 8), byte(crowd), 14: high, low})
	}
	return netip.AddrFrom4([4]byte{10, byte(shopper >> 16), high, low})
}

// run keeps the shop busy until enough, which is asked once in each interval, and
// lets the calls end by themselves. It then fills the shop again, and closes the client on everyone.
func (w *world) run(enough func() bool) {
	w.wave(enough, func() {})
	assert.Zero(w.t, w.client.Stats().Waiting, "calls in lanes, with every caller gone")

	end := time.Now().Add(10 * w.interval)
	w.wave(func() bool { return time.Now().After(end) }, func() {
		now := time.Now()
		w.closedAt.Store(&now)
		assert.NoError(w.t, w.client.Close())
	})
}

// wave returns when everyone who came has left. atPeak is called while they are all still there.
func (w *world) wave(enough func() bool, atPeak func()) {
	open, shut := context.WithCancel(context.Background())
	var present sync.WaitGroup
	present.Go(func() { w.people[0].flood(open) })
	present.Go(func() { w.passBy(open) })
	for _, s := range w.people[1:] {
		present.Go(func() { s.live(open) })
	}
	for !enough() {
		time.Sleep(w.interval)
		w.ledger.read(w.mock)
	}
	atPeak()
	shut()

	var gone atomic.Bool
	go func() {
		present.Wait()
		gone.Store(true)
	}()
	// A full lane of mutations empties in one window, and its last may hang.
	for deadline := time.Now().Add(480*w.interval + time.Minute); !gone.Load(); time.Sleep(w.interval) {
		require.True(w.t, time.Now().Before(deadline), "some calls never returned: %+v", w.client.Stats())
		w.ledger.read(w.mock)
	}
}

// passBy calls once from each of the flooder's neighbours. Their lanes are new, so nothing may hold them.
func (w *world) passBy(open context.Context) {
	var calls sync.WaitGroup
	defer calls.Wait()
	for pause(open, w.interval/2) {
		w.passerBy = w.passerBy.Next()
		address := w.passerBy
		w.ledger.expectAtOnce(address)
		calls.Go(func() {
			ctx := vitrine.SkipCache(vitrine.WithVisitor(context.Background(), address))
			if _, err := w.shop.Content.Shop(ctx); err != nil && w.closedAt.Load() != nil {
				w.ledger.excuse(address)
			}
		})
	}
}

// audit closes the books. The mock must have finished with every request.
func (w *world) audit() {
	w.ledger.read(w.mock)
	w.ledger.balance()
	for _, s := range w.people {
		s.auditBasket(s.previous)
		s.auditBasket(s.basket)
	}
	ordered := map[string]bool{}
	for _, order := range w.mock.Orders() {
		if ordered[order.Cart.ID] {
			w.violated(ruleMutations, "order %d repeats another", order.ID)
		}
		ordered[order.Cart.ID] = true
	}
	stats := w.client.Stats()
	assert.Zero(w.t, stats.Waiting, "calls in lanes after Close")
	assert.Zero(w.t, stats.Lanes, "lanes after Close")
	w.t.Logf("seed %d, %d shoppers, %d orders\nclient: %+v\nmock: %+v", *seed, w.shoppers, len(ordered), stats, w.mock.Totals())
}

// pause reports whether d passed with ctx still open.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
