package main

import (
	"context"
	"encoding/json"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/Khan/genqlient/graphql"
	"github.com/hashicorp/go-retryablehttp"
	"golang.org/x/time/rate"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
)

const recipeName = "the recipe"

// A recipe is the usual client: genqlient, over a limiter for each visitor, over go-retryablehttp.
type recipe struct {
	wait func(context.Context, netip.Addr) error
	http *retryablehttp.Client
}

// newRecipe returns the recipe with a map of rate.Limiter.
func newRecipe(to api) graphql.Client { return recipeWith(to, newLimiters(to.interval, 1).wait) }

func recipeWith(to api, wait func(context.Context, netip.Addr) error) graphql.Client {
	client := retryablehttp.NewClient()
	client.Logger = nil
	client.HTTPClient = &http.Client{Transport: to.roundTripper()}
	// Its own verdict on a last 429 is text alone, which a caller cannot tell from an outage.
	client.ErrorHandler = retryablehttp.PassthroughErrorHandler
	return graphql.NewClient(to.endpoint, &recipe{wait, client})
}

func (r *recipe) Do(request *http.Request) (*http.Response, error) {
	if err := r.wait(request.Context(), identify(request)); err != nil {
		return nil, err
	}
	retryable, err := retryablehttp.FromRequest(request)
	if err != nil {
		return nil, err
	}
	return r.http.Do(retryable)
}

type limiters struct {
	interval  time.Duration
	burst     int
	mu        sync.Mutex
	byVisitor map[netip.Addr]*rate.Limiter
}

func newLimiters(interval time.Duration, burst int) *limiters {
	return &limiters{interval: interval, burst: burst, byVisitor: map[netip.Addr]*rate.Limiter{}}
}

func (l *limiters) wait(ctx context.Context, visitor netip.Addr) error {
	l.mu.Lock()
	limiter := l.byVisitor[visitor]
	if limiter == nil {
		limiter = rate.NewLimiter(rate.Every(l.interval), l.burst)
		l.byVisitor[visitor] = limiter
	}
	l.mu.Unlock()
	return limiter.Wait(ctx)
}

// A cachingRecipe keeps answers for ever, except those about a customer.
type cachingRecipe struct {
	graphql.Client
	answers sync.Map
}

const cachingRecipeName = "the recipe with a cache"

func newCachingRecipe(to api) graphql.Client { return &cachingRecipe{Client: newRecipe(to)} }

func (c *cachingRecipe) MakeRequest(ctx context.Context, request *graphql.Request, response *graphql.Response) error {
	if strings.Contains(request.Query, "customer(") {
		return c.Client.MakeRequest(ctx, request, response)
	}
	variables, err := json.Marshal(request.Variables)
	if err != nil {
		return err
	}
	key := request.OpName + string(variables)
	answer, found := c.answers.Load(key)
	if !found {
		var data json.RawMessage
		if err := c.Client.MakeRequest(ctx, request, &graphql.Response{Data: &data}); err != nil {
			return err
		}
		answer, _ = c.answers.LoadOrStore(key, data)
	}
	return json.Unmarshal(answer.(json.RawMessage), response.Data)
}

// bare is net/http with the API's two headers, and no limiter or retry.
type bare struct{ http.Client }

func newBare(to api) graphql.Client {
	return graphql.NewClient(to.endpoint, &bare{http.Client{Transport: to.roundTripper()}})
}

func (b *bare) Do(request *http.Request) (*http.Response, error) {
	identify(request)
	return b.Client.Do(request)
}

// identify sets the API's headers, and returns the request's visitor.
func identify(request *http.Request) netip.Addr {
	visitor, _ := vitrine.VisitorFromContext(request.Context())
	request.Header.Set("Tcs-Access-Token", mockserver.DefaultToken)
	request.Header.Set("X-Forwarded-For", visitor.String())
	return visitor
}
