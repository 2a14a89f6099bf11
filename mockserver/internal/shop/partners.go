package shop

import (
	"github.com/vitrine-go/vitrine/mockserver/internal/shop/catalog"
)

func tokenOf(partner *catalog.Partner) string {
	if partner == nil {
		return ""
	}
	return partner.Token
}

func partnerObject(p *catalog.Partner) any {
	if p == nil {
		return nil
	}
	return object{
		"partnerId": p.ID, "priceTableId": p.ID, "name": p.Name, "alias": catalog.Slug(p.Name),
		"partnerAccessToken": p.Token, "fullUrlLogo": nil,
	}
}

func (c *call) partnerByToken() any { return partnerObject(c.partner) }

func (c *call) partnerByRegion() any {
	input := c.args.Input("input")
	found, _ := find(c.catalog.Partners, func(p *catalog.Partner) bool {
		return p.ID == input.Int64("regionId") || input.Has("cep") && inRegion(input.String("cep"), p.CEPPrefixes)
	})
	return partnerObject(found)
}

func (c *call) partners() any {
	found := only(c.catalog.Partners, func(p *catalog.Partner) bool {
		return listed(c.args, "names", p.Name) && listed(c.args, "alias", catalog.Slug(p.Name)) && listed(c.args, "priceTableIds", p.ID)
	})
	return connection(sorted(found, c.args, func(p *catalog.Partner, _ string) string { return p.Name }), c.args, partnerObject)
}

func (c *call) logInPartner() any {
	input := c.args.Input("input")
	found, ok := find(c.catalog.Partners, func(p *catalog.Partner) bool {
		return p.Username != "" && p.Username == input.String("username") && p.Password == input.String("password")
	})
	if !ok {
		return errLogin
	}
	return object{"token": found.Token, "validUntil": now().Add(sessionLength)}
}
