package soak

import (
	"errors"
	"maps"
	"net/netip"
	"sync"
	"time"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/storefront"
)

// linger is how long an idle lane waits for company.
const linger = 2 * time.Millisecond

// A span is how many times something may have happened.
type span struct{ least, most int }

func (s span) holds(n int) bool { return s.least <= n && n <= s.most }

// claims returns what a mutation's error says: whether the API ran it, and whether that changed the shop.
func claims(err error) (meaning string, ran, applied span) {
	never, maybe, once := span{0, 0}, span{0, 1}, span{1, 1}
	switch {
	case err == nil:
		return "applied", once, once
	case errors.Is(err, vitrine.ErrOutcomeUnknown):
		return "unknown", maybe, maybe
	case len(vitrine.GraphQLErrors(err)) > 0, errors.Is(err, storefront.ErrItemNotAdded):
		return "refused by the API", maybe, never
	}
	return "not run", never, never
}

// An account is the mutations of one name from one address.
type account struct {
	address   netip.Addr
	operation string
}

// A ledger holds what the callers were told against the mock's record of arrivals.
type ledger struct {
	*findings
	scenario

	mu       sync.Mutex
	seen     int // The Seq up to which arrivals have been judged.
	arrived  map[netip.Prefix]time.Time
	expected map[netip.Addr]time.Time // When each passer-by called, until the request arrives.
	claimed  map[account]span
	ran      map[account]int
	running  map[int]bool // The Seqs that were read before the mock had finished.
}

func newLedger(f *findings, s scenario) *ledger {
	return &ledger{
		findings: f, scenario: s,
		arrived: map[netip.Prefix]time.Time{}, expected: map[netip.Addr]time.Time{},
		claimed: map[account]span{}, ran: map[account]int{}, running: map[int]bool{},
	}
}

func (l *ledger) claim(a account, ran span) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.claimed[a] = span{l.claimed[a].least + ran.least, l.claimed[a].most + ran.most}
}

func (l *ledger) expectAtOnce(address netip.Addr) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.expected[address] = time.Now()
}

func (l *ledger) excuse(address netip.Addr) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.expected, address)
}

// read takes in what is new in the mock's record, which is a ring, so it must be called often.
func (l *ledger) read(mock *mockserver.Server) {
	requests := mock.Requests()
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range requests {
		if r.Seq > l.seen {
			l.judgeArrival(r)
		} else if !l.running[r.Seq] {
			continue
		}
		if !r.Done && !r.Executed && r.Fault == "" {
			l.running[r.Seq] = true
			continue
		}
		delete(l.running, r.Seq)
		if r.Fault != "" {
			l.saw("fault: " + string(r.Fault))
		}
		if r.Mutation && r.Executed {
			l.ran[account{r.Address, r.Operation}]++
		}
	}
	maps.DeleteFunc(l.arrived, func(_ netip.Prefix, at time.Time) bool { return time.Since(at) > time.Minute })
}

func (l *ledger) judgeArrival(r mockserver.Request) {
	if r.Seq != l.seen+1 {
		l.violated(ruleBooks, "the record dropped requests %d to %d unread", l.seen+1, r.Seq-1)
	}
	l.seen = r.Seq
	if !r.Forwarded {
		l.violated(ruleInterval, "request %d named no visitor", r.Seq)
	}

	lane, _ := r.Address.Prefix(min(r.Address.BitLen(), 64))
	if gap := r.Time.Sub(l.arrived[lane]); gap < l.interval {
		l.violated(ruleInterval, "%v sent %s %v after its previous request", lane, r.Fields, gap)
	}
	l.arrived[lane] = r.Time

	if called, ok := l.expected[r.Address]; ok {
		delete(l.expected, r.Address)
		l.saw("passer-by served")
		if took := r.Time.Sub(called); l.exactTime && took > linger+mostJitter(l.interval) {
			l.violated(ruleFairness, "the only request of %v took %v to arrive", r.Address, took)
		}
	}
}

// balance compares the two sides, once nothing is in flight.
func (l *ledger) balance() {
	l.mu.Lock()
	defer l.mu.Unlock()
	accounts := maps.Clone(l.claimed)
	for a := range l.ran {
		accounts[a] = l.claimed[a]
	}
	for a, claimed := range accounts {
		if !claimed.holds(l.ran[a]) {
			l.violated(ruleMutations, "%s from %v ran %d times, and its errors allow %+v", a.operation, a.address, l.ran[a], claimed)
		}
	}
	for address := range l.expected {
		l.violated(ruleFairness, "the only request of %v never arrived", address)
	}
}
