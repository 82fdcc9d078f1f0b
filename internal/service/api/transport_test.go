package api_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func says(t *testing.T, err error, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if err == nil || !strings.Contains(err.Error(), fragment) {
			t.Errorf("error %v does not say %q", err, fragment)
		}
	}
}

func TestAGatewayThatQuotesTheRequestRevealsNothing(t *testing.T) {
	const apiKey, password = "Key_With-Case", "hunter2 & more"
	for name, quote := range map[string]func(string) string{
		"as it is":  func(s string) string { return s },
		"in HTML":   func(s string) string { return "<html><title>" + html.EscapeString(s) + "</title></html>" },
		"encoded":   url.QueryEscape,
		"lowercase": strings.ToLower,
		"decoded":   func(s string) string { s, _ = url.QueryUnescape(s); return strings.ReplaceAll(s, "=", ": ") },
		"as CloudStack": func(s string) string {
			return fmt.Sprintf(`{"errorresponse":{"errorcode":403,"errortext":%q}}`, s)
		},
	} {
		t.Run(name, func(t *testing.T) {
			var signature string
			client := stub(t, api.Config{APIKey: apiKey, SecretKey: "secret-key"}, func(w http.ResponseWriter, r *http.Request) {
				must(t, r.ParseForm())
				signature = r.Form.Get("signature")
				w.WriteHeader(http.StatusForbidden)
				fmt.Fprint(w, quote(url.Values{"apiKey": r.Form["apiKey"], "signature": {signature}, "password": r.Form["password"]}.Encode()))
			})
			waiting := client.api.WaitingClient(t.Context(), map[string]api.Effect{"queryAsyncJobResult": api.Reads})
			for _, call := range []func() error{
				func() error { return client.Instances.SetPassword(t.Context(), &cloudstack.VirtualMachine{}, password) },
				func() error {
					_, err := waiting.User.CreateUser(waiting.User.NewCreateUserParams("a", "e", "f", "l", password, "u"))
					return err
				},
			} {
				err := call()
				says(t, err, "403")
				for _, secret := range []string{apiKey, "hunter2", signature[:8], url.QueryEscape(signature)[:8]} {
					if strings.Contains(strings.ToLower(err.Error()), strings.ToLower(secret)) {
						t.Errorf("%q appears in: %v", secret, err)
					}
				}
			}
		})
	}
}

func TestCertificatesAreVerified(t *testing.T) {
	r := newRig(t, simulator.Options{TLS: true}, simulator.Admin)
	_, err := r.client.Capabilities(t.Context())
	says(t, err, "`ca_file`", "`insecure = true`")
	expect(t, "calls that arrived", len(r.Calls()), 0)

	trusting, skipping, saved := r.config, r.config, r.config
	saved.ExtraRoots = []byte("\ufeff" + strings.ReplaceAll(string(r.CertificatePEM()), "\n", "\r\n"))
	trusting.ExtraRoots, skipping.Insecure = r.CertificatePEM(), true
	for _, config := range []api.Config{trusting, skipping, saved} {
		_, err := connect(t, config).Capabilities(t.Context())
		must(t, err)
	}
}

func TestChangesGoByPOSTUnlessForbidden(t *testing.T) {
	r := newRig(t, simulator.Options{Settings: simulator.On("enforce.post.requests.and.timestamps")}, simulator.Admin)
	p := api.SDK.User.NewRegisterUserDataParams("a~b", base64.StdEncoding.EncodeToString([]byte("#!/bin/sh")))
	_, err := r.client.Images.RegisterUserData(t.Context(), p)
	must(t, err)

	config := r.config
	config.GETOnly = true
	_, err = connect(t, config).Images.RegisterUserData(t.Context(), p)
	says(t, err, "`http_get_only`")
}

func TestAChangeByGETIsNotResentInSilence(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.Admin)
	r.config.GETOnly = true
	r.client = connect(t, r.config)
	_, err := r.client.Capabilities(t.Context())
	must(t, err)
	r.Inject(simulator.Fault{Match: simulator.Command("createSecurityGroup"), Drop: true, AfterActing: true, Times: 1})
	waiting := r.client.api.WaitingClient(t.Context(), map[string]api.Effect{"queryAsyncJobResult": api.Reads})
	_, err = waiting.SecurityGroup.CreateSecurityGroup(waiting.SecurityGroup.NewCreateSecurityGroupParams("web"))
	says(t, err, "may have taken effect", "name=web")
	expect(t, "requests", r.count("createSecurityGroup"), 1)
}

