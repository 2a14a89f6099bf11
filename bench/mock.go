package main

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/Khan/genqlient/graphql"

	"github.com/vitrine-go/vitrine/mockserver"
)

// mockRate compares the mock's rate with that of a handler that only returns its answer.
func (b *bench) mockRate(ctx context.Context) error {
	b.table("The mock's rate", fmt.Sprintf("Requests a second over %d loopback connections, each from a new visitor, with the default limiter on. "+
		"The load comes from the same process, on plain TCP so that it costs little. The ratio is the mock's rate over the handler's.", connections))
	for _, q := range []struct {
		name    string
		request graphql.Request
		want    float64
	}{
		{"Small query", catalogueQuery("Shop", "shop { name mainUrl }"), 0.5},
		{"50 products", catalogueQuery("Products", "products(first: 50, filters: {}) { nodes { "+cardFields+" } }"), 0},
	} {
		l, err := mockLoad(q.request)
		if err != nil {
			return err
		}
		costs, err := b.pace(connections, 5, 500*time.Millisecond).compare(ctx, l.onMock, l.onBareHandler)
		if err != nil {
			return err
		}
		b.print(rateRow(q.name+", "+size(len(l.answer)), bareHandlerName, costs[0], costs[1], q.want))
	}
	return nil
}

func mockLoad(request graphql.Request) (load, error) {
	reference, err := mockserver.New()
	if err != nil {
		return load{}, err
	}
	defer reference.Close()
	l := load{head: "POST /graphql HTTP/1.1\r\nContent-Type: application/json\r\nTCS-Access-Token: " + mockserver.DefaultToken + "\r\n"}
	if l.body, err = json.Marshal(request); err != nil {
		return load{}, err
	}
	l.answer, err = answeredBy(reference)(l.body)
	return l, err
}

// onMock is a contender that sends the load to a new mock.
func (l load) onMock() (task, func() error, error) {
	mock, err := mockserver.New()
	if err != nil {
		return nil, nil, err
	}
	return l.serve(mock, mock.Close)
}
