package image_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestAnISOChangesItsZonesInPlace(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	w := cloud.Workspace()
	holds := func(summary string, want ...string) {
		t.Helper()
		w.Configure(iso("tools", zones(want...))).Applies(summary)
		w.PlansEmpty()
		var held []string
		for _, row := range acctest.List[cloudstack.Template](cloud, "listIsos", "isofilter", "self", "name", "tools") {
			held = append(held, row.Zonename)
		}
		acctest.Equal(cloud, "zones", slices.Sorted(slices.Values(held)), slices.Sorted(slices.Values(want)))
	}
	holds("1 added, 0 changed, 0 destroyed", simulator.Zone, simulator.BasicZone)
	holds("0 added, 1 changed, 0 destroyed", simulator.SecurityGroupZone, simulator.BasicZone)
	other := strings.Replace(iso("tools", zones("nowhere")), "tools.iso", "other.iso", 1)
	w.Configure(other).Fails("plan", `no zone is named "nowhere"`)
	w.Configure(iso("tools", contract.Args("zone", simulator.BasicZone))).Applies("0 added, 1 changed, 0 destroyed")
	w.Destroy()
}

func TestOnlyTheListedDetailsAreManaged(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	config := func(details string) string { return template("base", `name = "base"`, inZone, details) }
	w := cloud.Workspace().Configure(config(`details = { a = "1", b = "1" }`))
	w.Apply()
	id := w.Object(base).Text("id")
	held := func() map[string]string {
		return acctest.One[cloudstack.Template](cloud, "listTemplates", "templatefilter", "self", "id", id).Details
	}
	cloud.Do("updateTemplate", "id", id, "details[0].a", "1", "details[0].b", "1", "details[0].foreign", "x")
	w.PlansEmpty()
	w.Configure(config(`details = { a = "2" }`)).Apply()
	acctest.Equal(cloud, "details", held(), map[string]string{"a": "2", "foreign": "x"})
	w.Configure(config(`details = { UEFI = "secure" }`)).Fails("plan", "takes `LEGACY` or `SECURE`")
	w.Configure(config("")).Apply()
	acctest.Equal(cloud, "details", held(), map[string]string{"foreign": "x"})
	w.Destroy()
}

func TestStateWithoutTheNewerArgumentsPlansEmptyWhateverTheServerHolds(t *testing.T) {
	acctest.SimulatorOnly(t, "it needs KVM and VMware")
	cloud := acctest.New(t, simulator.Options{})
	for name, source := range map[string][]string{
		"direct.qcow2": {"hypervisor", "KVM", "format", "QCOW2", "directdownload", "true"},
		"as-is.ova":    {"hypervisor", "VMware", "format", "OVA", "deployasis", "true"},
	} {
		url, osType := "http://images.example.com/"+name, acctest.One[cloudstack.OsType](cloud, "listOsTypes", "description", simulator.OSType).Id
		id := cloud.Make("registerTemplate", append(source, "name", "golden", "url", url, "ostypeid", osType, "zoneid", cloud.IDOf("listZones", simulator.Zone),
			"arch", "aarch64", "checksum", "{MD5}"+strings.Repeat("a", 32), "templatetag", "fast", "templatetype", "ROUTING", "requireshvm", "false",
			"sshkeyenabled", "true", "details[0].a", "1")...)
		cloud.Do("updateTemplate", "id", id, "ostypeid", osType)
		w := cloud.Workspace().Configure(golden(contract.Args(source[:4]...), contract.Args("url", url), inZone))
		w.Write(acctest.StateFile, fmt.Sprintf(`{"version": 4, "serial": 1, "lineage": "a", "resources": [{"mode": "managed", "type": "cloudstack_template",
			"name": "golden", "provider": "provider[\"%s/cloudstack/cloudstack\"]", "instances": [{"schema_version": 0, "attributes": {"id": %q, "name": "golden",
			"hypervisor": %q, "format": %q, "url": %q, "os_type": %q, "zone": %q, "is_ready_timeout": 300}}]}]}`,
			acctest.Registry(), id, source[1], source[3], url, simulator.OSType, simulator.Zone))
		w.PlansEmpty()
		w.Configure(golden(contract.Args(source[:4]...), contract.Args("url", url, "display_text", "edited"), inZone)).Applies("0 added, 1 changed, 0 destroyed")
		held := w.Object("cloudstack_template.golden")
		acctest.Equal(cloud, "reported", []string{held.Text("arch"), held.Text("template_tag"), held.Text("template_type"), held.Text("actual_checksum")},
			[]string{"aarch64", "fast", "ROUTING", strings.Repeat("a", 32)})
	}
}

