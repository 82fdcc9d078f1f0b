package instance_test

import (
	"encoding/base64"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
)

func TestAnAddressThatWentToAnotherNetworkWithinASecondIsNotReleased(t *testing.T) {
	cloud := simulated(t)
	w := cloud.Workspace().Configure(front + machine(`start_vm = false`, `associate_public_ip_address = true`))
	w.Apply()
	held := func() cloudstack.PublicIpAddress {
		return acctest.One[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", "id", w.Object(web).Text("public_ip_id"))
	}
	ours, other := held(), acctest.Owner{Cloud: cloud}.Network("other", "10.9.9.1", "255.255.255.0")
	cloud.Do("associateIpAddress", "networkid", other)
	cloud.Do("disassociateIpAddress", "id", ours.Id)
	cloud.Do("associateIpAddress", "networkid", other, "ipaddress", ours.Ipaddress)
	w.Write("terraform.tfstate", replaceInPrivate(t, w.Read("terraform.tfstate"), ours.Allocated, held().Allocated))
	w.Destroy()
	acctest.Equal(cloud, "its network", acctest.One[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", "id", ours.Id).Associatednetworkid, other)
}

// replaceInPrivate edits the values of the private state in a state file.
func replaceInPrivate(t *testing.T, state, old, now string) string {
	t.Helper()
	for _, found := range regexp.MustCompile(`"private": ?("[^"]+")`).FindAllStringSubmatch(state, -1) {
		var encoded []byte
		var keys map[string][]byte
		if json.Unmarshal([]byte(found[1]), &encoded) != nil || json.Unmarshal(encoded, &keys) != nil {
			t.Fatalf("cannot decode the private state %s", found[1])
		}
		for key, value := range keys {
			keys[key] = []byte(strings.ReplaceAll(string(value), old, now))
		}
		edited, err := json.Marshal(keys)
		if err != nil {
			t.Fatal(err)
		}
		state = strings.Replace(state, found[1], `"`+base64.StdEncoding.EncodeToString(edited)+`"`, 1)
	}
	return state
}
