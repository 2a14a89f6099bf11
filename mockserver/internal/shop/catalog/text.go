package catalog

import (
	"net/url"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Fold returns text in lower case and without accents.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
}

// Words returns the folded words of text, without punctuation.
func Words(text string) []string {
	return strings.FieldsFunc(Fold(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Slug returns text as one segment of a URL.
func Slug(text string) string { return strings.Join(Words(text), "-") }

// CleanPath reduces a URL or a path to the form that pages are kept under:
// folded, with no query and no slash at either end.
func CleanPath(address string) string {
	address = strings.TrimPrefix(address, "~")
	if parsed, err := url.Parse(address); err == nil {
		address = parsed.Path
	}
	return Fold(strings.Trim(address, "/"))
}
