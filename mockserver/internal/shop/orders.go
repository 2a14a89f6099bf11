package shop

import (
	"cmp"
	"slices"
	"time"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
)

type order struct {
	id      int64
	placed  time.Time
	payment payment
}

func (o *order) paid() bool { return o.payment.method == card }

// orderObject answers for a closed cart's receipt and for the customer's order.
func (k *cart) orderObject() object {
	o, t := k.order, k.totals()
	history := []any{object{"statusId": 2, "status": "Aguardando pagamento", "changeDate": o.placed}}
	status, paidAt := "AWAITING_PAYMENT", any(nil)
	if o.paid() {
		history = append(history, object{"statusId": 1, "status": "Pago", "changeDate": o.payment.at})
		status, paidAt = "PAID", o.payment.at
	}
	delivery := object{
		"name": k.shipping.Name, "cost": reais(t.shipping), "deliveryTime": k.shipping.Days,
		"shippingName": k.shipping.Name, "shippingFee": reais(t.shipping), "deadline": k.shipping.Days,
	}
	paying := o.paymentObject(t.total)
	return object{
		"orderId": o.id, "checkoutId": k.id, "date": o.placed, "paymentDate": paidAt,
		"orderStatus": status, "status": history[len(history)-1], "statusHistory": history,
		"products": engine.List(k.allLines(), k.lineObject), "coupon": engine.OrNull(k.coupon.Code),
		"subtotal": reais(t.subtotal), "discount": reais(t.discount), "discountValue": reais(t.discount),
		"shippingFee": reais(t.shipping), "shippingValue": reais(t.shipping), "interestFee": 0, "interestValue": 0,
		"total": reais(t.total), "totalValue": reais(t.total),
		"deliveryAddress": k.address.object(), "delivery": delivery, "shippings": []any{delivery},
		"payment": paying, "payments": []any{paying}, "trackings": []any{}, "invoices": []any{},
	}
}

// ordersOf runs while an answer is written, after its root field has let go of the lock.
func (s *Shop) ordersOf(who *customer, ids ...int64) (orders []*cart) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, id := range ids {
		if k := s.state.orders.get(id); k != nil && k.customerID == who.id {
			orders = append(orders, k)
		}
	}
	return orders
}

func (s *Shop) oneOrder(who *customer, a args) any {
	if found := s.ordersOf(who, a.Int64("orderId")); found != nil {
		return found[0].orderObject()
	}
	return nil
}

func (s *Shop) orderHistory(who *customer, a args) any {
	orders := s.ordersOf(who, who.orderIDs...)
	switch a.String("sortKey") {
	case "AMOUNT":
		slices.SortStableFunc(orders, func(x, y *cart) int { return cmp.Compare(x.totals().total, y.totals().total) })
	case "STATUS":
		paid := func(k *cart) bool { return k.order.paid() }
		orders = slices.Concat(without(orders, paid), only(orders, paid))
	}
	if a.String("sortDirection") != "ASC" {
		slices.Reverse(orders)
	}
	return segment(orders, a.Int("offset"), cmp.Or(a.Int("pageSize"), defaultPageSize), (*cart).orderObject)
}
