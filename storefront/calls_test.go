package storefront_test

import (
	"encoding/json"
	"iter"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
	sf "github.com/vitrine-go/vitrine/storefront"
)

// args are a method's arguments, after the context.
type args = []any

// sample is a use of one method against the bundled shop.
type sample struct {
	method string            // Service.Method
	args   func(r *rig) args // may first bring the shop to a state
	want   string            // in the result as JSON; after "!", not in it
}

func given(values ...any) func(*rig) args { return func(*rig) args { return values } }

// on puts the cart that prepare makes in front of the other arguments.
func on(prepare func(*rig) sf.CartID, values ...any) func(*rig) args {
	return func(r *rig) args { return append(args{prepare(r)}, values...) }
}

// after calls a method on a filled cart first.
func after(method string, values ...any) func(*rig) sf.CartID {
	return func(r *rig) sf.CartID {
		return must(r.call(method, append(args{r.fill()}, values...))).(sf.Cart).ID
	}
}

var (
	filled    = (*rig).fill
	someDay   = time.Date(1990, 3, 9, 0, 0, 0, 0, time.UTC)
	contact   = sf.Contact{Name: "Cliente Teste", Email: shopdata.CustomerEmail}
	note      = sf.Metadata{Key: "origem", Value: "boletim"}
	lampUnits = sf.Units{VariantID: lampVariant, Quantity: 2}
	card      = sf.PaymentDataFrom(url.Values{"number": {"4111111111111111"}, "name": {"Cliente Teste"}})
	office    = sf.Address{Receiver: "Cliente Teste", Street: "Praça Pio X", Number: "7", Complement: "Sala 3", Neighborhood: "Centro", City: "Rio de Janeiro", State: "RJ", CEP: "20040020", Reference: "Esquina", Phone: "(21) 90000-0000"}
	profile   = sf.Profile{Name: "Cliente Teste 3", Phone: "+55 (11) 90000-0003", BirthDate: someDay, Gender: sf.Female, Extra: []sf.FormValue{{FieldID: "MQ==", Value: "Sim"}}}
	narrowed  = sf.ListingOptions{Filters: map[string][]string{"Cor": {"Azul", "Verde"}}, MinPrice: 10_00, MaxPrice: 900_00, Sort: sf.SortPriceDesc, Page: 2, PageSize: 2}
	engraved  = sf.Item{VariantID: shirtVariant, Customizations: []sf.Customization{{FieldID: 1, Value: "Ana"}}, Metadata: []sf.Metadata{note}}
	monthly   = sf.Item{VariantID: shirtVariant, SubscriptionGroupID: 1, RecurrenceID: 1}
	kit       = sf.Kit{ID: 1, Products: []sf.KitProduct{{ProductID: lamp, Variants: []sf.Units{{VariantID: lampVariant, Quantity: 1}}}}}
)

