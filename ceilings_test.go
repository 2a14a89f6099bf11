package vitrine_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/internal/testenv"
)

type endless struct{}

func (endless) Read(buffer []byte) (int, error) {
	clear(buffer)
	return len(buffer), nil
}

func TestTheCeilingOnAnswers(t *testing.T) {
	const envelope = `{"data":{"a":""}}`
	fitting := `{"data":{"a":"` + strings.Repeat("a", 32<<20-len(envelope)) + `"}}`
	client, _ := onStub(t, respond(200, fitting))
	var out struct{ A string }
	require.NoError(t, client.Do(visitor(1), personal, &out))
	assert.Len(t, out.A, 32<<20-len(envelope))

	for _, reply := range []reply{respond(200, fitting+" "), withBody(200, endless{})} {
		client, api := onStub(t, reply)
		require.ErrorContains(t, client.Do(visitor(1), personal, nil), "32 MiB")
		require.ErrorIs(t, client.Do(visitor(2), mutation, nil), vitrine.ErrOutcomeUnknown)
		assert.Len(t, api.seen(), 2)
	}

	bombed, _ := serve(t, false, brisk, gzipped(io.LimitReader(endless{}, 10<<30)))
	require.ErrorContains(t, bombed.Do(visitor(1), personal, nil), "32 MiB")
}

func TestADeeplyNestedAnswerIsAnError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, _ := onStub(t, respond(200, `{"data":{"a":`+strings.Repeat("[", 1<<20)+strings.Repeat("]", 1<<20)+`}}`))
		require.ErrorContains(t, client.Do(visitor(1), personal, new(any)), "not a GraphQL response")
	})
}

func TestTheCeilingsOnDocuments(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("{a", depth) + strings.Repeat("}", depth) }
	fragments := func(n int, body string) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, "fragment F%d on T "+body+"\n", i, i+1)
		}
		return fmt.Sprintf("{...F0} %s fragment F%d on T {a}", text.String(), n)
	}
	const doubling, deepening, chained = "{...F%[2]d ...F%[2]d}", "{a{...F%d}}", "{...F%d}"
	value := func(depth int) string {
		return "{a(b:" + strings.Repeat("[", depth) + "1" + strings.Repeat("]", depth) + ")}"
	}
	for i, c := range []struct{ below, above, want string }{
		{"{a}" + strings.Repeat(" ", 1<<20-3), "{a}" + strings.Repeat(" ", 1<<20), "1 MiB"},
		{nested(100), nested(101), "100 levels"},
		{nested(100), nested(300_000), "nest"},
		{value(100), value(101), "100 levels"},
		{fragments(99, deepening), fragments(100, deepening), "100 levels"},
		{fragments(20, doubling), fragments(200, doubling), "expand"},
		{fragments(25_000, chained), fragments(50_000, chained), "1 MiB"},
	} {
		client, api := onStub(t, succeed)
		require.NoError(t, client.Do(visitor(1), vitrine.Request{Query: c.below}, nil), i)
		require.ErrorContains(t, client.Do(visitor(2), vitrine.Request{Query: c.above}, nil), c.want, i)
		assert.Len(t, api.seen(), 1)
	}
}

func TestTheCeilingsOnBytesWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, _ := onStub(t, throttle("100"))
		huge := vitrine.Request{Query: personal.Query, Variables: variables{"a": strings.Repeat("a", 4<<20)}}
		require.ErrorContains(t, client.Do(visitor(0), huge, nil), "4 MiB")

		large := vitrine.Request{Query: personal.Query + strings.Repeat(" ", 1<<20-100), Alone: true}
		for shopper := range 12 {
			start(visitor(shopper), client, personal)
			startMany(visitor(shopper), client, large, 16)
			require.ErrorContains(t, client.Do(visitor(shopper), large, nil), "16 MiB")
		}
		err := client.Do(visitor(16), large, nil)
		require.ErrorIs(t, err, vitrine.ErrRateLimited)
		require.ErrorContains(t, err, "256 MiB")

		start(visitor(16), client, personal)
		assert.EqualValues(t, 12*17+1, client.Stats().Waiting, "an ordinary call still gets in")
	})
}

func TestTheCeilingOnLanesRefusesOnlyNewcomers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, _ := onStub(t, succeed)
		client.SetMaxLanes(100)
		for i := range 100 {
			require.NoError(t, client.Do(visitor(i), personal, nil))
		}
		require.ErrorIs(t, client.Do(visitor(100), personal, nil), vitrine.ErrRateLimited)
		require.NoError(t, client.Do(visitor(1), personal, nil))
		time.Sleep(2 * time.Second)
		require.NoError(t, client.Do(visitor(100), personal, nil))
	})
}

func TestAFloodOfDocumentsIsNotKept(t *testing.T) {
	client, _ := onStub(t, succeed)
	before := testenv.LiveHeap()
	for i := range 2000 {
		flood := vitrine.Request{Query: fmt.Sprintf(`{ a%d(text: "%s") }`, i, strings.Repeat("a", 30<<10))}
		require.ErrorIs(t, client.Do(t.Context(), flood, nil), vitrine.ErrNoVisitor) // Parsed, and never sent.
	}
	assert.Less(t, testenv.LiveHeap()-before, int64(40<<20))
}
