package main

import (
	"context"
	"net/http"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/Khan/genqlient/graphql"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
)

// bucket is how many intervals make up the API's window.
const bucket = 240

// An api is where the clients of a benchmark send their requests.
type api struct {
	endpoint  string
	transport http.RoundTripper // nil for real sockets.
	interval  time.Duration     // The limit that the clients are told.
}

// roundTripper returns a peer's transport. On sockets, its pool is the size of vitrine's.
func (a api) roundTripper() http.RoundTripper {
	if a.transport != nil {
		return a.transport
	}
	return &http.Transport{MaxIdleConnsPerHost: 4096, IdleConnTimeout: 50 * time.Second}
}

// config is vitrine's default configuration, but for where it points.
func (a api) config() vitrine.Config {
	return vitrine.Config{
		Token:     mockserver.DefaultToken,
		Endpoint:  a.endpoint,
		Transport: a.transport,
		Limit:     vitrine.Limit{Interval: a.interval, Window: bucket * a.interval},
	}
}

// viaDo runs genqlient's requests with Client.Do, so that both sides of a
// benchmark have the same documents, variables and structs.
type viaDo struct{ *vitrine.Client }

func (c viaDo) MakeRequest(ctx context.Context, request *graphql.Request, response *graphql.Response) error {
	return c.Do(ctx, vitrine.Request{Query: request.Query, OperationName: request.OpName, Variables: request.Variables}, response.Data)
}

// address returns the n-th visitor's address. It is only ever a header's value.
func address(n int) netip.Addr {
	return netip.AddrFrom4([4]byte{100 + byte(n>>24), byte(n >> 16), byte(n >> 8), byte(n)})
}

func visitor(ctx context.Context, n int) context.Context {
	return vitrine.WithVisitor(ctx, address(n))
}

var newcomers atomic.Int32

// newcomer returns an address that it has not returned before, for servers that outlive a round.
func newcomer() netip.Addr { return address(int(newcomers.Add(1))) }