var samples = []sample{
	{"Pages.Resolve", given(lampPath, sf.ListingOptions{}), `"price":1169.91`},
	{"Pages.Listing", given("/moda", narrowed), `"selected":true`},
	{"Pages.Hotsites", given(), `"link":"/moda/camisetas"`},

	{"Products.Get", given(shirt, sf.Choice{AttributeID: 2, Value: "G"}), `{"value":"G","available":true,"selected":true}`},
	{"Products.List", func(r *rig) args {
		first := must(r.Products.List(r.ctx, sf.ProductFilter{Sort: sf.SortBestSelling}, sf.ListOptions{PageSize: 1}))
		return args{sf.ProductFilter{Sort: sf.SortBestSelling}, sf.ListOptions{After: first.Next, PageSize: 2}}
	}, `"Products":[{"id":1002`},
	{"Products.List", given(sf.ProductFilter{
		IDs: []sf.ProductID{lamp}, VariantIDs: []sf.VariantID{lampVariant}, SKUs: []string{"nenhum"}, EANs: []string{"0"}, CategoryIDs: []int64{1}, BrandIDs: []int64{1},
		MinPrice: 1, MaxPrice: 2, OnlyAvailable: true, OnlyDiscounted: true, UpdatedSince: someDay,
	}, sf.ListOptions{}), `"Total":0`},
	{"Products.All", given(sf.ProductFilter{IDs: []sf.ProductID{shirt}, EveryVariant: true}), `"variantId":100202`},
	{"Products.Recommendations", given(shirt, 2), `"link":"/produto/`},
	{"Products.RecommendationsForCart", on(filled, 2), `"variantId":1`},
	{"Products.RecommendationsForCustomer", func(r *rig) args { r.order(); return args{2} }, `"variantId":1`},
	{"Products.BuyList", given(int64(1)), `"productId":1`},
	{"Products.Price", given(lampUnits), `"plans":[{`},
	{"Products.AddReview", given(lampVariant, contact, 4, "Ótimo"), `"rating":4,"text":"Ótimo"`},
	{"Products.RestockAlert", given(lampVariant, contact), ``},
	{"Products.PriceAlert", given(lampVariant, contact, 999*sf.Real), ``},
	{"Products.CounterOffer", given(sf.CounterOffer{VariantID: lampVariant, Price: 999_90, Email: contact.Email, URL: "https://example.com", Comments: "Vi por menos"}), ``},
	{"Products.TellFriend", given(lamp, contact, contact, "Olha só"), ``},

	{"Search.Products", given("camiseta", narrowed), `"page":2`},
	{"Search.Autocomplete", given("abaj", 3), `Abajur`},
	{"Search.Record", given(sf.SearchRecord{Query: "tênis", Page: 1, PageSize: 24, URL: "/busca"}), ``},

	{"Content.Shop", given(), `"checkoutUrl":"http`},
	{"Content.Stores", given(), `"city":"`},
	{"Content.Setting", func(r *rig) args { return args{r.aSetting()} }, `!""`},
	{"Content.Settings", func(r *rig) args { return args{r.aSetting()} }, `":"`},
	{"Content.Menus", given("/"), `"children":[{`},
	{"Content.Banners", given(), `"position":"Topo"`},
	{"Content.Blocks", given(int64(1)), `"id":1,`},
	{"Content.Categories", given(), `"link":"/moda/camisetas"`},
	{"Content.Brands", given(), `Ateliê Sabiá`},
	{"Content.Sellers", given(), `"id":1`},
	{"Content.Scripts", given("/", sf.ScriptsEverywhere), `"pageType":"ALL"`},
	{"Content.FormFields", given(sf.NewsletterForm), `"name":"`},
	{"Content.Subscribe", given(contact, profile.Extra[0]), ``},
	{"Content.SendForm", given(map[string]string{"assunto": "Troca"}), ``},

	{"Partners.ByCEP", given(sf.CEP("80010000")), shopdata.PartnerToken},
	{"Partners.Get", given(partnerToken), `Parceiro Sul`},
	{"Partners.List", func(r *rig) args { return args{must(r.Partners.Get(r.ctx, partnerToken)).Alias} }, `Parceiro Sul`},
	{"Partners.Login", given("parceiro", shopdata.CustomerPassword), shopdata.PartnerToken},

	{"Shipping.Address", given(sf.CEP("01.310-100")), `Avenida Paulista`},
	{"Shipping.QuoteProduct", given(shirtVariant, 1, paulista), `"price":34.90,"days":3`},
	{"Shipping.QuoteCart", on(filled, paulista), `Motoboy`},
	{"Shipping.QuoteCart", on((*rig).address, sf.CEP("")), `Motoboy`},
	{"Shipping.QuoteShipments", on(filled, paulista), `"Variants":[100101]`},
	{"Shipping.QuoteShipments", on((*rig).address, sf.CEP("")), `Motoboy`},

	{"Cart.Get", on(filled), `"quantity":2`},
	{"Cart.Status", on((*rig).address), `"customerId":1`},
	{"Cart.Add", given(noCart, monthly), `"days":30`},
	{"Cart.Add", on(filled, engraved), `"value":"Ana"`},
	{"Cart.SetQuantity", on(filled, lampVariant, 5), `"quantity":5`},
	{"Cart.Update", on(after("Cart.Add", sf.Item{VariantID: shirtVariant}), monthly), `"days":30`},
	{"Cart.Remove", on(filled, sf.Item{VariantID: lampVariant}), `"quantity":1`},
	{"Cart.RemoveCustomization", func(r *rig) args {
		cart := must(r.Cart.Add(r.ctx, noCart, engraved))
		return args{cart.ID, shirtVariant, cart.Lines[0].Customization.ID}
	}, `!"value":"Ana"`},
	{"Cart.RemoveSubscription", on(after("Cart.Add", monthly), shirtVariant), `!"days":30`},
	{"Cart.SelectGift", on(filled, shirtVariant), `"gift":true`},
	{"Cart.AddKit", on(filled, kit), `"kits":[{"id":1`},
	{"Cart.AddKit", (*rig).withKit, `"quantity":2,"total"`},
	{"Cart.RemoveKit", (*rig).withKit, `!"kits":[{`},
	{"Cart.Clone", on(filled), `"quantity":2`},
	{"Cart.ApplyCoupon", on(filled, " menos50"), `"couponDiscount":50.00`},
	{"Cart.RemoveCoupon", on(after("Cart.ApplyCoupon", "MENOS50")), `"couponDiscount":0.00`},
	{"Cart.SetPartner", on(filled, partnerToken), `"price":1169.91`},
	{"Cart.SetPartner", on(filled, sf.PartnerToken{}), `"price":1299.90`},
	{"Cart.AddMetadata", on(filled, note), `boletim`},
	{"Cart.AddItemMetadata", on(filled, lampVariant, note), `boletim`},
	{"Cart.RemoveMetadata", on(after("Cart.AddMetadata", note), note.Key), `!boletim`},

	{"Checkout.SetCustomer", on(filled), shopdata.CustomerEmail},
	{"Checkout.SetAddress", func(r *rig) args {
		return args{r.address(), must(r.Customers.AddAddress(r.ctx, office)).ID}
	}, `"cep":"20040-020"`},
	{"Checkout.SelectShipping", func(r *rig) args {
		id := r.address()
		shipment := must(r.Shipping.QuoteShipments(r.ctx, id, ""))[0]
		return args{id, sf.ShippingChoice{QuoteID: shipment.Quotes[1].ID, OriginID: shipment.OriginID, Date: someDay, PeriodID: 1, PickupName: contact.Name, PickupDocument: "00000000191"}}
	}, `"shippingFee":34.90`},
	{"Checkout.PaymentMethods", on((*rig).ship), `Pix`},
	{"Checkout.SelectPayment", func(r *rig) args { id := r.ship(); return args{id, r.method(id, "Cartão")} }, `"installments":[{"number":1`},
	{"Checkout.SelectInstallment", func(r *rig) args { cart := r.payBy("Cartão"); return args{cart.ID, cart.Payment.ID, 3} }, `"installment":{"number":3`},
	{"Checkout.ResetPayment", on((*rig).ship), ``},
	{"Checkout.UseBalance", on((*rig).ship, true), `"balanceUsed":25.00`},
	{"Checkout.DeleteCard", func(r *rig) args {
		cart := r.payBy("Cartão")
		return args{cart.ID, cart.Payment.MethodID, cart.Payment.SavedCards[0].Key}
	}, ``},
	{"Checkout.Complete", func(r *rig) args { return args{r.payBy("Cartão").ID, card, "Embrulhar"} }, `"status":"PAID"`},
	{"Checkout.Outcome", func(r *rig) args { return args{r.order().CartID} }, `"status":"AWAITING_PAYMENT"`},

	{"Customers.Login", given(shopdata.CustomerEmail, shopdata.CustomerPassword), `AUTHENTICATED`},
	{"Customers.LoginWithGoogle", given("cliente", shopdata.CustomerEmail), `!"token":""`},
	{"Customers.LoginWithFacebook", given(shopdata.CustomerEmail), `!"token":""`},
	{"Customers.Impersonate", func(r *rig) args {
		r.Shop = r.WithCustomer(sf.CustomerTokenFrom("token-televendas"))
		return args{shopdata.CustomerEmail}
	}, `!"token":""`},
	{"Customers.Renew", given(), `!"token":""`},
	{"Customers.TokenDetails", given(), `"customerId":1`},
	{"Customers.StartSimpleLogin", given(shopdata.CustomerEmail), `"answers":[{`},
	{"Customers.AnswerSimpleLogin", func(r *rig) args {
		question := must(r.Customers.StartSimpleLogin(r.ctx, shopdata.CustomerEmail)).Question
		return args{shopdata.CustomerEmail, question.ID, question.Answers[0].ID}
	}, `"session":{`},
	{"Customers.CompleteRegistration", func(r *rig) args {
		r.Shop = r.WithCustomer(must(r.Customers.StartSimpleLogin(r.ctx, "empresa@example.com")).Session.Token)
		company := sf.Profile{Name: "Cliente Teste 4", CompanyName: "Empresa Teste", Phone: "1130000000", BirthDate: someDay}
		return args{sf.Registration{Profile: company, Email: "empresa@example.com", CNPJ: "00000000000191"}}
	}, `!"token":""`},
	{"Customers.Create", given(sf.Registration{Profile: profile, Email: "cliente3@example.com", CPF: "00000000272", Newsletter: true, Address: office}, "senha-nova"), `cliente3@example.com`},
	{"Customers.Get", given(), `"balance":25.00`},
	{"Customers.Update", given(profile), profile.Name},
	{"Customers.ChangeEmail", given("outro@example.com"), ``},
	{"Customers.ChangePassword", given(shopdata.CustomerPassword, "senha-nova"), ``},
	{"Customers.RecoverPassword", given(shopdata.CustomerEmail), ``},
	{"Customers.ResetPassword", func(r *rig) args {
		require.NoError(r.t, r.Customers.RecoverPassword(r.ctx, shopdata.CustomerEmail))
		return args{"chave-" + shopdata.CustomerEmail, "senha-nova"}
	}, ``},
	{"Customers.Addresses", given(), `"cep":"01310-100"`},
	{"Customers.AddAddress", given(office), `"complement":"Sala 3"`},
	{"Customers.UpdateAddress", func(r *rig) args {
		home := must(r.Customers.Addresses(r.ctx))[0]
		home.Number, home.Complement = "9", ""
		return args{home}
	}, `"number":"9","complement":""`},
	{"Customers.RemoveAddress", func(r *rig) args { return args{must(r.Customers.AddAddress(r.ctx, office)).ID} }, ``},

	{"Orders.List", func(r *rig) args { r.order(); return args{sf.OrderListOptions{}} }, `"total":1,"page":1,"pages":1`},
	{"Orders.Get", func(r *rig) args { return args{r.order().ID} }, `Abajur`},
	{"Orders.SelectPayment", func(r *rig) args { order := r.order(); return args{order, r.method(order.CartID, "Cartão")} }, `"installments":[{"number":1`},
	{"Orders.SelectInstallment", func(r *rig) args { order, payment := r.repay(); return args{order, payment.ID, 2} }, `"installment":{"number":2`},
	{"Orders.ChangePayment", func(r *rig) args { order, _ := r.repay(); return args{order, card} }, ``},

	{"Subscriptions.List", given(), `"days":30`},
	{"Subscriptions.SetAddress", func(r *rig) args {
		return args{sf.SubscriptionID(1), must(r.Customers.AddAddress(r.ctx, office)).ID}
	}, `Praça Pio X`},
	{"Subscriptions.SetStatus", given(sf.SubscriptionID(1), sf.SubscriptionPaused), `"id":1`},
	{"Subscriptions.Add", given(sf.SubscriptionID(1), sf.Units{VariantID: shirtVariant, Quantity: 3}), `"variantId":100201,"quantity":3`},
	{"Subscriptions.Remove", func(r *rig) args {
		return args{sf.SubscriptionID(1), must(r.Subscriptions.List(r.ctx))[0].Lines[0]}
	}, `!"removed":false`},

	{"Wishlist.Add", given(lamp), `Abajur`},
	{"Wishlist.Get", func(r *rig) args { must(r.Wishlist.Add(r.ctx, lamp)); return nil }, `Abajur`},
	{"Wishlist.Remove", func(r *rig) args { must(r.Wishlist.Add(r.ctx, lamp)); return args{lamp} }, `[]`},

	{"EventLists.Get", given(shopdata.EventListToken), `!"name":""`},
	{"EventLists.Search", given(sf.EventFilter{}), `"name":"`},
	{"EventLists.Search", given(sf.EventFilter{Name: "nenhuma", Type: "Casamento", Date: someDay}), `[]`},
	{"EventLists.Types", given(), `"name":"`},
	{"EventLists.Add", given(shopdata.EventListToken, lampUnits), ``},
}

