package image_test

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

const base = "cloudstack_template.base"

const twoScripts = `
resource "cloudstack_user_data" "one" {
  name     = "one"
  userdata = base64encode("#!/bin/one")
  params   = ["role"]
}
resource "cloudstack_user_data" "two" {
  name     = "two"
  userdata = base64encode("#!/bin/two")
}
`

func template(image string, arguments ...string) string {
	return fmt.Sprintf(`
resource "cloudstack_template" "base" {
  format     = "VHD"
  hypervisor = "Simulator"
  os_type    = "CentOS 5.6 (64-bit)"
  url        = %q
  %s
}
`, cmp.Or(os.Getenv("CLOUDSTACK_TEMPLATE_URL"), "http://images.example.com/"+image+".vhd"), strings.Join(arguments, "\n"))
}

func link(name, policy string) string {
	return fmt.Sprintf("userdata_link {\n userdata_id = cloudstack_user_data.%s.id\n userdata_policy = %s\n}", name, policy)
}

func heldTemplate(cloud *acctest.Cloud) cloudstack.Template {
	return acctest.One[cloudstack.Template](cloud, "listTemplates", "templatefilter", "self", "showunique", "true", "id", cloud.ID(base))
}

const (
	inZone    = `zone = "Sandbox-simulator"`
	inProject = `project = "terraform"`
)

func TestTemplateContract(t *testing.T) {
	type template = cloudstack.Template
	contract.Run(t, "cloudstack_template", func(s *contract.Site) contract.Spec[template] {
		base, renamed := s.Name("base"), s.Name("renamed")
		return contract.Spec[template]{
			Find: contract.Named[template](s, "listTemplates", "templatefilter", "self"),
			Facts: func(v template) []string {
				return []string{v.Name, fmt.Sprint(v.Passwordenabled), contract.Tags(v.Tags)}
			},
			Config: s.InProject() + contract.Args("format", s.TemplateFormat, "hypervisor", s.Hypervisor, "os_type", s.OSType, "url", s.TemplateURL, "zone", s.Zone),
			Create: contract.Stage{
				Config: contract.Args("name", base) + `tags = { a = "1", b = "1" }`,
				Facts:  []string{base, "false", "a=1 b=1"},
				State:  map[string]string{"is_ready": "true", "display_text": base},
			},
			Edit: contract.Stage{
				Config: contract.Args("name", renamed, "password_enabled", "true") + `tags = { a = "2" }`,
				Facts:  []string{renamed, "true", "a=2"},
			},
			Drift:   func(v template) { s.Do("updateTemplate", "id", v.Id, "name", s.Name("drifted")) },
			Delete:  func(v template) { s.Do("deleteTemplate", "id", v.Id) },
			Samples: templateSamples(s),
		}
	}, contract.OnEachHypervisor())
}

func TestFeaturedTemplateContract(t *testing.T) {
	type template = cloudstack.Template
	contract.Run(t, "cloudstack_template", func(s *contract.Site) contract.Spec[template] {
		return contract.Spec[template]{
			Find:  contract.Named[template](s, "listTemplates", "templatefilter", "self"),
			Facts: func(v template) []string { return []string{fmt.Sprint(v.Ispublic), fmt.Sprint(v.Isfeatured)} },
			Config: contract.Args("name", s.Name("base"), "format", s.TemplateFormat, "hypervisor", s.Hypervisor,
				"os_type", s.OSType, "url", s.TemplateURL, "zone", s.Zone),
			Create: contract.Stage{Facts: []string{"false", "false"}},
			Edit:   contract.Stage{Config: contract.Args("is_public", "true", "is_featured", "true"), Facts: []string{"true", "true"}},
			Drift:  func(v template) { s.Do("updateTemplatePermissions", "id", v.Id, "isfeatured", "false") },
			Delete: func(v template) { s.Do("deleteTemplate", "id", v.Id) },
		}
	}, contract.Without(contract.Project, "a featured template is for everyone"),
		contract.Without(contract.TakeOver, "it starts as TestTemplateContract does"),
		contract.Without(contract.Exploration, "TestTemplateContract has the samples"))
}

func TestTemplateLinksUserData(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	linked := func(block string) string { return twoScripts + template("base", `name = "base"`, block) }
	holds := func(name, policy string) resource.TestCheckFunc {
		return acctest.Then(func() {
			held := heldTemplate(cloud)
			acctest.Equal(cloud, "link", []string{held.Userdataname, held.Userdatapolicy}, []string{name, policy})
			acctest.Equal(cloud, "name in state", cloud.Attribute(base, "userdata_link.0.userdata_name"), name)
		})
	}
	cloud.Test(
		resource.TestStep{Config: linked(link("one", "null")), Check: holds("one", "ALLOWOVERRIDE")},
		resource.TestStep{Config: linked(link("two", `"append"`)), ConfigPlanChecks: acctest.InPlace(base), Check: holds("two", "APPEND")},
		resource.TestStep{
			PreConfig: func() {
				cloud.Do("linkUserDataToTemplate", "templateid", cloud.ID(base), "userdataid", cloud.ID("cloudstack_user_data.two"), "userdatapolicy", "DENYOVERRIDE")
			},
			Config: linked(link("two", `"APPEND"`)), ConfigPlanChecks: acctest.InPlace(base), Check: holds("two", "APPEND"),
		},
		resource.TestStep{Config: linked(""), ConfigPlanChecks: acctest.InPlace(base), Check: holds("", "")},
	)
}

