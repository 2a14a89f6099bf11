package shop

import (
	"slices"
	"time"

	"github.com/vitrine-go/vitrine/mockserver/internal/shop/catalog"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

// Ceilings on what requests can make the shop hold.
const (
	maxRemembered = 100_000 // each of carts, orders, sessions and submissions; the oldest is forgotten
	maxCustomers  = 100_000
	maxListItems  = 200 // in a cart, a wishlist, an address book, metadata and the like
	maxQuantity   = 10_000
	maxTextBytes  = 8 << 10
)

// state is everything that requests change.
type state struct {
	customers   []*customer         // by id, from 1
	logins      map[string]int64    // customer ids by loginKey
	standing    map[string]*session // seeded sessions, which are never forgotten
	sessions    recent[string, *session]
	carts       recent[string, *cart]
	orders      recent[int64, *cart]
	submissions recent[int64, shopdata.Submission]
	eventList   []*catalog.Variant
	lastID      int64 // of addresses, subscription lines and submissions
	lastOrderID int64
}

func (s *Shop) newState() *state {
	st := &state{logins: map[string]int64{}, standing: map[string]*session{}, lastOrderID: 5000}
	for _, seed := range s.seed.Customers {
		who := &customer{
			name: seed.Name, email: seed.Email, password: seed.Password, cpf: seed.CPF, phone: seed.Phone,
			blocked: seed.Blocked, master: seed.Master, balance: seed.Balance, cards: seed.Cards,
		}
		for _, a := range seed.Addresses {
			a.CEP, _ = parseCEP(a.CEP) // checked by plant
			who.addresses = append(who.addresses, address{a, st.nextID()})
		}
		if seed.Subscribed && len(s.catalog.Products) > 0 {
			who.subscription = newSubscription(who, s.catalog.Products[0].Variants[0], st.nextID())
		}
		st.store(who)
		if seed.Token != "" {
			st.standing[seed.Token] = &session{
				token: seed.Token, customerID: who.id, kind: "AUTHENTICATED", validUntil: catalog.Epoch.AddDate(100, 0, 0),
			}
		}
	}
	return st
}

func (st *state) nextID() int64 {
	st.lastID++
	return st.lastID
}

// recent is a map that keeps its newest maxRemembered keys.
type recent[K comparable, V any] struct {
	values map[K]V
	keys   []K // oldest first
}

func (r *recent[K, V]) get(key K) V { return r.values[key] }

func (r *recent[K, V]) put(key K, value V) {
	if r.values == nil {
		r.values = map[K]V{}
	}
	if _, known := r.values[key]; !known {
		if len(r.keys) == maxRemembered {
			delete(r.values, r.keys[0])
			r.keys = r.keys[1:]
		}
		r.keys = append(r.keys, key)
	}
	r.values[key] = value
}

// The helpers below copy, because stored values share their slices.

func with[T any](items []T, item T) []T { return append(slices.Clip(items), item) }

func without[T any](items []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), drop)
}

func only[T any](items []T, keep func(T) bool) []T {
	return without(items, func(item T) bool { return !keep(item) })
}

// upsert replaces the first item that is the same, or else appends, up to the ceiling.
func upsert[T any](items []T, item T, same func(T) bool) ([]T, error) {
	if i := slices.IndexFunc(items, same); i >= 0 {
		return slices.Replace(slices.Clone(items), i, i+1, item), nil
	}
	if len(items) >= maxListItems {
		return items, overCeiling("items in one list", maxListItems)
	}
	return with(items, item), nil
}

func find[T any](items []T, match func(T) bool) (found T, ok bool) {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i], true
	}
	return found, false
}

// textFits reports whether every string in a mutation's arguments is short enough to keep.
func textFits(value any) bool {
	switch v := value.(type) {
	case string:
		return len(v) <= maxTextBytes
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return !textFits(item) })
	case args:
		for _, item := range v {
			if !textFits(item) {
				return false
			}
		}
	}
	return true
}

// timeIn returns a DateTime argument, or the zero time.
func timeIn(a args, name string) time.Time {
	t, _ := a[name].(time.Time)
	return t
}
