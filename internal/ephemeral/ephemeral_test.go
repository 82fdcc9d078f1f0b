package ephemeral_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"encoding/pem"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"golang.org/x/crypto/ssh"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// deploy makes an instance that has a password, and returns it with its private key.
func deploy(cloud *acctest.Cloud) (vm cloudstack.VirtualMachine, privateKey string) {
	privateKey = acctest.One[struct{ PrivateKey string }](cloud, "createSSHKeyPair", "name", "login").PrivateKey
	return acctest.One[cloudstack.VirtualMachine](cloud, "deployVirtualMachine", "keypair", "login",
		"zoneid", cloud.IDOf("listZones", acctest.Zone), "serviceofferingid", cloud.IDOf("listServiceOfferings", "Small Instance"),
		"templateid", cloud.IDOf("listTemplates", simulator.PasswordTemplate, "templatefilter", "executable", "showunique", "true")), privateKey
}

func password(label, machineID, privateKey string) string {
	return fmt.Sprintf("ephemeral \"cloudstack_instance_password\" %q {\nvirtual_machine_id = %q\nprivate_key = %s\n}\n", label, machineID, privateKey)
}

// The provisioner is the one place from which a secret can leave without being stored.
const consumer = `
variable "key" {
  type      = string
  ephemeral = true
}
ephemeral "cloudstack_user_keys" "caller" {}
resource "terraform_data" "consumer" {
  provisioner "local-exec" {
    command = "printf %s \"$SECRETS\" > received"
    environment = {
      SECRETS = join(" ", [
        ephemeral.cloudstack_instance_password.web.password,
        ephemeral.cloudstack_user_keys.caller.api_key, ephemeral.cloudstack_user_keys.caller.secret_key,
        ephemeral.cloudstack_user_keys.other.api_key, ephemeral.cloudstack_user_keys.other.secret_key,
      ])
    }
  }
}
`

func TestSecretsStayOutOfStatePlanAndLogForTheirLifeCycle(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	vm, privateKey := deploy(cloud)
	otherID := acctest.One[cloudstack.User](cloud.As(simulator.User), "listUsers").Id
	w := cloud.As(simulator.Admin).Workspace().Configure(consumer + password("web", vm.Id, "var.key") +
		fmt.Sprintf("ephemeral \"cloudstack_user_keys\" \"other\" {\nuser_id = %q\n}\n", otherID))
	w.Env = append(w.Env, "TF_VAR_key="+privateKey, "TF_LOG=trace", "TF_LOG_PATH="+filepath.Join(w.Dir, "debug.log"))
	places := map[string]string{"the plan's output": w.Run("plan", "-out=saved")}
	places["the saved plan"] = w.Run("show", "-json", "saved")
	places["the apply's output"] = w.Run("apply", "saved")
	places["the state"], places["the log"] = w.Read("terraform.tfstate"), w.Read("debug.log")

	admin, user := cloud.Keys(simulator.Admin), cloud.Keys(simulator.User)
	secrets := []string{vm.Password, admin.APIKey, admin.SecretKey, user.APIKey, user.SecretKey}
	acctest.Equal(cloud, "what the configuration received", strings.Fields(w.Read("received")), secrets)
	if !strings.Contains(places["the log"], "getVMPassword") {
		t.Error("the log lacks the provider's calls, so searching it proves nothing")
	}
	for place, text := range places {
		for _, secret := range append(secrets, strings.Split(privateKey, "\n")[1]) {
			if strings.Contains(text, secret) {
				t.Errorf("%s holds the secret %q", place, secret)
			}
		}
	}
}

func TestPasswordExplainsAnUnfitKey(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	vm, _ := deploy(cloud)
	quoted := func(block *pem.Block, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		return fmt.Sprintf("%q", pem.EncodeToMemory(block))
	}
	stranger, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	elliptic := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	w := cloud.Workspace()
	w.Configure(password("a", vm.Id, quoted(ssh.MarshalPrivateKey(stranger, "")))).Fails("plan", "does not decrypt the password")
	w.Configure(password("a", vm.Id, `"id_rsa"`)+password("b", vm.Id, quoted(ssh.MarshalPrivateKey(elliptic, "")))+
		password("c", vm.Id, quoted(ssh.MarshalPrivateKeyWithPassphrase(stranger, "", []byte("words"))))).
		Fails("validate", "use file()", "not an RSA key", "has a passphrase")
}
