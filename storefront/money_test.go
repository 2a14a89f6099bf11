package storefront_test

import (
	"encoding/json"
	"math"
	"math/big"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/storefront"
)

func TestMoneyPrints(t *testing.T) {
	for amount, want := range map[storefront.Money][2]string{
		0:             {"R$ 0,00", "0.00"},
		5:             {"R$ 0,05", "0.05"},
		999_99:        {"R$ 999,99", "999.99"},
		1299_90:       {"R$ 1.299,90", "1299.90"},
		-872_17:       {"-R$ 872,17", "-872.17"},
		1_000_000_00:  {"R$ 1.000.000,00", "1000000.00"},
		math.MinInt64: {"-R$ 92.233.720.368.547.758,08", "-92233720368547758.08"},
	} {
		assert.Equal(t, want, [2]string{amount.String(), amount.Decimal()})
	}
}

func TestMoneyDecodesExactly(t *testing.T) {
	for number, want := range map[string]storefront.Money{
		`479`: 479_00, `299.9`: 299_90, `-872.17`: -872_17, `"12.30"`: 12_30, `null`: 0,
		`19.899999999999999`: 19_90, `1.005`: 1_01, `-1.005`: -1_01, `0.004`: 0,
		`1.5E+3`: 1500_00, `5e-3`: 1, `1E-05`: 0, `90071992547409.93`: 90071992547409_93,
	} {
		var got storefront.Money
		require.NoError(t, json.Unmarshal([]byte(number), &got), number)
		assert.Equal(t, want, got, number)
	}
	for _, number := range []string{`1e30`, `92233720368547758.08`, `true`, `"grátis"`, `{}`} {
		require.ErrorContains(t, json.Unmarshal([]byte(number), new(storefront.Money)), "not an amount", number)
	}
}

func TestMoneyDecodesWithoutAllocating(t *testing.T) {
	var amount storefront.Money
	number := []byte("1299.9")
	assert.Zero(t, testing.AllocsPerRun(100, func() { _ = amount.UnmarshalJSON(number) }))
}

func TestParseMoney(t *testing.T) {
	for text, want := range map[string]storefront.Money{
		"R$ 1.299,90": 1299_90, "R$\u00a01.299,90": 1299_90, " 1299,9 ": 1299_90, "1299.90": 1299_90,
		"1.299": 1299_00, "1.29": 1_29, "50": 50 * storefront.Real, "-R$ 0,50": -50, "R$ -5,00": -5_00,
	} {
		got, err := storefront.ParseMoney(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "R$", "-R$ -5", "1,299.90", "1,299", "0.299", "12.34.56", "1e3", "99999999999999999999"} {
		_, err := storefront.ParseMoney(text)
		require.ErrorIs(t, err, storefront.ErrInvalidInput, text)
	}
}

func FuzzMoneyRoundTrips(f *testing.F) {
	for _, seed := range []int64{0, -1, 129990, math.MaxInt64, math.MinInt64} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, centavos int64) {
		amount := storefront.Money(centavos)
		for _, text := range []string{amount.String(), amount.Decimal()} {
			parsed, err := storefront.ParseMoney(text)
			require.NoError(t, err)
			require.Equal(t, amount, parsed)
		}
		encoded, err := json.Marshal(amount)
		require.NoError(t, err)
		var decoded storefront.Money
		require.NoError(t, json.Unmarshal(encoded, &decoded))
		require.Equal(t, amount, decoded)
	})
}

func FuzzMoneyAgreesWithRationals(f *testing.F) {
	for _, seed := range []string{"479", "-872.17", "1.005", "1.5E+3", "5e-3", "0e999", "92233720368547758.075", "R$ 1.299,90", `"`} {
		f.Add(seed)
	}
	jsonNumber := regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d{1,3})?$`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := storefront.ParseMoney(text); err != nil {
			require.ErrorIs(t, err, storefront.ErrInvalidInput)
		}
		var got storefront.Money
		err := got.UnmarshalJSON([]byte(text))
		if !jsonNumber.MatchString(text) {
			return
		}
		reais, _ := new(big.Rat).SetString(text)
		// FloatString rounds half away from zero.
		want, _ := new(big.Int).SetString(reais.Mul(reais, big.NewRat(100, 1)).FloatString(0), 10)
		require.Equal(t, want.IsInt64(), err == nil)
		if err == nil {
			require.Equal(t, want.Int64(), int64(got))
		}
	})
}
