package shop

import (
	"maps"
	"time"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop/catalog"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

func withVariant(list []*catalog.Variant, v *catalog.Variant) ([]*catalog.Variant, error) {
	return upsert(list, v, func(other *catalog.Variant) bool { return other == v })
}

func (c *call) addToWishlist() any {
	p := c.catalog.Product(c.args.Int64("productId"))
	if p == nil {
		return errNoProduct
	}
	list, err := withVariant(c.customer.wishlist, p.Variants[0])
	if err != nil {
		return err
	}
	return c.setWishlist(list)
}

func (c *call) removeFromWishlist() any {
	return c.setWishlist(without(c.customer.wishlist, func(v *catalog.Variant) bool { return v.Product.ID == c.args.Int64("productId") }))
}

func (c *call) setWishlist(list []*catalog.Variant) any {
	who := *c.customer
	who.wishlist = list
	c.state.store(&who)
	return engine.List(list, c.offers(nil))
}

// The shop has one event list, which starts empty.
const (
	eventName = "Casamento de Teste"
	eventType = "Casamento"
)

var (
	eventDate = time.Date(2030, time.May, 18, 16, 0, 0, 0, catalog.Brasilia)
	event     = object{
		"name": eventName, "title": eventName, "eventType": eventType, "date": eventDate,
		"ownerName": "Cliente Teste", "url": "listas/casamento/teste", "logoUrl": nil,
	}
)

func (c *call) eventListTypes() any {
	return []any{object{"name": eventType, "urlPath": "listas/casamento", "logoUrl": nil}}
}

func (c *call) eventLists() any {
	sameDay := !c.args.Has("eventDate") || timeIn(c.args, "eventDate").Format(time.DateOnly) == eventDate.Format(time.DateOnly)
	if sameDay && mentions(eventName, c.args.String("eventName")) && mentions(eventType, c.args.String("eventType")) {
		return []any{event}
	}
	return []any{}
}

func (c *call) eventList() any {
	if c.args.String("eventListToken") != shopdata.EventListToken {
		return nil
	}
	answer := maps.Clone(event)
	answer["products"] = engine.List(c.state.eventList, c.offers(nil))
	return answer
}

func (c *call) addToEventList() any {
	if c.args.String("eventListToken") != shopdata.EventListToken {
		return badInput("No event list has that eventListToken.")
	}
	lines, err := c.linesIn(engine.Items[args](c.args, "products"))
	if err != nil {
		return err
	}
	list := c.state.eventList
	for _, l := range lines {
		if list, err = withVariant(list, l.variant); err != nil {
			return err
		}
	}
	c.state.eventList = list
	return success
}
