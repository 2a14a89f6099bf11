// Package mockserver is a stand-in for the Wake Commerce Storefront API: a shop
// that remembers, behind a rate limiter, with faults on demand and a record of
// what it received.
//
// In a test, [Start] is all it takes. Give the client [Server.Endpoint] and
// [DefaultToken], and assert on [Server.Totals] or [Server.Requests]. With
// [InMemory] and [Server.Transport] it runs on testing/synctest's clock.
//
// By default it refuses a request that arrives less than 0.5 s after the last
// one it accepted from that address. [WithPolicy] and [Unlimited] change that,
// and [WithFault] and [Server.AddFault] make it fail.
//
// The command in cmd/mockserver serves the same mock to programs in any language.
package mockserver
