package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// The documented limit.
const (
	interval = 500 * time.Millisecond
	window   = 120 * time.Second
)

// The first queries keep the documented interval, and the rest leave back to back.
const (
	pacedQueries = 4
	allQueries   = 12
)

const query = `{"query":"query Probe { shop { name } }"}`

type prober struct {
	transport       http.RoundTripper
	endpoint, token string
	out             io.Writer
}

type answer struct {
	sent, received time.Time
	status         int
	header         http.Header
	body           []byte
}

func (a answer) refused() bool { return a.status == http.StatusTooManyRequests }

// probe returns the answers up to the first 429. It fails on any other that is not data.
func (p prober) probe(ctx context.Context) ([]answer, error) {
	var answers []answer
	for n := 1; n <= allQueries; n++ {
		style := "back to back"
		if n <= pacedQueries {
			style = "paced"
			if n > 1 {
				time.Sleep(interval)
			}
		}
		a, err := p.send(ctx)
		if err != nil {
			return nil, fmt.Errorf("query %d: %w", n, err)
		}
		answers = append(answers, a)
		fmt.Fprintf(p.out, "%2d  at %5.2f s  %-12s  %d in %v\n",
			n, a.sent.Sub(answers[0].sent).Seconds(), style, a.status, a.received.Sub(a.sent).Round(time.Millisecond))
		if a.refused() {
			break
		}
		if !a.hasShop() {
			return nil, fmt.Errorf("query %d got no shop; check the endpoint and WAKE_TOKEN: status %d, body %s", n, a.status, p.quote(string(a.body)))
		}
	}
	return answers, nil
}

// send uses the transport directly, so that no redirect can take the token elsewhere.
func (p prober) send(ctx context.Context) (answer, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, p.endpoint, strings.NewReader(query))
	if err != nil {
		return answer{}, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("TCS-Access-Token", p.token)
	sent := time.Now()
	resp, err := p.transport.RoundTrip(req)
	if err != nil {
		return answer{}, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, 64<<10))
	return answer{sent: sent, received: time.Now(), status: resp.StatusCode, header: resp.Header, body: body}, err
}

func (a answer) hasShop() bool {
	var result struct{ Data struct{ Shop *struct{} } }
	return a.status == http.StatusOK && json.Unmarshal(a.body, &result) == nil && result.Data.Shop != nil
}

// quote makes the server's text safe to print and to paste into a ticket.
func (p prober) quote(text string) string {
	return fmt.Sprintf("%#.300q", strings.ReplaceAll(strings.TrimSpace(text), p.token, "[token]"))
}
