package compute_test

import (
	"crypto/ed25519"
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"golang.org/x/crypto/ssh"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

const (
	own       = "cloudstack_ssh_keypair.own"
	generated = "cloudstack_ssh_keypair.generated"
	spread    = "cloudstack_affinity_group.spread"
	inProject = `project = "` + acctest.Project + `"`
)

type key struct{ text, fingerprint string }

func newKey(t *testing.T) key {
	t.Helper()
	public, _, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := ssh.NewPublicKey(public)
	if err != nil {
		t.Fatal(err)
	}
	return key{strings.TrimSpace(string(ssh.MarshalAuthorizedKey(parsed))), ssh.FingerprintLegacyMD5(parsed)}
}

func (k key) argument(suffix string) string { return fmt.Sprintf("public_key = %q", k.text+suffix) }

func pair(label, name string, arguments ...string) string {
	return fmt.Sprintf("resource \"cloudstack_ssh_keypair\" %q {\nname = %q\n%s\n}\n", label, name, strings.Join(arguments, "\n"))
}

func group(label string, arguments ...string) string {
	return fmt.Sprintf("resource \"cloudstack_affinity_group\" %[1]q {\nname = %[1]q\ntype = \"host anti-affinity\"\n%s\n}\n",
		label, strings.Join(arguments, "\n"))
}

func TestAccessTakeOverFromRelease(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{})
	w := cloud.Workspace().Configure(pair("own", "own", newKey(t).argument(" me@example.com\n")) + pair("generated", "own", inProject) +
		pair("blank", "blank", `public_key = ""`, `project = ""`) + group("spread") + group("shared", inProject, `description = ""`))
	w.Legacy().Apply()
	w.PlansEmpty()
	w.Destroy()
}

func TestImportsFindTheProjectAndReplaceNothing(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{}).As(simulator.User)
	project, public := cloud.IDOf("listProjects", acctest.Project), newKey(t)
	cloud.Do("registerSSHKeyPair", "name", "own", "publickey", public.text, "projectid", project)
	cloud.Do("createSSHKeyPair", "name", "a/b")
	for _, name := range []string{"twin", "other"} {
		cloud.Do("registerSSHKeyPair", "name", name, "publickey", newKey(t).text)
		cloud.Do("registerSSHKeyPair", "name", name, "publickey", newKey(t).text, "projectid", project)
	}
	groupID := cloud.Make("createAffinityGroup", "name", "spread", "type", "host anti-affinity", "projectid", project)
	other := `id = "terraform/other"`
	if !acctest.OpenTofu() {
		other = `identity = { id = "other", project = "terraform" }`
	}
	rest := pair("slash", "a/b") + pair("twin", "twin", inProject) + pair("other", "other", inProject) + group("spread", inProject)
	for address, id := range map[string]string{
		own: `id = "own"`, "cloudstack_ssh_keypair.slash": `id = "a/b"`, "cloudstack_ssh_keypair.twin": `id = "terraform/twin"`,
		"cloudstack_ssh_keypair.other": other, spread: fmt.Sprintf("id = %q", groupID),
	} {
		rest += fmt.Sprintf("import {\nto = %s\n%s\n}\n", address, id)
	}
	w := cloud.Workspace()
	if plan := w.Configure(pair("own", "own", newKey(t).argument("")) + rest).Run("plan"); !strings.Contains(plan, own+" must be replaced") {
		t.Errorf("another public key does not replace the pair:\n%s", plan)
	}
	cloud.ResetCalls()
	w.Configure(pair("own", "own", public.argument(" me@example.com")) + rest).Apply()
	acctest.Equal(cloud, "commands", cloud.Changes(), nil)
	acctest.Equal(cloud, "the twin", w.Object("cloudstack_ssh_keypair.twin").Text("fingerprint"),
		acctest.One[cloudstack.SSHKeyPair](cloud, "listSSHKeyPairs", "name", "twin", "projectid", project).Fingerprint)
	w.PlansEmpty()
	w.Destroy()
	acctest.Equal(cloud, "pairs left in the account", len(acctest.List[cloudstack.SSHKeyPair](cloud, "listSSHKeyPairs")), 2)
}

func TestPrivateKeysAreNeitherLostNorShown(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	cloud.Inject(simulator.Fault{Match: simulator.Command("createSSHKeyPair"), Times: 1, AfterActing: true, Drop: true})
	config := pair("generated", "generated")
	w := cloud.Workspace().Configure(config)
	w.Fails("apply", "nothing proves", "private key was lost")
	cloud.Do("deleteSSHKeyPair", "name", "generated")
	w.Apply()
	if !strings.Contains(w.Object(generated).Text("private_key"), "PRIVATE KEY") {
		t.Error("the next apply did not bring a private key")
	}
	w.Configure(config+`output "key" { value = `+generated+".private_key }\n").Fails("plan", "sensitive")
	w.Configure(pair("own", "own", `public_key = "~/.ssh/id_rsa.pub"`)).Fails("validate", "use file()")
}

func TestProvidersProjectAppliesOnlyAtCreation(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{}).As(simulator.User)
	cloud.Inject(simulator.Fault{Match: simulator.Command("createAffinityGroup", "registerSSHKeyPair"), Times: 2, Drop: true})
	config := pair("own", "own", newKey(t).argument("")) + group("spread")
	w := cloud.Workspace().Configure("provider \"cloudstack\" {\n" + inProject + "\n}\n" + config)
	w.Apply()
	for _, command := range []string{"listSSHKeyPairs", "listAffinityGroups"} {
		acctest.Equal(cloud, command, acctest.One[struct{ Project string }](cloud, command, "projectid", "-1").Project, acctest.Project)
	}
	w.Configure(config).PlansEmpty()
}
