package api_test

import (
	"net/http"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

func TestADeclaredSecretIsInNoError(t *testing.T) {
	const quote = `"errorcode":431,"errortext":"bad options open sesame, sent as open+sesame"`
	for name, reply := range map[string]string{"a refusal": quote, "a failed job": `"jobid":"j"`} {
		connection := answeredBy(t, func(command string) (int, string) {
			if command == "queryAsyncJobResult" {
				return http.StatusOK, `{"queryasyncjobresultresponse":{"jobstatus":2,"jobresult":{` + quote + `}}}`
			}
			return http.StatusOK, `{"addimagestoreresponse":{` + reply + `}}`
		})
		connection.Hide("open sesame", "")
		says(t, connection.Do(t.Context(), api.Write(api.SDK.ImageStore.AddImageStore, &cloudstack.AddImageStoreParams{})), "bad options (hidden), sent as (hidden)")
		expect(t, "other text after "+name, connection.Redact("tried open sesame"), "tried (hidden)")
	}
}
