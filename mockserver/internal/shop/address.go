package shop

import (
	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

type address struct {
	shopdata.Address
	id int64
}

func (a address) nodeID() string { return nodeID("Address", a.id) }

func (a address) same(other address) bool { return a.id == other.id }

// object answers for the API's three address types, which name some fields differently.
func (a address) object() object {
	complement := engine.OrNull(a.Complement)
	return object{
		"id": a.nodeID(), "receiverName": a.Receiver, "cep": a.CEP, "address": a.Street, "street": a.Street,
		"addressNumber": a.Number, "addressDetails": complement, "complement": complement,
		"neighborhood": a.Neighborhood, "neighboorhood": a.Neighborhood, "city": a.City, "state": a.State, "country": "BR",
		"referencePoint": engine.OrNull(a.Reference), "phone": engine.OrNull(a.Phone),
	}
}

func (a *address) fill(input args) error {
	fill(input, map[string]*string{"street": &a.Street, "name": &a.Receiver}) // older names, which the newer ones override
	fill(input, map[string]*string{
		"cep": &a.CEP, "address": &a.Street, "addressNumber": &a.Number, "receiverName": &a.Receiver,
		"addressDetails": &a.Complement, "addressComplement": &a.Complement, "referencePoint": &a.Reference, "reference": &a.Reference,
		"neighborhood": &a.Neighborhood, "city": &a.City, "state": &a.State, "phone": &a.Phone,
	})
	var ok bool
	if a.CEP, ok = parseCEP(a.CEP); !ok {
		return badInput("The CEP is neither like 01310-100 nor eight digits.")
	}
	return nil
}

func (who *customer) address(opaqueID string) (address, error) {
	found, ok := find(who.addresses, func(a address) bool { return a.nodeID() == opaqueID })
	if !ok {
		return found, errNoAddress
	}
	return found, nil
}

func (c *call) createAddress() any { return c.saveAddress(address{id: c.state.nextID()}) }

func (c *call) updateAddress() any {
	found, err := c.customer.address(c.args.String("id"))
	if err != nil {
		return err
	}
	return c.saveAddress(found)
}

func (c *call) saveAddress(a address) any {
	who := *c.customer
	err := a.fill(c.args.Input("address"))
	if err != nil {
		return err
	}
	if who.addresses, err = upsert(who.addresses, a, a.same); err != nil {
		return err
	}
	c.state.store(&who)
	return a.object()
}

func (c *call) removeAddress(who *customer) error {
	found, err := who.address(c.args.String("id"))
	who.addresses = without(who.addresses, found.same)
	return err
}
