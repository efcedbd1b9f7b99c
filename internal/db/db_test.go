package db

import "testing"

func TestAmbiguous(t *testing.T) {
	for url, want := range map[string]bool{
		DefaultRedis: false, DefaultPostgres: false, "host=db password=a/b@c": false,
		"postgres://u:a%2Fb@db/x": false, "postgres://u:a@b@db/x": false, "postgres://db:1/x?user=a@b&password=c@d": false,
		"postgres://u:12/ab@db/x": true, "postgres://u:12?ab@db/x": true, "redis://u:12#ab@db/0": true, "postgres://u:a@b/c@db/x": true,
		"postgres://u:12?a=b@db/x": true,
	} {
		if got := Ambiguous(url); got != want {
			t.Errorf("Ambiguous(%q) = %v", url, got)
		}
	}
}
