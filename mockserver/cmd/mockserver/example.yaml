# go run ./mockserver/cmd/mockserver -config mockserver/cmd/mockserver/example.yaml
addr: 127.0.0.1:8090
token: mock-token
seed: 7

policies:
  - kind: gap
  - name: login
    kind: penalty
    limit: 3
    window: 1m
    fields: [customerAuthenticatedLogin]

faults:
  - kind: latency
    delay: 40ms
  - kind: server-error
    fields: [search]
    probability: 0.25
  - kind: reset-after
    fields: [checkoutComplete]
    count: 1

shop:
  products:
    - name: Café em Grãos
      category: Mercearia
      price: 4990 # centavos
      featured: true
