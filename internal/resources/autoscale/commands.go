package autoscale

import "terraform-provider-cloudstack/internal/kit"

var commands = map[string]kit.Commands{
	"counter": {Create: []string{"createCounter", "listCounters"}, Delete: []string{"deleteCounter"}},
	"condition": {
		Create: []string{"createCondition", "listConditions"}, Delete: []string{"deleteCondition"},
		Edit: map[string][]string{"updateCondition": {"relational_operator", "threshold"}},
	},
	"autoscale_policy": {
		Create: []string{"createAutoScalePolicy", "listAutoScalePolicies", "listConditions"}, Delete: []string{"deleteAutoScalePolicy"},
		Edit: map[string][]string{"updateAutoScalePolicy": {"name", "duration", "quiet_time", "condition_ids"}},
	},
	"autoscale_vm_profile": {
		Create: []string{"createAutoScaleVmProfile", "listAutoScaleVmProfiles"}, Delete: []string{"deleteAutoScaleVmProfile"},
		With: map[string][]string{"addResourceDetail": {"metadata"}},
		Edit: map[string][]string{"updateAutoScaleVmProfile": {
			"service_offering", "template", "destroy_vm_grace_period", "other_deploy_params", "counter_param_list",
			"user_data", "user_data_wo_version", "user_data_id", "user_data_details", "autoscale_user_id", "display",
		}},
	},
	"autoscale_vm_group": {
		Create: []string{"createAutoScaleVmGroup", "listAutoScaleVmGroups", "listLoadBalancerRules"}, Delete: []string{"deleteAutoScaleVmGroup"},
		Edit: map[string][]string{"updateAutoScaleVmGroup": {
			"name", "display", "min_members", "max_members", "interval", "scaleup_policy_ids", "scaledown_policy_ids",
		}},
	},
}
