package api_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
)

func TestAnOddListingIsNoDeletion(t *testing.T) {
	for reply, gone := range map[string]bool{
		`{"listvpcsresponse":{}}`:          true,
		`{"listvpcsresponse":{"count":0}}`: true,
		// Some envelopes lack the plural or the verb.
		`{"listvpcresponse":{}}`: true,
		`{"vpcresponse":{}}`:     true,

		`{"listvpcsresponse":{"count":1}}`:                      false,
		`{"listvpcsresponse":{"count":1,"vpc":[]}}`:             false,
		`{"listvpcsresponse":{"message":"try later"}}`:          false,
		`{"listvpcofferingsresponse":{}}`:                       false,
		`{"listzonesresponse":{"count":1,"zone":[{"id":"z"}]}}`: false,
		`{"errorresponse":{}}`:                                  false,
		`{"response":{}}`:                                       false,
	} {
		client := stub(t, api.Config{}, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, reply) })
		_, err := client.Networks.VPC(t.Context(), "", "00000000-0000-0000-0000-000000000000")
		expect(t, fmt.Sprintf("%s, with the error %v, means gone", reply, err), api.IsNotFound(err), gone)
		expect(t, reply+" failed", err != nil, true)
	}
}

func TestAnOddListingFailsALegacyRead(t *testing.T) {
	for _, reply := range []string{`{"listzonesresponse":{"count":1}}`, `{"listpodsresponse":{}}`} {
		client := stub(t, api.Config{}, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, reply) })
		_, count, _ := client.api.WaitingClient(t.Context(), map[string]api.Effect{"listZones": api.Reads}).Zone.GetZoneByID("z")
		expect(t, "the count of "+reply, count, -1)
	}
}

func TestAnEmptyPageEndsAListingOnlyIfItHasShrunk(t *testing.T) {
	for name, c := range map[string]struct {
		page, body string
		rows       int
	}{
		"in the middle":                {page: "2", body: `{"count":6}`},
		"in the middle, with no count": {page: "2", body: `{}`},
		"at the end":                   {page: "3", body: `{"count":6}`},
		"at the end, with no count":    {page: "3", body: `{}`},
		"past the new end":             {page: "3", body: `{"count":4}`, rows: 4},
	} {
		client := stub(t, api.Config{}, func(w http.ResponseWriter, r *http.Request) {
			body := fmt.Sprintf(`{"count":6,"zone":[{"id":"a%[1]s"},{"id":"b%[1]s"}]}`, r.FormValue("page"))
			if r.FormValue("page") == c.page {
				body = c.body
			}
			fmt.Fprintf(w, `{"listzonesresponse":%s}`, body)
		})
		zones, err := api.List[cloudstack.Zone](t.Context(), client.api, api.Read(api.SDK.Zone.ListZones, &cloudstack.ListZonesParams{}))
		expect(t, name+": rows", len(zones), c.rows)
		expect(t, name+": failed", err != nil, c.rows == 0)
	}
}

func TestAFailedJobRevealsNoSecret(t *testing.T) {
	const password, script = "hunter2 & more", "#!/bin/sh\nexport TOKEN=s3cr3t-t0ken\n"
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := io.WriteString(packer, script)
	must(t, errors.Join(err, packer.Close()))
	for _, data := range []string{script, packed.String()} {
		encoded := base64.StdEncoding.EncodeToString([]byte(data))
		client := stub(t, api.Config{}, func(w http.ResponseWriter, r *http.Request) {
			if command := strings.ToLower(r.FormValue("command")); command != "queryasyncjobresult" {
				fmt.Fprintf(w, `{"%sresponse":{"id":"i","jobid":"j"}}`, command)
				return
			}
			fmt.Fprintf(w, `{"queryasyncjobresultresponse":{"jobstatus":2,"jobresult":{"errorcode":530,"errortext":%q}}}`,
				"the router refused "+password+", "+encoded+" and "+script+" near export TOKEN=s3cr3t-t0ken")
		})
		d := &instance.Deployment{}
		d.SetPassword(password)
		d.SetUserdata(encoded)
		creation, err := client.Instances.DeployInstance(t.Context(), d)
		must(t, err)
		_, deployErr := creation.Wait(t.Context())
		// A start hands the router what earlier requests have stored.
		_, startErr := client.Instances.StartInstance(t.Context(), &cloudstack.VirtualMachine{}, instance.Placement{})
		legacy := client.api.WaitingClient(t.Context(), nil).VirtualMachine
		_, legacyErr := legacy.StartVirtualMachine(legacy.NewStartVirtualMachineParams("i"))
		for _, err := range []error{deployErr, startErr, legacyErr} {
			says(t, err, "the router refused")
			for _, secret := range []string{"hunter2", "s3cr3t", encoded[:24]} {
				if strings.Contains(err.Error(), secret) {
					t.Errorf("%q appears in: %v", secret, err)
				}
			}
		}
	}
}

// slowServer answers a listing at once, and anything else after a delay.
type slowServer time.Duration

func (s slowServer) RoundTrip(r *http.Request) (*http.Response, error) {
	reply := `{"listnetworksresponse":{}}`
	if r.Method == http.MethodPost {
		reply = `{"createnetworkresponse":{"network":{"id":"n"}}}`
		select {
		case <-time.After(time.Duration(s)):
		case <-r.Context().Done():
			return nil, r.Context().Err()
		}
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(reply))}, nil
}

func TestTheTimeoutGovernsASynchronousReply(t *testing.T) {
	for name, c := range map[string]struct {
		resource, provider time.Duration
		succeeds           bool
	}{
		"the resource's":            {10 * time.Minute, time.Minute, true},
		"the provider's":            {0, 15 * time.Minute, true},
		"the resource's, too short": {50 * time.Second, 15 * time.Minute, false},
		"the provider's, too short": {0, 65 * time.Second, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			connection, err := api.New(api.Config{URL: "http://cloud.invalid" + apiPath, JobTimeout: c.provider})
			must(t, err)
			connection.SendThrough(slowServer(70 * time.Second))
			ctx := t.Context()
			if c.resource > 0 {
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, c.resource)
				defer cancel()
			}
			_, err = service.New(connection).Networks.CreateNetwork(ctx, &cloudstack.CreateNetworkParams{})
			expect(t, fmt.Sprintf("%s, with the error %v, succeeded", name, err), err == nil, c.succeeds)
			expect(t, name+" timed out", errors.Is(err, api.ErrTimeout), !c.succeeds)
		})
	}
}
