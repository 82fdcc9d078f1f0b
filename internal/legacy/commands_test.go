package legacy

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

func TestOnlyDeclaredCommandsAreResentAfterALostAnswer(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]int32{"quotaSummary": 2, "quotaTariffList": 2, "listZones": 2, "updateZone": 2, "quotaTariffCreate": 1,
		"createZone": 1} {
		var requests atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.WriteHeader(http.StatusBadGateway)
		}))
		t.Cleanup(server.Close)
		connection, err := api.New(api.Config{URL: server.URL, MaxRetries: 1})
		if err != nil {
			t.Fatal(err)
		}
		p := New(Choice{})
		p.Connect(t.Context(), connection)
		custom, _ := p.client.Custom.(*cloudstack.CustomService)
		if err := custom.CustomRequest(command, &cloudstack.CustomServiceParams{}, &struct{}{}); err == nil || requests.Load() != want {
			t.Errorf("%s was sent %d times, want %d, and ended with %v", command, requests.Load(), want, err)
		}
	}
}
