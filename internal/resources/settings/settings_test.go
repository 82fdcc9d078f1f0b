package settings_test

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/settings"
)

var block = acctest.Block

// These settings are built into every release, and a change of one disturbs no other test.
const (
	globalSetting  = "alert.email.sender"
	hiddenSetting  = "router.ram.size"
	accountSetting = "allow.public.user.templates"
	domainSetting  = "password.policy.regex"
)

func TestConfigurationContract(t *testing.T) {
	const name = domainSetting
	contract.Run(t, "cloudstack_configuration", func(s *contract.Site) contract.Spec[settings.Configuration] {
		domainID := s.Parent("createDomain", "deleteDomain", "name", s.ParentName())
		first, second := s.Name("first"), s.Name("second")
		return contract.Spec[settings.Configuration]{
			Find: func() map[string]settings.Configuration {
				found := map[string]settings.Configuration{}
				for _, held := range contract.List[settings.Configuration](s, "listConfigurations", "name", name, "domainid", domainID) {
					if strings.HasPrefix(held.Value, s.Name("")) {
						found[held.Name] = held
					}
				}
				return found
			},
			Facts:   func(held settings.Configuration) []string { return []string{held.Value} },
			Config:  contract.Args("name", name, "domain_id", domainID),
			Create:  contract.Stage{Config: contract.Args("value", first), Facts: []string{first}, State: map[string]string{"scope": "domain"}},
			Edit:    contract.Stage{Config: contract.Args("value", " "+second+"\n"), Facts: []string{second}},
			Drift:   func(settings.Configuration) { s.Do("resetConfiguration", "name", name, "domainid", domainID) },
			Samples: configurationSamples(s, domainID),
		}
	}, contract.ForRootAdmins(), contract.Without(contract.Deletion, "no command deletes a setting"),
		contract.Without(contract.Import, "its ID imports the global value; TestAnImportResetsNothing has both forms"),
		contract.Without(contract.SecondWriter, "a setting has one value, which is the last writer's"))
}

// tariffRow has the ID under the name that it has before 4.20 too.
type tariffRow struct {
	settings.Tariff
	UUID string
}

func TestQuotaTariffContract(t *testing.T) {
	takeOver := contract.TakenOverFrom("4.20.0.0")
	if acctest.Live() && !acctest.Remote(t, os.Getenv).AtLeast("4.20") {
		takeOver = contract.Without(contract.TakeOver, "0.6.0 cannot read a tariff back before 4.20")
	}
	contract.Run(t, "cloudstack_quota_tariff", func(s *contract.Site) contract.Spec[settings.Tariff] {
		s.SkipUnless(contract.One[cloudstack.QuotaIsEnabledResponse](s, "quotaIsEnabled").Isenabled, "the quota plugin")
		name, end := s.Name("vm"), time.Now().AddDate(1, 0, 0).Format(time.DateOnly)
		return contract.Spec[settings.Tariff]{
			Find: func() map[string]settings.Tariff {
				found := map[string]settings.Tariff{}
				for _, row := range contract.List[tariffRow](s, "quotaTariffList", "name", name) {
					row.Id = cmp.Or(row.Id, row.UUID)
					found[row.Id] = row.Tariff
				}
				return found
			},
			Facts: func(t settings.Tariff) []string {
				return []string{fmt.Sprint(t.TariffValue), t.Description, t.EndDate[:min(len(t.EndDate), len(end))]}
			},
			Config:  contract.Args("name", name, "usage_type", "1"),
			Create:  contract.Stage{Config: contract.Args("value", "0.1", "description", "One"), Facts: []string{"0.1", "One", ""}},
			Edit:    contract.Stage{Config: contract.Args("value", "0.00002", "end_date", end), Facts: []string{"2e-05", "", end}},
			Drift:   func(settings.Tariff) { s.Do("quotaTariffUpdate", "name", name, "value", "3") },
			Delete:  func(t settings.Tariff) { s.Do("quotaTariffDelete", "id", t.Id) },
			Respelt: []string{"end_date"},
			Samples: tariffSamples(s),
		}
	}, contract.ForRootAdmins(), takeOver)
}

// valueOf passes over the settings that only have the name as a part of theirs.
func valueOf(cloud *acctest.Cloud, name string, scope ...string) string {
	for _, held := range acctest.List[settings.Configuration](cloud, "listConfigurations", append(scope, "name", name)...) {
		if held.Name == name {
			return held.Value
		}
	}
	return "not listed"
}

func TestADestroyResetsOnlyTheSettingsOwnScope(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	const ofStore = "secstorage.nfs.version"
	zone := cloud.IDOf("listZones", acctest.Zone)
	if len(acctest.List[api.Named](cloud, "listImageStores", "zoneid", zone)) == 0 {
		cloud.Do("addImageStore", "provider", "NFS", "url", "nfs://10.0.0.1/images", "zoneid", zone)
	}
	store := acctest.List[api.Named](cloud, "listImageStores", "zoneid", zone)[0].ID
	domain := cloud.Make("createDomain", "name", "acme")
	for name, value := range map[string]string{ofStore: "3", domainSetting: ".*", globalSetting: "a@example.com"} {
		cloud.Do("updateConfiguration", "name", name, "value", value)
	}
	w.Configure(block("configuration.store", contract.Args("name", ofStore, "value", "4", "image_store_uuid", store)) +
		block("configuration.domain", contract.Args("name", domainSetting, "value", ".{8,}", "domain_id", domain)) +
		block("configuration.read", contract.Args("name", globalSetting))).Apply()
	w.Destroy()
	acctest.Equal(cloud, "values",
		[]string{valueOf(cloud, ofStore, "imagestoreuuid", store), valueOf(cloud, ofStore), valueOf(cloud, domainSetting), valueOf(cloud, globalSetting)},
		[]string{"3", "3", ".*", "a@example.com"})
}

