package main

import (
	"bufio"
	"context"
	"flag"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver"
)

// start runs the command on a free port, and returns a function that queries it.
func start(t *testing.T, token string, args ...string) func(query string) (int, string) {
	output, out := io.Pipe()
	stopped := make(chan error, 1)
	go func() {
		err := run(t.Context(), append(args, "-addr", "127.0.0.1:0"), out)
		out.CloseWithError(err)
		stopped <- err
	}()
	t.Cleanup(func() { assert.NoError(t, <-stopped) })
	line, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)

	return func(query string) (int, string) {
		req, err := http.NewRequestWithContext(t.Context(), "POST", strings.Fields(line)[1], strings.NewReader(`{"query":"`+query+`"}`))
		require.NoError(t, err)
		req.Header.Set("TCS-Access-Token", token)
		resp, err := http.DefaultClient.Do(req)
		require.NoError(t, err)
		defer resp.Body.Close()
		body, err := io.ReadAll(resp.Body)
		require.NoError(t, err)
		return resp.StatusCode, string(body)
	}
}

func write(t testing.TB, dir, name, text string) string {
	path := filepath.Join(dir, name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestFlags(t *testing.T) {
	query := start(t, "t1", "-token", "t1", "-policy", "fixed", "-limit", "5", "-window", "1h", "-fault", "{kind: server-error, count: 1}")
	var statuses []int
	for range 7 {
		status, _ := query("{shop{name}}")
		statuses = append(statuses, status)
	}
	assert.Equal(t, []int{503, 200, 200, 200, 200, 429, 429}, statuses)
}

func TestTheExampleConfigServesItsShop(t *testing.T) {
	_, body := start(t, mockserver.DefaultToken, "-config", "example.yaml")("{products(first:5,filters:{}){nodes{productName prices{price}}}}")
	assert.JSONEq(t, `{"data":{"products":{"nodes":[{"productName":"Café em Grãos","prices":{"price":49.9}}]}}}`, body)
}

func TestASchemaIsFoundBesideItsConfig(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "api.graphql", "type Query { answer: Int! }")
	_, body := start(t, mockserver.DefaultToken, "-config", write(t, dir, "mock.json", "{\n\t\"schema\": \"api.graphql\"\n}"))("{answer}")
	assert.Contains(t, body, `{"data":{"answer":`)
}

func TestItBindsLoopbackByDefault(t *testing.T) {
	set, err := parse(nil, io.Discard)
	require.NoError(t, err)
	assert.Equal(t, "127.0.0.1:8090", set.Addr)
}

func TestFlagsOverrideTheConfig(t *testing.T) {
	set, err := parse([]string{"-seed", "9", "-config", "example.yaml", "-limit", "2", "-window", "1s", "-fault", "kind: hang"}, io.Discard)
	require.NoError(t, err)
	assert.EqualValues(t, 9, set.Seed)
	require.Len(t, set.Policies, 2)
	assert.Equal(t, mockserver.Policy{Kind: mockserver.Gap, Limit: 2, Window: time.Second}, set.Policies[0])
	assert.Equal(t, 3, set.Policies[1].Limit)
	assert.Len(t, set.Faults, 4)
}

func TestMistakesStopTheCommand(t *testing.T) {
	config := func(text string) []string { return []string{"-config", write(t, t.TempDir(), "mock.yaml", text)} }
	ctx, cancel := context.WithCancel(t.Context())
	cancel() // a mistake that slipped through must not leave it serving
	for want, args := range map[string][]string{
		"mock.yaml: line 3: policies[0].limt: unknown key": config("policies:\n- kind: fixed\n  limt: 5"),
		"policies[1].window: needed":                       config("policies: [{kind: gap}, {kind: fixed, limit: 5}]"),
		`faults[0].fields: "cart"`:                         config("faults: [{kind: hang, fields: [cart]}]"),
		"shop.products[0].price: want a whole number":      config("shop: {products: [{name: A, price: 49.90}]}"),
		"file: unknown key":                                config("file: other.yaml"),
		"addr: must not be empty":                          config(`addr: ""`),
		"is over 16 MiB":                                   config(strings.Repeat(" ", maxFileBytes+1)),
		"config: open":                                     {"-config", "absent.yaml"},
		"schema: open":                                     {"-schema", "absent.json"},
		`kind: "bucket" is not one of`:                     {"-policy", "bucket"},
		"-window: time: missing unit":                      {"-window", "10"},
		`-fault: line 1: want "key: value" pairs`:          {"-fault", "hang"},
		`unexpected argument "mock.yaml"`:                  {"mock.yaml"},
	} {
		require.ErrorContains(t, run(ctx, args, io.Discard), want)
	}
}

func TestHelp(t *testing.T) {
	var out strings.Builder
	require.ErrorIs(t, run(t.Context(), []string{"-h"}, &out), flag.ErrHelp)
	assert.Contains(t, out.String(), "-policy kind")
}
