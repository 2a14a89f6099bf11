package shop

import (
	"cmp"
	"strings"
	"time"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop/catalog"
)

type customer struct {
	id                        int64
	name, email, password     string
	cpf, cnpj, company, phone string
	gender                    string
	born                      time.Time
	blocked, master           bool
	recovering                bool // has asked for a password recovery key
	balance                   cents
	cards                     []string
	addresses                 []address
	wishlist                  []*catalog.Variant
	orderIDs                  []int64
	subscription              *subscription
}

// loginKey makes one key of the ways to write an e-mail address, a CPF or a CNPJ.
func loginKey(login string) string {
	if strings.Contains(login, "@") {
		return strings.ToLower(strings.TrimSpace(login))
	}
	return digits(login)
}

func (who *customer) loginKeys() []string {
	return without([]string{loginKey(who.email), loginKey(who.cpf), loginKey(who.cnpj)}, func(key string) bool { return key == "" })
}

func (st *state) customer(id int64) *customer {
	if id == 0 {
		return nil
	}
	return st.customers[id-1]
}

func (st *state) customerByLogin(login string) *customer {
	return st.customer(st.logins[loginKey(login)])
}

// store keeps who, giving a new customer an id.
func (st *state) store(who *customer) {
	if who.id == 0 {
		st.customers = append(st.customers, who)
		who.id = int64(len(st.customers))
	}
	for _, key := range st.customer(who.id).loginKeys() {
		delete(st.logins, key)
	}
	for _, key := range who.loginKeys() {
		st.logins[key] = who.id
	}
	st.customers[who.id-1] = who
}

// register stores who, unless another customer has one of its logins or the shop is full.
func (st *state) register(who *customer) error {
	for _, key := range who.loginKeys() {
		if owner := st.logins[key]; owner != 0 && owner != who.id {
			return badInput("Another customer has that e-mail address, CPF or CNPJ.")
		}
	}
	if who.id == 0 && len(st.customers) >= maxCustomers {
		return overCeiling("customers", maxCustomers)
	}
	st.store(who)
	return nil
}

// editCustomer runs edit on a copy of the signed-in customer, and keeps it unless edit fails.
func editCustomer(edit func(*call, *customer) error) resolver {
	return signedIn(func(c *call) any {
		who := *c.customer
		if err := edit(c, &who); err != nil {
			return err
		}
		return c.registered(&who)
	})
}

func (c *call) registered(who *customer) any {
	if err := c.state.register(who); err != nil {
		return err
	}
	return c.customerObject(who)
}

// fill copies each input field that is set, and leaves the other targets as they are.
func fill(input args, targets map[string]*string) {
	for name, target := range targets {
		if input.Has(name) {
			*target = input.String(name)
		}
	}
}

var errEmail = badInput("The e-mail address is not valid.")

// fillProfile reads any of the three inputs that describe a customer.
func (who *customer) fillProfile(input args) error {
	fill(input, map[string]*string{
		"fullName": &who.name, "email": &who.email, "newEmail": &who.email, "cpf": &who.cpf, "cnpj": &who.cnpj,
		"corporateName": &who.company, "gender": &who.gender, "primaryPhoneNumber": &who.phone,
	})
	if area := input.String("primaryPhoneAreaCode"); area != "" {
		who.phone = "(" + area + ") " + input.String("primaryPhoneNumber")
	}
	if input.Has("birthDate") {
		who.born = timeIn(input, "birthDate")
	}
	if !isEmail(who.email) {
		return errEmail
	}
	return nil
}

func (who *customer) setPassword(input args, field string) error {
	who.password, who.recovering = input.String(field), false
	if who.password == "" || who.password != input.String(field+"Confirmation") {
		return badInput("The password is empty, or differs from its confirmation.")
	}
	return nil
}

func (c *call) createCustomer() any {
	input, who := c.args.Input("input"), new(customer)
	if err := cmp.Or(who.fillProfile(input), who.setPassword(input, "password")); err != nil {
		return err
	}
	if input.String("cep") != "" {
		home := address{id: c.state.nextID()}
		if err := home.fill(input); err != nil {
			return err
		}
		who.addresses = []address{home}
	}
	return c.registered(who)
}

func (c *call) updateCustomer(who *customer) error { return who.fillProfile(c.args.Input("input")) }

func (c *call) currentCustomer() any { return c.customerObject(c.customer) }

func (who *customer) profile() object {
	kind := "Fisica"
	if who.cnpj != "" {
		kind = "Juridica"
	}
	return object{
		"id": nodeID("Customer", who.id), "customerId": who.id, "customerType": kind,
		"customerName": cmp.Or(who.name, who.company), "email": who.email, "birthDate": who.born,
		"cpf": engine.OrNull(who.cpf), "cnpj": engine.OrNull(who.cnpj), "companyName": engine.OrNull(who.company),
		"gender": engine.OrNull(who.gender), "phoneNumber": engine.OrNull(who.phone), "checkingAccountBalance": reais(who.balance),
	}
}

func (c *call) customerObject(who *customer) object {
	answer := who.profile()
	answer["addresses"] = func(args) any { return engine.List(who.addresses, address.object) }
	answer["address"] = func(a args) any {
		found, err := who.address(a.String("addressId"))
		if err != nil {
			return err
		}
		return found.object()
	}
	answer["order"] = func(a args) any { return c.oneOrder(who, a) }
	answer["orders"] = func(a args) any { return c.orderHistory(who, a) }
	answer["subscriptions"] = func(args) any { return who.subscription.objects() }
	answer["wishlist"] = func(a args) any {
		wanted := only(who.wishlist, func(v *catalog.Variant) bool { return listed(a, "productsIds", v.Product.ID) })
		return object{"products": engine.List(wanted, c.offers(nil))}
	}
	return answer
}
