package datasources_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestMain(m *testing.M) { acctest.Main(m) }

const (
	script    = "#!/bin/sh\necho machine-secret\n"
	publicKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl"
)

// owner makes objects behind the provider's back, in a project or outside projects.
type owner struct {
	*acctest.Cloud
	scope []string
}

func inProject(cloud *acctest.Cloud) owner {
	return owner{cloud, []string{"projectid", cloud.IDOf("listProjects", acctest.Project)}}
}

// make leaves a minute between objects, so that one is the newest.
func (o owner) make(command string, params ...string) string {
	o.Advance(time.Minute)
	return o.Make(command, append(params, o.scope...)...)
}

func (o owner) inZone(command string, params ...string) string {
	return o.make(command, append(params, "zoneid", o.IDOf("listZones", acctest.Zone))...)
}

func (o owner) network(name, gateway, netmask string) string {
	return o.inZone("createNetwork", "name", name, "displaytext", name, "gateway", gateway, "netmask", netmask,
		"networkofferingid", o.IDOf("listNetworkOfferings", simulator.IsolatedNetworkOffering))
}

func (o owner) machine(name, networkID string, params ...string) string {
	return o.inZone("deployVirtualMachine", append(params, "name", name, "networkids", networkID,
		"serviceofferingid", o.IDOf("listServiceOfferings", simulator.SmallOffering),
		"templateid", o.IDOf("listTemplates", acctest.Template, "templatefilter", "featured", "showunique", "true"))...)
}

func (o owner) tag(kind, id string, pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		o.Do("createTags", "resourcetype", kind, "resourceids", id, "tags[0].key", pairs[i], "tags[0].value", pairs[i+1])
	}
}

// estate makes one object called web of each kind that has an owner, and returns their IDs by type.
func (o owner) estate() map[string]string {
	encoded := base64.StdEncoding.EncodeToString
	ids := map[string]string{"network": o.network("web", "10.1.1.1", "255.255.255.0"), "ssh_keypair": "web"}
	o.make("registerSSHKeyPair", "name", "web", "publickey", publicKey)
	ids["affinity_group"] = o.make("createAffinityGroup", "name", "web", "type", "host anti-affinity")
	ids["security_group"] = o.make("createSecurityGroup", "name", "web", "description", "Web servers")
	ids["user_data"] = o.make("registerUserData", "name", "web", "userdata", encoded([]byte("#cloud-config\n")), "params", "a,b")
	ids["instance"] = o.machine("web", ids["network"], "ipaddress", "10.1.1.10", "userdata", encoded([]byte(script)),
		"keypairs", "web", "affinitygroupids", ids["affinity_group"], "rootdisksize", "8")
	ids["vpc"] = o.inZone("createVPC", "name", "web", "displaytext", "Web", "cidr", "10.8.0.0/16",
		"vpcofferingid", o.IDOf("listVPCOfferings", simulator.VPCOffering))
	ids["ipaddress"] = o.make("associateIpAddress", "networkid", ids["network"])
	ids["volume"] = o.inZone("createVolume", "name", "web", "diskofferingid", o.IDOf("listDiskOfferings", simulator.SmallDisk))
	ids["template"] = o.inZone("registerTemplate", "name", "web", "displaytext", "Web", "format", "VHD", "hypervisor", simulator.Hypervisor,
		"url", "http://images.example.com/web.vhd", "ostypeid", acctest.One[struct{ ID string }](o.Cloud, "listOsTypes", "description", simulator.OSType).ID)
	for name, kind := range taggedKinds {
		o.tag(kind, ids[name], "role", "web")
	}
	return ids
}

var taggedKinds = map[string]string{
	"instance": "UserVm", "network": "Network", "vpc": "Vpc", "ipaddress": "PublicIpAddress",
	"volume": "Volume", "template": "Template", "security_group": "SecurityGroup",
}

// data is a data block at an address such as "zone.main".
func data(address string, arguments ...string) string {
	kind, name, _ := strings.Cut(address, ".")
	return fmt.Sprintf("data \"cloudstack_%s\" %q {\n%s\n}\n", kind, name, strings.Join(arguments, "\n"))
}

func set(name, value string) string {
	return fmt.Sprintf("%s = %q", name, value)
}

func filter(name, value string) string {
	return fmt.Sprintf("filter {\nname = %q\nvalue = %q\n}", name, value)
}

// reports checks values in state, given by addresses such as "zone.main.id". White space in JSON is ignored.
func reports(t *testing.T, w *acctest.Workspace, want map[string]string) {
	t.Helper()
	for address, value := range want {
		dot := strings.LastIndex(address, ".")
		got := w.Object("data.cloudstack_" + address[:dot]).Text(address[dot+1:])
		if strings.HasPrefix(got, "[") || strings.HasPrefix(got, "{") {
			got = strings.Join(strings.Fields(got), "")
		}
		if got != value {
			t.Errorf("%s is %q, want %q", address, got, value)
		}
	}
}