func TestWhatOnlyARegistrationTakesIsSentAndChecked(t *testing.T) {
	acctest.SimulatorOnly(t, "it needs KVM and VMware")
	cloud := acctest.New(t, simulator.Options{})
	from := func(hypervisor, format string, more ...string) string {
		return golden(contract.Args(more...), inZone, contract.Args("hypervisor", hypervisor, "format", format, "url", "http://images.example.com/a."+format))
	}
	held := func() string {
		t := acctest.One[cloudstack.Template](cloud, "listTemplates", "templatefilter", "self")
		return fmt.Sprint(t.Directdownload, t.Deployasis, " ", t.Checksum)
	}
	digits := strings.Repeat("0", 64)
	w := cloud.Workspace().Configure(from("KVM", "QCOW2", "direct_download", "true", "checksum", "{SHA-256}"+digits) + iso("it", inZone, "direct_download = true"))
	w.Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "held", held(), "true false "+digits)
	acctest.Equal(cloud, "the ISO is direct", acctest.One[cloudstack.Template](cloud, "listIsos", "isofilter", "self").Directdownload, true)
	for refusal, config := range map[string]string{
		"`direct_download` cannot be removed": from("KVM", "QCOW2"),
		"on KVM":                              from("VMware", "OVA", "direct_download", "true"),
		"on VMware":                           from("KVM", "QCOW2", "deploy_as_is", "true"),
		"has 128 digits":                      from("VMware", "OVA", "checksum", "{SHA-512}"+digits),
		"must come from a `url`, with":        from("VMware", "OVA", "template_type", "SYSTEM"),
		"holds nothing to copy":               iso("it", zones(simulator.Zone, simulator.BasicZone), "direct_download = true"),
	} {
		w.Configure(config).Fails("plan", refusal)
	}
	w.Configure(from("VMware", "OVA", "deploy_as_is", "true")).Applies("1 added, 0 changed, 2 destroyed")
	w.PlansEmpty()
	acctest.Equal(cloud, "held", held(), "false true ")
}

func TestTypesAndTagsOnAnOldRelease(t *testing.T) {
	acctest.SimulatorOnly(t, "the cloud's own instances would be made from it")
	config := func(arguments ...string) string {
		return template("base", `name = "base"`, contract.Args(arguments...))
	}
	cloud := acctest.New(t, simulator.Options{Version: "4.18.2.5"})
	w := cloud.Workspace().Configure(config("template_type", "SYSTEM", "template_tag", "a"))
	w.Apply()
	w.PlansEmpty()
	w.Fails("destroy", "deletes no system template")
	w.Configure(config("template_tag", "b")).Fails("plan", "`template_tag` needs CloudStack 4.20")
	w.Configure(config("template_tag", "a", "arch", "aarch64")).Fails("plan", "`arch` needs CloudStack 4.20")
	w.Configure(config("template_tag", "a")).Apply()
	w.Destroy()
	cloud.As(simulator.User).Workspace().Configure(config("template_type", "ROUTING", "zone", simulator.Zone)).Fails("plan", "only a root administrator can set")
}

func TestASystemTemplateCanBeDestroyed(t *testing.T) {
	acctest.SimulatorOnly(t, "the cloud's own instances would be made from it")
	cloud := acctest.New(t, simulator.Options{})
	w := cloud.Workspace().Configure(template("base", `name = "base"`, `template_type = "system"`))
	w.Apply()
	w.PlansEmpty()
	cloud.Says(w.Destroy(), "1 destroyed")
}

func TestACopyGoesBackToTheArchitectureOfItsOrigin(t *testing.T) {
	acctest.SimulatorOnly(t, "it changes a stock template")
	cloud := acctest.New(t, simulator.Options{})
	o := cloud.InProject()
	cloud.Do("stopVirtualMachine", "id", o.Instance("builder", o.Network("build", "10.1.1.1", "255.255.255.0")))
	root := acctest.One[cloudstack.Volume](cloud, "listVolumes", o.Scope...)
	cloud.Do("updateTemplate", "id", root.Templateid, "arch", "aarch64")
	w := cloud.Workspace()
	for _, step := range []struct{ argument, want string }{{`arch = "i686"`, "i686"}, {"", "aarch64"}} {
		w.Configure(golden(contract.Args("volume_id", root.Id), step.argument)).Apply()
		held := acctest.One[cloudstack.Template](cloud, "listTemplates", append(o.Scope, "templatefilter", "self")...)
		acctest.Equal(cloud, "architecture", held.Arch, step.want)
	}
}
