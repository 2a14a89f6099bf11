package shopdata

import (
	"fmt"
	"strings"
)

// A kind is a family of bundled products.
type kind struct {
	picture  string // names its images
	noun     string
	category string
	styles   [3]string
	from     Cents
	option   option
}

// An option is what varies besides colour.
type option struct {
	name   string
	values []string
}

var (
	clothes = option{"Tamanho", []string{"P", "M", "G", "GG"}}
	shoes   = option{"Tamanho", []string{"36", "38", "40", "42"}}
	mains   = option{"Voltagem", []string{"127 V", "220 V"}}
	oneSize = option{values: []string{""}}
)

var kinds = []kind{
	{"luminaria", "Luminária", "Casa > Luminárias", [3]string{"de Mesa", "Articulada", "de Cerâmica"}, 189_90, oneSize},
	{"camiseta", "Camiseta", "Moda > Camisetas", [3]string{"de Algodão", "Básica", "Estonada"}, 59_90, clothes},
	{"tenis", "Tênis", "Calçados > Tênis", [3]string{"de Corrida", "Casual", "de Lona"}, 249_90, shoes},
	{"mochila", "Mochila", "Acessórios > Mochilas", [3]string{"Urbana", "de Trilha", "Impermeável"}, 179_90, oneSize},
	{"fone", "Fone de Ouvido", "Eletrônicos > Fones de Ouvido", [3]string{"Sem Fio", "de Estúdio", "Dobrável"}, 299_90, oneSize},
	{"vestido", "Vestido", "Moda > Vestidos", [3]string{"Midi", "de Linho", "Evasê"}, 169_90, clothes},
	{"cafeteira", "Cafeteira", "Casa > Cafeteiras", [3]string{"Elétrica", "Programável", "Compacta"}, 329_90, mains},
	{"relogio", "Relógio", "Acessórios > Relógios", [3]string{"Analógico", "Automático", "Cronógrafo"}, 459_90, oneSize},
	{"jaqueta", "Jaqueta", "Moda > Jaquetas", [3]string{"Corta-Vento", "de Sarja", "Acolchoada"}, 279_90, clothes},
	{"caneca", "Caneca", "Casa > Canecas", [3]string{"de Cerâmica", "Térmica", "Esmaltada"}, 39_90, oneSize},
	{"oculos", "Óculos de Sol", "Acessórios > Óculos", [3]string{"Clássico", "Polarizado", "de Acetato"}, 149_90, oneSize},
	{"bota", "Bota", "Calçados > Botas", [3]string{"de Couro", "de Camurça", "de Trilha"}, 349_90, shoes},
	{"caixa-de-som", "Caixa de Som", "Eletrônicos > Caixas de Som", [3]string{"Portátil", "Estéreo", "à Prova d'Água"}, 219_90, oneSize},
	{"camisa", "Camisa", "Moda > Camisas", [3]string{"de Linho", "Social", "de Flanela"}, 139_90, clothes},
	{"almofada", "Almofada", "Casa > Almofadas", [3]string{"de Tricô", "Bordada", "de Veludo"}, 69_90, oneSize},
	{"sandalia", "Sandália", "Calçados > Sandálias", [3]string{"Rasteira", "de Tiras", "Anatômica"}, 89_90, shoes},
	{"bone", "Boné", "Acessórios > Bonés", [3]string{"de Sarja", "Aba Curva", "Bordado"}, 49_90, oneSize},
	{"calca", "Calça", "Moda > Calças", [3]string{"de Sarja", "Reta", "de Moletom"}, 159_90, clothes},
}

var (
	collections = []string{"Ipê", "Jatobá", "Maré", "Sertão", "Araucária", "Guará", "Xingu", "Itacaré", "Jalapão", "Búzios", "Caraíva", "Lençóis"}
	brands      = []string{"Ateliê Sabiá", "Brisa & Barro", "Capim Dourado", "Dona Garoa", "Oficina Tucumã", "Trilha do Tatu", "Vento Leste"}
	colours     = []string{"Amarelo", "Azul", "Vermelho", "Verde", "Preto", "Rosa", "Marrom", "Branco", "Cinza", "Bege"}
	reviews     = []Review{
		{5, "Chegou antes do prazo e é igual à foto."},
		{4, "Ótimo acabamento. A embalagem poderia ser menor."},
		{5, "Já é a segunda vez que compro. Recomendo."},
		{3, "É bom, mas a cor é mais clara do que eu esperava."},
	}
)

// bundledProducts crosses every kind with every collection. Neighbours differ
// in kind, so that any page of the catalogue looks varied.
func bundledProducts() []Product {
	products := make([]Product, 0, len(kinds)*len(collections))
	for round, collection := range collections {
		for _, k := range kinds {
			products = append(products, k.product(len(products), round, collection))
		}
	}
	first := &products[0]
	first.Name, first.Price, first.ListPrice = "Abajur Ipê Edição Especial", 1299_90, 1499_90
	return products
}

func (k kind) product(n, round int, collection string) Product {
	p := Product{
		ID:       int64(1001 + n),
		Name:     k.noun + " " + k.styles[(n+round)%len(k.styles)] + " " + collection,
		Brand:    brands[n%len(brands)],
		Category: k.category,
		Price:    k.from + k.from*Cents(round*5%12)/12/10_00*10_00,
		Sales:    5000 - 20*n,
		Featured: n < 12,
	}
	p.Description = fmt.Sprintf("<p>Peça da coleção %s, feita no Brasil em pequenos lotes.</p><p>Garantia de 90 dias e primeira troca grátis.</p>", collection)
	if n%5 == 2 {
		p.ListPrice = p.Price + (p.Price/4/10_00+1)*10_00
	}
	for i := range (n + 2) % 4 {
		p.Reviews = append(p.Reviews, reviews[(n+i)%len(reviews)])
	}
	for c := range 2 + n%2 {
		colour := colours[(n+round+3*c)%len(colours)]
		stem := fmt.Sprintf("/images/%s/%s/%d", k.picture, strings.ToLower(colour), p.ID)
		for _, value := range k.option.values {
			v := Variant{
				ID:         p.ID*100 + int64(len(p.Variants)) + 1,
				Attributes: []Attribute{{"Cor", colour}},
				Images:     []string{stem + "-1.svg", stem + "-2.svg"},
			}
			if value != "" {
				v.Attributes = append(v.Attributes, Attribute{k.option.name, value})
			}
			p.Variants = append(p.Variants, v)
		}
	}
	p.Variants[len(p.Variants)-1].SoldOut = n%4 == 1
	return p
}
