package settings_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

const quotaEnabled = "data \"cloudstack_quota_enabled\" \"it\" {}\n"

func tariff(value string, more ...string) string {
	return block("quota_tariff.it", append(more, `name = "vm"`, `usage_type = 1`, "value = "+value)...)
}

func withQuota(release string) simulator.Options {
	return simulator.Options{Version: release, Settings: simulator.On(simulator.Quota)}
}

func TestAQuotaPluginThatIsOffIsNamed(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{Settings: map[string]string{simulator.Quota: "false"}})
	w.Configure(quotaEnabled).Apply()
	acctest.Equal(cloud, "enabled", w.Object("data.cloudstack_quota_enabled.it").Text("enabled"), "false")
	w.Configure(tariff("0.5")).Fails("plan", "the quota plugin is off")
}

func TestQuotaDataSourcesReportWhatTheReleaseDid(t *testing.T) {
	cloud, w := acctest.Administered(t, withQuota(""))
	w.Configure(tariff("0.5")).Apply()
	sources := []string{"data.cloudstack_quota.it", "data.cloudstack_quota_tariff.it", "data.cloudstack_quota_enabled.it"}
	w.Configure(quotaEnabled + tariff("0.5") + "data \"cloudstack_quota_tariff\" \"it\" { name = \"vm\" }\n" +
		"data \"cloudstack_quota\" \"it\" {\n" + contract.Args("account", "user", "domain_id", cloud.IDOf("listDomains", "ROOT")) + "}\n")
	cloud.Needs("4.20")
	w.Legacy().Apply("-refresh-only")
	released := w.State()
	w.Apply()
	for _, address := range sources {
		acctest.Equal(cloud, address, w.Object(address).Attributes, released[address][0].Attributes)
	}
	acctest.Equal(cloud, "price", w.Object(sources[1]).Text("tariffs.0.tariff_value"), "0.5")
}

func TestATariffHasAnIDBeforeItsFieldIsCalledSo(t *testing.T) {
	cloud, w := acctest.Administered(t, withQuota("4.18.2.5"))
	heldID := func() string { return acctest.One[tariffRow](cloud, "quotaTariffList", "name", "vm").UUID }
	cloud.Inject(simulator.Fault{Match: simulator.Command("quotaTariffCreate"), Times: 1, AfterActing: true, Drop: true})
	output := w.Configure(tariff("0.5")).Fails("apply", "nothing proves that this request made it")
	cloud.Says(output, heldID())
	w.Run("import", "cloudstack_quota_tariff.it", heldID())
	w.PlansEmpty()

	w.Configure(tariff("0.6") + `data "cloudstack_quota_tariff" "it" { name = cloudstack_quota_tariff.it.name }`).Apply("-replace=cloudstack_quota_tariff.it")
	acctest.Equal(cloud, "IDs", []string{w.Object("cloudstack_quota_tariff.it").Text("id"), w.Object("data.cloudstack_quota_tariff.it").Text("tariffs.0.id")},
		[]string{heldID(), heldID()})
	w.Destroy()
	acctest.Equal(cloud, "left", len(acctest.List[tariffRow](cloud, "quotaTariffList", "name", "vm")), 0)
}

func TestATariffThatTheServerWouldRoundOrRefuseFailsThePlan(t *testing.T) {
	_, w := acctest.Administered(t, withQuota(""))
	w.Configure(tariff("0.0000125", `end_date = "2020-01-01"`)).Fails("plan", "five after it, so it cannot charge 0.0000125", `"2020-01-01" is past`)
}

func TestAnActivationRuleNamesTheSettingThatItNeeds(t *testing.T) {
	cloud, w := acctest.Administered(t, withQuota("4.22.1.0"))
	w.Configure(tariff("0.5", `activation_rule = "true"`)).Fails("apply", "Set js.interpretation.enabled to true")
	acctest.Equal(cloud, "in state", len(w.State()), 0)
}

func TestARootAdministratorSeesEveryAccountsQuota(t *testing.T) {
	cloud, w := acctest.Administered(t, withQuota("4.23.0.0"))
	w.Configure(`data "cloudstack_quota" "it" {}` + "\n" +
		`output "users" { value = join(",", [for q in data.cloudstack_quota.it.quotas : "${q.domain}/${q.account}" if q.account == "user"]) }`)
	cloud.Says(w.Apply(), `users = "ROOT/user"`)
}