func (r *rig) aSetting() string {
	for name := range must(r.Content.Settings(r.ctx)) {
		return name
	}
	return ""
}

// withKit returns a cart, and the kit that it has.
func (r *rig) withKit() args {
	cart := must(r.Cart.AddKit(r.ctx, r.fill(), kit))
	return args{cart.ID, sf.Kit{ID: kit.ID, GroupID: cart.Kits[0].GroupID, Products: kit.Products}}
}

// repay places an order, and chooses to pay for it by card instead.
func (r *rig) repay() (sf.Order, sf.SelectedPayment) {
	order := r.order()
	return order, must(r.Orders.SelectPayment(r.ctx, order, r.method(order.CartID, "Cartão")))
}

// call calls a method by name, which is what lets a test prove that none is left out.
func (r *rig) call(method string, arguments args) (result any, err error) {
	service, name, _ := strings.Cut(method, ".")
	in := []reflect.Value{reflect.ValueOf(r.ctx)}
	for _, argument := range arguments {
		in = append(in, reflect.ValueOf(argument))
	}
	for _, out := range reflect.ValueOf(*r.Shop).FieldByName(service).MethodByName(name).Call(in) {
		switch value := out.Interface().(type) {
		case error:
			err = value
		case iter.Seq2[sf.ProductSummary, error]:
			var products []sf.ProductSummary
			for product, failure := range value {
				if err = failure; err == nil {
					products = append(products, product)
				}
			}
			result = products
		case nil:
		default:
			result = value
		}
	}
	return result, err
}

