package shop

import (
	"encoding/base64"
	"encoding/json"
	"math"
	"net/mail"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop/catalog"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

var scalars = engine.Scalars{
	"Long":    engine.Integer,
	"Decimal": hundredths,
	"Uuid": fromText(func(text string) (string, bool) {
		id, err := uuid.Parse(text)
		return id.String(), err == nil
	}),
	"DateTime":     fromText(parseTime),
	"CEP":          fromText(parseCEP),
	"CountryCode":  fromText(func(text string) (string, bool) { return text, countryPattern.MatchString(text) }),
	"EmailAddress": fromText(func(text string) (string, bool) { return text, isEmail(text) }),
}

var (
	cepPattern     = regexp.MustCompile(`^(\d{5})-?(\d{3})$`)
	countryPattern = regexp.MustCompile(`^[A-Z]{2}$`)
)

func fromText[T any](parse func(string) (T, bool)) func(any) (any, bool) {
	return func(input any) (any, bool) {
		text, ok := input.(string)
		if !ok {
			return nil, false
		}
		return parse(text)
	}
}

// hundredths reads a Decimal as an int64 of cents, or of hundredths of a percent.
func hundredths(input any) (any, bool) {
	number, _ := input.(json.Number)
	value, err := number.Float64()
	const exact = 1 << 53
	return int64(max(-exact, min(math.Round(value*100), exact))), err == nil
}

// parseTime takes a date with no zone to be in the API's.
func parseTime(text string) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, time.DateOnly} {
		if t, err := time.ParseInLocation(layout, text, catalog.Brasilia); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// parseCEP returns the form 01310-100.
func parseCEP(text string) (string, bool) {
	parts := cepPattern.FindStringSubmatch(text)
	if parts == nil {
		return "", false
	}
	return parts[1] + "-" + parts[2], true
}

// cepNumber is how a cart shows a CEP, with its leading zero lost.
func cepNumber(cep string) int {
	n, _ := strconv.Atoi(digits(cep)) // stored CEPs have passed parseCEP
	return n
}

func inRegion(cep string, prefixes []string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(digits(cep), digits(prefix)) {
			return true
		}
	}
	return false
}

var punctuation = strings.NewReplacer(".", "", "-", "", "/", "", " ", "")

// digits strips the punctuation of a CEP, a CPF, a CNPJ or a card number.
func digits(text string) string { return punctuation.Replace(text) }

func isEmail(text string) bool {
	parsed, err := mail.ParseAddress(text)
	return err == nil && parsed.Address == text
}

func now() time.Time { return time.Now().In(catalog.Brasilia) }

type cents = shopdata.Cents

// reais writes cents as the API does: 479, 299.9.
type reais cents

// AppendNumber implements [engine.Number].
func (r reais) AppendNumber(dst []byte) []byte {
	if r < 0 {
		dst, r = append(dst, '-'), -r
	}
	dst = strconv.AppendInt(dst, int64(r/100), 10)
	if r%100 != 0 {
		dst = append(dst, '.', '0'+byte(r/10%10))
	}
	if r%10 != 0 {
		dst = append(dst, '0'+byte(r%10))
	}
	return dst
}

// nodeID is the opaque id of an entity, as lists return it.
func nodeID(entity string, id int64) string {
	return base64.StdEncoding.EncodeToString([]byte(entity + ":" + strconv.FormatInt(id, 10)))
}

// parseNodeID returns nothing for an id that nodeID did not make.
func parseNodeID(opaque string) (entity string, id int64) {
	text, _ := base64.StdEncoding.DecodeString(opaque)
	entity, number, _ := strings.Cut(string(text), ":")
	id, _ = strconv.ParseInt(number, 10, 64)
	if nodeID(entity, id) != opaque {
		return "", 0
	}
	return entity, id
}

// derivedUUID is the same for the same parts, so that an id can be checked without being stored.
func derivedUUID(parts ...string) string {
	return uuid.NewSHA1(uuid.Nil, []byte(strings.Join(parts, "\x00"))).String()
}
