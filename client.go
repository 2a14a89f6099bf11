package vitrine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"
	"time"

	"github.com/vitrine-go/vitrine/internal/cache"
	"github.com/vitrine-go/vitrine/internal/codec"
	"github.com/vitrine-go/vitrine/internal/document"
)

const maxVariablesBytes = 4 << 20

// A Client calls the Storefront API of one store, within its limits. Make one
// for the life of the process: it is safe for concurrent use, and a second
// client would pace the same visitors on its own.
//
// Most programs use it through package storefront. [Client.Do] runs a document
// of your own, and [Client.HTTPClient] serves generated clients.
type Client struct {
	config    Config // Without its token, so that printing a client shows none.
	wire      *wire
	documents *document.Store
	cache     *cache.Cache
	pacer     *pacer[*call]
	retrier   *retrier
	counter   *counter
	hooks     hooks
	cohorts   atomic.Uint64

	ctx  context.Context // Requests run under it, not under their callers' contexts.
	stop context.CancelFunc
}

// A Request is one GraphQL operation.
type Request struct {
	// Query is the document. It is parsed once and remembered, so pass values as Variables.
	Query string

	// Variables is any value that marshals to a JSON object, or nil.
	Variables any

	// OperationName chooses among the operations of a document that has several.
	OperationName string

	// Alone keeps a slow query from being merged with others, which would wait for it.
	Alone bool
}

// New returns a client, or an error that names each field of config that is wrong.
func New(config Config) (*Client, error) {
	config, err := config.complete()
	if err != nil {
		return nil, err
	}
	c := &Client{
		documents: document.NewStore(),
		cache:     cache.New(config.Cache.MaxBytes),
		retrier:   newRetrier(),
		counter:   new(counter),
	}
	c.ctx, c.stop = context.WithCancel(context.Background())
	c.wire = newWire(c.ctx, config)
	c.pacer = newPacer(config.Limit, newReplicas(c.ctx, config), c.send)
	c.hooks = hooks{c.counter, &throttleWatch{logger: config.Logger}, pageHook{}}
	if config.Hook != nil {
		c.hooks = append(c.hooks, config.Hook)
	}
	c.config = config
	c.config.Token = ""
	return c, nil
}

// Close ends every call with [ErrClosed], joined with [ErrOutcomeUnknown] for a
// mutation that has left, and closes the default transport's connections. To let
// calls finish, shut the HTTP server down first. It always returns nil.
func (c *Client) Close() error {
	c.pacer.close()
	c.stop()
	c.wire.close()
	c.cache.Purge()
	return nil
}

// Do runs an operation for the visitor in ctx, and fills out from the answer's
// "data" as encoding/json would. out is a pointer, or nil to discard the data.
// Partial data is filled in beside the errors.
//
// The call waits for the visitor's next slot, and may be merged with other
// queries, share an identical call's request, or come from the cache. A query is
// retried after a 429 or an outage. A mutation is sent again only if it provably
// did not run; otherwise the error matches [ErrOutcomeUnknown].
//
// If ctx ends, Do returns at once, but a request that has left runs on.
func (c *Client) Do(ctx context.Context, request Request, out any) error {
	if target := reflect.ValueOf(out); out != nil && (target.Kind() != reflect.Pointer || target.IsNil()) {
		return fmt.Errorf("vitrine: out must be a non-nil pointer, not %T", out)
	}
	return c.run(ctx, request, func(call *call, result outcome) error {
		var err error
		if out != nil && result.answer.Data != nil {
			if err = codec.Unmarshal(result.answer.Data, out); err != nil {
				err = c.wire.secrets(call).Error(fmt.Errorf("vitrine: the operation ran, but its data does not fit %T: %w", out, err))
			}
		}
		return join(result.failure(), err)
	})
}

// run takes a call along the one path that all calls share, and lends its outcome to finish.
func (c *Client) run(ctx context.Context, request Request, finish func(*call, outcome) error) (err error) {
	call := &call{client: c, info: CallInfo{Start: time.Now(), Origin: OriginLocal}}
	invalid := call.prepare(ctx, request)
	call.ctx = c.hooks.CallStarted(ctx, call.info.Operation)
	err = errPanicked // Replaced on every other way out.
	defer func() {
		call.info.Duration, call.info.Err = time.Since(call.info.Start), err
		c.hooks.CallEnded(call.ctx, call.info)
	}()
	if invalid != nil {
		return invalid
	}
	result := call.resolve()
	defer result.buffer.release()
	return finish(call, result)
}

var errPanicked = errors.New("vitrine: the call panicked")

// prepare fills in the call, or says why it cannot be made.
func (c *call) prepare(ctx context.Context, request Request) (err error) {
	c.document, err = c.client.documents.Get(request.Query, request.OperationName)
	if err == nil {
		c.info.Operation = Operation{Name: c.document.Name, Fields: c.document.Fields, Mutation: c.document.Mutation}
	}
	switch c.caller = callerFrom(ctx); {
	case c.client.pacer.closed.Load():
		return ErrClosed
	case c.caller == caller{}:
		return ErrNoVisitor
	case err != nil:
		return fmt.Errorf("vitrine: %w", err)
	}
	if c.variables, err = encodeVariables(request.Variables); err != nil {
		return err
	}
	c.alone = request.Alone
	c.member = memberFrom(ctx)
	c.prepareCaching(ctx)
	return ctx.Err()
}

// encodeVariables returns nil for no variables, however they are spelled.
func encodeVariables(variables any) ([]byte, error) {
	if variables == nil {
		return nil, nil
	}
	encoded, err := json.Marshal(variables)
	switch {
	case err != nil:
		return nil, fmt.Errorf("vitrine: Request.Variables does not marshal to JSON: %w", err)
	case len(encoded) > maxVariablesBytes:
		return nil, fmt.Errorf("vitrine: Request.Variables has %d bytes, over the ceiling of 4 MiB", len(encoded))
	case string(encoded) == "null" || string(encoded) == "{}":
		return nil, nil
	case encoded[0] != '{':
		return nil, fmt.Errorf("vitrine: Request.Variables must marshal to a JSON object, and this %T does not", variables)
	}
	return encoded, nil
}
