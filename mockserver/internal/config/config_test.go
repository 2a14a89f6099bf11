package config_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver/internal/config"
)

type settings struct {
	Token      string
	RetryAfter time.Duration
	Seed       uint64
	Prices     map[int64]int
	Rules      []rule
}

type rule struct {
	Limit  int
	Chance float64
	On     bool
	Fields []string
}

func TestSpellingsOfOneConfig(t *testing.T) {
	want := settings{
		Token: "0123", RetryAfter: 90 * time.Second, Seed: 7, Prices: map[int64]int{1: 2},
		Rules: []rule{{Limit: 10, Chance: 0.5, On: true, Fields: []string{"shop"}}},
	}
	const plain = "token: 0123\nretry-after: 90s\nprices: {1: 2}\nrules:\n- limit: 10\n  chance: 0.5\n  on: true\n  fields: [shop]\n"
	for _, text := range []string{
		plain,
		"\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"---\n" + plain + "seed:\n---\n",
		"{\n\t\"Token\": \"0123\",\n\t\"retryAfter\": \"1m30s\", \"prices\": {\"1\": 2},\n\t\"rules\": [{\"limit\": \"10\", \"chance\": 0.5, \"on\": true, \"fields\": [\"shop\"]}]\n}",
		"TOKEN: ' 0123'\nretry_after: 1.5m\nprices: {1: 2}\nrules: {limit: 010, chance: .5, on: yes, fields: shop}",
	} {
		got := settings{Seed: 7}
		require.NoError(t, config.Decode([]byte(text), &got), text)
		assert.Equal(t, want, got, text)
	}
}

func TestJSONEscapes(t *testing.T) {
	var got settings
	require.NoError(t, config.Decode([]byte(`{"token": "a\/\"\\\u00e3\u0001\ud83d\ude00"}`), &got))
	assert.Equal(t, "a/\"\\ã\x01😀", got.Token)
}

func TestAnEmptyConfigChangesNothing(t *testing.T) {
	for _, text := range []string{"", "# nothing\n", "---\n", "{}"} {
		got := settings{Seed: 7}
		require.NoError(t, config.Decode([]byte(text), &got))
		assert.Equal(t, settings{Seed: 7}, got)
	}
}

func TestMistakesNameTheirLineAndKey(t *testing.T) {
	bomb := "rules: [&r {fields: [" + strings.Repeat("a,", 1000) + "]}," + strings.Repeat("*r,", 1000) + "]"
	for text, want := range map[string]string{
		"tokn: a":                          "line 1: tokn: unknown key; the keys here are token, retry-after, seed, prices, rules",
		"token: a\nToken: b":               "line 2: Token: given twice",
		"token: [a]":                       "line 1: token: want a single value",
		"retry-after: 10":                  `line 1: retry-after: want a duration such as 500ms or 10s, not "10"`,
		"seed: -1":                         "seed: want a whole number, 0 or more",
		"prices: {a: 1}":                   "prices.a: want a whole number",
		"prices: {1: 1, 1: 2}":             "prices.1: given twice",
		"prices: [1]":                      `prices: want "key: value" pairs`,
		"rules:\n- on: true\n- limit: 1.5": "line 3: rules[1].limit: want a whole number",
		"rules: {chance: '0,5'}":           "rules[0].chance: want a number",
		"rules: {on: maybe}":               "rules[0].on: want true or false",
		"rules: [gap]":                     `rules[0]: want "key: value" pairs, with the keys limit, chance, on, fields`,
		"token: a\n---\ntoken: b":          "line 2: a second document",
		"token: a\n\tseed: 1":              "line 2",
		bomb:                               "aliases expand",
	} {
		require.ErrorContains(t, config.Decode([]byte(text), new(settings)), want)
	}
}
