package document

import "github.com/maypok86/otter/v2"

const (
	// storeBytes bounds the memory of the documents kept.
	storeBytes = 32 << 20
	// A parsed document holds about this many copies of its text, and a fixed part.
	copiesKept, fixedBytes = 4, 1024
)

// A Store parses documents and keeps the ones most used. It is safe for concurrent use.
type Store struct {
	parsed *otter.Cache[source, *Document]
}

type source struct{ query, operationName string }

// NewStore returns an empty store.
func NewStore() *Store {
	return &Store{otter.Must(&otter.Options[source, *Document]{
		MaximumWeight: storeBytes,
		Weigher:       func(_ source, d *Document) uint32 { return uint32(copiesKept*d.Size() + fixedBytes) },
		Executor:      func(upkeep func()) { upkeep() },
	})}
}

// Get is [Parse], remembered.
func (s *Store) Get(query, operationName string) (*Document, error) {
	key := source{query, operationName}
	if d, ok := s.parsed.GetIfPresent(key); ok {
		return d, nil
	}
	d, err := Parse(query, operationName)
	if err != nil {
		return nil, err
	}
	d, _ = s.parsed.SetIfAbsent(key, d)
	return d, nil
}
