package storefront

import "bytes"

// Link is ready for an href: a path that starts with a slash, or an absolute URL.
// The API's own forms, "moda/camisetas" and "~/moda/camisetas", become paths.
type Link string

// UnmarshalText reads a link in any of the API's forms.
func (l *Link) UnmarshalText(text []byte) error {
	path, fromRoot := bytes.CutPrefix(text, []byte("~"))
	if !fromRoot && isComplete(text) {
		*l = Link(text)
	} else {
		*l = "/" + Link(bytes.TrimLeft(path, `/\`))
	}
	return nil
}

// isComplete reports whether a link is empty, has a scheme, or starts with a
// slash, a query or a fragment.
func isComplete(link []byte) bool {
	i := bytes.IndexAny(link, ":/?#")
	return len(link) == 0 || i == 0 || i > 0 && link[i] == ':'
}
