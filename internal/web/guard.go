package web

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// The page loads nothing from elsewhere, runs no inline script, never turns a
// string into markup and cannot be framed.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

func setSafetyHeaders(h http.Header) {
	h.Set("Content-Security-Policy", contentSecurityPolicy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
}

// A guard decides who may ask.
type guard struct {
	hosts     []string // names that the server goes by, besides localhost
	origin    string   // of the public address, which a proxy may hide from Host
	needToken bool
	tokenSum  [sha256.Size]byte
}

func newGuard(config Config) guard {
	g := guard{hosts: slices.Clone(config.Hosts), needToken: config.Token != "", tokenSum: sha256.Sum256([]byte(config.Token))}
	if public := config.PublicURL; public != nil {
		g.hosts = append(g.hosts, public.Hostname())
		g.origin = public.Scheme + "://" + public.Host
	}
	return g
}

// checkHost stops DNS rebinding, where another site points its own name at
// this machine and so becomes the same origin as the server.
func (g *guard) checkHost(r *http.Request) error {
	name := strings.TrimSuffix((&url.URL{Host: r.Host}).Hostname(), ".")
	// An address cannot be rebound, but without a token only loopback is served.
	if ip, err := netip.ParseAddr(name); err == nil && (g.needToken || ip.IsLoopback()) {
		return nil
	}
	if strings.EqualFold(name, "localhost") ||
		slices.ContainsFunc(g.hosts, func(host string) bool { return host == "*" || strings.EqualFold(host, name) }) {
		return nil
	}
	return problemf(http.StatusForbidden, "this server does not go by the name %.100q; if it should, start it with --allow-host", name)
}

// checkOrigin refuses what another site's page asks a browser to send. Unlike
// http.CrossOriginProtection it covers GET too, which here can be costly.
func (g *guard) checkOrigin(r *http.Request) error {
	site, origin := r.Header.Get("Sec-Fetch-Site"), r.Header.Get("Origin")
	_, host, _ := strings.Cut(origin, "://")
	ownSite := site == "" || site == "same-origin" || site == "none"
	ownOrigin := origin == "" || strings.EqualFold(host, r.Host) || strings.EqualFold(origin, g.origin)
	if ownSite && ownOrigin {
		return nil
	}
	return problemf(http.StatusForbidden, "requests from other sites' pages are refused; behind a proxy, give the page's address as --public-url")
}

// checkToken compares digests, so that its time depends on neither the token
// nor the token's length.
func (g *guard) checkToken(r *http.Request) error {
	if !g.needToken {
		return nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return problemf(http.StatusUnauthorized, "this server needs its token: send the header 'Authorization: Bearer TOKEN'")
	}
	if sum := sha256.Sum256([]byte(strings.TrimSpace(token))); subtle.ConstantTimeCompare(sum[:], g.tokenSum[:]) != 1 {
		return problemf(http.StatusUnauthorized, "the token is wrong")
	}
	return nil
}
