package shop

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/vitrine-go/vitrine/internal/testenv"
	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
)

// A tour selects everything under root fields, and notes each field that it saw answered.
type tour struct {
	*visit
	seen map[string]bool
}

// requiredArguments gives the nested fields that need an argument one that finds something.
var requiredArguments = map[string]string{
	"Customer.address": "(addressId: <address>)", "Customer.order": "(orderId: 5001)",
	"SingleProduct.attributeSelections": `(selected: [{attributeId: 1, value: "Amarelo"}])`,
}

func (tr *tour) selectAll(def *ast.Definition, above []string) string {
	if def.IsLeafType() {
		return ""
	}
	selection := "{ __typename"
	for _, f := range def.Fields {
		if child := tr.Schema().Types[f.Type.Name()]; !slices.Contains(above, def.Name) || child.IsLeafType() {
			selection += " " + f.Name + requiredArguments[def.Name+"."+f.Name] + tr.selectAll(child, with(above, def.Name))
		}
	}
	return selection + " }"
}

func (tr *tour) note(value any) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			tr.note(item)
		}
	case map[string]any:
		for key, child := range v {
			tr.seen[v["__typename"].(string)+"."+key] = true
			tr.note(child)
		}
	}
}

func (tr *tour) run(fields ...string) {
	tr.t.Helper()
	for _, field := range fields {
		name, _, _ := strings.Cut(field, "(")
		keyword, def := "query", tr.Schema().Query.Fields.ForName(name)
		if def == nil {
			keyword, def = "mutation", tr.Schema().Mutation.Fields.ForName(name)
		}
		a := tr.send(keyword + " { __typename " + field + tr.selectAll(tr.Schema().Types[def.Type.Name()], nil) + " }")
		require.Empty(tr.t, a.Errors, field)
		require.NotNil(tr.t, a.Data.(map[string]any)[name], field)
		tr.note(a.Data)
	}
}

// With the bundled schema, a field that has no value of its type is an error.
func TestEveryFieldOfTheSchemaIsModelled(t *testing.T) {
	tr := &tour{newVisit(t, Seed{}), map[string]bool{}}
	tr.everywhere()

	var unseen []string
	for name, def := range tr.Schema().Types {
		for _, f := range def.Fields {
			if def.Kind == ast.Object && !strings.Contains(name+f.Name, "__") && !tr.seen[name+"."+f.Name] {
				unseen = append(unseen, name)
			}
		}
	}
	slices.Sort(unseen)
	alwaysEmpty := []string{"OrderInvoiceNode", "OrderTrackingNode", "Promotion", "SimilarProduct", "WholesalePrices", "deliverySchedule", "period"}
	assert.Equal(t, alwaysEmpty, slices.Compact(unseen))
	for _, name := range slices.Concat(slices.Collect(maps.Keys(catalogueQueries)), slices.Collect(maps.Keys(personalQueries))) {
		assert.True(t, tr.seen["QueryRoot."+name], "%s is not in the schema", name)
	}
}

func TestTheAPIsOwnSchemaAddsMadeUpValues(t *testing.T) {
	data, err := os.ReadFile(testenv.Schema(t))
	require.NoError(t, err)
	schema, err := engine.LoadSchema(data)
	require.NoError(t, err)
	tr := &tour{newVisit(t, Seed{}), map[string]bool{}}
	tr.Shop, err = New(Seed{}, schema)
	require.NoError(t, err)

	assert.Regexp(t, `^{"product":{"buyBox":{"sellers":\[{"name":"name-\d+"}]},"sku":"SKU-100101","weight":[\d.]+},"productOptions":{"id":"id-\d+"}}$`,
		tr.json(`{ product(productId: 1001) { sku weight buyBox { sellers { name } } } productOptions(productId: 1001) { id } }`))
	tr.everywhere()
}

func (tr *tour) everywhere() {
	tr.browse()
	tr.fillCart()
	tr.buy()
	tr.manageAccount()
	tr.logIn()
}

