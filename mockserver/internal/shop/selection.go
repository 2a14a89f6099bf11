package shop

import (
	"slices"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop/catalog"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

// A choice holds attribute values by attribute name.
type choice map[string]string

// fits reports whether v has every chosen value, leaving one attribute aside.
func (ch choice) fits(v *catalog.Variant, except string) bool {
	for name, value := range ch {
		if name != except && !slices.Contains(v.Attributes, shopdata.Attribute{Name: name, Value: value}) {
			return false
		}
	}
	return true
}

// selection answers attributeSelections. A variant is selected once the choice leaves only one.
func (o *offer) selection(selected []args) object {
	variants := o.variant.Product.Variants
	var names []string
	values := map[string][]string{}
	for _, v := range variants {
		for _, a := range v.Attributes {
			if values[a.Name] == nil {
				names = append(names, a.Name)
			}
			if !slices.Contains(values[a.Name], a.Value) {
				values[a.Name] = append(values[a.Name], a.Value)
			}
		}
	}
	chosen := choice{}
	for _, pick := range selected {
		if name, ok := find(names, func(name string) bool { return o.catalog.AttributeID(name) == pick.Int64("attributeId") }); ok {
			chosen[name] = pick.String("value")
		}
	}

	answer := object{"selectedVariant": nil, "candidateVariant": nil}
	if left := only(variants, func(v *catalog.Variant) bool { return chosen.fits(v, "") }); len(left) > 0 {
		answer["candidateVariant"] = variantOffer{&offer{o.request, left[0], o.partner}}
		if len(left) == 1 {
			answer["selectedVariant"] = answer["candidateVariant"]
		}
	}
	answer["selections"] = engine.List(names, func(name string) object {
		return object{
			"attributeId": o.catalog.AttributeID(name), "name": name, "displayType": "DIV",
			"values": engine.List(values[name], func(value string) object {
				this := shopdata.Attribute{Name: name, Value: value}
				available := slices.ContainsFunc(variants, func(v *catalog.Variant) bool {
					return v.Stock > 0 && slices.Contains(v.Attributes, this) && chosen.fits(v, name)
				})
				return object{"value": value, "available": available, "selected": chosen[name] == value}
			}),
		}
	})
	return answer
}

// A variantOffer answers for ProductVariant, whose stock is the variant's own.
type variantOffer struct{ *offer }

// Field implements [engine.Object].
func (o variantOffer) Field(name string, a args) any {
	if name == "stock" {
		name = "variantStock"
	}
	return o.offer.Field(name, a)
}
