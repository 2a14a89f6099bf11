package main

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/internal/testenv"
)

func TestMain(m *testing.M) {
	exitIfReplica()
	m.Run()
}

func quickBench(sections string, out io.Writer) *bench {
	return &bench{quick: true, sections: regexp.MustCompile(sections), rows: regexp.MustCompile(""), out: out}
}

// Each section checks its own results, and fails on a wrong one.
func TestEverySectionDoesItsWork(t *testing.T) {
	for _, s := range sections {
		t.Run(s.name, func(t *testing.T) {
			if s.name == "replicas" {
				testenv.Program(t, "redis-server")
			}
			var out strings.Builder
			b := quickBench("^"+s.name+"$", &out)
			require.NoError(t, b.run(t.Context()))
			require.NotEmpty(t, b.printed)
			for _, r := range b.printed {
				assert.Contains(t, out.String(), "| "+r.work+" | "+r.ours+" |")
				assert.True(t, r.target.met || !r.target.firm, "%s: %s, want %s", r.work, r.ours, r.target.text)
			}
		})
	}
}

func TestReplicasAreSkippedWithoutRedis(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	var out strings.Builder
	require.NoError(t, quickBench("replicas", &out).run(t.Context()))
	assert.Contains(t, out.String(), "Skipped: redis-server is not on the PATH.")
}

func TestUnknownSectionIsAnError(t *testing.T) {
	require.ErrorContains(t, quickBench("nothing", io.Discard).run(t.Context()), `no section matches "nothing"`)
}

func TestMissedTargetIsMarkedAndListed(t *testing.T) {
	var out strings.Builder
	b := quickBench("", &out)
	b.print(row{"Slow", "2 s", "a peer", "3 s", 1.5, atLeast(1.5, 2)}, row{"Fast", "1 s", "a peer", "3 s", 3, atLeast(3, 2)})
	b.summarize(0)
	assert.Contains(t, out.String(), "| Slow | 2 s | a peer | 3 s | 1.50× | ≥ 2× | **no** |\n| Fast | 1 s | a peer | 3 s | 3.00× | ≥ 2× | yes |\n")
	assert.Contains(t, out.String(), "1 of 2 targets met")
	assert.Contains(t, out.String(), "- Missed: Slow, beside a peer (≥ 2×)")
}

func TestWrongAnswerFailsAMeasure(t *testing.T) {
	small, err := listings(t.Context(), 2)
	require.NoError(t, err)
	l, b := small[0], quickBench("", io.Discard)

	require.ErrorContains(t, b.duels(t.Context(), b.pace(1, 1, 0), l.duel("Not cached", cached, l.personal, 0)), "requests")
	l.last.Prices.Price++
	require.ErrorContains(t, b.duels(t.Context(), b.pace(1, 1, 0), l.duel("Wrong price", uncached, l.personal, 0)), "last prices")
}