func (tr *tour) browse() {
	tr.values["node"] = tr.one(`{ product(productId: 1001) { id } }`)
	tr.run(`shop`, `shopSetting(settingName: "Moeda")`, `shopSettings`, `menuGroups(url: "/")`, `banners`, `contents`, `sellers`, `scripts`,
		`informationGroupFields(type: NEWSLETTER)`, `uri(url: "/produto/x-1001")`, `uri(url: "/promocao")`, `hotsite(url: "/")`, `hotsites(first: 2)`,
		`search(query: "bota")`, `autocomplete(query: "bo")`, `categories(first: 2)`, `brands(first: 1)`, `product(productId: 1001)`,
		`products(filters: {})`, `buyList(id: 1)`, `calculatePrices(products: {productVariantId: 100101, quantity: 2})`,
		`productRecommendations(productId: 1001)`, `node(id: <node>)`, `nodes(ids: [<node>])`, `address(cep: "01310100")`,
		`shippingQuotes(cep: "01310100", productVariantId: 100101)`, `partner(partnerAccessToken: <partner>)`, `partners`,
		`partnerByRegion(input: {cep: "90010-150"})`, `partnerAccessTokenCreate(input: {username: "parceiro", password: "senha-teste"})`,
		`eventListType`, `eventLists(eventName: "casamento")`,
		`eventListAddProduct(eventListToken: "token-lista-teste", products: {productVariantId: 100101, quantity: 1})`,
		`eventList(eventListToken: "token-lista-teste")`,
		`createNewsletterRegister(input: {name: "Teste", email: "a@example.com"})`,
		`createProductReview(input: {productVariantId: 100101, name: "Teste", email: "a@example.com", rating: 5, review: "Bom"})`,
		`createSearchTermRecord(input: {query: "bota", page: 1, pageSize: 10, totalResults: 3})`,
		`productRestockAlert(input: {productVariantId: 100101, email: "a@example.com"})`,
		`productPriceAlert(input: {productVariantId: 100101, name: "Teste", email: "a@example.com", targetPrice: 9.9})`,
		`productCounterOfferSubmit(input: {productVariantId: 100101, price: 9.9})`,
		`productFriendRecommend(input: {productId: 1001, fromName: "A", fromEmail: "a@example.com", toName: "B", toEmail: "b@example.com"})`,
		`sendGenericForm(body: {assunto: ["troca", 1]})`)
	assert.Len(tr.t, tr.Submissions(), 8)
}

func (tr *tour) fillCart() {
	tr.startCart(100101, 1)
	tr.values["custom"] = nodeID("Customization", 100201)
	tr.run(`createCheckout`, `checkoutAddProduct(input: {id: <cart>, products: {productVariantId: 100201, quantity: 3,
			customization: {customizationId: 1, value: "Parabéns"}, subscription: {subscriptionGroupId: 1, recurringTypeId: 1}}})`,
		`checkoutRemoveProduct(input: {id: <cart>, products: {productVariantId: 100201, quantity: 1}})`,
		`checkoutUpdateProduct(input: {id: <cart>, product: {productVariantId: 100201, quantity: 5}})`,
		`checkoutRemoveProductCustomization(checkoutId: <cart>, productVariantId: 100201, customizationId: <custom>)`,
		`checkoutRemoveProductSubscription(checkoutId: <cart>, productVariantId: 100201)`,
		`checkoutAddMetadata(checkoutId: <cart>, metadata: {key: "origem", value: "teste"})`,
		`checkoutAddMetadataForProductVariant(checkoutId: <cart>, productVariantId: 100201, metadata: {key: "a", value: "b"})`,
		`checkoutRemoveMetadata(checkoutId: <cart>, keys: "origem")`, `checkoutGiftVariantSelection(checkoutId: <cart>, productVariantId: 101001)`,
		`checkoutAddKit(input: {id: <cart>, kitId: 1, quantity: 2})`, `checkoutRemoveKit(input: {id: <cart>, kitId: 1, quantity: 1})`,
		`checkoutAddCoupon(checkoutId: <cart>, coupon: "BEMVINDO10")`, `checkoutRemoveCoupon(checkoutId: <cart>)`,
		`checkoutPartnerAssociate(checkoutId: <cart>, partnerAccessToken: <partner>)`, `checkoutPartnerDisassociate(checkoutId: <cart>)`,
		`checkoutClone(checkoutId: <cart>)`, `checkout(checkoutId: <cart>)`, `checkoutLite(checkoutId: <cart>)`,
		`productAIRecommendationsByCart(checkoutId: <cart>)`, `shippingQuoteGroups(checkoutId: <cart>, cep: "20040020")`)
}

