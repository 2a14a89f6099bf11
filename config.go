package vitrine

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// DefaultEndpoint is Wake's Storefront API. One host serves all stores.
const DefaultEndpoint = "https://storefront-api.fbits.net/graphql"

// Config sets up a [Client]. Only Token is required.
type Config struct {
	// Token is the store's Storefront API token. Space around it is ignored.
	Token string

	// Endpoint is the API's URL. The default is [DefaultEndpoint].
	Endpoint string

	// Transport sends the requests. It must not retry or follow redirects by
	// itself. The default is a connection pool sized for one busy host.
	Transport http.RoundTripper

	// Limit is the API's limit for each address. The default is Wake's.
	Limit Limit

	// Coordinator shares that limit among replicas. By default this process paces alone.
	Coordinator Coordinator

	// QueryTimeout and MutationTimeout bound one attempt, from when it leaves
	// its lane. The defaults are 10 s and 60 s.
	QueryTimeout, MutationTimeout time.Duration

	// Cache sets how catalogue answers are kept.
	Cache Cache

	// DisableSharing keeps identical catalogue calls from sharing a request that is on the wire.
	DisableSharing bool

	// DisableMerging sends each query as a request of its own.
	DisableMerging bool

	// MaxMergedFields is the most root fields in a merged request. The default is 20.
	MaxMergedFields int

	// Hook is told of every call and request.
	Hook Hook

	// Logger takes the client's warnings. The default is [slog.Default].
	Logger *slog.Logger
}

// Limit describes the API's leaky bucket for one address.
type Limit struct {
	// Interval is the least time between two requests. The default is 500 ms.
	Interval time.Duration

	// Window is the size of the bucket: a lane holds Window/Interval waiting
	// calls and this much run time, and no call waits out a longer pause.
	// The default is 120 s.
	Window time.Duration

	// AllowBursts drops the gap between requests, for a store whose limiter
	// only meters run time. Each request then costs at least Interval of the
	// Window. examples/probe tells whether a store allows this.
	AllowBursts bool
}

// Cache sets how the answers to catalogue queries are kept. Personal data and
// answers with errors never are. See also [CacheFor], [SkipCache] and [Client.PurgeCache].
type Cache struct {
	// Disabled turns the cache off.
	Disabled bool

	// TTL is the age past which an answer is not served. The default is 30 s.
	TTL time.Duration

	// MaxBytes bounds the cache's memory. The default is 64 MiB.
	MaxBytes int64

	// StaleIfError lets an answer be served for this long past its TTL to a call
	// that failed on an outage, a rate limit or its deadline. The default is never.
	StaleIfError time.Duration
}

// complete checks a copy of the config and fills in its defaults.
func (c Config) complete() (Config, error) {
	c.Token = strings.TrimSpace(c.Token)
	c.Endpoint = cmp.Or(strings.TrimSpace(c.Endpoint), DefaultEndpoint)
	err := errors.Join(
		checkToken(c.Token),
		checkEndpoint(c.Endpoint),
		c.checkContradictions(),
		setDefault("Limit.Interval", &c.Limit.Interval, 500*time.Millisecond),
		setDefault("Limit.Window", &c.Limit.Window, 120*time.Second),
		setDefault("QueryTimeout", &c.QueryTimeout, 10*time.Second),
		setDefault("MutationTimeout", &c.MutationTimeout, 60*time.Second),
		setDefault("MaxMergedFields", &c.MaxMergedFields, 20),
		setDefault("Cache.TTL", &c.Cache.TTL, 30*time.Second),
		setDefault("Cache.MaxBytes", &c.Cache.MaxBytes, 64<<20),
		setDefault("Cache.StaleIfError", &c.Cache.StaleIfError, 0),
	)
	if err == nil && c.Limit.Window < c.Limit.Interval {
		err = configError("Limit.Window", fmt.Sprintf("is %v, shorter than Limit.Interval (%v)", c.Limit.Window, c.Limit.Interval))
	}
	return c, err
}

func configError(field, problem string) error {
	return fmt.Errorf("vitrine: Config.%s %s", field, problem)
}

func setDefault[N ~int | ~int64](field string, value *N, fallback N) error {
	if *value < 0 {
		return configError(field, "is negative")
	}
	*value = cmp.Or(*value, fallback)
	return nil
}

func checkToken(token string) error {
	if token == "" {
		return configError("Token", "is empty; set it to the store's Storefront API token")
	}
	if strings.ContainsFunc(token, func(r rune) bool { return r < ' ' || r > '~' }) {
		return configError("Token", "holds a line break or another character that is not printable ASCII; copy it again")
	}
	return nil
}

// checkEndpoint does not quote the value, which may be a misplaced secret.
func checkEndpoint(endpoint string) error {
	parsed, err := url.Parse(endpoint)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return configError("Endpoint", "must be a URL that starts with https:// or http:// and names a host")
	}
	if parsed.User != nil {
		return configError("Endpoint", "must not hold a user name or password")
	}
	return nil
}

func (c Config) checkContradictions() error {
	if c.Cache.Disabled && c.Cache != (Cache{Disabled: true}) {
		return configError("Cache", "is disabled but has other settings")
	}
	if c.DisableMerging && c.MaxMergedFields != 0 {
		return configError("MaxMergedFields", "is set, but so is DisableMerging")
	}
	return nil
}
