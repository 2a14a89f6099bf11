package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// A row is one piece of work, done by vitrine and by a peer.
type row struct {
	work         string
	ours         string
	peer, theirs string
	ratio        float64 // Zero for none.
	target       target
}

// A target is what a row must show. The zero value is none.
type target struct {
	text string
	met  bool
	firm bool // It holds on any machine, however slow, so the test asserts it.
}

func atLeast(ratio, want float64) target {
	if want == 0 {
		return target{}
	}
	return target{text: fmt.Sprintf("≥ %g×", want), met: ratio >= want}
}

func atMost(ratio, want float64) target {
	return target{text: fmt.Sprintf("≤ %g×", want), met: ratio <= want}
}

func always(text string, met bool) target { return target{text: text, met: met, firm: true} }

// table starts a table, under a heading and a note on how it was measured.
func (b *bench) table(title, note string) {
	fmt.Fprintf(b.out, "\n## %s\n\n%s\n\n", title, note)
	fmt.Fprintln(b.out, "| Work | vitrine | Beside | Its figure | Ratio | Target | Met |\n|---|--:|---|--:|--:|---|---|")
}

func (b *bench) print(rows ...row) {
	for _, r := range rows {
		var ratio, met string
		if r.ratio != 0 {
			ratio = digits(r.ratio) + "×"
		}
		switch {
		case r.target.met:
			met = "yes"
		case r.target.text != "":
			met = "**no**"
		}
		fmt.Fprintf(b.out, "| %s |\n", strings.Join([]string{r.work, r.ours, r.peer, r.theirs, ratio, r.target.text, met}, " | "))
	}
	b.printed = append(b.printed, rows...)
}

func (b *bench) summarize(took time.Duration) {
	var targets int
	var missed []string
	for _, r := range b.printed {
		if r.target.text == "" {
			continue
		}
		if targets++; !r.target.met {
			missed = append(missed, fmt.Sprintf("- Missed: %s, beside %s (%s)\n", r.work, cmp.Or(r.peer, "nothing"), r.target.text))
		}
	}
	fmt.Fprintf(b.out, "\n## Summary\n\n%d of %d targets met, in a run of %s.\n\n%s",
		targets-len(missed), targets, took.Round(time.Second), strings.Join(missed, ""))
}

// digits prints three significant digits, or a whole number.
func digits(v float64) string {
	switch {
	case v >= 100:
		return fmt.Sprintf("%.0f", v)
	case v >= 10:
		return fmt.Sprintf("%.1f", v)
	}
	return fmt.Sprintf("%.2f", v)
}

func duration(d time.Duration) string {
	switch {
	case d >= time.Second:
		return digits(d.Seconds()) + " s"
	case d >= time.Millisecond:
		return digits(d.Seconds()*1e3) + " ms"
	case d >= time.Microsecond:
		return digits(d.Seconds()*1e6) + " µs"
	}
	return fmt.Sprintf("%d ns", d.Nanoseconds())
}

func size(bytes int) string {
	switch {
	case bytes >= 1e6:
		return digits(float64(bytes)/1e6) + " MB"
	case bytes >= 1e3:
		return digits(float64(bytes)/1e3) + " KB"
	}
	return fmt.Sprintf("%d B", bytes)
}

// count groups a number's digits in threes.
func count(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", count(n/1000), n%1000)
}

func over[T ~int | ~int64 | ~float64](a, b T) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}