func (tr *tour) buy() {
	const mine = "checkoutId: <cart>, customerAccessToken: <token>"
	for _, m := range []method{pix, boleto} {
		tr.readyCart(100101, 1, m)
		tr.run(`checkoutComplete(`+mine+`, paymentData: "")`, `customer(customerAccessToken: <token>)`)
	}
	tr.values["method"] = card.nodeID()
	tr.run(`checkoutSelectPaymentMethod(`+mine+`, paymentMethodId: <method>, orderId: 5002)`,
		`orderChangePayment(`+mine+`, orderId: 5002, paymentData: "number=4111")`, `checkout(checkoutId: <cart>)`)
	tr.readyCart(100101, 1, card)
	tr.run(`checkoutCustomerAssociate(`+mine+`)`, `checkoutAddressAssociate(`+mine+`, addressId: <address>)`,
		`checkoutSelectShippingQuote(`+mine+`, shippingQuoteId: <quote>)`, `paymentMethods(checkoutId: <cart>)`,
		`checkoutSelectInstallment(`+mine+`, selectedPaymentMethodId: <selected>, installmentNumber: 3)`,
		`checkoutUseCheckingAccount(`+mine+`, useBalance: true)`,
		`checkoutDeleteSuggestedCard(`+mine+`, paymentMethodId: <method>, cardKey: "1111")`,
		`checkoutReset(checkoutId: <cart>, types: PAYMENT)`, `productAIRecommendationsByOrder(customerAccessToken: <token>)`)
}

func (tr *tour) manageAccount() {
	const me = "customerAccessToken: <token>"
	tr.run(`wishlistAddProduct(`+me+`, productId: 1001)`, `customerUpdate(`+me+`, input: {birthDate: "1990-05-01T00:00:00Z", gender: FEMALE})`,
		`wishlistRemoveProduct(`+me+`, productId: 1001)`,
		`customerAddressCreate(`+me+`, address: {cep: "20040020", city: "Rio de Janeiro", state: "RJ", country: "BR"})`,
		`customerAddressUpdate(`+me+`, id: <address>, address: {addressNumber: "2"})`,
		`customerSubscriptionUpdateStatus(`+me+`, subscriptionId: 1, status: PAUSED)`,
		`customerSubscriptionAddressChange(`+me+`, subscriptionId: 1, addressId: <address>)`,
		`customerSubscriptionProductAdd(`+me+`, subscriptionId: 1, products: {productVariantId: 100201, quantity: 1})`,
		`customerSubscriptionProductRemove(`+me+`, subscriptionId: 1, subscriptionProducts: {subscriptionProductId: 2})`,
		`customerAddressRemove(`+me+`, id: <address>)`, `customerEmailChange(`+me+`, input: {newEmail: "novo@example.com"})`,
		`customerPasswordChange(`+me+`, input: {currentPassword: "senha-teste", newPassword: "b", newPasswordConfirmation: "b"})`)
}

func (tr *tour) logIn() {
	tr.values["address"] = nodeID("Address", tr.state.lastID+1)
	tr.values["question"] = tr.one(`mutation { customerSimpleLoginStart(input: "novo@example.com") { question { questionId } } }`)
	tr.values["answer"] = tr.get(`mutation { customerSimpleLoginStart(input: "novo@example.com") { question { answers { id } } } }`)[0]
	tr.values["partial"] = tr.one(`mutation { customerSimpleLoginStart(input: "outro@example.com") { customerAccessToken { token } } }`)
	tr.run(`customerCreate(input: {customerType: PERSON, email: "mais@example.com", password: "a", passwordConfirmation: "a", cep: "01310100"})`,
		`customerAuthenticatedLogin(input: {input: "novo@example.com", password: "b"})`,
		`customerAccessTokenRenew(customerAccessToken: <token>)`, `customerAccessTokenDetails(customerAccessToken: <token>)`,
		`customerSocialLoginGoogle(userCredential: "novo@example.com")`, `customerSocialLoginFacebook(facebookAccessToken: "novo@example.com")`,
		`customerSimpleLoginStart(input: "novo@example.com")`,
		`customerSimpleLoginVerifyAnwser(input: "novo@example.com", questionId: <question>, answerId: <answer>)`,
		`customerCompletePartialRegistration(customerAccessToken: <partial>, input: {customerType: PERSON, fullName: "Outro Teste"})`,
		`customerImpersonate(customerAccessToken: "token-televendas", input: "outro@example.com")`,
		`customerPasswordRecovery(input: "novo@example.com")`,
		`customerPasswordChangeByRecovery(input: {key: "chave-novo@example.com", newPassword: "c", newPasswordConfirmation: "c"})`)
}
