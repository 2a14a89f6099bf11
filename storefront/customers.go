package storefront

import (
	"context"
	"maps"
	"regexp"
	"strings"
	"time"
)

// CustomerService keeps customers' accounts. Apart from Create, the logins and
// password recovery, its calls need a Shop from [Shop.WithCustomer].
type CustomerService struct{ scope *scope }

// Customer is a person or company with an account.
type Customer struct {
	ID          int64     `json:"id"`
	Name        string    `json:"name"`
	Email       string    `json:"email"`
	CPF         string    `json:"cpf"`
	CNPJ        string    `json:"cnpj"`
	CompanyName string    `json:"companyName"`
	Phone       string    `json:"phone"`
	BirthDate   time.Time `json:"birthDate"`
	Balance     Money     `json:"balance"` // store credit
}

// Gender is a customer's gender, as far as the API records it.
type Gender string

// The genders that the API takes.
const (
	Female Gender = "FEMALE"
	Male   Gender = "MALE"
)

// Profile is what a customer can change about an account.
type Profile struct {
	Name              string
	Phone             string // with its area code, as in (11) 91234-5678
	BirthDate         time.Time
	Gender            Gender
	CompanyName       string
	StateRegistration string
	Extra             []FormValue // answers to ContentService.FormFields
}

func (p Profile) input() object {
	return object{
		"fullName":               p.Name,
		"primaryPhoneNumber":     p.Phone,
		"birthDate":              dateTime(p.BirthDate),
		"gender":                 p.Gender,
		"corporateName":          p.CompanyName,
		"stateRegistration":      p.StateRegistration,
		"informationGroupValues": p.Extra,
	}
}

// Registration is a new account: a company's if it has a CNPJ, or else a person's.
type Registration struct {
	Profile
	Email      string
	CPF        string
	CNPJ       string
	Newsletter bool
	Address    Address // optional
}

// identity returns the fields that both ways of registering take.
func (r Registration) identity() object {
	input := r.input()
	input["email"], input["cpf"], input["cnpj"] = strings.TrimSpace(r.Email), r.CPF, r.CNPJ
	input["primaryPhoneAreaCode"], input["primaryPhoneNumber"] = splitPhone(r.Phone)
	input["customerType"] = "PERSON"
	if r.CNPJ != "" {
		input["customerType"], input["isStateRegistrationExempt"] = "COMPANY", r.StateRegistration == ""
	}
	return input
}

var brazilianPhone = regexp.MustCompile(`^(?:\+?55)?0?([1-9]\d)(\d{4,5})(\d{4})$`)

// splitPhone returns a number's area code and the rest. It leaves what it cannot
// read for the API to judge.
func splitPhone(phone string) (area, number string) {
	parts := brazilianPhone.FindStringSubmatch(strings.NewReplacer(" ", "", "-", "", ".", "", "(", "", ")", "").Replace(phone))
	if parts == nil {
		return "", phone
	}
	return parts[1], parts[2] + "-" + parts[3]
}

// Create opens an account. Call Login next.
func (s CustomerService) Create(ctx context.Context, account Registration, password string) (Customer, error) {
	input := account.identity()
	input["password"], input["passwordConfirmation"], input["newsletter"] = password, password, account.Newsletter
	if account.Address != (Address{}) {
		address, err := account.Address.input()
		if err != nil {
			return Customer{}, failed("CreateCustomer", err)
		}
		// Registration has its own names for two fields, and no phone for the address.
		address["addressComplement"], address["reference"] = address["addressDetails"], address["referencePoint"]
		address["addressDetails"], address["referencePoint"], address["phone"] = nil, nil, nil
		maps.Copy(input, address)
	}
	return run[Customer](ctx, s.scope, "CreateCustomer", object{"input": input.given()}, ErrRefused)
}

// CompleteRegistration opens the account of a session of type [LoginNew]. The API
// takes no Gender, Extra, Newsletter or Address here: setting one is an error.
func (s CustomerService) CompleteRegistration(ctx context.Context, account Registration) (Session, error) {
	if account.Gender != "" || len(account.Extra) > 0 || account.Newsletter || account.Address != (Address{}) {
		return Session{}, failed("CompleteRegistration", invalid("Gender, Extra, Newsletter and Address must be set by later calls"))
	}
	return run[Session](ctx, s.scope, "CompleteRegistration", object{"input": account.identity().given()}, ErrRefused)
}

// Get returns the logged-in customer.
func (s CustomerService) Get(ctx context.Context) (Customer, error) {
	return ofCustomer[Customer](ctx, s.scope, "Customer", nil)
}

// Update changes the fields of the profile that are set.
func (s CustomerService) Update(ctx context.Context, profile Profile) (Customer, error) {
	return ofCustomer[Customer](ctx, s.scope, "UpdateCustomer", object{"input": profile.input().given()})
}

// ChangeEmail changes the customer's e-mail address.
func (s CustomerService) ChangeEmail(ctx context.Context, email string) error {
	return perform(ctx, s.scope, "ChangeEmail", object{"newEmail": strings.TrimSpace(email)})
}
