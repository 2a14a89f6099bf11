package storefront

import (
	"cmp"
	"context"
	"strings"
)

// AddressID identifies one of a customer's addresses.
type AddressID string

// Address is a place to deliver to.
type Address struct {
	ID           AddressID `json:"id"` // only in a customer's own addresses
	Receiver     string    `json:"receiver"`
	Street       string    `json:"street"`
	Number       string    `json:"number"`
	Complement   string    `json:"complement"`
	Neighborhood string    `json:"neighborhood"`
	City         string    `json:"city"`
	State        string    `json:"state"` // as in SP
	CEP          CEP       `json:"cep"`
	Country      string    `json:"country"` // a two-letter code; BR unless set
	Reference    string    `json:"reference"`
	Phone        string    `json:"phone"`
}

// input keeps empty fields, so that an update can clear them.
func (a Address) input() (object, error) {
	cep, err := ParseCEP(string(a.CEP))
	if err != nil {
		return nil, err
	}
	// A looked-up address can have the name of the country, and the API takes its code.
	country := strings.ToUpper(cmp.Or(strings.TrimSpace(a.Country), "BR"))
	if country == "BRASIL" || country == "BRAZIL" {
		country = "BR"
	}
	if len(country) != 2 {
		return nil, invalid("%.20q is not a two-letter country code", a.Country)
	}
	return object{
		"receiverName":   a.Receiver,
		"address":        a.Street,
		"addressNumber":  a.Number,
		"addressDetails": a.Complement,
		"neighborhood":   a.Neighborhood,
		"city":           a.City,
		"state":          a.State,
		"cep":            cep,
		"country":        country,
		"referencePoint": a.Reference,
		"phone":          a.Phone,
	}, nil
}

// Addresses returns the customer's addresses.
func (s CustomerService) Addresses(ctx context.Context) ([]Address, error) {
	customer, err := ofCustomer[items[Address]](ctx, s.scope, "Addresses", nil)
	return customer.Items, err
}

// AddAddress saves a new address, and returns it with its ID.
func (s CustomerService) AddAddress(ctx context.Context, address Address) (Address, error) {
	return s.saveAddress(ctx, "AddAddress", address)
}

// UpdateAddress replaces the address that has the same ID.
func (s CustomerService) UpdateAddress(ctx context.Context, address Address) (Address, error) {
	return s.saveAddress(ctx, "UpdateAddress", address)
}

func (s CustomerService) saveAddress(ctx context.Context, operation string, address Address) (Address, error) {
	input, err := address.input()
	if err != nil {
		return Address{}, failed(operation, err)
	}
	if operation == "AddAddress" {
		input = input.given()
	}
	return get[Address](ctx, s.scope, operation, object{"id": address.ID, "address": input})
}

// RemoveAddress removes an address, unless it is the customer's only one.
func (s CustomerService) RemoveAddress(ctx context.Context, id AddressID) error {
	return perform(ctx, s.scope, "RemoveAddress", object{"id": id})
}
