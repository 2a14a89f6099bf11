package storefront_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/storefront"
)

func TestParseCEP(t *testing.T) {
	for _, text := range []string{"01310-100", "01310100", "01.310-100", "1310100", " 01310 100\n"} {
		cep, err := storefront.ParseCEP(text)
		require.NoError(t, err, text)
		assert.Equal(t, storefront.CEP("01310-100"), cep, text)
	}
	for _, text := range []string{"", "0131010", "01310-10", "1310-100", "013101000", "00000-000", "ABCDE-FGH", "٠١٣١٠١٠٠"} {
		_, err := storefront.ParseCEP(text)
		require.ErrorIs(t, err, storefront.ErrInvalidInput, text)
	}
}

func TestCEPDecodes(t *testing.T) {
	for wire, want := range map[string]storefront.CEP{
		`1310100`: "01310-100", `90010150`: "90010-150", `"01310100"`: "01310-100",
		`0`: "", `null`: "", `""`: "", `"SW1A 1AA"`: "SW1A 1AA",
	} {
		var got storefront.CEP
		require.NoError(t, json.Unmarshal([]byte(wire), &got), wire)
		assert.Equal(t, want, got, wire)
	}
}

func FuzzCEP(f *testing.F) {
	for _, seed := range []string{"01310-100", "01.310-100", "1310100", `"01310100"`, `"`, ""} {
		f.Add(seed)
	}
	digits := strings.NewReplacer(".", "", "-", "", " ", "")
	f.Fuzz(func(t *testing.T, text string) {
		var decoded storefront.CEP
		if err := decoded.UnmarshalJSON([]byte(text)); json.Valid([]byte(text)) {
			require.NoError(t, err)
		}
		cep, err := storefront.ParseCEP(text)
		if err != nil {
			require.ErrorIs(t, err, storefront.ErrInvalidInput)
			return
		}
		require.Regexp(t, `^\d{5}-\d{3}$`, cep)
		require.Equal(t, strings.TrimPrefix(digits.Replace(strings.TrimSpace(text)), "0"), strings.TrimPrefix(digits.Replace(string(cep)), "0"))
		again, err := storefront.ParseCEP(string(cep))
		require.NoError(t, err)
		require.Equal(t, cep, again)
	})
}
