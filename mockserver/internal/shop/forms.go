package shop

import (
	"cmp"

	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

// submit takes any of the mutations that a store passes on to people. It checks
// and records the form, and echoes it under the names of every answer type.
// A review awaits moderation for ever, so the catalogue does not change.
func (c *call) submit() any {
	input := c.args.Input("input")
	for _, field := range []string{"email", "fromEmail", "toEmail"} {
		if input.Has(field) && !isEmail(input.String(field)) {
			return errEmail
		}
	}
	switch {
	case input.Has("productVariantId") && c.catalog.Variant(input.Int64("productVariantId")) == nil,
		input.Has("productId") && c.catalog.Product(input.Int64("productId")) == nil:
		return errNoProduct
	case input.Has("rating") && (input.Int("rating") < 1 || input.Int("rating") > 5):
		return badInput("A rating is from 1 to 5.")
	}
	c.state.submissions.put(c.state.nextID(), shopdata.Submission{
		Field: c.field, Email: cmp.Or(input.String("email"), input.String("fromEmail")),
	})
	at := now()
	return object{
		"isSuccess": true, "name": input["name"], "customer": input["name"], "email": input["email"],
		"productVariantId": input["productVariantId"], "targetPrice": reais(input.Int64("targetPrice")),
		"rating": input["rating"], "review": input["review"], "query": input["query"],
		"date": at, "createDate": at, "requestDate": at, "reviewDate": at,
	}
}
