package shop

import (
	"strings"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop/catalog"
)

const (
	shopName    = "Loja Vitrine"
	shopURL     = "https://loja.example"
	checkoutURL = "https://checkout.loja.example"
)

var (
	shopObject = object{
		"name": shopName, "mainUrl": shopURL, "mobileUrl": shopURL, "sitemapUrl": shopURL + "/sitemap.xml",
		"checkoutUrl": checkoutURL, "mobileCheckoutUrl": checkoutURL, "googleRecaptchaSiteKey": nil,
		"physicalStores": []any{object{
			"physicalStoreId": 1, "name": shopName + " Paulista", "address": "Avenida Paulista", "addressNumber": "1",
			"neighborhood": "Bela Vista", "city": "São Paulo", "state": "SP", "zipCode": "01310-100",
			"phoneNumber": "(11) 0000-0000", "pickup": true,
		}},
	}
	seller   = object{"sellerId": 1, "name": shopName, "corporateName": shopName + " Teste Ltda.", "cnpj": "00.000.000/0000-00"}
	settings = []object{
		{"name": "Moeda", "value": "BRL"},
		{"name": "EmailAtendimento", "value": "atendimento@example.com"},
	}
	banners = []object{
		banner(1, "Novidades da estação", "verde", "/novidades"),
		banner(2, "Ofertas da semana", "vermelho", "/ofertas"),
	}
	contents = []object{
		{"contentId": int64(1), "title": "Entrega", "position": "Topo", "content": "<p>Entregamos em todo o Brasil.</p>"},
		{"contentId": int64(2), "title": "Trocas", "position": "Rodapé", "content": "<p>A primeira troca é por nossa conta.</p>"},
	}
	scripts = []object{
		{"id": int64(1), "name": "Métricas", "pageType": "ALL", "position": "HEADER_END", "priority": 1, "content": "<!-- métricas -->"},
		{"id": int64(2), "name": "Avaliações", "pageType": "PRODUCT", "position": "BODY_END", "priority": 1, "content": "<!-- avaliações -->"},
	}
	formFields = []any{object{
		"id": nodeID("Field", 1), "fieldName": "Como nos conheceu?", "displayType": "SELECT", "required": false, "order": 1,
		"values": []any{object{"value": "Busca", "order": 1}, object{"value": "Indicação", "order": 2}},
	}}
)

func banner(id int64, title, colour, link string) object {
	return object{
		"bannerId": id, "bannerName": title, "title": title, "altText": title, "order": id, "position": "Topo",
		"bannerUrl": "/images/banner/" + colour + link + "-1.svg", "urlOnClick": link, "openNewTab": false,
	}
}

func itself(o object) object { return o }

func nameOf(o object, _ string) string { return args(o).String("name") }

func (c *call) shop() any { return shopObject }

func (c *call) formFields() any { return formFields }

func (c *call) setting() any {
	if found, ok := find(settings, func(s object) bool { return s["name"] == c.args["settingName"] }); ok {
		return found
	}
	return nil
}

func (c *call) settings() any {
	return engine.List(only(settings, func(s object) bool { return listed(c.args, "settingNames", s["name"]) }), itself)
}

func (c *call) banners() any { return c.pageByID(banners, "bannerId") }

func (c *call) contents() any { return c.pageByID(contents, "contentId") }

// pageByID filters on the argument that is idField's plural.
func (c *call) pageByID(all []object, idField string) any {
	found := only(all, func(o object) bool { return listed(c.args, idField+"s", o[idField]) })
	return connection(sorted(found, c.args, nameOf), c.args, itself)
}

func (c *call) sellers() any {
	found := only([]object{seller}, func(s object) bool { return mentions(nameOf(s, ""), c.args.String("sellerName")) })
	return connection(found, c.args, itself)
}

func mentions(text, part string) bool {
	return strings.Contains(catalog.Fold(text), catalog.Fold(part))
}

func (c *call) scripts() any {
	return engine.List(only(scripts, func(s object) bool {
		return asked(c.args, "id", s["id"]) && asked(c.args, "name", s["name"]) && asked(c.args, "position", s["position"]) &&
			(s["pageType"] == "ALL" || listed(c.args, "pageType", s["pageType"]))
	}), itself)
}

func (c *call) menuGroups() any {
	groups := []object{
		{"menuGroupId": 1, "name": "Departamentos", "position": "Topo", "menus": func(args) any {
			return engine.List(c.catalog.Categories, categoryMenu)
		}},
		{"menuGroupId": 2, "name": "Vitrines", "position": "Rodapé", "menus": footerMenu},
	}
	return engine.List(only(groups, func(g object) bool { return asked(c.args, "position", g["position"]) }), itself)
}

var footerMenu = []any{menu(1_000_001, nil, 0, "Novidades", "novidades"), menu(1_000_002, nil, 0, "Ofertas", "ofertas")}

func categoryMenu(c *catalog.Category) object {
	var parentID any
	if parent := c.Parent(); parent != nil {
		parentID = parent.ID
	}
	return menu(c.ID, parentID, len(c.Trail)-1, c.Name, c.URL)
}

func menu(id int64, parentID any, level int, name, url string) object {
	return object{"menuId": id, "parentMenuId": parentID, "level": level, "order": id, "name": name, "link": "/" + url, "openNewTab": false}
}
