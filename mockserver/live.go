package mockserver

import (
	"embed"
	"net/http"
	"time"
)

//go:embed live
var liveFiles embed.FS

const liveRequests = 2000

func (s *Server) routeLivePage(mux *http.ServeMux) {
	for pattern, file := range map[string]string{
		"GET /{$}":            "live/page.html",
		"GET /_mock/page.css": "live/page.css",
		"GET /_mock/page.js":  "live/page.js",
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'")
			http.ServeFileFS(w, r, liveFiles, file)
		})
	}
	mux.HandleFunc("GET /_mock/live", s.serveLiveState)
}

func (s *Server) serveLiveState(w http.ResponseWriter, _ *http.Request) {
	var state struct {
		Now      time.Time `json:"now"`
		Policies []string  `json:"policies"`
		Totals   Totals    `json:"totals"`
		Requests []Request `json:"requests"`
	}
	state.Requests, state.Totals = s.run.Load().record.latest(liveRequests)
	state.Now = time.Now()
	for _, p := range s.settings.policies {
		state.Policies = append(state.Policies, p.summary())
	}
	writeJSON(w, state)
}
