// Package generated is genqlient's code for the benchmarks' documents: those in
// queries.graphql, and package storefront's Product and Products.
package generated

//go:generate go run ./generate
