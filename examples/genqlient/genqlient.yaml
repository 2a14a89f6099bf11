schema: schema.graphql
operations:
  - queries.graphql
generated: generated.go
package: main
bindings:
  Long:
    type: int64
  Decimal:
    type: github.com/vitrine-go/vitrine/storefront.Money
