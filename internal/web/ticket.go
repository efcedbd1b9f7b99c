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

// A ticketOffice signs short-lived passes to one batch's answers. A browser
// cannot add a header to a download, and the token must stay out of addresses,
// which end up in histories and logs.
type ticketOffice struct{ key []byte }

func newTicketOffice() ticketOffice { return ticketOffice{key: []byte(rand.Text())} }

func (o ticketOffice) issue(batch string, now time.Time) string {
	return o.sign(batch, now.Add(ticketLife).Unix())
}

func (o ticketOffice) honours(ticket, batch string, now time.Time) bool {
	text, _, _ := strings.Cut(ticket, ".")
	expiry, err := strconv.ParseInt(text, 10, 64)
	return err == nil && now.Unix() <= expiry && hmac.Equal([]byte(ticket), []byte(o.sign(batch, expiry)))
}

func (o ticketOffice) sign(batch string, expiry int64) string {
	mac := hmac.New(sha256.New, o.key)
	mac.Write(fmt.Appendf(nil, "%d.%s", expiry, batch))
	return fmt.Sprintf("%d.%x", expiry, mac.Sum(nil))
}
