// Package pictures draws the images that the mock's catalogue links to. A real
// store's images come from Wake's CDN, so a copy of the example can drop it.
package pictures

import (
	_ "embed"
	"html/template"
	"net/http"
	"strings"
)

//go:embed drawings.tmpl
var source string

var drawings = template.Must(template.New("").Parse(source))

type palette struct{ Main, Dark, Light, Backdrop string }

var palettes = map[string]palette{
	"preto":    {"#34363b", "#1c1d20", "#5c6068", "#e9e7e3"},
	"branco":   {"#fdfcf9", "#cfcac0", "#e9e5dc", "#dcdfdc"},
	"azul":     {"#3d6aa8", "#294a79", "#7fa3d4", "#e1e9f2"},
	"verde":    {"#3f7d62", "#285643", "#82b59d", "#e0ebe2"},
	"vermelho": {"#c4503c", "#8f3325", "#e58f7c", "#f6e4dc"},
	"amarelo":  {"#eab53a", "#bd8617", "#f7d988", "#f8efd8"},
	"rosa":     {"#e08fa2", "#b8627a", "#f3c0cb", "#f8e8e8"},
	"cinza":    {"#8e949b", "#656b72", "#bfc4c9", "#ebebe9"},
	"marrom":   {"#8a5c3d", "#603c25", "#bb8f6e", "#f0e6da"},
	"bege":     {"#d6bd97", "#ab8f65", "#ebdcc2", "#f4eee3"},
}

// Handler serves /images/KIND/COLOUR/NAME-N.svg. The second view is a close-up.
func Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /images/{kind}/{colour}/{file}", func(w http.ResponseWriter, r *http.Request) {
		drawing := drawings.Lookup(r.PathValue("kind") + ".svg")
		colours, known := palettes[r.PathValue("colour")]
		if drawing == nil || !known {
			http.NotFound(w, r)
			return
		}
		file := r.PathValue("file")
		w.Header().Set("Content-Type", "image/svg+xml")
		_ = drawing.Execute(w, struct { // Only a lost connection fails it.
			palette
			CloseUp, Sale bool
		}{colours, strings.HasSuffix(file, "-2.svg"), strings.HasPrefix(file, "ofertas")})
	})
	return mux
}
