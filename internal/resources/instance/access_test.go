package instance_test

import (
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// passworded returns a workspace, the arguments of an instance with a password, and a way to learn the one that its guest gets.
func passworded(t *testing.T) (cloud *acctest.Cloud, arguments []string, guestPassword func() string) {
	cloud = served(t, simulator.Options{}).Needs("4.19")
	block, _ := pem.Decode([]byte(acctest.One[struct{ PrivateKey string }](cloud, "createSSHKeyPair", "name", "rsa").PrivateKey))
	key, err := x509.ParsePKCS1PrivateKey(block.Bytes)
	acctest.Equal(cloud, "key error", err, nil)
	return cloud, []string{`template = "Password template"`, `keypair = "rsa"`, `password_wo = "sesame"`}, func() string {
		vm := acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines", "name", "web")
		if vm.State != "Running" {
			cloud.Do("startVirtualMachine", "id", vm.Id)
		}
		encrypted := acctest.One[struct{ EncryptedPassword []byte }](cloud, "getVMPassword", "id", vm.Id).EncryptedPassword
		password, err := rsa.DecryptPKCS1v15(nil, key, encrypted) //nolint:staticcheck // The server's padding.
		acctest.Equal(cloud, "decryption error", err, nil)
		return string(password)
	}
}

func TestThePasswordReachesTheGuest(t *testing.T) {
	const late = "attached just after"
	for name, c := range map[string]struct {
		argument string
		router   bool
	}{
		"data disk, new network":     {disk("a", `disk_offering = "Small"`), false},
		"data disk, running network": {disk("a", `disk_offering = "Small"`), true},
		"stopped, running network":   {`start_vm = false`, true},
	} {
		t.Run(name, func(t *testing.T) {
			cloud, arguments, guestPassword := passworded(t)
			neighbour := ""
			if c.router {
				arguments, neighbour = append(arguments, "depends_on = [cloudstack_instance.first]"), acctest.Instance("first", "front")
			}
			output := cloud.Workspace().Configure(neighbour + config(append(arguments, c.argument, "password_wo_version = 1")...)).Apply()
			acctest.Equal(cloud, "password", guestPassword(), "sesame")
			acctest.Equal(cloud, "stops", calls(cloud, "stopVirtualMachine"), 0)
			acctest.Equal(cloud, "warns of late disks", acctest.Saying(late).MatchString(output), !c.router)
		})
	}
}

func TestAPasswordThatWouldBeLostIsRefused(t *testing.T) {
	cloud, arguments, guestPassword := passworded(t)
	w := cloud.Workspace().Configure(config(append(arguments, `start_vm = false`, "password_wo_version = 1")...))
	w.Fails("apply", "password_wo ... no router")
	acctest.Equal(cloud, "deployments", calls(cloud, "deployVirtualMachine"), 0)

	w.Configure(config(arguments[0], arguments[1], `start_vm = false`)).Apply()
	w.Configure(config(append(arguments, `start_vm = false`, "password_wo_version = 1")...)).Fails("apply", "no router")
	elsewhere(cloud, "startVirtualMachine")()
	w.Apply()
	acctest.Equal(cloud, "password", guestPassword(), "sesame")
}

func TestAKeyPairsNameMayHoldAComma(t *testing.T) {
	cloud := served(t, simulator.Options{})
	names := []string{"ops, night shift", "ops,day"}
	w := cloud.Workspace()
	for _, name := range names {
		cloud.Do("createSSHKeyPair", "name", name)
		w.Configure(config("keypair = " + quoted(name))).Apply()
		acctest.Equal(cloud, "key pair", held(cloud).Keypairs, name)
		w.PlansEmpty()
	}
	whileStopped(cloud, "resetSSHKeyForVirtualMachine", "keypair", names[0])()
	imported := cloud.Workspace().Configure(importOf(held(cloud).Id) + machine("keypair = "+quoted(names[0]), "network_id = null", "expunge = false"))
	imported.Applies("1 imported, 0 added, 0 changed")
}

func importOf(id string) string { return fmt.Sprintf("import {\nto = %s\nid = %q\n}\n", web, id) }
