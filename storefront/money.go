package storefront

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Money is an exact amount in centavos: Money(129990) is R$ 1.299,90. Add and
// multiply it as an integer. In JSON it is a number of reais, as in the API.
type Money int64

// Real is one real, as in 50 * Real.
const Real Money = 100

// String returns the amount as Brazilians write it: R$ 1.299,90.
func (m Money) String() string {
	unsigned, negative := strings.CutPrefix(m.Decimal(), "-")
	reais, centavos, _ := strings.Cut(unsigned, ".")
	text := make([]byte, 0, 32)
	if negative {
		text = append(text, '-')
	}
	text = append(text, "R$ "...)
	for i := range len(reais) {
		if i > 0 && (len(reais)-i)%3 == 0 {
			text = append(text, '.')
		}
		text = append(text, reais[i])
	}
	return string(append(append(text, ','), centavos...))
}

// Decimal returns the amount as feeds and URLs want it: 1299.90.
func (m Money) Decimal() string { return string(m.appendDecimal(make([]byte, 0, 24))) }

func (m Money) appendDecimal(text []byte) []byte {
	size := uint64(m)
	if m < 0 {
		text, size = append(text, '-'), -size
	}
	return append(strconv.AppendUint(text, size/100, 10), '.', '0'+byte(size/10%10), '0'+byte(size%10))
}

var (
	brazilianAmount = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d\d?)?$`)
	decimalAmount   = regexp.MustCompile(`^\d+\.\d\d?$`)
)

// ParseMoney reads an amount in reais as a shopper types it: "R$ 1.299,90",
// "1299,9", "1.299" or "1299.90". Its error matches [ErrInvalidInput].
func ParseMoney(text string) (Money, error) {
	number := strings.TrimSpace(text)
	number, negative := strings.CutPrefix(number, "-")
	number = strings.TrimSpace(strings.TrimPrefix(number, "R$"))
	if !negative { // the sign is written on either side of the symbol
		number, negative = strings.CutPrefix(number, "-")
	}
	switch {
	case brazilianAmount.MatchString(number):
		number = strings.Replace(strings.ReplaceAll(number, ".", ""), ",", ".", 1)
	case !decimalAmount.MatchString(number):
		return 0, invalid("%.40q is not an amount such as 1.299,90", text)
	}
	if negative {
		number = "-" + number
	}
	m, ok := parseDecimal([]byte(number))
	if !ok {
		return 0, invalid("the amount %.40q is too large", text)
	}
	return m, nil
}

// MarshalJSON returns the amount in reais.
func (m Money) MarshalJSON() ([]byte, error) { return m.appendDecimal(nil), nil }

// UnmarshalJSON reads a number of reais, quoted or not. A fraction of a centavo
// is rounded half away from zero.
func (m *Money) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	number := data
	if n := len(data); n > 2 && data[0] == '"' && data[n-1] == '"' {
		number = data[1 : n-1]
	}
	amount, ok := parseDecimal(number)
	if !ok {
		return fmt.Errorf("storefront: %.40s is not an amount of money", string(data))
	}
	*m = amount
	return nil
}

// parseDecimal reads a JSON number of reais digit by digit, so that no float
// rounds it.
func parseDecimal(number []byte) (Money, bool) {
	number, negative := bytes.CutPrefix(number, []byte("-"))
	point, end := -1, 0
	for ; end < len(number); end++ {
		if c := number[end]; c == '.' && point < 0 {
			point = end
		} else if c < '0' || c > '9' {
			break
		}
	}
	whole, fraction := number[:end], number[:0]
	if point >= 0 {
		whole, fraction = number[:point], number[point+1:end]
	}
	exponent, ok := parseExponent(number[end:])
	if !ok || len(whole) == 0 {
		return 0, false
	}
	digit := func(i int) uint64 {
		switch {
		case i >= 0 && i < len(whole):
			return uint64(whole[i] - '0')
		case i >= len(whole) && i-len(whole) < len(fraction):
			return uint64(fraction[i-len(whole)] - '0')
		}
		return 0
	}
	var centavos uint64
	kept := len(whole) + exponent + 2
	for i := range kept {
		if centavos > math.MaxInt64/10 {
			return 0, false
		}
		centavos = centavos*10 + digit(i)
	}
	if digit(kept) >= 5 {
		centavos++
	}
	if negative {
		return Money(-centavos), centavos <= -math.MinInt64
	}
	return Money(centavos), centavos <= math.MaxInt64
}

// parseExponent reads what follows a number's digits: nothing, or such as E-05.
func parseExponent(text []byte) (int, bool) {
	if len(text) == 0 {
		return 0, true
	}
	exponent, err := strconv.ParseInt(string(text[1:]), 10, 16)
	return int(exponent), err == nil && (text[0] == 'e' || text[0] == 'E')
}
