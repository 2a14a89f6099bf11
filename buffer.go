package vitrine

import (
	"bytes"
	"io"
	"net/http"
	"sync"
)

// maxPooledBytes keeps one huge answer from pinning its buffer.
const maxPooledBytes = 1 << 20

// A buffer holds a body and is then used again, so it has one owner at a time,
// and whatever outlives the owner takes a copy. It need not be released.
type buffer struct{ bytes []byte }

var buffers = sync.Pool{New: func() any { return new(buffer) }}

func newBuffer() *buffer { return buffers.Get().(*buffer) }

// readFrom fails with an [*http.MaxBytesError] past the ceiling.
func (b *buffer) readFrom(body io.ReadCloser, ceiling int64) error {
	grown := bytes.NewBuffer(b.bytes)
	_, err := grown.ReadFrom(http.MaxBytesReader(nil, body, ceiling))
	b.bytes = grown.Bytes()
	return err
}

func (b *buffer) release() {
	if b != nil && cap(b.bytes) <= maxPooledBytes {
		b.bytes = b.bytes[:0]
		buffers.Put(b)
	}
}
