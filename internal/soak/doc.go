// Package soak holds no code, only a simulation of a busy shop that runs the
// client, package storefront and the mock together, through their public APIs.
//
// Shoppers browse and buy under every fault of the mock, with deadlines,
// cancellations and a Close in mid-flight. Some share an address, and one floods.
// The mock's own record and carts then judge the client:
//
//   - no address breaks the interval;
//   - a mutation applies at most once, and its error tells the truth;
//   - nobody sees another's cart, account or prices;
//   - no error or log line holds a secret;
//   - every call returns, and the flood delays no other address;
//   - goroutines, connections and heap stay flat.
//
// Plain go test runs a short form. The long ones are:
//
//	go test ./internal/soak -v -timeout 0 -run FakeClock -calls 1000000 -shoppers 5000
//	go test ./internal/soak -v -timeout 0 -run Sockets/HTTP1 -duration 10m -interval 500ms -socket-shoppers 200
//	go test ./internal/soak -v -timeout 0 -run Sockets/HTTP2 -duration 10m -interval 500ms -socket-shoppers 200
//
// -seed fixes the dice of the shoppers and of the faults. The scheduler still
// orders what happens at one instant, so two runs are alike but not identical.
package soak
