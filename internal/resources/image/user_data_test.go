package image_test

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

const boot = "cloudstack_user_data.boot"

func userData(arguments string) string {
	return fmt.Sprintf("resource \"cloudstack_user_data\" \"boot\" {\n name = \"boot\"\n %s\n}\n", arguments)
}

func holdsUserData(cloud *acctest.Cloud, content string, scope ...string) resource.TestCheckFunc {
	return acctest.Then(func() {
		held := acctest.One[cloudstack.UserData](cloud, "listUserData", append(scope, "id", cloud.ID(boot))...)
		acctest.Equal(cloud, "content", held.Userdata, base64.StdEncoding.EncodeToString([]byte(content)))
	})
}

func TestUserDataContract(t *testing.T) {
	type userData = cloudstack.UserData
	encoded := func(content string) string { return base64.StdEncoding.EncodeToString([]byte(content)) }
	contract.Run(t, "cloudstack_user_data", func(s *contract.Site) contract.Spec[userData] {
		// An account cannot hold the same content twice. The word must not be taken for base64.
		word, config, script := "test"+rand.Text()[:8], "#cloud-config\n# "+s.Name("boot")+"\n", "#!/bin/sh\n# "+s.Name("boot")
		return contract.Spec[userData]{
			Find:   contract.Named[userData](s, "listUserData"),
			Facts:  func(u userData) []string { return []string{u.Userdata} },
			Config: contract.Args("name", s.Name("boot"), "project_id", s.ProjectID),
			Create: contract.Stage{Config: contract.Args("userdata", word), Facts: []string{encoded(word)}},
			Edit: contract.Stage{
				Config: contract.Args("userdata", config) + `params = ["b", "a"]`,
				Alike:  contract.Args("userdata", encoded(config)) + `params = ["a", "b"]`,
				Plans:  contract.Replace, Facts: []string{encoded(config)},
			},
			Legacy:  contract.Stage{Config: contract.Args("userdata", encoded(script)), Facts: []string{encoded(script)}},
			Delete:  func(u userData) { s.Do("deleteUserData", s.Scoped("id", u.Id)...) },
			Samples: userDataSamples(s),
		}
	}, contract.Without(contract.Drift, "no command edits user data"),
		contract.Without(contract.TakeOverInProject, "0.6.0 crashes on user data in a project"))
}

func TestUserDataInTheProvidersProjectAsAUser(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{}).As(simulator.User)
	projectID := cloud.IDOf("listProjects", acctest.Project)
	cloud.Test(
		resource.TestStep{
			Config: `provider "cloudstack" { project = "terraform" }` + "\n" + userData(`userdata = "#!/bin/sh"`),
			Check: resource.ComposeTestCheckFunc(
				holdsUserData(cloud, "#!/bin/sh", "projectid", projectID),
				resource.TestCheckResourceAttr(boot, "project_id", projectID),
			),
		},
		acctest.Imported(boot),
	)
}

func TestUserDataOfAnotherAccount(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	user := acctest.One[cloudstack.User](cloud.As(simulator.User), "listUsers")
	cloud.As(simulator.Admin).Test(resource.TestStep{
		Config: userData(fmt.Sprintf("userdata = \"#!/bin/sh\"\n account = %q\n domain_id = %q", user.Account, user.Domainid)),
		Check:  holdsUserData(cloud, "#!/bin/sh", "account", user.Account, "domainid", user.Domainid),
	})
}

func TestUserDataWriteOnly(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	secret := func(content string, version int) string {
		return userData(fmt.Sprintf("userdata_wo = %q\n userdata_wo_version = %d", content, version))
	}
	cloud.Test(
		resource.TestStep{Config: userData(`userdata = "#!/bin/one"`)},
		resource.TestStep{Config: secret("#!/bin/one", 1), ConfigPlanChecks: acctest.InPlace(boot), Check: resource.TestCheckNoResourceAttr(boot, "userdata")},
		acctest.Unchanged(secret("#!/bin/two", 1)),
		resource.TestStep{Config: secret("#!/bin/two", 2), Check: holdsUserData(cloud, "#!/bin/two")},
	)
}

func TestUserDataRefusesBadInput(t *testing.T) {
	w := acctest.New(t, simulator.Options{}).Workspace()
	w.Configure(`
resource "cloudstack_user_data" "none" { name = "none" }
resource "cloudstack_user_data" "large" {
  name     = "large"
  userdata = format("#%800000s", "")
  params   = ["a,b"]
}`).Fails("validate", "`userdata` or `userdata_wo` must be set", "past the API's limit", "holds a comma")
	w.Configure(`
resource "cloudstack_user_data" "it" {
  name     = "it"
  userdata = "#!/bin/sh"
  account  = "someone"
}`).Fails("plan", "`account` needs `domain_id`")
}

func TestAUserIsToldWhatKeepsItsUserDataFromBeingDeleted(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	cloud.ServeInProcess()
	w := cloud.Workspace().Configure(userData(`userdata = "#!/bin/sh"`))
	w.Apply()
	o := acctest.Owner{Cloud: cloud}
	o.Instance("web", o.Network("lan", "10.1.1.1", "255.255.255.0"), "userdataid", w.Object(boot).Text("id"), "startvm", "false")
	w.Fails("destroy", `It is used by instance "web" ... set `+"`create_before_destroy`")
}
