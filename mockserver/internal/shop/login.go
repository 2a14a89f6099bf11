package shop

import (
	"cmp"
	"crypto/rand"
	"strings"
	"time"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
)

const (
	sessionLength = 12 * time.Hour
	// A recovery key is this and the login, so that a test needs no mailbox.
	recoveryPrefix = "chave-"
)

// A session with no customer belongs to someone who has yet to register.
type session struct {
	token      string
	kind       string // the API's LoginType
	customerID int64
	login      string // what someone who has yet to register gave
	validUntil time.Time
}

// identify checks the field's customer token, if it has one.
func (c *call) identify() error {
	token := c.args.String("customerAccessToken")
	if token == "" {
		return nil
	}
	c.session = cmp.Or(c.state.standing[token], c.state.sessions.get(token))
	if c.session == nil || c.sabotage.ExpireSession || !now().Before(c.session.validUntil) {
		return errToken
	}
	c.customer = c.state.customer(c.session.customerID)
	return nil
}

func signedIn(resolve resolver) resolver {
	return func(c *call) any {
		if c.customer == nil {
			return errToken
		}
		return resolve(c)
	}
}

func (c *call) open(s session) object {
	s.token, s.validUntil = rand.Text(), now().Add(sessionLength)
	c.state.sessions.put(s.token, &s)
	return c.sessionObject(&s)
}

func (c *call) openFor(who *customer) any {
	if who == nil {
		return errLogin
	}
	return c.open(session{kind: "AUTHENTICATED", customerID: who.id})
}

func (c *call) sessionObject(s *session) object {
	answer := object{
		"token": s.token, "type": s.kind, "validUntil": s.validUntil,
		"customerId": s.customerID, "identifier": s.login, "isMaster": false,
	}
	if who := c.state.customer(s.customerID); who != nil {
		answer["identifier"], answer["isMaster"] = who.email, who.master
	}
	return answer
}

func (c *call) currentSession() any { return c.sessionObject(c.session) }

// renew leaves the old token good until it expires.
func (c *call) renew() any { return c.open(*c.session) }

func (c *call) logIn() any {
	input := c.args.Input("input")
	who := c.state.customerByLogin(input.String("input"))
	if who == nil || who.password == "" || who.password != input.String("password") {
		return errLogin
	}
	return c.openFor(who)
}

// socialLogin takes a customer's e-mail address in place of the provider's credential.
func socialLogin(credential string) resolver {
	return func(c *call) any { return c.openFor(c.state.customerByLogin(c.args.String(credential))) }
}

func (c *call) impersonate() any {
	if !c.customer.master {
		return engine.Error{Code: errLogin.Code, Message: "Only a master customer may impersonate another."}
	}
	return c.openFor(c.state.customerByLogin(c.args.String("input")))
}

// The question of a simple login asks for the customer's name, which is its first answer.
func (who *customer) questionID() string { return derivedUUID("question", who.email) }

func (who *customer) answerID(text string) string { return derivedUUID("answer", who.email, text) }

func (c *call) startSimpleLogin() any {
	login := c.args.String("input")
	if loginKey(login) == "" {
		return badInput("A simple login needs an e-mail address, a CPF or a CNPJ.")
	}
	who := c.state.customerByLogin(login)
	if who == nil {
		return object{"type": "NEW", "question": nil, "customerAccessToken": c.open(session{kind: "NEW", login: login})}
	}
	return object{"type": "SIMPLE", "customerAccessToken": nil, "question": object{
		"questionId": who.questionID(), "question": "Qual é o seu nome?",
		"answers": engine.List([]string{who.name, "Nenhum destes"}, func(text string) object {
			return object{"id": who.answerID(text), "value": text}
		}),
	}}
}

func (c *call) answerSimpleLogin() any {
	who := c.state.customerByLogin(c.args.String("input"))
	if who == nil || c.args.String("questionId") != who.questionID() || c.args.String("answerId") != who.answerID(who.name) {
		return errLogin
	}
	return object{"type": "SIMPLE", "question": nil, "customerAccessToken": c.open(session{kind: "SIMPLE", customerID: who.id})}
}

func (c *call) completeRegistration() any {
	var who customer
	switch {
	case c.session == nil:
		return errToken
	case c.customer != nil:
		who = *c.customer
	case strings.Contains(c.session.login, "@"):
		who.email = loginKey(c.session.login)
	default:
		who.cpf = c.session.login
	}
	if err := who.fillProfile(c.args.Input("input")); err != nil {
		return err
	}
	if err := c.state.register(&who); err != nil {
		return err
	}
	return c.open(session{kind: "SIMPLE", customerID: who.id})
}

func (c *call) changePassword(who *customer) error {
	input := c.args.Input("input")
	if who.password != input.String("currentPassword") {
		return errLogin
	}
	return who.setPassword(input, "newPassword")
}

// startRecovery succeeds for anyone, so as not to tell who is a customer.
func (c *call) startRecovery() any {
	if found := c.state.customerByLogin(c.args.String("input")); found != nil {
		who := *found
		who.recovering = true
		c.state.store(&who)
	}
	return success
}

func (c *call) finishRecovery() any {
	input := c.args.Input("input")
	login, ok := strings.CutPrefix(input.String("key"), recoveryPrefix)
	found := c.state.customerByLogin(login)
	if !ok || found == nil || !found.recovering {
		return badInput("The recovery key is wrong, or has been used.")
	}
	who := *found
	if err := who.setPassword(input, "newPassword"); err != nil {
		return err
	}
	c.state.store(&who)
	return success
}
