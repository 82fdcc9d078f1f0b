package ephemeral_test

import (
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// received hands a value to a provisioner, which is the one place from which a secret can leave without being stored.
func received(expression string) string {
	return `resource "terraform_data" "consumer" {
  provisioner "local-exec" {
    command     = "printf %s \"$SECRET\" > received"
    environment = { SECRET = ` + expression + ` }
  }
}
`
}

func keepsOutOfState(cloud *acctest.Cloud, w *acctest.Workspace, secret string) {
	acctest.Equal(cloud, "the secret is empty", secret == "", false)
	acctest.Equal(cloud, "what the configuration received", w.Read("received"), secret)
	acctest.Equal(cloud, "the secret is in state", strings.Contains(w.Read(acctest.StateFile), secret), false)
	w.PlansEmpty()
}

func TestABucketsSecretCanStayOutOfState(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).Needs("4.19").As(simulator.User)
	cloud.Offered("listObjectStoragePools", simulator.ObjectStore)
	w := cloud.Workspace().Configure(acctest.Block("bucket.it", `name = "ephemeral-keys"`, "quota = 1", "store_secret_key = false") +
		`ephemeral "cloudstack_bucket_keys" "it" { bucket_id = cloudstack_bucket.it.id }` + "\n" + received("ephemeral.cloudstack_bucket_keys.it.secret_key"))
	w.Apply()
	keepsOutOfState(cloud, w, acctest.One[cloudstack.Bucket](cloud, "listBuckets").Usersecretkey)
}

func TestAVPNsSecretCanStayOutOfState(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	w := cloud.Workspace().Configure(acctest.Network("it", "10.1.1.0/24", "source_nat_ip = true") +
		acctest.Block("remote_access_vpn.it", "ip_address_id = cloudstack_network.it.source_nat_ip_id", "store_preshared_key = false") +
		`ephemeral "cloudstack_remote_access_vpn_key" "it" { remote_access_vpn_id = cloudstack_remote_access_vpn.it.id }` + "\n" +
		received("ephemeral.cloudstack_remote_access_vpn_key.it.preshared_key"))
	w.Apply()
	keepsOutOfState(cloud, w, acctest.One[cloudstack.RemoteAccessVpn](cloud, "listRemoteAccessVpns").Presharedkey)
}
