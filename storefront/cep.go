package storefront

import (
	"regexp"
	"strings"

	"github.com/vitrine-go/vitrine/internal/codec"
)

// CEP is a Brazilian postal code. Answers have it as 01310-100. Calls take any
// form that [ParseCEP] reads, and refuse the rest without sending anything.
type CEP string

var (
	writtenCEP = regexp.MustCompile(`^(\d\d)\.?(\d{3})[- ]?(\d{3})$`)
	// No CEP is below 01000-000, so as a number it loses one zero at most.
	numericCEP = regexp.MustCompile(`^[1-9]\d{6}$`)
)

// ParseCEP reads 01310-100, 01310100, 01.310-100, and 1310100, which has lost its
// zero by being a number. Its error matches [ErrInvalidInput].
func ParseCEP(text string) (CEP, error) {
	code := strings.TrimSpace(text)
	if numericCEP.MatchString(code) {
		code = "0" + code
	}
	parts := writtenCEP.FindStringSubmatch(code)
	if parts == nil || parts[1] == "00" {
		return "", invalid("%.20q is not a CEP such as 01310-100", text)
	}
	return CEP(parts[1] + parts[2] + "-" + parts[3]), nil
}

// UnmarshalJSON reads a string or a number. Text that is no CEP, such as a
// foreign postal code, is kept as it came.
func (c *CEP) UnmarshalJSON(data []byte) error {
	text := string(data)
	if text == "null" || text == "0" {
		return nil
	}
	if strings.HasPrefix(text, `"`) {
		if err := codec.Unmarshal(data, &text); err != nil {
			return err
		}
	}
	*c = CEP(text)
	if canonical, err := ParseCEP(text); err == nil {
		*c = canonical
	}
	return nil
}
