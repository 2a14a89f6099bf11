package soak

import (
	"fmt"
	"time"

	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
	"github.com/vitrine-go/vitrine/storefront"
)

const (
	products = 500
	partners = 3 // Partner n takes 10n% off. Partner 0 is none.

	// Every secret but a cart's id and a login's token holds this mark.
	secretMark = "segredo"
	storeToken = secretMark + "-da-loja"
	password   = secretMark + "-da-senha"
	cardHolder = secretMark + "-do-cartao"
)

func emailOf(shopper int) string { return fmt.Sprintf("cliente%d@example.com", shopper) }

func customerToken(shopper int) string { return fmt.Sprintf("%s-do-cliente-%d", secretMark, shopper) }

func partnerToken(partner int) string {
	if partner == 0 {
		return ""
	}
	return fmt.Sprintf("%s-do-parceiro-%d", secretMark, partner)
}

func variantOf(product storefront.ProductID) storefront.VariantID {
	return storefront.VariantID(product * 100)
}

func priceOf(product storefront.ProductID, partner int) storefront.Money {
	return storefront.Money(product * storefront.ProductID(100-10*partner))
}

// stock returns a shop in which every answer shows whom it was meant for.
func stock(shoppers int) (seed shopdata.Seed) {
	for id := storefront.ProductID(1); id <= products; id++ {
		seed.Products = append(seed.Products, shopdata.Product{
			ID:       int64(id),
			Name:     fmt.Sprint("Caneca ", id),
			Price:    shopdata.Cents(priceOf(id, 0)),
			Variants: []shopdata.Variant{{ID: int64(variantOf(id))}},
		})
	}
	for partner := 1; partner <= partners; partner++ {
		seed.Partners = append(seed.Partners, shopdata.Partner{
			Name: fmt.Sprint("Parceiro ", partner), Token: partnerToken(partner), PercentOff: 10 * partner,
		})
	}
	home := shopdata.Bundled().Customers[0].Addresses
	for shopper := range shoppers {
		seed.Customers = append(seed.Customers, shopdata.Customer{
			Name: "Cliente Teste", Email: emailOf(shopper), Password: password, Token: customerToken(shopper), Addresses: home,
		})
	}
	return seed
}

// mostJitter is 30 ms at the API's interval.
func mostJitter(interval time.Duration) time.Duration { return interval * 3 / 50 }

// faults returns every kind of fault, scaled to the interval. Some echo a secret of their request.
func faults(interval time.Duration) []mockserver.Fault {
	const often, sometimes, rarely = 0.05, 0.004, 0.001
	return []mockserver.Fault{
		{Kind: mockserver.Jitter, Delay: mostJitter(interval)},
		{Kind: mockserver.Latency, Delay: interval / 25},
		{Kind: mockserver.Latency, Delay: interval / 2, Probability: often},
		{Kind: mockserver.Latency, Delay: 5 * interval, Probability: sometimes},

		{Kind: mockserver.SilentNonAdd, Probability: often},
		{Kind: mockserver.DeclinedPayment, Count: 1}, // A short run has too few payments to leave this to chance.
		{Kind: mockserver.DeclinedPayment, Probability: 2 * often},
		{Kind: mockserver.ExpiredSession, Probability: sometimes},
		{Kind: mockserver.FieldError, Probability: sometimes, Message: "store " + storeToken},
		{Kind: mockserver.FieldError, Probability: often, Fields: []string{"customerAuthenticatedLogin"}, Message: "password " + password},
		{Kind: mockserver.FieldError, Probability: often, Fields: []string{"checkoutComplete"}, Message: "holder " + cardHolder},
		{Kind: mockserver.RequestError, Probability: sometimes, Message: "store " + storeToken},
		{Kind: mockserver.RequestError, Probability: rarely, AfterRun: true},

		{Kind: mockserver.TooManyRequests, Probability: sometimes},
		{Kind: mockserver.TooManyRequests, Probability: sometimes, RetryAfter: fmt.Sprint(4 * interval.Seconds())},
		{Kind: mockserver.TooManyRequests, Probability: rarely, RetryAfter: "soon"},
		{Kind: mockserver.ServerError, Probability: sometimes},
		{Kind: mockserver.ServerError, Probability: sometimes, Status: 500, AfterRun: true},
		{Kind: mockserver.HTMLPage, Probability: sometimes},
		{Kind: mockserver.HTMLPage, Probability: sometimes, Status: 200, AfterRun: true},
		{Kind: mockserver.CutBody, Probability: sometimes},
		{Kind: mockserver.ResetBefore, Probability: sometimes},
		{Kind: mockserver.ResetAfter, Probability: sometimes},
		{Kind: mockserver.Hang, Probability: sometimes, Delay: 30 * interval},
		{Kind: mockserver.Hang, Probability: rarely, Delay: 130 * interval, AfterRun: true},
	}
}
