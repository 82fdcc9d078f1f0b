package instance_test

import (
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/userdata"
)

func holdsUserData(cloud *acctest.Cloud, content string) func() {
	return func() { acctest.Equal(cloud, "user data", heldUserData(cloud), content) }
}

func heldVariables(cloud *acctest.Cloud) map[string]string {
	variables, _ := userdata.ParseVariables(held(cloud).Userdatadetails)
	return variables
}

func TestUserDataLifeCycle(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	script := "#!/bin/sh\n" + strings.Repeat("echo grüezi ~*\n", 500)
	var wrapped strings.Builder
	for text := encoded(script); text != ""; text = text[min(76, len(text)):] {
		wrapped.WriteString(text[:min(76, len(text))] + "\r\n")
	}
	hashed := acctest.RequiredProviders + config("user_data = "+quoted(script)) +
		fmt.Sprintf("output \"hash\" { value = provider::cloudstack::user_data_hash(%q) }", encoded(script))
	hash := fmt.Sprintf("%x", sha1.Sum([]byte(script)))
	cloud.Test(
		resource.TestStep{Config: hashed, Check: resource.ComposeTestCheckFunc(
			acctest.Then(holdsUserData(cloud, script)), resource.TestCheckResourceAttr(web, "user_data_hash", hash), resource.TestCheckOutput("hash", hash))},
		acctest.Unchanged(strings.Replace(hashed, quoted(script), quoted(wrapped.String()), 1)),
		acctest.Imported(web, "user_data", "expunge"),
		edited(cloud, config("user_data_base64 = "+quoted(encoded(script))), 0, holdsUserData(cloud, script)),
		edited(cloud, config(`user_data_base64 = "AP8A/w=="`), 1, holdsUserData(cloud, "\x00\xff\x00\xff")),
		acctest.Imported(web, "user_data", "expunge"),
		edited(cloud, config(`user_data = "test"`), 1, holdsUserData(cloud, "test")),
		mended(cloud, elsewhere(cloud, "updateVirtualMachine", "userdata", encoded("#!/bin/other")), config(`user_data = "test"`), 1, holdsUserData(cloud, "test")),
		edited(cloud, config(), 1, holdsUserData(cloud, "")),
	)
}

func TestUserDataReplaceOnChange(t *testing.T) {
	cloud := simulated(t)
	with := func(content string) string {
		return config(`user_data_replace_on_change = true`, "user_data = "+quoted(content))
	}
	cloud.Test(
		created(with("#!/bin/one"), holdsUserData(cloud, "#!/bin/one")),
		acctest.Unchanged(with(encoded("#!/bin/one"))),
		replaced(with("#!/bin/two"), holdsUserData(cloud, "#!/bin/two")),
		mended(cloud, elsewhere(cloud, "updateVirtualMachine", "userdata", encoded("#!/bin/other")), with("#!/bin/two"), 1, holdsUserData(cloud, "#!/bin/two")),
	)
}

const registered = `
resource "cloudstack_user_data" "boot" {
  name     = "boot"
  userdata = base64encode("#cloud-config\nhostname: x\n")
  params   = ["a", "b"]
}
`

func TestRegisteredUserDataWithVariables(t *testing.T) {
	cloud := simulated(t)
	with := func(b string) string {
		return registered + config(`userdata_id = cloudstack_user_data.boot.id`, fmt.Sprintf(`userdata_details = { a = "1", b = %q }`, b))
	}
	holds := func(b string) func() {
		return func() {
			holdsUserData(cloud, "#cloud-config\nhostname: x\n")()
			acctest.Equal(cloud, "variables", heldVariables(cloud), map[string]string{"a": "1", "b": b})
		}
	}
	cloud.Test(
		created(with("2"), holds("2")),
		acctest.Imported(web, "user_data", "expunge"),
		edited(cloud, with("x = y"), 1, holds("x = y")),
		mended(cloud, elsewhere(cloud, "updateVirtualMachine", "userdata", encoded("#!/bin/other")), with("x = y"), 1, holds("x = y")),
		edited(cloud, registered+config(`user_data = "#!/bin/own"`), 1, func() { acctest.Equal(cloud, "ID", held(cloud).Userdataid, "") }),
	)
}

func linkedTemplate(policy string) string {
	return registered + fmt.Sprintf(`
resource "cloudstack_template" "base" {
  name       = "base"
  format     = "VHD"
  hypervisor = "Simulator"
  os_type    = "CentOS 5.6 (64-bit)"
  url        = "http://images.example.com/base.vhd"
  zone       = "Sandbox-simulator"
  userdata_link {
    userdata_id     = cloudstack_user_data.boot.id
    userdata_policy = %q
  }
}
`, policy)
}

var encodedPart = regexp.MustCompile(`(?m)^[A-Za-z0-9+/=\r\n]{12,}$`)

// withPartsDecoded undoes the base64 of the MIME parts in which a real server joins two contents.
func withPartsDecoded(content string) string {
	return encodedPart.ReplaceAllStringFunc(content, func(part string) string {
		decoded, _ := base64.StdEncoding.DecodeString(part)
		return string(decoded)
	})
}

func TestLinkedUserDataNeverOverwritesTheMachines(t *testing.T) {
	for policy, templateShares := range map[string]int{"ALLOWOVERRIDE": 0, "APPEND": 1} {
		t.Run(policy, func(t *testing.T) {
			cloud := simulated(t)
			with := func(policy, name string) string {
				return linkedTemplate(policy) + config(`template = cloudstack_template.base.id`, `user_data = "#!/bin/own"`, "display_name = "+quoted(name))
			}
			intact := func() {
				content := withPartsDecoded(heldUserData(cloud))
				acctest.Equal(cloud, "own and template's shares", []int{strings.Count(content, "#!/bin/own"), strings.Count(content, "hostname: x")},
					[]int{1, templateShares})
			}
			cloud.Test(
				created(with(policy, "one"), intact),
				edited(cloud, with(policy, "two"), 0, intact),
				resource.TestStep{Config: with("DENYOVERRIDE", "three"), ExpectError: acctest.Saying("would overwrite this instance's")},
				created(with(policy, "two"), intact),
			)
		})
	}
}

func TestVariablesForTheTemplatesUserData(t *testing.T) {
	cloud := simulated(t)
	with := func(arguments ...string) string {
		return linkedTemplate("DENYOVERRIDE") + config(append(arguments, `template = cloudstack_template.base.name`, `userdata_details = { a = "1", b = "2" }`)...)
	}
	cloud.Test(
		created(with(), func() {
			for _, call := range cloud.Calls() {
				if call.Command == "deployVirtualMachine" {
					acctest.Equal(cloud, "variables", []string{call.Params.Get("userdatadetails[0].a"), call.Params.Get("userdatadetails[0].b")}, []string{"1", "2"})
				}
			}
		}),
		acctest.Imported(web, "user_data", "expunge", "userdata_details"),
		edited(cloud, with(`group = "blue"`), 0, holdsUserData(cloud, "#cloud-config\nhostname: x\n")),
	)
}

func TestGETOnlyNamesItselfWhenUserDataIsTooLong(t *testing.T) {
	cloud := simulated(t)
	cloud.Env["CLOUDSTACK_HTTP_GET_ONLY"] = "true"
	w := cloud.Workspace()
	w.Configure(config(`user_data = format("#%7000s", "")`)).Fails("apply", "turn the provider's `http_get_only` off")
	w.Configure(config(`user_data = "#!/bin/short"`)).Apply()
	for _, call := range cloud.Calls() {
		acctest.Equal(cloud, call.Command+"'s method", call.Method, "GET")
	}
}
