package mockserver_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver"
)

func TestControlOverHTTP(t *testing.T) {
	c := dial(t, mockserver.Unlimited())
	assert.JSONEq(t, `[]`, c.do("GET", "/_mock/requests", "", nil).body)

	require.Equal(t, 204, c.do("POST", "/_mock/faults", `{"kind": "too-many-requests", "fields": ["shop"], "retryAfter": 7}`, nil).status)
	assert.Equal(t, "7", c.query(shopQuery).header.Get("Retry-After"))
	require.Equal(t, 204, c.do("DELETE", "/_mock/faults", "", nil).status)
	assert.Equal(t, 200, c.as("").query(shopQuery).status)

	assert.JSONEq(t, `{"requests":2,"refused":1,"withoutVisitor":1,"executed":1,"mutations":0,"faults":1}`, c.do("GET", "/_mock/totals", "", nil).body)
	var requests []map[string]any
	require.NoError(t, json.Unmarshal([]byte(c.do("GET", "/_mock/requests", "", nil).body), &requests))
	require.Len(t, requests, 2)
	assert.Subset(t, requests[0], map[string]any{"address": visitorIP, "forwarded": true, "fields": []any{"shop"}, "status": 429.0, "fault": "too-many-requests"})

	assert.Equal(t, 405, c.do("GET", "/_mock/reset", "", nil).status)
	require.Equal(t, 204, c.do("POST", "/_mock/reset", "", nil).status)
	assert.Zero(t, c.Totals())
}

func TestABadFaultIsRefusedByKey(t *testing.T) {
	c := dial(t, mockserver.InMemory())
	for body, want := range map[string]string{
		``:                                   "kind:",
		`{"kind": "hang", "probability": 0}`: "probability: must be above 0",
		`{"kind": "hang", "cuont": 1}`:       "cuont: unknown key",
		`{"kind": "latency", "delay": 200}`:  "delay: want a duration",
		`{"kind": "hang", "fields": "cart"}`: `fields: "cart"`,
		strings.Repeat(" ", 1<<20):           "too large",
	} {
		got := c.do("POST", "/_mock/faults", body, nil)
		assert.Equal(t, 400, got.status)
		assert.Contains(t, got.body, want)
	}
}

func TestOtherSitesCannotDriveTheMock(t *testing.T) {
	c := dial(t, mockserver.Unlimited(), mockserver.WithHosts("Mock.CI.example"))
	c.query(shopQuery)
	rebound := map[string]string{"Host": "site.example:8090", "Origin": "http://site.example:8090"}
	for _, header := range []map[string]string{
		{"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}, {"Origin": "https://site.example"}, {"Origin": "null"}, rebound,
	} {
		for _, path := range []string{"/_mock/reset", "/_mock/faults", "/graphql"} {
			assert.Equal(t, 403, c.do("POST", path, `{"kind":"hang"}`, header).status, "%s with %v", path, header)
		}
	}
	assert.Equal(t, 1, c.Totals().Requests)

	for host, status := range map[string]int{
		"site.example": 403, "localhost.site.example": 403, "site.example.": 403, "127.0.0.1.site.example:80": 403,
		"localhost:8090": 200, "[::1]:8090": 200, "10.0.0.5": 200, "mock:8090": 200, "host.docker.internal": 200, "mock.ci.example:80": 200,
	} {
		for _, path := range []string{"/", "/_mock/requests", "/_mock/live"} {
			assert.Equal(t, status, c.do("GET", path, "", map[string]string{"Host": host}).status, host+path)
		}
	}
	anyName := map[string]string{"Host": "api.example"}
	assert.Equal(t, 200, c.do("POST", "/graphql", `{"query":"{shop{name}}"}`, anyName).status)
	assert.Equal(t, 200, c.do("GET", "/health", "", anyName).status)
	assert.Contains(t, c.do("GET", "/", "", nil).header.Get("Content-Security-Policy"), "frame-ancestors 'none'")
}
