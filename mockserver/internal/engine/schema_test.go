package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
)

func TestLoadSchemaTakesFilesAsEditorsSaveThem(t *testing.T) {
	_, wrapped := run(testEngine(t, false), introspectionQuery, "", "")
	bare := strings.TrimSuffix(strings.TrimPrefix(wrapped, `{"data":`), "}")
	for form, text := range map[string]string{"SDL": testSDL, "wrapped": "\n" + wrapped, "bare": bare} {
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		for saved, data := range map[string]string{
			"plain": text, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "UTF-16": wide,
		} {
			schema, err := engine.LoadSchema([]byte(data))
			require.NoError(t, err, "%s, %s", form, saved)
			assert.Equal(t, "QueryRoot", schema.Query.Name)
			assert.Equal(t, "7", schema.Types["Filter"].Fields.ForName("limit").DefaultValue.String())
		}
	}
}

func TestLoadSchemaNamesTheFault(t *testing.T) {
	for text, says := range map[string]string{
		``:                          "no query type",
		`type Root { a: Int }`:      "no query type",
		`type Query { a: Missing }`: "Missing",
		`<html>`:                    "neither introspection JSON nor valid SDL",
		`{"data": {`:                "introspection JSON",
	} {
		_, err := engine.LoadSchema([]byte(text))
		assert.ErrorContains(t, err, says, text)
	}
}
