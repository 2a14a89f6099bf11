package mockserver

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/vitrine-go/vitrine/mockserver/internal/config"
)

const maxFaultBytes = 16 << 10

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /graphql", s.serveGraphQL)
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, map[string]string{"status": "ok"})
	})
	mux.HandleFunc("GET /_mock/requests", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, s.Requests()) })
	mux.HandleFunc("GET /_mock/totals", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, s.Totals()) })
	mux.HandleFunc("POST /_mock/faults", s.serveAddFault)
	mux.HandleFunc("DELETE /_mock/faults", noContent(s.ClearFaults))
	mux.HandleFunc("POST /_mock/reset", noContent(s.Reset))
	s.routeLivePage(mux)

	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A page that points its own name at this machine is same-origin to the
		// browser, so the name is checked too. Browsers send Origin with every
		// POST, which leaves other clients free to call the API under any name.
		open := r.URL.Path == "/health" || r.URL.Path == "/graphql" && r.Header["Origin"] == nil
		if !open && !s.knowsHost(r.Host) {
			http.Error(w, "The mock does not answer under this host name. Use its IP address, or allow the name with -hosts.", http.StatusForbidden)
			return
		}
		mux.ServeHTTP(w, r)
	}))
}

// knowsHost accepts the names that nobody on the internet can own, and those that the user allowed.
func (s *Server) knowsHost(hostPort string) bool {
	host := strings.ToLower((&url.URL{Host: hostPort}).Hostname())
	dot := strings.LastIndexByte(host, '.')
	return dot < 0 || parseAddress(host).IsValid() ||
		slices.Contains([]string{".localhost", ".local", ".internal"}, host[dot:]) ||
		slices.ContainsFunc(s.settings.hosts, func(allowed string) bool { return strings.EqualFold(allowed, host) })
}

func (s *Server) serveAddFault(w http.ResponseWriter, r *http.Request) {
	var fault Fault
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxFaultBytes))
	if err == nil {
		err = config.Decode(body, &fault)
	}
	if err == nil {
		err = s.AddFault(fault)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func noContent(action func()) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		action()
		w.WriteHeader(http.StatusNoContent)
	}
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_ = json.NewEncoder(w).Encode(value)
}
