package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/vitrine-go/vitrine/storefront"
)

// choices reads ?opcao=1:Azul&opcao=2:M, each an attribute's id and its value.
func (v *visit) choices() []storefront.Choice {
	var choices []storefront.Choice
	for _, option := range v.r.Form["opcao"] {
		attribute, value, _ := strings.Cut(option, ":")
		if id, err := strconv.ParseInt(attribute, 10, 64); err == nil {
			choices = append(choices, storefront.Choice{AttributeID: id, Value: value})
		}
	}
	return choices
}

type shippingQuote struct {
	CEP     string
	Quotes  []storefront.Quote
	Problem string
	variant storefront.VariantID
}

// quoteShipping answers ?cep=01310-100. A failure is told beside the form, and spares the page.
func (v *visit) quoteShipping(ctx context.Context, variant storefront.VariantID) shippingQuote {
	quote := shippingQuote{CEP: v.r.FormValue("cep"), variant: variant}
	if quote.CEP == "" || variant == 0 {
		return quote
	}
	var err error
	quote.Quotes, err = v.shop.Shipping.QuoteProduct(ctx, variant, 1, storefront.CEP(quote.CEP))
	switch {
	case errors.Is(err, storefront.ErrInvalidInput):
		quote.Problem = "Digite um CEP como 01310-100."
	case err != nil:
		slog.DebugContext(ctx, "a shipping quote failed", "error", err)
		quote.Problem = "Não foi possível calcular o frete agora."
	case len(quote.Quotes) == 0:
		quote.Problem = "Ainda não entregamos neste CEP."
	}
	return quote
}

// productPage is a product, shown through one of its variants.
type productPage struct {
	storefront.Product
	Variant  storefront.Variant
	Shipping shippingQuote
	chosen   map[int64]string // by attribute id
}

func newProductPage(product storefront.Product, choices []storefront.Choice) productPage {
	p := productPage{Product: product, Variant: variantFor(product, choices), chosen: map[int64]string{}}
	for _, choice := range choices {
		p.chosen[choice.AttributeID] = choice.Value
	}
	for _, attribute := range p.Variant.Attributes {
		p.chosen[attribute.ID] = attribute.Value
	}
	return p
}

// variantFor returns the variant that the choices lead to, or the first in stock
// that fits them. If none fits, it returns one that cannot be bought.
func variantFor(product storefront.Product, choices []storefront.Choice) storefront.Variant {
	if product.Selection.Variant.ID != 0 {
		return product.Selection.Variant
	}
	for _, variant := range product.Variants {
		lacks := func(c storefront.Choice) bool {
			return !slices.ContainsFunc(variant.Attributes, func(a storefront.Attribute) bool {
				return a.ID == c.AttributeID && a.Value == c.Value
			})
		}
		if variant.Available && !slices.ContainsFunc(choices, lacks) {
			return variant
		}
	}
	return storefront.Variant{Images: product.Images, Prices: product.Prices}
}

// Chosen returns the value picked for an option.
func (p productPage) Chosen(option storefront.Option) string { return p.chosen[option.AttributeID] }

// Link returns the query of this page with another value for one option.
func (p productPage) Link(changed storefront.Option, to string) string {
	query := url.Values{}
	for _, option := range p.Selection.Options {
		value := p.Chosen(option)
		if option.AttributeID == changed.AttributeID {
			value = to
		}
		if value != "" {
			query.Add("opcao", fmt.Sprintf("%d:%s", option.AttributeID, value))
		}
	}
	return "?" + query.Encode()
}
