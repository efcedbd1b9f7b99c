package web

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"time"
)

const ticketLife = time.Minute

// A ticketSigner signs short-lived passes to one batch's answers. A browser
// cannot add a header to a download, and the token must stay out of addresses,
// which end up in histories and logs.
type ticketSigner struct{ key []byte }

func newTicketSigner() ticketSigner { return ticketSigner{key: []byte(rand.Text())} }

func (t ticketSigner) issue(batch string, now time.Time) string {
	return t.sign(batch, now.Add(ticketLife).Unix())
}

func (t ticketSigner) accepts(ticket, batch string, now time.Time) bool {
	text, _, _ := strings.Cut(ticket, ".")
	expiry, err := strconv.ParseInt(text, 10, 64)
	return err == nil && now.Unix() <= expiry && hmac.Equal([]byte(ticket), []byte(t.sign(batch, expiry)))
}

func (t ticketSigner) sign(batch string, expiry int64) string {
	mac := hmac.New(sha256.New, t.key)
	mac.Write(fmt.Appendf(nil, "%d.%s", expiry, batch))
	return fmt.Sprintf("%d.%x", expiry, mac.Sum(nil))
}
