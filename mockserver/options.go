package mockserver

import (
	"slices"

	"github.com/vitrine-go/vitrine/mockserver/internal/shop"
)

// DefaultToken is the store token that the mock expects, unless WithToken sets another.
const DefaultToken = "mock-token"

// An Option configures a Server.
type Option func(*settings)

type settings struct {
	token      string
	schema     []byte
	seed       shop.Seed
	policies   []Policy
	faults     []Fault
	randomSeed uint64
	recordSize int
	hosts      []string
	inMemory   bool
	http2      bool
}

// InMemory makes Start open no socket, so that the mock can run under
// testing/synctest. Clients reach it through [Server.Transport].
func InMemory() Option { return func(s *settings) { s.inMemory = true } }

// HTTP2 makes Start serve HTTP/2 over TLS. [Server.Transport] trusts its certificate.
func HTTP2() Option { return func(s *settings) { s.http2 = true } }

// Unlimited drops the default policy, and any given before it.
func Unlimited() Option { return func(s *settings) { s.policies = []Policy{{Kind: NoLimit}} } }

// WithPolicy adds a rate limit. One without Fields takes the place of the default gap.
func WithPolicy(p Policy) Option {
	p.Fields = slices.Clone(p.Fields)
	return func(s *settings) { s.policies = append(s.policies, p) }
}

// WithFault adds a fault, which [Server.Reset] rearms.
func WithFault(f Fault) Option {
	f.Fields = slices.Clone(f.Fields)
	return func(s *settings) { s.faults = append(s.faults, f) }
}

// WithRandomSeed seeds the faults' chances and jitter. The default is 0: the same
// requests in the same order always meet the same faults.
func WithRandomSeed(seed uint64) Option { return func(s *settings) { s.randomSeed = seed } }

// WithToken sets the store token to expect in TCS-Access-Token.
func WithToken(token string) Option { return func(s *settings) { s.token = token } }

// WithSchema serves a schema, given as introspection JSON or SDL, in place of the
// bundled one. Fields that the shop does not model get values of the right type.
func WithSchema(schema []byte) Option { return func(s *settings) { s.schema = schema } }

// WithRecordSize sets how many requests [Server.Requests] keeps. The default is
// 10,000 and the most is 1,000,000.
func WithRecordSize(n int) Option { return func(s *settings) { s.recordSize = n } }

// WithHosts lets the live page and the control endpoints answer under these DNS
// names. IP addresses, names without a dot and names under .localhost, .local or
// .internal always work; any other could belong to a web page that points it at
// the developer's machine.
func WithHosts(names ...string) Option {
	return func(s *settings) { s.hosts = append(s.hosts, names...) }
}
