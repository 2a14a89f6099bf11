package storefront

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

// Session is a customer's login. Pass its Token to [Shop.WithCustomer], and renew
// it before ValidUntil.
type Session struct {
	Token      CustomerToken `json:"token"`
	Type       LoginType     `json:"type"`
	ValidUntil time.Time     `json:"validUntil"`
}

func (s Session) granted() bool { return !s.Token.IsZero() }

// LoginType says how far a [Session] has been verified.
type LoginType string

// The types of login.
const (
	LoginAuthenticated LoginType = "AUTHENTICATED"
	LoginSimple        LoginType = "SIMPLE" // by a question, with no password
	LoginNew           LoginType = "NEW"    // call CompleteRegistration next
)

// logIn runs an operation that trades credentials for a token. The API's code for
// bad credentials is not documented, so any refusal counts as that.
func logIn[T interface{ granted() bool }](ctx context.Context, s *scope, operation string, variables object) (T, error) {
	session, err := run[T](ctx, s, operation, variables, nil)
	switch {
	case session.granted():
		return session, err
	case err == nil:
		return session, failed(operation, ErrLoginFailed)
	case isVerdict(err) && !errors.Is(err, ErrSessionExpired):
		return session, fmt.Errorf("%w (%w)", err, ErrLoginFailed)
	}
	return session, err
}

// Login logs a customer in by e-mail address, CPF or CNPJ, or returns [ErrLoginFailed].
func (s CustomerService) Login(ctx context.Context, login, password string) (Session, error) {
	return logIn[Session](ctx, s.scope, "Login", object{"input": strings.TrimSpace(login), "password": password})
}

// LoginWithGoogle logs a customer in with the credential that Google gave the browser.
func (s CustomerService) LoginWithGoogle(ctx context.Context, clientID, credential string) (Session, error) {
	return logIn[Session](ctx, s.scope, "LoginWithGoogle", object{"clientId": clientID, "userCredential": credential})
}

// LoginWithFacebook logs a customer in with a Facebook access token.
func (s CustomerService) LoginWithFacebook(ctx context.Context, accessToken string) (Session, error) {
	return logIn[Session](ctx, s.scope, "LoginWithFacebook", object{"facebookAccessToken": accessToken})
}

// Impersonate lets a logged-in sales agent act as the customer with that e-mail address.
func (s CustomerService) Impersonate(ctx context.Context, email string) (Session, error) {
	return logIn[Session](ctx, s.scope, "Impersonate", object{"input": email})
}

// Renew extends the session, which must not have expired. Keep the token returned.
func (s CustomerService) Renew(ctx context.Context) (Session, error) {
	return ofCustomer[Session](ctx, s.scope, "Renew", nil)
}

// TokenDetails describes a customer token.
type TokenDetails struct {
	CustomerID int64     `json:"customerId"`
	Login      string    `json:"identifier"`
	Type       LoginType `json:"type"`
	ValidUntil time.Time `json:"validUntil"`
}

// TokenDetails returns whose the Shop's customer token is, and how long it lasts.
func (s CustomerService) TokenDetails(ctx context.Context) (TokenDetails, error) {
	return ofCustomer[TokenDetails](ctx, s.scope, "TokenDetails", nil)
}

// SimpleLogin is a step of logging in with no password. It has a Question to
// answer, or a Session once there is none.
type SimpleLogin struct {
	Session  Session  `json:"session"`
	Question Question `json:"question"`
}

func (l SimpleLogin) granted() bool { return l.Session.granted() || l.Question.ID != "" }

// Question is something that only the customer should know.
type Question struct {
	ID      string   `json:"id"`
	Text    string   `json:"text"`
	Answers []Answer `json:"answers"`
}

// Answer is one of the answers that a [Question] offers.
type Answer struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// StartSimpleLogin begins a login with only an e-mail address or CPF.
func (s CustomerService) StartSimpleLogin(ctx context.Context, login string) (SimpleLogin, error) {
	return logIn[SimpleLogin](ctx, s.scope, "StartSimpleLogin", object{"input": strings.TrimSpace(login)})
}

// AnswerSimpleLogin answers the question. A wrong answer brings another question.
func (s CustomerService) AnswerSimpleLogin(ctx context.Context, login, questionID, answerID string) (SimpleLogin, error) {
	return logIn[SimpleLogin](ctx, s.scope, "AnswerSimpleLogin", object{"input": strings.TrimSpace(login), "questionId": questionID, "answerId": answerID})
}

// ChangePassword changes the logged-in customer's password.
func (s CustomerService) ChangePassword(ctx context.Context, current, password string) error {
	return perform(ctx, s.scope, "ChangePassword", object{"currentPassword": current, "newPassword": password})
}

// RecoverPassword has the store e-mail a key for ResetPassword to the customer
// with that e-mail address, CPF or CNPJ.
func (s CustomerService) RecoverPassword(ctx context.Context, login string) error {
	return perform(ctx, s.scope, "RecoverPassword", object{"input": strings.TrimSpace(login)})
}

// ResetPassword sets a new password with the key from RecoverPassword.
func (s CustomerService) ResetPassword(ctx context.Context, key, password string) error {
	return perform(ctx, s.scope, "ResetPassword", object{"key": key, "newPassword": password})
}
