package api_test

import (
	"net/url"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"pgregory.net/rapid"

	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

// The query is what Debian's cs 2.7.1 sent. It holds no tilde, which that
// client leaves unescaped on current Python, unlike the server.
func TestSignatureMatchesAnOutsideClient(t *testing.T) {
	params, err := url.ParseQuery("name=Z%C3%BCrich+1+%2A%2B%26%3D%2F%25&tags%5B0%5D.key=Env&tags%5B0%5D.value=a%2Cb&apiKey=Example-API_key" +
		"&command=listZones&response=json&signatureVersion=3&expires=2026-12-25T13%3A27%3A29%2B0000&signature=X0VCFTTvqYWYD9KM9B3ie%2BrDUrQ%3D")
	must(t, err)
	want := params.Get("signature")
	params.Del("signature")
	expect(t, "signature", api.Signature(params, "Example/secret+key"), want)
}

func TestAnyValueIsSignedAsTheServerExpects(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.Admin)
	volume := r.volumes(1)[0]
	rapid.Check(t, func(rt *rapid.T) {
		value := rapid.OneOf(rapid.StringMatching(`[~*+ %&=A-Z'()!._-]{1,12}`), rapid.StringN(1, 40, -1)).Draw(rt, "value")
		r.config.GETOnly = rapid.Bool().Draw(rt, "by GET")
		renamed, err := api.Run[cloudstack.Volume](t.Context(), connect(t, r.config).api,
			api.Request{Command: "updateVolume"}.With("id", volume).With("name", "<"+value+">"))
		if err != nil || renamed.Name != "<"+value+">" {
			rt.Fatalf("the server holds %v: %v", renamed, err)
		}
	})
}

func TestAWrongKeyIsNamed(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.Admin)
	r.config.SecretKey += "x"
	_, err := connect(t, r.config).Infrastructure.ZoneID(t.Context(), simulator.Zone)
	says(t, err, "error 401", "`secret_key`")
	expect(t, "requests", len(r.Calls()), 1)
}
