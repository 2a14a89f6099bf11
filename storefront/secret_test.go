package storefront_test

import (
	"bytes"
	"encoding/gob"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/storefront"
)

const hidden = "s3gr3d0"

type storedSession struct {
	Cart     storefront.CartID
	Customer storefront.CustomerToken
	Partner  storefront.PartnerToken
}

var stored = storedSession{storefront.CartIDFrom(hidden), storefront.CustomerTokenFrom(hidden), storefront.PartnerTokenFrom(hidden)}

// secretHolders returns the package's values that hold a secret.
func secretHolders() []any {
	cart := storefront.Cart{ID: stored.Cart, URL: storefront.SecretFrom(hidden)}
	session := storefront.Session{Token: stored.Customer}
	order := storefront.Order{CartID: stored.Cart}
	return []any{
		stored.Cart, &stored.Cart, stored.Customer, stored.Partner, cart, &cart, session, order,
		storefront.OrderList{Orders: []storefront.Order{order}},
		storefront.SimpleLogin{Session: session},
		storefront.Partner{Token: stored.Partner},
		storefront.PartnerSession{Token: stored.Partner},
		storefront.PaymentDataFrom(url.Values{"cvc": {hidden}}),
		&storefront.ItemNotAddedError{Cart: cart},
		storefront.New(nil).WithCustomer(stored.Customer).WithPartner(stored.Partner).WithRecaptcha(hidden),
	}
}

func TestSecretsNeverPrint(t *testing.T) {
	type unexported struct{ session storedSession }
	values := append(secretHolders(), stored, unexported{stored}, &unexported{stored}, map[storefront.CartID]int{stored.Cart: 1})
	for _, value := range values {
		for _, verb := range "vsqxXdtbcoUeEfgp" {
			for _, flag := range []string{"", "+", "#"} {
				printed := fmt.Sprintf("%"+flag+string(verb), value)
				assert.NotContains(t, printed, hidden)
				assert.NotContains(t, printed, hex.EncodeToString([]byte(hidden)))
			}
		}
	}
	assert.Equal(t, "{[redacted] [redacted] [redacted]}", fmt.Sprint(stored))
}

func TestSecretsStayOutOfLogs(t *testing.T) {
	var log bytes.Buffer
	text, structured := slog.New(slog.NewTextHandler(&log, nil)), slog.New(slog.NewJSONHandler(&log, nil))
	for _, value := range append(secretHolders(), stored, secretHolders()) {
		text.Info("seen", "value", value)
		structured.Info("seen", "value", value)
	}
	assert.Contains(t, log.String(), "[redacted]")
	assert.NotContains(t, log.String(), hidden)
}

func TestSecretsSurviveASessionStore(t *testing.T) {
	assert.Equal(t, hidden, stored.Cart.Reveal())
	assert.True(t, storefront.CartIDFrom("").IsZero())

	encoded, err := json.Marshal(stored)
	require.NoError(t, err)
	require.ErrorContains(t, json.Unmarshal(encoded, new(storedSession)), "Reveal", "JSON redacts, and must not lose a secret quietly")

	var buffer bytes.Buffer
	var decoded storedSession
	require.NoError(t, gob.NewEncoder(&buffer).Encode(stored))
	require.NoError(t, gob.NewDecoder(&buffer).Decode(&decoded))
	assert.Equal(t, stored, decoded)
}
