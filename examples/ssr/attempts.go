package main

import (
	"errors"
	"sync"
	"time"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/storefront"
)

// settleTime is how long the API may still be running an order whose answer was lost.
const settleTime = time.Minute

// attempts keeps a cart from being paid for twice at once. The SDK never repeats
// a mutation, but a double click is two calls, and the API has no idempotency key.
//
// It covers this process. Across replicas, route each cart's cookie to one of
// them, or keep this lock in a store that they share.
type attempts struct {
	byCart sync.Map // of storefront.CartID to *attempt; none outlives orderTimeout + settleTime
}

type attempt struct {
	done chan struct{}
	err  error
}

// once runs pay, unless the cart has an unsettled attempt, whose result it then shares.
func (a *attempts) once(cart storefront.CartID, pay func() error) error {
	mine := &attempt{done: make(chan struct{}), err: vitrine.ErrOutcomeUnknown} // which stands if pay panics
	if other, found := a.byCart.LoadOrStore(cart, mine); found {
		first := other.(*attempt)
		<-first.done
		return first.err
	}
	defer func() {
		if errors.Is(mine.err, vitrine.ErrOutcomeUnknown) {
			time.AfterFunc(settleTime, func() { a.byCart.Delete(cart) })
		} else {
			a.byCart.Delete(cart)
		}
		close(mine.done)
	}()
	mine.err = pay()
	return mine.err
}

func (a *attempts) unsettled(cart storefront.CartID) bool {
	_, found := a.byCart.Load(cart)
	return found
}