func TestTemplateDownloadFailureIsReportedAndKeptInState(t *testing.T) {
	acctest.SimulatorOnly(t, "it needs a download that fails")
	cloud := acctest.New(t, simulator.Options{})
	w := cloud.Workspace().Configure(template("missing", inZone, `name = "base"`))
	w.Fails("apply", "HTTP Server returned 404")
	acctest.Equal(cloud, "status", w.Object(base).Status, "tainted")
	w.Configure(template("found", inZone, `name = "base"`)).Apply()
	acctest.One[cloudstack.Template](cloud, "listTemplates", "templatefilter", "self", "name", "base")
}

func TestTemplateRefusesWhatTheServerWouldIgnore(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{Version: "4.18.0.0"}).As(simulator.User)
	cloud.Workspace().Configure(template("base", inZone, `name = "base"`, `for_cks = true`)).Fails("plan", "needs CloudStack 4.21")
}

func TestAnImageThatIsStillDownloadingIsAwaitedAndDeleted(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	cloud.ServeInProcess()
	w := cloud.Workspace().Configure(template("base", inZone, `name = "base"`) + iso("drivers", inZone))
	w.Apply()
	for _, command := range []string{"deleteTemplate", "deleteIso"} {
		cloud.Inject(simulator.Fault{Match: simulator.Command(command), Times: 1, JobCode: 530, JobText: "name one that is not currently being downloaded"})
	}
	w.Destroy()
	left := append(acctest.List[api.Named](cloud, "listTemplates", "templatefilter", "self"), acctest.List[api.Named](cloud, "listIsos", "isofilter", "self")...)
	acctest.Equal(cloud, "left", left, nil)
}

// The two releases word the refusal differently, and on the older the link of a deleted template still counts.
func TestALinkedTemplateInUseKeepsItsLinkAndIsThenDestroyedWithItsUserData(t *testing.T) {
	for _, release := range []string{"4.18.2.5", "4.22.1.0"} {
		t.Run(release, func(t *testing.T) {
			cloud := acctest.New(t, simulator.Options{Version: release, Settings: simulator.On(simulator.UsersMayExpunge)}).As(simulator.User)
			cloud.ServeInProcess()
			w := cloud.Workspace().Configure(twoScripts + template("base", inZone, `name = "base"`, link("two", `"APPEND"`)))
			w.Apply()
			o, id := acctest.Owner{Cloud: cloud}, w.Object(base).Text("id")
			vm := o.CreateInZone("deployVirtualMachine", "name", "web", "templateid", id, "networkids", o.Network("lan", "10.1.1.1", "255.255.255.0"),
				"serviceofferingid", cloud.IDOf("listServiceOfferings", simulator.SmallOffering), "startvm", "false")
			w.Fails("destroy", "With `create_before_destroy`, its instances move")
			held := acctest.One[cloudstack.Template](cloud, "listTemplates", "templatefilter", "self", "id", id)
			acctest.Equal(cloud, "link", []string{held.Userdataname, held.Userdatapolicy}, []string{"two", "APPEND"})

			cloud.Do("destroyVirtualMachine", "id", vm, "expunge", "true")
			w.Destroy()
			acctest.Equal(cloud, "user data left", acctest.List[api.Named](cloud, "listUserData"), nil)
		})
	}
}

func TestImageTypesTakeOverFromRelease(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	config := twoScripts + template("base", inZone, `name = "base"`, `tags = { a = "1" }`, link("one", `"APPEND"`))
	cloud.Test(cloud.Legacy(config), acctest.Unchanged(config))
}

// The inventory's template has no URL, like any made from a volume.
func TestTemplateWithoutURLIsAdoptedButNotRegistered(t *testing.T) {
	acctest.SimulatorOnly(t, "it adopts the built-in template, which on a real server has a URL")
	cloud := acctest.Alone(t, simulator.Options{})
	held := acctest.One[cloudstack.Template](cloud, "listTemplates", "templatefilter", "featured", "showunique", "true", "name", acctest.Template)
	acctest.Equal(cloud, "URL", held.Url, "")
	w := cloud.Workspace().Configure(fmt.Sprintf("import {\n to = cloudstack_template.a\n id = %q\n}", held.Id))
	w.Run("plan", "-generate-config-out=generated.tf")
	cloud.Workspace().Configure(w.Read("generated.tf")).Fails("plan", "`url` must be set")
	w.Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "changes", cloud.Changes(), nil)
}

// playing has the simulator play a release, and lets a live cloud be of any.
func playing(release string) string {
	if acctest.Live() {
		return ""
	}
	return release
}
