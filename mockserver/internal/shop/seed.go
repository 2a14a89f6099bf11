package shop

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/vitrine-go/vitrine/mockserver/internal/shop/catalog"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

var (
	bundled        = sync.OnceValue(shopdata.Bundled)
	bundledCatalog = sync.OnceValues(func() (*catalog.Catalog, error) {
		return catalog.New(bundled().Products, bundled().Partners)
	})
)

// plant fills in the lists that given leaves to the bundled shop, and checks them.
func (s *Shop) plant(given Seed) (err error) {
	s.seed = Seed{
		Products:  orBundled(given.Products, bundled().Products),
		Partners:  orBundled(given.Partners, bundled().Partners),
		Redirects: orBundled(given.Redirects, bundled().Redirects),
		Customers: orBundled(given.Customers, bundled().Customers),
		Coupons:   orBundled(given.Coupons, bundled().Coupons),
		Shipping:  orBundled(given.Shipping, bundled().Shipping),
		Streets:   orBundled(given.Streets, bundled().Streets),
	}
	if given.Products == nil && given.Partners == nil {
		s.catalog, err = bundledCatalog()
	} else {
		s.catalog, err = catalog.New(s.seed.Products, s.seed.Partners)
	}
	if len(s.seed.Customers) > maxCustomers {
		return fmt.Errorf("seed has more than %d Customers", maxCustomers)
	}
	taken := names{}
	return errors.Join(err,
		checkEach("Redirects", s.seed.Redirects, taken.checkRedirect),
		checkEach("Customers", s.seed.Customers, taken.checkCustomer),
		checkEach("Coupons", s.seed.Coupons, taken.checkCoupon),
		checkEach("Shipping", s.seed.Shipping, taken.checkShipping),
		checkEach("Streets", s.seed.Streets, checkAddress))
}

func orBundled[T any](given, bundled []T) []T {
	if given == nil {
		return bundled
	}
	return given
}

func checkEach[T any](list string, items []T, check func(T) error) error {
	for i, item := range items {
		if err := check(item); err != nil {
			return fmt.Errorf("seed %s[%d]: %w", list, i, err)
		}
	}
	return nil
}

// names holds the values that must be unique, by the field that they came from.
type names map[[2]string]bool

func (n names) claim(field, value string) error {
	key := [2]string{field, value}
	if value == "" || n[key] {
		return fmt.Errorf("%s is empty or repeated", field)
	}
	n[key] = true
	return nil
}

func (n names) claimIfSet(field, value string) error {
	if value == "" {
		return nil
	}
	return n.claim(field, value)
}

func (n names) checkRedirect(r shopdata.Redirect) error {
	if r.To == "" {
		return errors.New("the To path is empty")
	}
	return n.claim("From", "/"+catalog.CleanPath(r.From))
}

func (n names) checkCustomer(c shopdata.Customer) error {
	for i, address := range c.Addresses {
		if err := checkAddress(address); err != nil {
			return fmt.Errorf("in Addresses[%d]: %w", i, err)
		}
	}
	return errors.Join(n.claim("Email", loginKey(c.Email)), n.claimIfSet("CPF", loginKey(c.CPF)),
		n.claimIfSet("Token", c.Token), catalog.CheckPrices(c.Balance))
}

func (n names) checkCoupon(c shopdata.Coupon) error {
	return errors.Join(n.claim("Code", strings.ToUpper(c.Code)),
		catalog.CheckPercent(c.PercentOff), catalog.CheckPrices(c.AmountOff, c.Minimum))
}

func (n names) checkShipping(s shopdata.Shipping) error {
	return errors.Join(n.claim("Name", s.Name), catalog.CheckPrices(s.Price, s.FreeFrom))
}

func checkAddress(a shopdata.Address) error {
	if _, ok := parseCEP(a.CEP); !ok {
		return fmt.Errorf("CEP %q is neither like 01310-100 nor eight digits", a.CEP)
	}
	return nil
}
