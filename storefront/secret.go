package storefront

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"unique"
)

const redacted = "[redacted]"

// Secret is text that must stay out of logs. It prints as [redacted] under fmt,
// slog, templates and encoding/json, also inside a struct. Call Reveal to put it
// in a cookie, a JSON session or the variables of a query of your own. Binary
// encoders such as gob keep it whole.
//
// Secrets can be compared with ==. The zero value is the empty text.
type Secret struct {
	// A handle is a pointer, which fmt does not follow where it cannot call Format.
	text unique.Handle[string]
}

// SecretFrom returns text as a Secret.
func SecretFrom(text string) Secret {
	if text == "" {
		return Secret{}
	}
	return Secret{unique.Make(text)}
}

// Reveal returns the text, for a cookie or a session store.
func (s Secret) Reveal() string {
	if s.IsZero() {
		return ""
	}
	return s.text.Value()
}

// IsZero reports whether the text is empty.
func (s Secret) IsZero() bool { return s == Secret{} }

// String returns [redacted], or nothing for the zero value.
func (s Secret) String() string {
	if s.IsZero() {
		return ""
	}
	return redacted
}

// Format prints the result of String, whatever the verb.
func (s Secret) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, s.String()) }

// LogValue returns the result of String.
func (s Secret) LogValue() slog.Value { return slog.StringValue(s.String()) }

// MarshalText returns the result of String, as JSON loggers marshal what they are given.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText sets the text. It refuses what MarshalText wrote, so that a
// session store which lost the secret says so.
func (s *Secret) UnmarshalText(text []byte) error {
	if string(text) == redacted {
		return errors.New("storefront: this secret was redacted when it was encoded; store the result of its Reveal method")
	}
	return s.UnmarshalBinary(text)
}

// MarshalBinary returns the text itself.
func (s Secret) MarshalBinary() ([]byte, error) { return []byte(s.Reveal()), nil }

// UnmarshalBinary sets the text.
func (s *Secret) UnmarshalBinary(text []byte) error {
	*s = SecretFrom(string(text))
	return nil
}

// CartID identifies a cart. It is a [Secret], because it alone opens the cart.
type CartID struct{ Secret }

// CartIDFrom returns the id that Reveal gave as text.
func CartIDFrom(text string) CartID { return CartID{SecretFrom(text)} }

// CustomerToken is the [Secret] of a logged-in customer.
type CustomerToken struct{ Secret }

// CustomerTokenFrom returns the token that Reveal gave as text.
func CustomerTokenFrom(text string) CustomerToken { return CustomerToken{SecretFrom(text)} }

// PartnerToken is the [Secret] that opens a partner's prices and catalogue.
type PartnerToken struct{ Secret }

// PartnerTokenFrom returns the token that Reveal gave as text.
func PartnerTokenFrom(text string) PartnerToken { return PartnerToken{SecretFrom(text)} }
