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

// batchOf returns the ID of the batch that a ticket is for, if the ticket is good.
func (t ticketSigner) batchOf(ticket string, now time.Time) (batch string, ok bool) {
	text, rest, _ := strings.Cut(ticket, ".")
	batch, _, _ = strings.Cut(rest, ".")
	expiry, err := strconv.ParseInt(text, 10, 64)
	return batch, err == nil && now.Unix() <= expiry && hmac.Equal([]byte(ticket), []byte(t.sign(batch, expiry)))
}

func (t ticketSigner) sign(batch string, expiry int64) string {
	claim := fmt.Sprintf("%d.%s", expiry, batch)
	mac := hmac.New(sha256.New, t.key)
	mac.Write([]byte(claim))
	return fmt.Sprintf("%s.%x", claim, mac.Sum(nil))
}
