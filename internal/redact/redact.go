// Package redact keeps the secrets of a request out of the text that a server
// or a transport writes about it.
package redact

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/vitrine-go/vitrine/internal/codec"
)

const (
	mask = "[redacted]"
	// A shorter secret is masked only as a whole word, or the password "a" would garble every message.
	distinctiveLength = 8
	// maxSecrets bounds the work for each message. Past it nothing is shown.
	maxSecrets = 1000
)

var secretWords = []string{
	"token", "password", "secret", "credential", "checkoutid", "cartid",
	"paymentdata", "card", "cvv", "cvc", "key",
}

// IsSecret reports whether an argument, variable or input field of this name holds a secret.
func IsSecret(name string) bool {
	name = strings.ToLower(name)
	if strings.HasSuffix(name, "sortkey") {
		return false
	}
	return slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(name, word) })
}

var uuid = regexp.MustCompile(`^[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}$`)

// IsUUID reports whether text may be a cart's id, which some inputs call just "id".
func IsUUID(text string) bool { return uuid.MatchString(text) }

// Secrets is a set of strings to mask. The zero value is empty.
type Secrets struct {
	folded []string // Longest first, so a part never breaks up its whole.
}

// Add adds a secret, in the forms that a server may give it back.
func (s *Secrets) Add(secret string) {
	s.insert(secret)
	s.insert(url.QueryEscape(secret))
	s.insert(codec.Escape(secret))

	if IsUUID(secret) {
		bare := strings.ReplaceAll(secret, "-", "")
		s.insert(bare)
		s.insert(strings.Join([]string{bare[:8], bare[8:12], bare[12:16], bare[16:20], bare[20:]}, "-"))
	}

	form, _ := url.ParseQuery(secret) // Payment data. The pairs that parse are all that is needed.
	for _, values := range form {
		for _, value := range values {
			if len(value) >= len("cvv") {
				s.insert(value)
				s.insert(strings.ReplaceAll(value, " ", ""))
			}
		}
	}
}

// AddVariables adds the strings of a variables object that are UUIDs, or stand
// under a secret name or one of the named variables.
func (s *Secrets) AddVariables(variables []byte, named map[string]bool) {
	codec.MapStrings(variables, func(path []string, text string) string {
		if named[path[0]] || IsUUID(text) || slices.ContainsFunc(path, IsSecret) {
			s.Add(text)
		}
		return ""
	})
}

func (s *Secrets) insert(secret string) {
	if secret == "" || len(s.folded) > maxSecrets {
		return
	}
	secret = fold(secret)
	at, found := slices.BinarySearchFunc(s.folded, secret, func(a, b string) int {
		return cmp.Or(len(b)-len(a), strings.Compare(a, b))
	})
	if !found {
		s.folded = slices.Insert(s.folded, at, secret)
	}
}

// Text returns text with every secret masked, in any letter case.
func (s *Secrets) Text(text string) string {
	if len(s.folded) > maxSecrets {
		return mask
	}
	folded := fold(text)
	for _, secret := range s.folded {
		if strings.Contains(folded, secret) {
			text = maskAll(text, folded, secret)
			folded = fold(text)
		}
	}
	return text
}

func maskAll(text, folded, secret string) string {
	var out strings.Builder
	copied := 0
	for from := 0; ; {
		found := strings.Index(folded[from:], secret)
		if found < 0 {
			return out.String() + text[copied:]
		}
		start, end := from+found, from+found+len(secret)
		if len(secret) < distinctiveLength && (isWordByte(folded, start-1) || isWordByte(folded, end)) {
			from = start + 1
			continue
		}
		out.WriteString(text[copied:start])
		out.WriteString(mask)
		copied, from = end, end
	}
}

func isWordByte(folded string, i int) bool {
	if i < 0 || i >= len(folded) {
		return false
	}
	b := folded[i]
	return 'a' <= b && b <= 'z' || '0' <= b && b <= '9' || b >= 0x80
}

// fold lowers ASCII only, which keeps every byte at its offset.
func fold(text string) string {
	folded := []byte(text)
	for i, b := range folded {
		if 'A' <= b && b <= 'Z' {
			folded[i] = b + 'a' - 'A'
		}
	}
	return string(folded)
}

// Error returns err with the secrets masked in its message. It still matches
// what err matches in errors.Is and errors.As.
func (s *Secrets) Error(err error) error {
	message := s.Text(err.Error())
	if message == err.Error() {
		return err
	}
	return &maskedError{message, err}
}

type maskedError struct {
	message string
	cause   error
}

func (e *maskedError) Error() string { return e.message }
func (e *maskedError) Unwrap() error { return e.cause }