func TestASettingGoesWithItsObject(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	domain, account := cloud.Make("createDomain", "name", "acme"), cloud.IDOf("listAccounts", "outsider", "listall", "true")
	w.Configure(block("configuration.domain", contract.Args("name", domainSetting, "value", ".*", "domain_id", domain)) +
		block("configuration.account", contract.Args("name", accountSetting, "value", "false", "account_id", account))).Apply()
	state := w.Read(acctest.StateFile)
	cloud.Do("deleteDomain", "id", domain)
	cloud.Do("deleteAccount", "id", account)
	cloud.Says(w.Run("plan"), "2 to add, 0 to change, 0 to destroy")
	w.Fails("apply", "domain_id ... the object that the setting is for does not exist", "account_id ... the object that the setting is for does not exist")

	w.Write(acctest.StateFile, state)
	w.Run("destroy", "-auto-approve", "-refresh=false")
}

func TestADecimalSettingOfOneObjectSettles(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	const name = "cpu.overprovisioning.factor"
	cluster := cloud.IDOf("listClusters", simulator.Cluster)
	with := func(value string) string {
		return block("configuration.it", contract.Args("name", name, "value", value, "cluster_id", cluster))
	}
	for _, value := range []string{"2", "2.10"} {
		acctest.Equal(cloud, "warns of "+value, strings.Contains(w.Configure(with(value)).Apply(), "ignored"), false)
		w.PlansEmpty()
	}
	acctest.Equal(cloud, "value", valueOf(cloud, name, "clusterid", cluster), "2.1")
	cloud.Do("updateConfiguration", "name", name, "value", "2.2", "clusterid", cluster)
	w.Applies("0 added, 1 changed, 0 destroyed")
}

func TestAGlobalSettingTakesNoZone(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	config := block("configuration.it", contract.Args("name", globalSetting, "value", "a@example.com", "zone_id", cloud.IDOf("listZones", acctest.Zone)))
	w.Configure(config).Fails("apply", "zone_id ... the setting takes no value for this kind of object")
	acctest.Equal(cloud, "in state", len(w.State()), 0)
}

func TestADomainAdministratorIsToldThatItCannotReset(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	account := cloud.IDOf("listAccounts", "user", "listall", "true")
	setting := contract.Args("name", accountSetting, "account_id", account)
	cloud.As(simulator.DomainAdmin)
	cloud.Says(w.Configure(block("configuration.it", setting, `value = "false"`)).Apply(), "but not reset it")
	w.Configure("").Fails("plan", "Your role may not call resetConfiguration ... apply the resource without `value` first")
	w.Configure(block("configuration.it", setting)).Apply()
	w.Destroy()
	acctest.Equal(cloud, "value", valueOf(cloud, accountSetting, "accountid", account), "false")
}

func TestAnImportResetsNothing(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	const name = "router.template.kvm"
	zone, other := cloud.IDOf("listZones", acctest.Zone), cloud.IDOf("listZones", simulator.BasicZone)
	cloud.Do("updateConfiguration", "name", name, "value", "global")
	in := func(zoneID string) string {
		return block("configuration.it", contract.Args("name", name, "value", "own", "zone_id", zoneID))
	}
	imported := func(id string) string {
		return fmt.Sprintf("import {\nto = cloudstack_configuration.it\nid = %q\n}\n", id)
	}
	w.Configure(in(zone) + imported(name)).Applies("1 imported, 0 added, 1 changed, 0 destroyed")
	cloud.Workspace().Configure(in(zone) + imported(name+",zone_id="+zone)).Applies("1 imported, 0 added, 0 changed, 0 destroyed")

	// Once it is applied, another zone drops the former one's value.
	w.Configure(in(other)).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "values", []string{valueOf(cloud, name), valueOf(cloud, name, "zoneid", zone), valueOf(cloud, name, "zoneid", other)},
		[]string{"global", "global", "own"})
}

func TestSettingsThatCannotBeReadBackSettle(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(block("configuration.it", `name = "no.such.setting"`, `value = "a"`)).Fails("apply", "doesn't exist")
	acctest.Equal(cloud, "in state", len(w.State()), 0)
	config := block("configuration.secure", `name = "alert.smtp.password"`, `value = "a"`) +
		block("configuration.hidden", contract.Args("name", hiddenSetting, "value", "512")) +

		block("configuration.it", `name = "enable.dynamic.scale.vm"`, `value = "TRUE"`)
	cloud.Says(w.Configure(config).Apply(), `"alert.smtp.password" needs a restart`)
	w.PlansEmpty()
	cloud.Says(w.Configure(strings.Replace(config, "enable.dynamic.scale.vm", "allow.user.view.destroyed.vm", 1)).Apply(), "0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "values", []string{valueOf(cloud, "enable.dynamic.scale.vm"), valueOf(cloud, "allow.user.view.destroyed.vm")}, []string{"false", "true"})
	w.PlansEmpty()
}
