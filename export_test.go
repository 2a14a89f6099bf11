package vitrine

import "net/http"

// DefaultTransport returns the transport of a client that was given none.
func (c *Client) DefaultTransport() *http.Transport { return c.wire.transport.(*http.Transport) }

// SetMaxLanes lowers the ceiling on lanes. Call it before the first call.
func (c *Client) SetMaxLanes(n int64) { c.pacer.maxLanes = n }
