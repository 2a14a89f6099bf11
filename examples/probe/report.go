package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// A verdict is a reading of the limiter, and the settings that are safe under it.
type verdict struct {
	reading     string
	interval    time.Duration
	allowBursts bool
}

func judge(answers []answer) verdict {
	n := len(answers)
	last := answers[n-1]
	switch {
	case !last.refused():
		// Measured from the last paced query's departure, so that no arrival falls outside it.
		span := last.received.Sub(answers[pacedQueries-1].sent)
		if burst := n - pacedQueries; span > time.Duration(burst)*interval/2 {
			return verdict{"unknown. The answers were too slow for the queries to form a burst; try nearer to the API.", interval, false}
		}
		return verdict{"cost, or another limiter that lets bursts pass. Its capacity was not measured.", interval, true}
	case n == 1:
		return verdict{"unknown. This address was limited already; stop its other traffic, wait two minutes and try again.", interval, false}
	case n <= pacedQueries:
		return verdict{"stricter than documented, unless other traffic shares this address. The interval below is a guess: twice the one refused.", 2 * interval, false}
	case n == pacedQueries+1:
		return verdict{"gap. Paced queries passed, and the first one sent early was refused.", interval, false}
	default:
		return verdict{fmt.Sprintf("neither. The burst was refused after %d queries, too few to rely on. If paced calls draw 429s too, raise the interval.", n-1-pacedQueries), interval, false}
	}
}

func (p prober) report(answers []answer) {
	if last := answers[len(answers)-1]; last.refused() {
		fmt.Fprintln(p.out, "\nThe 429:")
		if last.header.Get("Retry-After") == "" {
			fmt.Fprintln(p.out, "  no Retry-After")
		}
		for _, name := range slices.Sorted(maps.Keys(last.header)) {
			if name == "Retry-After" || name == "Content-Type" || strings.Contains(strings.ToLower(name), "limit") {
				fmt.Fprintf(p.out, "  %s: %s\n", name, p.quote(last.header.Get(name)))
			}
		}
		fmt.Fprintf(p.out, "  body: %s\n", p.quote(string(last.body)))
	}
	v := judge(answers)
	fmt.Fprintf(p.out, "\nReading: %s\n\nUse:\n  vitrine.Limit{Interval: %d * time.Millisecond, Window: %.0f * time.Second, AllowBursts: %t}\n",
		v.reading, v.interval.Milliseconds(), window.Seconds(), v.allowBursts)
}
