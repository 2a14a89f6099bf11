// Package vitrine is a client for the Wake Commerce Storefront API, for shops
// that render their pages on shared servers.
//
// The API takes one request every 0.5 s from each shopper's address. A [Client]
// forwards that address, paces each visitor in a lane of their own, and sends
// the queries of a page as one request, so a page costs one round trip and draws
// no 429. It never sends a mutation twice unless it provably did not run, and
// never caches or shares personal data.
//
// A program makes one client with [New], and wraps its handler in [Middleware],
// which finds each request's visitor. Handlers then call package storefront,
// [Client.Do] or a generated client on [Client.HTTPClient], and put independent
// calls in [Together]. Jobs use [AsServer]. Tests use package mockserver.
//
// The SDK is built from Wake's documentation and schema. It has not been run
// against a live store.
package vitrine
