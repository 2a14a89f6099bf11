package main

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"

	"github.com/vitrine-go/vitrine/storefront"
)

//go:embed templates
var templateFiles embed.FS

// templates holds each page, with its own copy of the layout.
var templates = parseTemplates()

var templateFuncs = template.FuncMap{
	"add":    func(a, b int) int { return a + b },
	"isCard": func(m storefront.PaymentMethod) bool { return strings.Contains(strings.ToLower(m.Name), "cartão") },
	"stars":  func(rating int) string { return strings.Repeat("★", min(max(rating, 0), 5)) },
	"plural": func(n int, one, many string) string {
		if n == 1 {
			return "1 " + one
		}
		return fmt.Sprint(n, " ", many)
	},
	// Only descriptions, which the store writes as HTML, are markup. The content
	// security policy keeps scripts in them from running. Sanitize them as well
	// if marketplace sellers write yours.
	"markup": func(d storefront.Description) template.HTML { return template.HTML(d.HTML) },
}

func parseTemplates() map[string]*template.Template {
	shared := template.Must(template.New("layout.html").Funcs(templateFuncs).ParseFS(templateFiles, "templates/shared/*.html"))
	files, _ := fs.Glob(templateFiles, "templates/*.html") // Only a bad pattern fails.
	pages := make(map[string]*template.Template)
	for _, file := range files {
		pages[path.Base(file)] = template.Must(template.Must(shared.Clone()).ParseFS(templateFiles, file))
	}
	return pages
}

// render sends a page whole or not at all. Its template finds data in .Page.
func (v *visit) render(name string, data any) error {
	view := struct {
		layout
		Page       any
		ReloadPath string // for store.js
	}{layout: v.layout, Page: data}
	if v.r.Method == http.MethodPost {
		view.ReloadPath = v.returnPath()
	}
	var page bytes.Buffer
	if err := templates[name].Execute(&page, view); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(v.status)
	_, _ = page.WriteTo(v.w) // If the shopper has left, there is nobody to tell.
	return nil
}
