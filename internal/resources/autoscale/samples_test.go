package autoscale_test

import (
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

func newPolicy(s *contract.Site, action, operator string) string {
	return s.Parent("createAutoScalePolicy", "deleteAutoScalePolicy",
		"name", s.ParentName(), "action", action, "duration", "60", "conditionids", newCondition(s, operator))
}

func newProfile(s *contract.Site) string {
	return s.Parent("createAutoScaleVmProfile", "deleteAutoScaleVmProfile",
		s.Scoped("zoneid", s.ZoneID(), "templateid", s.TemplateID(), "serviceofferingid", s.IDOf("listServiceOfferings", s.SmallOffering))...)
}

func newRule(s *contract.Site, networkID string) string {
	return s.Parent("createLoadBalancerRule", "",
		"name", s.ParentName(), "algorithm", "roundrobin", "publicport", "80", "privateport", "80", "publicipid", s.Address(networkID))
}

func counterSamples(s *contract.Site) contract.Samples {
	return contract.Samples{
		"name":             contract.Texts(s.Name("load"), s.Name("other")),
		"counter_provider": contract.Texts("VirtualRouter", "VpcVirtualRouter"),
		"source":           contract.Texts("cpu", "memory"),
		"value":            contract.Texts(s.Name("first"), s.Name("second")),
	}
}

func conditionSamples(s *contract.Site, counterID string) contract.Samples {
	return contract.Samples{
		"counter_id": contract.Another(counterID, func() string {
			counters := contract.List[cloudstack.Counter](s, "listCounters")
			return counters[slices.IndexFunc(counters, func(c cloudstack.Counter) bool { return c.Id != counterID })].Id
		}),
		"relational_operator": contract.Texts("GT", "LE"),
		"threshold":           contract.Texts(fmt.Sprint(s.Number()), fmt.Sprint(s.Number()+1)),
	}
}

func policySamples(s *contract.Site, first, second string) contract.Samples {
	return contract.Samples{
		"name":          contract.Texts(s.Name("up"), s.Name("grow")),
		"action":        contract.Texts("scaleup", "scaledown"),
		"condition_ids": contract.Lists(first, second),
		"duration":      contract.Values("60", "90"),
		"quiet_time":    contract.Values("100", "200"),
	}
}

func profileSamples(s *contract.Site) contract.Samples {
	return contract.Samples{
		"service_offering":        contract.Texts(s.SmallOffering, s.MediumOffering),
		"template":                contract.Another(s.Template, s.OtherTemplate),
		"autoscale_user_id":       contract.Untried("only a NetScaler uses it"),
		"counter_param_list":      contract.Values(`{ snmpcommunity = "a", snmpport = "161" }`, `{ snmpcommunity = "b" }`),
		"destroy_vm_grace_period": contract.Texts("3m", "4m"),
		"display":                 contract.Flag(),
		"metadata":                contract.Values(`{ a = "1", b = "2" }`, `{ a = "3" }`),
		"other_deploy_params":     contract.Values(`{ rootdisksize = "20" }`, `{ rootdisksize = "30" }`),
		"user_data":               contract.Texts("#!/bin/sh\n# first", "#!/bin/sh\n# second"),
		"user_data_wo":            contract.Texts("#!/bin/sh\n# first secret", "#!/bin/sh\n# second secret"),
		"user_data_id":            contract.Two(s.UserData).Beside("user_data = null"),
		"user_data_details": contract.Lazy(func() contract.Sample {
			return contract.Values(`{ role = "web" }`, `{ role = "db" }`).Beside("user_data = null\n" + contract.Args("user_data_id", s.UserData()))
		}),
	}
}

func groupSamples(s *contract.Site, networkID, ruleID, profileID string) contract.Samples {
	policies := func(action, operator string) contract.Sample {
		return contract.Lazy(func() contract.Sample {
			return contract.Lists(newPolicy(s, action, operator), newPolicy(s, action, operator))
		})
	}
	return contract.Samples{
		"name":                 contract.Texts(s.Name("web"), s.Name("shop")),
		"lbrule_id":            contract.Another(ruleID, func() string { return newRule(s, networkID) }),
		"vm_profile_id":        contract.Another(profileID, func() string { return newProfile(s) }),
		"scaleup_policy_ids":   policies("scaleup", "GT"),
		"scaledown_policy_ids": policies("scaledown", "LT"),
		"min_members":          contract.Values("1", "2"),
		"max_members":          contract.Values("2", "3"),
		"interval":             contract.Values("20", "40"),
		"refresh_trigger":      contract.Texts("first", "second"),
		"cleanup":              contract.Untried("without it, a group that has instances cannot be cleared away after a move"),
		"display":              contract.Flag(),
		"state":                contract.Texts("disable", "enable"),
	}
}
