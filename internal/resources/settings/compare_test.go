package settings_test

import (
	"cmp"
	"testing"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

func TestTheSimulatorAnswersLikeTheServer(t *testing.T) {
	contract.Compare(t, "settings", func(s *contract.Script) {
		compareSettings(s)
		compareScopes(s)
		compareTariffs(s)
	})
}

// compareSettings changes only the values of the script's own account and domain.
func compareSettings(s *contract.Script) {
	own := []string{"name", accountSetting, "accountid", s.Account().Id}
	s.Send("listConfigurations", "name", accountSetting)
	s.Send("listConfigurations", "name", hiddenSetting)
	s.Twice("updateConfiguration", append(own, "value", "false")...)
	s.Send("updateConfiguration", append(own, "value", "perhaps")...)
	s.Send("listConfigurations", own...)
	s.Twice("resetConfiguration", own...)
	s.Send("updateConfiguration", "name", "no.such.setting", "value", "a")
	s.Send("resetConfiguration", "name", "no.such.setting")
	s.Send("updateConfiguration", "name", globalSetting, "value", "a@example.com", "zoneid", s.ZoneID())
	s.Send("listConfigurations", "name", globalSetting, "zoneid", s.ZoneID())

	domain := s.Send("createDomain", "name", s.Name("acme"), "parentdomainid", s.Account().Domainid).IDOrNone()
	ofDomain := []string{"name", domainSetting, "domainid", domain}
	s.Send("updateConfiguration", append(ofDomain, "value", ".*")...)
	s.Send("listConfigurations", ofDomain...)
	s.Send("deleteDomain", "id", domain)
	s.Send("listConfigurations", ofDomain...)
	s.Send("updateConfiguration", append(ofDomain, "value", ".*")...)
	s.Send("resetConfiguration", ofDomain...)
}

// compareScopes sends the reads that tell whether a setting's object still exists.
func compareScopes(s *contract.Script) {
	for _, command := range []string{"listZones", "listClusters", "listStoragePools", "listImageStores", "listDomains", "listAccounts"} {
		s.Send(command, "id", contract.Reply{}.IDOrNone())
	}
}

func compareTariffs(s *contract.Script) {
	name, own := s.Name("vm"), s.Account()
	s.Send("quotaIsEnabled")
	s.Send("quotaSummary", "account", own.Name, "domainid", own.Domainid)
	s.Twice("quotaTariffCreate", "name", name, "usagetype", "1", "value", "0.0000125", "description", "One")
	s.Send("quotaTariffCreate", "name", s.Name("past"), "usagetype", "1", "value", "1", "startdate", "2020-01-01")
	s.Send("quotaTariffList", "name", name)
	type tariff struct {
		ID, UUID    string
		TariffValue float64
	}
	var made, edited tariff
	if s.RootAdmin() {
		made = contract.One[tariff](s.Site, "quotaTariffList", "name", name)
		s.Note("value", made.TariffValue)
	}
	s.Twice("quotaTariffUpdate", "name", name, "value", "2")
	s.Send("quotaTariffUpdate", "name", name, "value", "2", "enddate", "2020-01-01")
	s.Send("quotaTariffUpdate", "name", name, "value", "2", "activationrule", "true")
	s.Send("quotaTariffUpdate", "name", s.Name("none"), "value", "2")
	if s.RootAdmin() {
		edited = contract.One[tariff](s.Site, "quotaTariffList", "name", name)
		s.Note("an edit keeps the ID", edited.ID+edited.UUID == made.ID+made.UUID)
	}
	s.Twice("quotaTariffDelete", "id", contract.Reply{ID: cmp.Or(edited.ID, edited.UUID)}.IDOrNone())
	s.Send("quotaTariffList", "name", name)
}
