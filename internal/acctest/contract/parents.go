package contract

import (
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// Parent makes an object through the API and returns its ID. When the trial ends,
// the command remove gets that ID, unless it is empty for what goes with its own parent.
func (s *Site) Parent(create, remove string, params ...string) string {
	s.t.Helper()
	id := s.cloud.Make(create, params...)
	if remove != "" {
		s.Finally(remove, "id", id)
	}
	return id
}

// Finally runs a command when the trial ends, before those that were asked for earlier.
func (s *Site) Finally(command string, params ...string) {
	s.t.Cleanup(func() {
		if !s.forgiving {
			s.Do(command, params...)
		} else if _, err := s.cloud.TryAs(s.role, command, params...); err != nil && acctest.Live() {
			s.t.Logf("the test leaves something on the cloud: %v", err)
		}
	})
}

// ParentName returns a new name, which Named passes over.
func (s *Site) ParentName() string {
	s.parents++
	return fmt.Sprint(s.prefix, "p", s.parents)
}

// ZoneID returns the ID of the inventory's zone.
func (s *Site) ZoneID() string { return s.IDOf("listZones", s.Zone) }

// Tenant makes an ordinary account in the caller's domain, whose one user has its name.
func (s *Site) Tenant() cloudstack.Account {
	id := s.Parent("createAccount", "deleteAccount", "username", s.ParentName(), "password", "Pass-1234", "email", "a@example.com",
		"firstname", "A", "lastname", "B", "roleid", s.IDOf("listRoles", "User"), "domainid", s.Account().Domainid)
	return One[cloudstack.Account](s, "listAccounts", "id", id)
}

// Network makes the isolated network 10.1.<subnet>.0/24.
func (s *Site) Network(subnet int) string {
	name := s.ParentName()
	id := s.Parent("createNetwork", "deleteNetwork", s.Scoped("name", name, "displaytext", name, "zoneid", s.ZoneID(),
		"gateway", fmt.Sprintf("10.1.%d.1", subnet), "netmask", "255.255.255.0", "networkofferingid", s.IDOf("listNetworkOfferings", s.NetworkOffering))...)
	s.subnets[id] = fmt.Sprint("10.1.", subnet)
	return id
}

// VPC makes the VPC 10.0.0.0/16.
func (s *Site) VPC() string {
	name := s.ParentName()
	return s.Parent("createVPC", "deleteVPC", s.Scoped("name", name, "displaytext", name, "zoneid", s.ZoneID(),
		"cidr", "10.0.0.0/16", "vpcofferingid", s.IDOf("listVPCOfferings", s.VPCOffering))...)
}

// Tier makes the network 10.0.<subnet>.0/24 in a VPC.
func (s *Site) Tier(vpcID, offeringID string, subnet int) string {
	name := s.ParentName()
	id := s.Parent("createNetwork", "deleteNetwork", s.Scoped("name", name, "displaytext", name, "zoneid", s.ZoneID(), "vpcid", vpcID,
		"gateway", fmt.Sprintf("10.0.%d.1", subnet), "netmask", "255.255.255.0", "networkofferingid", offeringID)...)
	s.subnets[id] = fmt.Sprint("10.0.", subnet)
	return id
}

// TemplateID returns the ID of the inventory's template.
func (s *Site) TemplateID() string {
	return s.IDOf("listTemplates", s.Template, "templatefilter", "executable", "zoneid", s.ZoneID())
}

// ACL makes an empty ACL in a VPC.
func (s *Site) ACL(vpcID string) string {
	return s.Parent("createNetworkACLList", "", "name", s.ParentName(), "vpcid", vpcID)
}

// Instance makes a small, running instance. Its address is low, since the server would pick any, even one that a contract wants.
func (s *Site) Instance(networkID string) string {
	name := s.ParentName()
	address := fmt.Sprintf("%s.%d", s.subnets[networkID], 10+s.parents)
	id := s.Parent("deployVirtualMachine", "", s.Scoped("name", name, "zoneid", s.ZoneID(), "networkids", networkID, "ipaddress", address,
		"serviceofferingid", s.IDOf("listServiceOfferings", s.SmallOffering),
		"templateid", s.TemplateID())...)
	s.Finally("destroyVirtualMachine", "id", id, "expunge", "true")
	return id
}

// Address acquires a public IP address. The network needs an instance, or this would be its source NAT address.
func (s *Site) Address(networkID string) string {
	return s.Parent("associateIpAddress", "", s.Scoped("networkid", networkID)...)
}

// Volume makes a small data volume.
func (s *Site) Volume() string {
	return s.Parent("createVolume", "deleteVolume",
		s.Scoped("name", s.ParentName(), "zoneid", s.ZoneID(), "diskofferingid", s.IDOf("listDiskOfferings", s.SmallDisk))...)
}

// StopOn stops the instances if the site has the hypervisor, for what that cannot do to running ones.
func (s *Site) StopOn(hypervisor string, instanceIDs ...string) {
	s.t.Helper()
	if strings.EqualFold(s.Hypervisor, hypervisor) {
		for _, id := range instanceIDs {
			s.Do("stopVirtualMachine", "id", id)
		}
	}
}

// UserData registers a script with the variable `role`.
func (s *Site) UserData() string {
	name := s.ParentName()
	content := base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\n# " + name))
	s.Do("registerUserData", s.Scoped("name", name, "userdata", content, "params", "role")...)
	id := s.IDOf("listUserData", name, s.Scoped()...)
	s.Finally("deleteUserData", s.Scoped("id", id)...)
	return id
}

// UsedVolume makes a data volume that is attached to an instance, and so has something to take a snapshot of.
func (s *Site) UsedVolume() string {
	id, instance := s.Volume(), s.Instance(s.Network(len(s.subnets)+1))
	s.Do("attachVolume", "id", id, "virtualmachineid", instance)
	// On KVM, a stock server takes no snapshot of a running instance's volume.
	s.StopOn(simulator.KVM, instance)
	s.Finally("detachVolume", "id", id)
	return id
}

// Snapshot takes one of a new volume.
func (s *Site) Snapshot() string {
	return s.Parent("createSnapshot", "deleteSnapshot", "volumeid", s.UsedVolume(), "name", s.ParentName())
}

// OtherTemplate registers a template, waits for it, and returns its name.
func (s *Site) OtherTemplate() string {
	name := s.ParentName()
	osTypeID := One[cloudstack.OsType](s, "listOsTypes", "description", s.OSType).Id
	id := s.Parent("registerTemplate", "deleteTemplate", s.Scoped("name", name, "displaytext", name, "zoneid", s.ZoneID(),
		"url", s.TemplateURL, "format", s.TemplateFormat, "hypervisor", s.Hypervisor, "ostypeid", osTypeID)...)
	s.Await("the template", func() bool {
		return One[cloudstack.Template](s, "listTemplates", s.Scoped("id", id, "templatefilter", "self")...).Isready
	})
	return name
}

// ParentByRoot is Parent for what only a root administrator may make.
func (s *Site) ParentByRoot(create, remove string, params ...string) string {
	s.t.Helper()
	reply, err := s.cloud.TryAs(simulator.Admin, create, params...)
	if err != nil {
		s.t.Fatal(err)
	}
	id := acctest.Rows[struct{ ID string }](reply)[0].ID
	s.t.Cleanup(func() {
		if _, err := s.cloud.TryAs(simulator.Admin, remove, "id", id); err != nil && acctest.Live() {
			s.t.Logf("the test leaves something on the cloud: %v", err)
		}
	})
	return id
}
