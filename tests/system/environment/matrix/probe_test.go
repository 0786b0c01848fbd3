package probe

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestAServerOnLoopbackAnswers(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	if reply, err := http.Get(server.URL); err != nil || reply.StatusCode != 404 {
		t.Fatal(reply, err)
	}
}
