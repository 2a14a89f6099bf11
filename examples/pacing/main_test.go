package main

import (
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTimelines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		require.NoError(t, run(t.Context(), &out))
		parts := strings.Split(out.String(), "\n\n")
		require.Len(t, parts, 4)
		assert.Regexp(t, `(?s)^Plain net/http.*answered: 1 of 6, requests: 6, refused with 429: 5`, parts[1])
		assert.Contains(t, parts[2], "answered: 6 of 6, requests: 1, refused with 429: 0, time: 0 ms")
		assert.Contains(t, parts[3], "answered: 6 of 6, requests: 6, refused with 429: 0, time: 25")
	})
}
