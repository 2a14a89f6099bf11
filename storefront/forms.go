package storefront

import "context"

// Form is one of the forms to which a store can add fields of its own.
type Form string

// The forms that take extra fields.
const (
	PersonForm     Form = "PESSOA_FISICA"
	CompanyForm    Form = "PESSOA_JURIDICA"
	NewsletterForm Form = "NEWSLETTER"
)

// FormField is a question that the store added to a [Form].
type FormField struct {
	ID          string       `json:"id"`
	Name        string       `json:"name"`
	DisplayType string       `json:"displayType"`
	Required    bool         `json:"required"`
	Options     []FormOption `json:"options"` // empty for free text
}

// FormOption is an answer that a [FormField] offers.
type FormOption struct {
	Value string `json:"value"`
}

// FormValue is a shopper's answer to a [FormField].
type FormValue struct {
	FieldID string `json:"id"`
	Value   string `json:"value"`
}

// FormFields returns the fields that the store added to a form. The API calls
// these information groups.
func (s ContentService) FormFields(ctx context.Context, form Form) ([]FormField, error) {
	return list[FormField](ctx, s.scope, "FormFields", object{"type": form})
}

// Subscribe signs someone up for the newsletter.
func (s ContentService) Subscribe(ctx context.Context, who Contact, extra ...FormValue) error {
	input := object{"informationGroupValues": extra}.given()
	input["name"], input["email"] = who.Name, who.Email
	return perform(ctx, s.scope, "Subscribe", object{"input": input})
}

// SendForm sends the store a form of your own, such as a contact form. It cannot
// attach a file.
func (s ContentService) SendForm(ctx context.Context, fields map[string]string) error {
	if len(fields) == 0 {
		return failed("SendForm", invalid("the form has no fields"))
	}
	return perform(ctx, s.scope, "SendForm", object{"body": fields})
}