func TestLegacyCallsAreRetriedAndKeepTheServersWords(t *testing.T) {
	r := newRig(t, simulator.Options{JobTime: 100 * time.Millisecond}, simulator.Admin)
	r.Inject(simulator.Fault{Match: simulator.Command("createAffinityGroup"), Code: 429, Text: "please retry after 20 ms", Times: 2})
	r.Inject(simulator.Fault{Match: simulator.Command("queryAsyncJobResult"), Drop: true, Times: 6})
	groups := r.client.api.WaitingClient(t.Context(), map[string]api.Effect{"queryAsyncJobResult": api.Reads}).AffinityGroup
	group, err := groups.CreateAffinityGroup(groups.NewCreateAffinityGroupParams("apart", "host anti-affinity"))
	must(t, err)
	expect(t, "name", group.Name, "apart")

	_, count, err := groups.GetAffinityGroupByID("00000000-0000-0000-0000-000000000000")
	expect(t, fmt.Sprintf("count with %v", err), count, 0)
}

func TestTheServersWaitIsHonoured(t *testing.T) {
	for text, want := range map[string]time.Duration{"please retry after [1500] ms.": 1500 * time.Millisecond,
		"please retry after 20 ms": 20 * time.Millisecond, "busy": 7 * time.Second} {
		expect(t, text, api.RequestedWait(http.Header{"Retry-After": {"7"}}, text), want)
	}
	var requests atomic.Int32
	_, err := stub(t, api.Config{MaxRetries: 5}, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
	}).Capabilities(t.Context())
	says(t, err, "HTTP 429")
	expect(t, "requests, when the wait is too long to sit out", requests.Load(), 1)
}

func TestDefaultBackoffEndsWithinHalfAMinute(t *testing.T) {
	var total time.Duration
	for retries := range api.DefaultMaxRetries {
		total += api.Backoff(retries)
	}
	expect(t, fmt.Sprint(total, " is between the outage and 30 s"), total > api.Outage && total < 30*time.Second, true)
}

func TestADeadEndpointFailsLaterCallsAtOnce(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	var connections atomic.Int32
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			connections.Add(1)
			conn.Close()
		}
	}()
	client := connect(t, api.Config{URL: "http://" + listener.Addr().String() + apiPath, MaxRetries: 1})
	client.api.FailingSince(time.Now().Add(-api.Outage))
	_, err = client.Capabilities(t.Context())
	says(t, err, "attempts: 2", "`max_retries`")
	_, err = client.Capabilities(t.Context())
	says(t, err, "the API is down")
	expect(t, "connections", connections.Load(), 2)
}

func TestRequestsAreLimitedInRate(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.Admin)
	config := r.config
	config.RequestsPerSecond = 0.001
	client := connect(t, config)
	_, err := client.Capabilities(t.Context())
	must(t, err)
	_, err = client.Infrastructure.ZoneID(expiring(t), simulator.Zone)
	expect(t, "the second call waited", errors.Is(err, api.ErrTimeout), true)
	expect(t, "calls", len(r.Calls()), 1)
}

func TestRedirectsAreFollowedOnlyToTheSameAPI(t *testing.T) {
	var target string
	client := stub(t, api.Config{}, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == apiPath {
			http.Redirect(w, r, target+"?"+r.URL.RawQuery, http.StatusFound)
			return
		}
		_, err := io.WriteString(w, `{"listzonesresponse":{"count":1,"zone":[{"id":"1","name":"z"}]}}`)
		must(t, err)
	})
	target = "/login"
	_, err := client.Infrastructure.ZoneID(t.Context(), "z")
	says(t, err, "redirecting to /login")
	target = "/v2/client/api"
	id, err := client.Infrastructure.ZoneID(t.Context(), "z")
	must(t, err)
	expect(t, "ID", id, "1")
}
