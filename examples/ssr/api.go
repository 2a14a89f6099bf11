package main

import (
	"errors"
	"net/http/httptest"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/contrib/vitrineredis"
	"github.com/vitrine-go/vitrine/mockserver"
)

// api is the process's one client, with what had to be started for it.
type api struct {
	client  *vitrine.Client
	mockURL string // empty with a real store
	closers []func()
}

func connect(s settings) (*api, error) {
	a := &api{}
	config := vitrine.Config{Token: s.token, Endpoint: s.endpoint}

	if s.redisURL != "" {
		options, err := redis.ParseURL(s.redisURL)
		if err != nil { // Its text can quote the password.
			return nil, errors.New("REDIS_URL is not a URL such as redis://localhost:6379/0")
		}
		rdb := redis.NewClient(options)
		a.closers = append(a.closers, func() { _ = rdb.Close() })
		config.Coordinator = vitrineredis.New(rdb)
	}

	if s.token == "" {
		mock, err := mockserver.New()
		if err != nil {
			a.close()
			return nil, err
		}
		server := httptest.NewServer(mock)
		a.closers = append(a.closers, server.Close, mock.Close)
		a.mockURL = server.URL
		config.Token, config.Endpoint = mockserver.DefaultToken, server.URL+"/graphql"
	}

	client, err := vitrine.New(config)
	if err != nil {
		a.close()
		return nil, err
	}
	a.client = client
	a.closers = append(a.closers, func() { _ = client.Close() })
	return a, nil
}

func (a *api) close() {
	for _, stop := range slices.Backward(a.closers) {
		stop()
	}
}
