package web

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// guard lets through the requests that come from the viewer's own page, and passes them on without the token.
type guard struct {
	token string
	// names are the host names by which the server may be asked for. Any other could be an attacker's, made to resolve to it.
	names []string
	// open says that the server listens beyond loopback, and so may be asked for by any address.
	open bool
	next http.Handler
}

const maxBody = 1 << 20

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("Content-Security-Policy", "frame-ancestors 'none'") // the page has the rest of its policy within it
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")

	token, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch origin := r.Header.Get("Origin"); {
	case !g.isOwn(r.Host):
		http.Error(w, "This server does not answer to that host name. Use the address that replay web printed.", http.StatusForbidden)
	case origin != "" && origin != "http://"+r.Host:
		http.Error(w, "This server answers only its own page.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(g.token)) != 1:
		http.Error(w, "This address lacks the token. Use the whole address that replay web printed.", http.StatusForbidden)
	case r.URL.Path == "/"+g.token:
		http.Redirect(w, r, r.URL.Path+"/", http.StatusFound)
	default:
		r.Body = http.MaxBytesReader(w, r.Body, maxBody)
		http.StripPrefix("/"+g.token, g.next).ServeHTTP(w, r)
	}
}

// isOwn does not look at the port, which a tunnel may change.
func (g *guard) isOwn(hostPort string) bool {
	host, _, err := net.SplitHostPort(hostPort)
	if err != nil {
		host = strings.Trim(hostPort, "[]")
	}
	if address, err := netip.ParseAddr(host); err == nil {
		return g.open || address.IsLoopback()
	}
	return slices.ContainsFunc(g.names, func(name string) bool { return name != "" && strings.EqualFold(name, host) })
}
