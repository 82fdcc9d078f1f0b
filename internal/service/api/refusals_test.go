package api_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// replies answers in the network's place.
type replies func(command string) (status int, body string)

func (answer replies) RoundTrip(r *http.Request) (*http.Response, error) {
	status, body := answer(r.FormValue("command"))
	return &http.Response{StatusCode: status, Body: io.NopCloser(strings.NewReader(body))}, nil
}

func answeredBy(t *testing.T, answer replies) *api.Client {
	t.Helper()
	connection, err := api.New(api.Config{URL: "http://cloud.invalid" + apiPath, JobTimeout: time.Hour, MaxRetries: api.DefaultMaxRetries})
	must(t, err)
	connection.SendThrough(answer)
	return connection
}

var listZones = api.Read(api.SDK.Zone.ListZones, &cloudstack.ListZonesParams{})

// limitedTo lets so many requests through in each second, as api.throttling.max does.
func limitedTo(limit int) replies {
	var mu sync.Mutex
	var ends time.Time
	var count int
	return func(string) (int, string) {
		mu.Lock()
		defer mu.Unlock()
		if !time.Now().Before(ends) {
			ends, count = time.Now().Add(time.Second), 0
		}
		if count++; count <= limit {
			return http.StatusOK, `{"listzonesresponse":{}}`
		}
		return http.StatusTooManyRequests, fmt.Sprintf(`{"errorresponse":{"errorcode":429,"errortext":"please retry after [%d] ms."}}`,
			time.Until(ends).Milliseconds())
	}
}

func TestThrottledRequestsAllGetTheirTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		connection, started := answeredBy(t, limitedTo(2)), time.Now()
		const workers, each = 30, 10
		var group sync.WaitGroup
		for range workers {
			group.Go(func() {
				for range each {
					if err := connection.Do(t.Context(), listZones); err != nil {
						t.Error(err)
					}
				}
			})
		}
		group.Wait()
		// The clock is synctest's.
		if took, least := time.Since(started), workers*each/2*time.Second; took > least*12/10 {
			t.Errorf("the requests took %s, where the limit allows %s", took, least)
		}
	})
}

func TestAThrottleThatLetsNothingThroughIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		says(t, answeredBy(t, limitedTo(0)).Do(t.Context(), listZones), "attempts: 8")
	})
}

func TestRefusalsNameTheirLikelyCause(t *testing.T) {
	stickiness := api.Write(api.SDK.LoadBalancer.CreateLBStickinessPolicy, &cloudstack.CreateLBStickinessPolicyParams{})
	const job = `{"createLBStickinessPolicy":{"jobid":"j"}}`
	for name, c := range map[string]struct {
		status           int
		reply, result    string
		want, notWritten string
	}{
		"a key without response": {431, `{"createLBStickinessPolicy":{"errorcode":431,"errortext":"no such method"}}`, "", "no such method", "api_url"},
		"a hidden cause": {
			530, `{"errorresponse":{"errorcode":530,"errortext":"Internal error executing command"}}`, "", "only to root administrators", "restarted",
		},
		"a cancelled job":       {200, job, `"jobresultcode":530`, "the management server was restarted", "root administrators"},
		"an unsupported action": {200, job, `"jobresult":{"errorcode":432,"errortext":"does not support it"}`, "does not support it", "your role"},
	} {
		err := answeredBy(t, func(command string) (int, string) {
			if command == "queryAsyncJobResult" {
				return http.StatusOK, `{"queryasyncjobresultresponse":{"jobstatus":2,` + c.result + `}}`
			}
			return c.status, c.reply
		}).Do(t.Context(), stickiness)
		says(t, err, c.want)
		expect(t, name+" is definite", api.IsDefinite(err), true)
		expect(t, name+" is a missing command", api.IsUnavailable(err), false)
		expect(t, fmt.Sprintf("%q in %v", c.notWritten, err), strings.Contains(err.Error(), c.notWritten), false)
	}
}
