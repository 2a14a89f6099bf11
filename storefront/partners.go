package storefront

import (
	"context"
	"time"
)

// PartnerService finds partners: the regions, companies and clubs that have
// prices and a catalogue of their own. Pass a token to [Shop.WithPartner].
type PartnerService struct{ scope *scope }

// Partner is a group of shoppers with its own prices and catalogue.
type Partner struct {
	ID      int64        `json:"id"`
	Name    string       `json:"name"`
	Alias   string       `json:"alias"`
	LogoURL string       `json:"logoUrl"`
	Token   PartnerToken `json:"token"`
}

// ByCEP returns the partner that serves a region, or [ErrNotFound].
func (s PartnerService) ByCEP(ctx context.Context, cep CEP) (Partner, error) {
	return get[Partner](ctx, s.scope, "PartnerByCEP", object{"cep": cep})
}

// Get returns the partner that a token opens.
func (s PartnerService) Get(ctx context.Context, token PartnerToken) (Partner, error) {
	return get[Partner](ctx, s.scope, "Partner", object{"partnerAccessToken": token})
}

// List returns the partners with the given aliases, or all of them.
func (s PartnerService) List(ctx context.Context, aliases ...string) ([]Partner, error) {
	return collect[Partner](ctx, s.scope, "Partners", object{"alias": aliases})
}

// PartnerSession is access to a closed partner.
type PartnerSession struct {
	Token      PartnerToken `json:"token"`
	ValidUntil time.Time    `json:"validUntil"`
}

// Login opens a closed partner, or returns [ErrLoginFailed].
func (s PartnerService) Login(ctx context.Context, username, password string) (PartnerSession, error) {
	return logIn[PartnerSession](ctx, s.scope, "PartnerLogin", object{"username": username, "password": password})
}

func (p PartnerSession) granted() bool { return !p.Token.IsZero() }