// performance is what a sample did against the mock.
type performance struct {
	args      args
	result    any
	exchanges []exchange
}

// identified gives a Shop every token, so that each is sent wherever it is taken.
func identified(shop *sf.Shop) *sf.Shop {
	return shop.WithCustomer(customerToken).WithPartner(partnerToken).WithRecaptcha("recaptcha")
}

func (s sample) perform(t *testing.T) (done performance) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		api := &tape{next: mockserver.Start(t, mockserver.InMemory()).Transport()}
		r := newRig(t, separately(api))
		r.Shop = identified(r.Shop)
		done.args = s.args(r)
		api.exchanges = nil
		var err error
		done.result, err = r.call(s.method, done.args)
		require.NoError(t, err)
		done.exchanges = api.exchanges
	})
	return done
}

func TestEveryCallWorksAgainstTheMock(t *testing.T) {
	for _, s := range samples {
		t.Run(s.method, func(t *testing.T) {
			done := s.perform(t)
			require.NotEmpty(t, done.exchanges)
			result := string(must(json.Marshal(done.result)))
			switch partner := done.result.(type) { // JSON redacts their tokens.
			case sf.Partner:
				result += partner.Token.Reveal()
			case sf.PartnerSession:
				result += partner.Token.Reveal()
			}
			if unwanted, ok := strings.CutPrefix(s.want, "!"); ok {
				assert.NotContains(t, result, unwanted)
			} else {
				assert.Contains(t, result, s.want)
			}
		})
	}
}

func TestEveryMethodHasASample(t *testing.T) {
	var methods, sampled []string
	for service := range reflect.TypeFor[sf.Shop]().Fields() {
		for method := range service.Type.Methods() {
			methods = append(methods, service.Name+"."+method.Name)
		}
	}
	for _, s := range samples {
		sampled = append(sampled, s.method)
	}
	assert.Subset(t, sampled, methods)
}
