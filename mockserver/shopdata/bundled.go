package shopdata

// Ways into the bundled shop.
const (
	CustomerEmail    = "cliente@example.com"
	CustomerPassword = "senha-teste"
	CustomerToken    = "token-cliente-teste"
	PartnerToken     = "token-parceiro-sul"
	EventListToken   = "token-lista-teste"
)

// Bundled returns a new copy of the shop that the mock serves by default.
func Bundled() Seed {
	paulista := Address{CEP: "01310-100", Street: "Avenida Paulista", Neighborhood: "Bela Vista", City: "São Paulo", State: "SP"}
	home := paulista
	home.Number, home.Complement, home.Receiver = "1000", "Apto. 42", "Cliente Teste"
	return Seed{
		Products: bundledProducts(),
		Partners: []Partner{{
			Name: "Parceiro Sul", Token: PartnerToken, Username: "parceiro", Password: CustomerPassword,
			CEPPrefixes: []string{"8", "9"}, PercentOff: 10,
		}},
		Redirects: []Redirect{
			{From: "/promocao", To: "~/ofertas"},
			{From: "/lancamentos", To: "/novidades", Status: 302},
		},
		Customers: []Customer{
			{
				Name: "Cliente Teste", Email: CustomerEmail, Password: CustomerPassword, Token: CustomerToken,
				CPF: "00000000191", Phone: "(11) 90000-0000", Balance: 25_00, Cards: []string{"1111"},
				Addresses: []Address{home}, Subscribed: true,
			},
			{Name: "Cliente Teste 2", Email: "cliente2@example.com", Password: CustomerPassword, Token: "token-cliente-2"},
			{Name: "Cliente Bloqueado", Email: "bloqueado@example.com", Password: CustomerPassword, Blocked: true},
			{Name: "Televendas Teste", Email: "televendas@example.com", Password: CustomerPassword, Token: "token-televendas", Master: true},
		},
		Coupons: []Coupon{
			{Code: "BEMVINDO10", PercentOff: 10},
			{Code: "MENOS50", AmountOff: 50_00, Minimum: 200_00},
			{Code: "FRETEGRATIS", FreeShipping: true},
		},
		Shipping: []Shipping{
			{Name: "Econômica", Price: 19_90, Days: 7, FreeFrom: 299_00},
			{Name: "Expressa", Price: 34_90, Days: 3},
			{Name: "Motoboy", Price: 24_50, Days: 1, CEPPrefixes: []string{"01", "02", "03", "04", "05"}},
		},
		Streets: []Address{
			paulista,
			{CEP: "20040-020", Street: "Praça Pio X", Neighborhood: "Centro", City: "Rio de Janeiro", State: "RJ"},
			{CEP: "30130-010", Street: "Praça Sete de Setembro", Neighborhood: "Centro", City: "Belo Horizonte", State: "MG"},
			{CEP: "40020-000", Street: "Rua Chile", Neighborhood: "Centro", City: "Salvador", State: "BA"},
			{CEP: "80010-000", Street: "Rua José Loureiro", Neighborhood: "Centro", City: "Curitiba", State: "PR"},
			{CEP: "90010-150", Street: "Praça da Alfândega", Neighborhood: "Centro Histórico", City: "Porto Alegre", State: "RS"},
		},
	}
}
