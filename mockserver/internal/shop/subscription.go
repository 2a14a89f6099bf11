package shop

import (
	"slices"
	"time"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop/catalog"
)

// Every product can be subscribed to, in the same group.
const subscriptionGroupID = 1

type recurrence struct {
	id   int64
	name string
	days int
}

var (
	recurrences        = []recurrence{{1, "Mensal", 30}, {2, "Bimestral", 60}}
	subscriptionGroups = []any{object{
		"subscriptionGroupId": subscriptionGroupID, "subscriptionOnly": false,
		"recurringTypes": engine.List(recurrences, recurrence.object),
	}}
)

func (r recurrence) object() object {
	return object{
		"subscriptionGroupId": subscriptionGroupID, "recurringTypeId": r.id, "recurringId": r.id,
		"name": r.name, "days": r.days, "recurringDays": r.days,
	}
}

// subscriptionID is the id of any customer's one subscription.
const subscriptionID = 1

type subscription struct {
	status  string
	address address
	lines   []subscribed
}

// A subscribed line stays, marked as removed, when its quantity reaches zero.
type subscribed struct {
	id       int64
	variant  *catalog.Variant
	quantity int
}

func newSubscription(who *customer, v *catalog.Variant, lineID int64) *subscription {
	s := &subscription{status: "ACTIVE", lines: []subscribed{{lineID, v, 1}}}
	if len(who.addresses) > 0 {
		s.address = who.addresses[0]
	}
	return s
}

// objects returns an empty list for a nil subscription.
func (s *subscription) objects() []any {
	if s == nil {
		return []any{}
	}
	monthly := recurrences[0]
	answer := object{
		"subscriptionId": subscriptionID, "status": s.status, "recurring": monthly.object(),
		"nextRecurrenceDate": nil, "deliveryAddress": nil,
		"products": engine.List(s.lines, func(l subscribed) object {
			return object{
				"subscriptionProductId": l.id, "productVariantId": l.variant.ID,
				"quantity": l.quantity, "value": reais(l.variant.Price), "removed": l.quantity == 0,
			}
		}),
	}
	if s.status == "ACTIVE" {
		year, month, _ := now().Date()
		answer["nextRecurrenceDate"] = time.Date(year, month+1, 1, 0, 0, 0, 0, catalog.Brasilia)
	}
	if s.address.id != 0 {
		answer["deliveryAddress"] = s.address.object()
	}
	return []any{answer}
}

func editSubscription(edit func(*call, *subscription) error) resolver {
	return editCustomer(func(c *call, who *customer) error {
		if who.subscription == nil || c.args.Int64("subscriptionId") != subscriptionID {
			return badInput("The customer has no subscription with that subscriptionId.")
		}
		edited := *who.subscription
		edited.lines = slices.Clone(edited.lines)
		who.subscription = &edited
		return edit(c, &edited)
	})
}

func (c *call) setSubscriptionStatus(s *subscription) error {
	s.status = c.args.String("status")
	return nil
}

func (c *call) setSubscriptionAddress(s *subscription) (err error) {
	s.address, err = c.customer.address(c.args.String("addressId"))
	return err
}

func (c *call) addSubscriptionProducts(s *subscription) error {
	lines, err := c.linesIn(engine.Items[args](c.args, "products"))
	if err != nil {
		return err
	}
	for _, l := range lines {
		same := func(held subscribed) bool { return held.variant == l.variant }
		held, ok := find(s.lines, same)
		if !ok {
			held = subscribed{id: c.state.nextID(), variant: l.variant}
		}
		if held.quantity += l.quantity; held.quantity > maxQuantity {
			return errCannotAdd
		}
		if s.lines, err = upsert(s.lines, held, same); err != nil {
			return err
		}
	}
	return nil
}

func (c *call) removeSubscriptionProducts(s *subscription) error {
	for _, item := range engine.Items[args](c.args, "subscriptionProducts") {
		i := slices.IndexFunc(s.lines, func(l subscribed) bool { return l.id == item.Int64("subscriptionProductId") })
		if i < 0 || item.Int("quantity") < 0 {
			return errNotInCart
		}
		left := 0
		if item.Has("quantity") {
			left = max(0, s.lines[i].quantity-item.Int("quantity"))
		}
		s.lines[i].quantity = left
	}
	return nil
}
