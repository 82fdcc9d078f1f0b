package instance_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// subject is the instance of a script.
type subject struct {
	*contract.Script
	id string
}

func (s subject) held() cloudstack.VirtualMachine {
	return contract.One[cloudstack.VirtualMachine](s.Site, "listVirtualMachines", "id", s.id, "userdata", "true")
}

func (s subject) update(params ...string) {
	s.Send("updateVirtualMachine", append(params, "id", s.id)...)
}

func TestTheSimulatorAnswersLikeTheServer(t *testing.T) {
	contract.Compare(t, "instance", func(script *contract.Script) {
		script.Unmodelled("the server notes its own bookkeeping among the details, and reports a boot type only without any", "details", "bootmode", "boottype")
		place := []string{
			"zoneid", script.ZoneID(), "networkids", script.Network(1), "serviceofferingid", script.IDOf("listServiceOfferings", script.SmallOffering),
			"templateid", script.IDOf("listTemplates", simulator.PasswordTemplate, "templatefilter", "executable", "zoneid", script.ZoneID()),
		}
		first, _ := script.Twice("deployVirtualMachine", append(place, "name", script.Name("b"), "userdata", encoded("#!/bin/one"))...)
		second := script.Send("deployVirtualMachine", append(place, "name", script.Name("a"), "startvm", "false")...)
		script.Send("deployVirtualMachine", append(place, "name", "1st")...)
		script.Order([]string{first.ID, second.ID}, "listVirtualMachines")
		script.Send("listVirtualMachines", "id", first.ID, "userdata", "true", "details", "group,nics,secgrp,tmpl,servoff,diskoff,affgrp,iso,backoff")
		s := subject{script, first.ID}
		comparePower(s)
		compareSettings(s)
		compareUserData(s)
		compareSize(s)
		compareAccess(s)
		compareImages(s)
		s.Twice("destroyVirtualMachine", "id", s.id)
		s.Send("listVirtualMachines", "id", s.id)
		if recovered, _ := s.Twice("recoverVirtualMachine", "id", s.id); recovered.OK {
			s.Do("destroyVirtualMachine", "id", s.id)
		}
		s.Twice("destroyVirtualMachine", "id", s.id, "expunge", "true")
		s.Send("destroyVirtualMachine", "id", second.ID, "expunge", "true")
		s.Send("listVirtualMachines", "id", second.ID)
	})
}

// comparePower leaves the instance stopped.
func comparePower(s subject) {
	s.Send("startVirtualMachine", "id", s.id)
	s.Send("rebootVirtualMachine", "id", s.id)
	s.Send("changeServiceForVirtualMachine", "id", s.id, "serviceofferingid", s.IDOf("listServiceOfferings", s.MediumOffering))
	s.Send("scaleVirtualMachine", "id", s.id, "serviceofferingid", s.IDOf("listServiceOfferings", s.MediumOffering))
	s.Send("resetUserDataForVirtualMachine", "id", s.id)
	s.Send("updateVMAffinityGroup", "id", s.id, "affinitygroupids", "")
	s.Twice("stopVirtualMachine", "id", s.id)
	s.Send("rebootVirtualMachine", "id", s.id)
	s.Send("startVirtualMachine", "id", s.id)
	s.Do("stopVirtualMachine", "id", s.id)
}

func compareSettings(s subject) {
	s.update("displayname", "Shown", "group", "fleet")
	s.update("name", s.Name("c"))
	s.Note("a new name keeps the display name", s.held().Displayname == "Shown")
	s.update("name", s.Name("a"))
	s.update("haenable", "true")
	s.update("details[0].keyboard", "uk")
	s.update("details[0].rootdisksize", "20")
	s.update("details[0].guest.cpu.mode", "custom")
	s.update("cleanupdetails", "true")
	s.Note("keeps a detail", s.held().Details["keyboard"] != "")
}

func compareUserData(s subject) {
	registered := s.Parent("registerUserData", "", "name", s.ParentName(), "userdata", encoded("#!/bin/registered"), "params", "a")
	note := func() {
		vm := s.held()
		content, _ := base64.StdEncoding.DecodeString(vm.Userdata)
		s.Note("content, ID and variables", []string{quoted(string(content)), map[bool]string{true: "ID"}[vm.Userdataid == registered], vm.Userdatadetails})
	}
	for _, params := range [][]string{
		{"userdataid", registered, "userdatadetails[0].a", "1"},
		{"userdata", encoded("#!/bin/two"), "userdataid", registered},
		{"userdata", encoded(strings.Repeat("#", 32768))},
		{"userdata", encoded("#!/bin/two")},
		{"userdata", ""},
		{"userdata", encoded(blank), "userdatadetails[0].b", "2"},
	} {
		s.update(params...)
		note()
	}
	s.Send("deleteUserData", "id", registered)
	s.Twice("resetUserDataForVirtualMachine", "id", s.id)
	note()
}

func compareSize(s subject) {
	constrained := s.IDOf("listServiceOfferings", simulator.ConstrainedOffering)
	for _, cpus := range []string{"9", "2"} {
		s.Send("changeServiceForVirtualMachine", "id", s.id, "serviceofferingid", constrained, "details[0].cpuNumber", cpus, "details[0].memory", "512")
	}
	s.Note("CPUs among the details", s.held().Details["cpuNumber"])
	s.Twice("changeServiceForVirtualMachine", "id", s.id, "serviceofferingid", s.IDOf("listServiceOfferings", s.SmallOffering))
	s.Note("CPUs among the details", s.held().Details["cpuNumber"] != "")
}

func compareAccess(s subject) {
	s.Send("getVMPassword", "id", s.id)
	s.Do("createSSHKeyPair", "name", s.Name("key"))
	s.Send("resetSSHKeyForVirtualMachine", "id", s.id, "keypair", s.Name("none"))
	s.Twice("resetSSHKeyForVirtualMachine", "id", s.id, "keypair", s.Name("key"))
	s.Twice("resetPasswordForVirtualMachine", "id", s.id)
	s.Send("getVMPassword", "id", s.id)
	s.Twice("updateVMAffinityGroup", "id", s.id, "affinitygroupids", s.Parent("createAffinityGroup", "", "name", s.ParentName(), "type", "host anti-affinity"))
	s.Send("updateVMAffinityGroup", "id", s.id, "affinitygroupids", "")
}

func compareImages(s subject) {
	root := func() cloudstack.Volume {
		return contract.One[cloudstack.Volume](s.Site, "listVolumes", "virtualmachineid", s.id, "type", "ROOT")
	}
	old := root().Id
	s.Do("createTags", "resourcetype", "Volume", "resourceids", old, "tags[0].key", "a", "tags[0].value", "1")
	s.Send("restoreVirtualMachine", "virtualmachineid", s.id, "templateid", s.TemplateID())
	s.Note("a new root volume, and its tags", []bool{root().Id != old, len(root().Tags) > 0})

	iso := s.Parent("registerIso", "", "name", s.ParentName(), "displaytext", "ISO", "url", s.ISOURL, "zoneid", s.ZoneID(), "bootable", "false")
	s.Await("the ISO", func() bool {
		return contract.One[cloudstack.Iso](s.Site, "listIsos", "id", iso, "isofilter", "self").Isready
	})
	s.Twice("attachIso", "id", iso, "virtualmachineid", s.id)
	s.Twice("detachIso", "virtualmachineid", s.id)
}
