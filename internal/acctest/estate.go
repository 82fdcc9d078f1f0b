package acctest

import (
	"encoding/base64"
	"time"

	"terraform-provider-cloudstack/internal/acctest/simulator"
)

const (
	// EstateScript is the user data of the instance that Estate makes.
	EstateScript = "#!/bin/sh\necho instance-secret\n"
	estateKey    = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl"
)

// Owner makes objects behind the provider's back, in a project or outside projects.
type Owner struct {
	*Cloud
	// Scope is the parameters that name the project, if any.
	Scope []string
}

// InProject returns the owner that is the inventory's project.
func (c *Cloud) InProject() Owner {
	return Owner{c, []string{"projectid", c.IDOf("listProjects", Project)}}
}

// LiftLimits lets the owner have any number of instances, addresses, volumes and CPUs, and any amount of storage.
func (o Owner) LiftLimits() {
	for _, kind := range []string{"0", "1", "2", "8", "10"} {
		if _, err := o.TryAs(simulator.Admin, "updateResourceLimit", append([]string{"resourcetype", kind, "max", "-1"}, o.Scope...)...); err != nil {
			o.t.Fatal(err)
		}
	}
}

// Create is Make for this owner. It leaves time between objects, so that one is the newest.
func (o Owner) Create(command string, params ...string) string {
	if o.Server != nil {
		o.Advance(time.Minute)
	} else {
		time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
	}
	return o.Make(command, append(params, o.Scope...)...)
}

// CreateInZone is Create in Zone.
func (o Owner) CreateInZone(command string, params ...string) string {
	return o.Create(command, append(params, "zoneid", o.IDOf("listZones", Zone))...)
}

// Network makes an isolated network.
func (o Owner) Network(name, gateway, netmask string) string {
	return o.CreateInZone("createNetwork", "name", name, "displaytext", name, "gateway", gateway, "netmask", netmask,
		"networkofferingid", o.IDOf("listNetworkOfferings", simulator.IsolatedNetworkOffering))
}

// Instance makes a small instance.
func (o Owner) Instance(name, networkID string, params ...string) string {
	return o.CreateInZone("deployVirtualMachine", append(params, "name", name, "networkids", networkID,
		"serviceofferingid", o.IDOf("listServiceOfferings", simulator.SmallOffering),
		"templateid", o.IDOf("listTemplates", Template, "templatefilter", "featured", "showunique", "true"))...)
}

// Tag gives an object tags, as key, value pairs.
func (o Owner) Tag(kind, id string, pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		// A real server leaves an address with the tags of its last holder.
		if kind == "PublicIpAddress" && Live() {
			_, _ = o.TryAs(simulator.Admin, "deleteTags", "resourcetype", kind, "resourceids", id, "tags[0].key", pairs[i])
		}
		o.Do("createTags", "resourcetype", kind, "resourceids", id, "tags[0].key", pairs[i], "tags[0].value", pairs[i+1])
	}
}

// Estate makes one object called web of each kind that has an owner, and returns their IDs by type.
func (o Owner) Estate() map[string]string {
	encoded := base64.StdEncoding.EncodeToString
	ids := map[string]string{"network": o.Network("web", "10.1.1.1", "255.255.255.0"), "ssh_keypair": "web"}
	o.Create("registerSSHKeyPair", "name", "web", "publickey", estateKey)
	ids["affinity_group"] = o.Create("createAffinityGroup", "name", "web", "type", "host anti-affinity")
	ids["security_group"] = o.Create("createSecurityGroup", "name", "web", "description", "Web servers")
	ids["user_data"] = o.Create("registerUserData", "name", "web", "userdata", encoded([]byte("#cloud-config\n")), "params", "a,b")
	ids["instance"] = o.Instance("web", ids["network"], "ipaddress", "10.1.1.10", "userdata", encoded([]byte(EstateScript)),
		"keypairs", "web", "affinitygroupids", ids["affinity_group"], "rootdisksize", "8")
	ids["vpc"] = o.CreateInZone("createVPC", "name", "web", "displaytext", "Web", "cidr", "10.8.0.0/16",
		"vpcofferingid", o.IDOf("listVPCOfferings", simulator.VPCOffering))
	ids["ipaddress"] = o.Create("associateIpAddress", "networkid", ids["network"])
	ids["volume"] = o.CreateInZone("createVolume", "name", "web", "diskofferingid", o.IDOf("listDiskOfferings", simulator.SmallDisk))
	ids["template"] = o.CreateInZone("registerTemplate", "name", "web", "displaytext", "Web", "format", "VHD", "hypervisor", simulator.Hypervisor,
		"url", "http://images.example.com/web.vhd", "ostypeid", One[struct{ ID string }](o.Cloud, "listOsTypes", "description", simulator.OSType).ID)
	if Live() {
		// The source NAT addresses may still have the tags of an earlier estate.
		for _, address := range List[struct{ ID string }](o.Cloud, "listPublicIpAddresses", o.Scope...) {
			_, _ = o.TryAs(simulator.Admin, "deleteTags", "resourcetype", "PublicIpAddress", "resourceids", address.ID)
		}
	}
	for name, kind := range TaggedKinds {
		o.Tag(kind, ids[name], "role", "web")
	}
	return ids
}

// TaggedKinds holds the server's names for the types that Estate tags with role=web.
var TaggedKinds = map[string]string{
	"instance": "UserVm", "network": "Network", "vpc": "Vpc", "ipaddress": "PublicIpAddress",
	"volume": "Volume", "template": "Template", "security_group": "SecurityGroup",
}
