package settings

import "terraform-provider-cloudstack/internal/kit"

// A setting without a value is only read, so its plan asks for the commands that change it.
var commands = map[string]kit.Commands{
	"configuration": {Create: []string{"listConfigurations"}},
	"quota_tariff": {
		Create: []string{"quotaTariffCreate", "quotaTariffList"}, Delete: []string{"quotaTariffDelete"},
		Edit: map[string][]string{"quotaTariffUpdate": {"value", "description", "activation_rule", "end_date"}},
	},
}
