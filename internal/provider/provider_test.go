package provider_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/legacy"
)

func TestMain(m *testing.M) { acctest.Main(m) }

const (
	native = `
resource "cloudstack_user_data" "boot" {
  name     = "boot"
  userdata = "#!/bin/sh"
}
`
	legacyType = `
resource "cloudstack_project" "team" {
  name        = "team"
  displaytext = "team"
}
`
)

// sentBack is a cloud on which 0.6.0's code serves legacyType, and one of the types that it wrote on the Framework.
func sentBack(t *testing.T, options simulator.Options) *acctest.Cloud {
	t.Helper()
	cloud := acctest.New(t, options)
	cloud.Env[legacy.Variable] = "cloudstack_project,cloudstack_service_offering_unconstrained"
	return cloud
}

func configured(arguments ...string) string {
	return "provider \"cloudstack\" {\n" + strings.Join(arguments, "\n") + "\n}\n"
}

func TestTLSIsVerifiedForNativeAndLegacyTypes(t *testing.T) {
	cloud := sentBack(t, simulator.Options{TLS: true})
	w := cloud.Workspace()
	for _, types := range []string{native, legacyType} {
		w.Configure(types).Fails("apply", "is not trusted", "`ca_file`", "`insecure = true`")
	}
	w.Write("ca.pem", string(cloud.CertificatePEM()))
	w.Configure(configured(`ca_file = "main.tf"`)+native).Fails("plan", "holds no certificate")
	w.Configure(configured(`ca_file = "ca.pem"`) + native + legacyType).Apply()

	w.Configure(native + legacyType)
	for _, variable := range []string{"CLOUDSTACK_CA_FILE=ca.pem", "CLOUDSTACK_INSECURE=1"} {
		through := *w
		through.Env = append([]string{variable}, w.Env...)
		through.PlansEmpty()
	}
}

func TestConnectionMistakesAreNamed(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	w := cloud.Workspace()
	for arguments, message := range map[string]string{
		fmt.Sprintf("api_url = %q", strings.TrimSuffix(cloud.URL(), "/client/api")):   "`api_url` lacks the API's path, which normally is /client/api",
		fmt.Sprintf("api_url = %q", strings.Replace(cloud.URL(), "http", "https", 1)): "speaks plain HTTP",
		`api_url = "cloud.example.com"`:                                               "must be an http or https URL",
		`secret_key = "wrong"`:                                                        "Check `api_key` and `secret_key`",
		`profile = "work"`:                                                            "`profile` needs `config`",
		`config = "absent"`:                                                           "cannot read `config`",
		"config = \"a\"\napi_key = \"key\"":                                           "cannot be specified when",
	} {
		w.Configure(configured(arguments)+native).Fails("apply", message)
	}
	cloud.Env["CLOUDSTACK_TIMEOUT"] = "15m"
	w.Configure(native).Fails("plan", "CLOUDSTACK_TIMEOUT must be a number of seconds")
	cloud.Env["CLOUDSTACK_API_KEY"] = ""
	w.Fails("plan", "set `api_key` (CLOUDSTACK_API_KEY)")
}

func TestCloudMonkeyFileWinsOverTheEnvironment(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	w, user := cloud.Workspace(), cloud.Keys(simulator.User)
	w.Write("cmk", fmt.Sprintf("[work]\r\nurl = %s\r\napikey = %s\r\nsecretkey = %s\r\n", cloud.URL(), user.APIKey, user.SecretKey))
	w.Configure(configured(`config = "cmk"`) + native).Apply()
	acctest.Equal(cloud, "the user's own", count(cloud.As(simulator.User), "listUserData"), 1)
}

func TestKeysThatAreUnknownUntilApply(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).Needs("4.20")
	cloud.Workspace().Configure(fmt.Sprintf("resource \"terraform_data\" \"url\" { input = %q }\n", cloud.URL()) +
		configured("api_url = terraform_data.url.output") + acctest.Network("front", "10.1.1.0/24") +
		acctest.Instance("web", "front", "delete_protection = true")).Apply()
	acctest.Equal(cloud, "protected", acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines").Deleteprotection, true)
}

func TestLegacyTypesLifeCycle(t *testing.T) {
	cloud := sentBack(t, simulator.Options{})
	cloud.Inject(simulator.Fault{Match: simulator.Command("createProject"), Code: 429, Text: "please retry after 10 ms", Times: 2})
	cloud.ListedBy("cloudstack_project", "listProjects", "id")
	cloud.Test(resource.TestStep{Config: legacyType, Check: acctest.Then(func() {
		acctest.Equal(cloud, "ID", cloud.ID("cloudstack_project.team"), cloud.IDOf("listProjects", "team"))
	})})
}

func TestLegacyTypesRevealNoSecret(t *testing.T) {
	cloud := sentBack(t, simulator.Options{})
	cloud.Inject(simulator.Fault{Handler: func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprintf(w, "<html><body>Blocked: %s %s</body></html>", r.URL, r.PostForm.Encode())
	}})
	w := cloud.Workspace()
	w.Env = append(w.Env, "TF_LOG=DEBUG", "TF_LOG_PATH="+filepath.Join(w.Dir, "debug.log"))
	output := w.Configure(legacyType+`
resource "cloudstack_service_offering_unconstrained" "open" {
  name         = "open"
  display_text = "open"
}
`).Fails("apply", "createProject ... HTTP 403", "createServiceOffering ... HTTP 403") + w.Read("debug.log")
	acctest.Equal(cloud, "requests are logged", strings.Contains(output, "command=createProject"), true)
	for _, call := range cloud.Calls() {
		for _, name := range []string{"apiKey", "signature"} {
			acctest.Equal(cloud, name+" appears", strings.Contains(output, call.Params.Get(name)), false)
		}
	}
}
