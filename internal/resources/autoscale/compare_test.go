package autoscale_test

import (
	"slices"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestTheSimulatorAnswersLikeTheServer(t *testing.T) {
	contract.Compare(t, "autoscale", func(s *contract.Script) {
		compareCounters(s)
		busy, idle := compareConditions(s)
		up, down := comparePolicies(s, busy, idle)
		profile := compareProfiles(s)
		compareGroups(s, profile, up, down, busy)
		s.Twice("deleteAutoScaleVmProfile", "id", profile)
		s.Send("listAutoScaleVmProfiles", "id", profile)
		s.Send("deleteCondition", "id", busy)
		s.Twice("deleteAutoScalePolicy", "id", up)
		s.Send("listAutoScalePolicies", "id", up)
		s.Twice("deleteCondition", "id", busy)
		s.Send("listConditions", "id", busy)
	})
}

func compareCounters(s *contract.Script) {
	var providers []string
	for _, counter := range contract.List[cloudstack.Counter](s.Site, "listCounters", "name", simulator.CPUCounter) {
		providers = append(providers, counter.Provider)
	}
	s.Note("providers of a stock counter", slices.Sorted(slices.Values(providers)))
	counter := []string{"name", s.Name("load"), "provider", "VirtualRouter", "source", "cpu", "value", s.Name("load")}
	if made, _ := s.Twice("createCounter", counter...); !made.OK {
		s.Send("deleteCounter", "id", s.Offered("listCounters", s.Counter))
		return
	}
	id := s.Send("listCounters", "name", s.Name("load")).ID
	condition := s.Parent("createCondition", "", "counterid", id, "relationaloperator", "GT", "threshold", "1")
	s.Send("deleteCounter", "id", id)
	s.Do("deleteCondition", "id", condition)
	s.Twice("deleteCounter", "id", id)
	s.Send("listCounters", "id", id)
	if again := s.Send("createCounter", counter...); again.OK {
		awaitNextSecond()
		s.Do("deleteCounter", "id", again.ID)
	}
}

func compareConditions(s *contract.Script) (busy, idle string) {
	counter := s.Offered("listCounters", s.Counter)
	first, second := s.Twice("createCondition", "counterid", counter, "relationaloperator", "GT", "threshold", "90")
	s.Send("createCondition", "counterid", counter, "relationaloperator", "NE", "threshold", "90")
	s.Order([]string{first.ID, second.ID}, "listConditions", "counterid", counter)
	s.Twice("updateCondition", "id", second.ID, "relationaloperator", "LT", "threshold", "1")
	s.Send("listConditions", "id", second.ID)
	return first.ID, second.ID
}

func comparePolicies(s *contract.Script, busy, idle string) (up, down string) {
	first, second := s.Twice("createAutoScalePolicy", "name", "up", "action", "scaleup", "duration", "600", "conditionids", busy)
	s.Send("createAutoScalePolicy", "action", "scaleup", "duration", "600", "conditionids", busy+","+idle)
	s.Order([]string{first.ID, second.ID}, "listAutoScalePolicies")
	s.Do("deleteAutoScalePolicy", "id", second.ID)
	unnamed := s.Send("createAutoScalePolicy", "action", "scaledown", "duration", "600", "conditionids", idle)
	s.Twice("updateAutoScalePolicy", "id", first.ID, "quiettime", "0")
	s.Send("listAutoScalePolicies", "conditionid", busy)
	return first.ID, unnamed.ID
}

func compareProfiles(s *contract.Script) string {
	profile := []string{"zoneid", s.ZoneID(), "templateid", s.TemplateID(), "serviceofferingid", s.IDOf("listServiceOfferings", s.SmallOffering)}
	first, second := s.Twice("createAutoScaleVmProfile", profile...)
	s.Send("createAutoScaleVmProfile", append(profile, "otherdeployparams[0].name", "colour", "otherdeployparams[0].value", "red")...)
	s.Order([]string{first.ID, second.ID}, "listAutoScaleVmProfiles", "templateid", s.TemplateID())
	s.Twice("updateAutoScaleVmProfile", "id", second.ID, "userdata", "Cg==", "counterparam[0].name", "snmpport", "counterparam[0].value", "161",
		"otherdeployparams[0].name", "rootdisksize", "otherdeployparams[0].value", "20")
	s.Send("listAutoScaleVmProfiles", "id", second.ID)
	details := []string{"resourcetype", "AutoScaleVmProfile", "resourceid", first.ID}
	s.Twice("addResourceDetail", append(details, "details[0].key", "a", "details[0].value", "1")...)
	s.Send("listResourceDetails", details...)
	s.Twice("removeResourceDetail", append(details, "key", "a")...)
	s.Send("listResourceDetails", details...)
	return first.ID
}

// compareGroups notes nothing that depends on the members, since the server's monitor runs when it will.
func compareGroups(s *contract.Script, profile, up, down, condition string) {
	network := s.Network(1)
	rule := s.Parent("createLoadBalancerRule", "", "name", "web", "algorithm", "source", "publicport", "80", "privateport", "80",
		"publicipid", s.Address(network))
	group, _ := s.Twice("createAutoScaleVmGroup", "name", "web", "lbruleid", rule, "vmprofileid", profile, "minmembers", "1", "maxmembers", "2",
		"scaleuppolicyids", up, "scaledownpolicyids", down)
	s.Send("updateAutoScaleVmGroup", "id", group.ID, "maxmembers", "3")
	s.Send("updateAutoScaleVmProfile", "id", profile, "expungevmgraceperiod", "0")
	s.Send("updateAutoScalePolicy", "id", up, "duration", "300")
	s.Send("updateCondition", "id", condition, "relationaloperator", "GE", "threshold", "95")
	s.Send("deleteAutoScaleVmGroup", "id", group.ID, "cleanup", "false")
	s.Send("deleteAutoScaleVmProfile", "id", profile)
	s.Send("deleteAutoScalePolicy", "id", up)
	s.Send("deleteLoadBalancerRule", "id", rule)
	atRest(s.Site, group.ID)
	s.Twice("disableAutoScaleVmGroup", "id", group.ID)
	s.Twice("updateAutoScaleVmGroup", "id", group.ID, "maxmembers", "3")
	s.Send("updateAutoScaleVmGroup", "id", group.ID, "interval", "601")
	s.Send("listAutoScaleVmGroups", "lbruleid", rule)
	s.Send("enableAutoScaleVmGroup", "id", group.ID)
	atRest(s.Site, group.ID)
	s.Twice("deleteAutoScaleVmGroup", "id", group.ID, "cleanup", "true")
	s.Send("enableAutoScaleVmGroup", "id", group.ID)
	s.Send("listAutoScaleVmGroups", "id", group.ID)
	s.Send("listVirtualMachines", "autoscalevmgroupid", group.ID)
}
