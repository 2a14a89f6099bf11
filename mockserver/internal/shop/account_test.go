package shop

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

const whoAmI = `{ customer(customerAccessToken: <token>) { email } }`

func login(input, password string) string {
	return fmt.Sprintf(`mutation { customerAuthenticatedLogin(input: {input: %q, password: %q}) { token } }`, input, password)
}

func TestASessionLastsTwelveHours(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVisit(t, Seed{})
		v.values["token"] = v.one(login("000.000.001-91", "senha-teste"))
		time.Sleep(12*time.Hour - time.Second)
		renewed := v.one(`mutation { customerAccessTokenRenew(customerAccessToken: <token>) { token } }`)
		time.Sleep(time.Second)
		assert.Equal(t, "TKN100", v.code(whoAmI))
		v.values["token"] = renewed
		assert.Equal(t, "cliente@example.com", v.one(whoAmI))
		assert.Equal(t, "TKN100", v.code(`{ customer { email } }`))
	})
}

func TestRegistration(t *testing.T) {
	v := newVisit(t, Seed{})
	create := func(email, confirmation string) string {
		return fmt.Sprintf(`mutation { customerCreate(input: {customerType: PERSON, email: %q, password: "a", passwordConfirmation: %q}) { email } }`, email, confirmation)
	}
	for _, bad := range []string{create("CLIENTE@example.com", "a"), create("novo", "a"), create("novo@example.com", "b")} {
		assert.Equal(t, "MOCK_INPUT", v.code(bad), bad)
	}
	v.get(create("novo@example.com", "a"))
	assert.Equal(t, "MOCK_LOGIN", v.code(login("novo@example.com", "b")))
	v.values["token"] = v.one(login(" Novo@Example.com", "a"))

	v.get(`mutation { customerEmailChange(customerAccessToken: <token>, input: {newEmail: "outro@example.com"}) { isSuccess } }`)
	assert.Equal(t, "outro@example.com", v.one(whoAmI))
	assert.Equal(t, "MOCK_LOGIN", v.code(login("novo@example.com", "a")))
	assert.Equal(t, "MOCK_LOGIN", v.code(`mutation { customerImpersonate(customerAccessToken: <token>, input: "cliente@example.com") { token } }`))
}

func TestARecoveryKeyWorksOnce(t *testing.T) {
	v := newVisit(t, Seed{})
	const reset = `mutation { customerPasswordChangeByRecovery(input: {key: "chave-cliente@example.com", newPassword: "n", newPasswordConfirmation: "n"}) { isSuccess } }`
	assert.Equal(t, "MOCK_INPUT", v.code(reset))
	v.get(`mutation { customerPasswordRecovery(input: "cliente@example.com") { isSuccess } }`)
	v.get(reset)
	assert.Equal(t, "MOCK_INPUT", v.code(reset))
	v.get(login("cliente@example.com", "n"))
}

func TestWishlistAndSubscriptionRemember(t *testing.T) {
	v := newVisit(t, small())
	for _, field := range []string{"wishlistAddProduct(productId: 2", "wishlistAddProduct(productId: 1", "wishlistAddProduct(productId: 1", "wishlistRemoveProduct(productId: 2"} {
		v.get(`mutation { ` + field + `, customerAccessToken: <token>) { productId } }`)
	}
	assert.Equal(t, "1", v.one(`{ customer(customerAccessToken: <token>) { wishlist { products { productId } } } }`))

	const quantities = `subscriptionId: 1, customerAccessToken: <token>) { subscriptions { products { quantity } } } }`
	assert.Equal(t, []string{"1", "4"}, v.get(`mutation { customerSubscriptionProductAdd(products: {productVariantId: 21, quantity: 4}, `+quantities))
	assert.Equal(t, []string{"0", "3"}, v.get(`mutation { customerSubscriptionProductRemove(
		subscriptionProducts: [{subscriptionProductId: 2}, {subscriptionProductId: 3, quantity: 1}], `+quantities))
}
