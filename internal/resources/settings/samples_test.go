package settings_test

import (
	"time"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

func configurationSamples(s *contract.Site, domainID string) contract.Samples {
	shared := contract.Untried("the setting would change for all who share that part of the cloud")
	return contract.Samples{
		"name":       contract.Texts(domainSetting, "ldap.basedn"),
		"value_wo":   contract.Untried("it is for secure settings, which all of a cloud shares"),
		"value":      contract.Texts(s.Name("first"), s.Name("second")),
		"domain_id":  contract.Another(domainID, func() string { return s.Parent("createDomain", "deleteDomain", "name", s.ParentName()) }),
		"account_id": contract.Two(func() string { return s.Tenant().Id }).Beside("domain_id = null\n" + contract.Args("name", accountSetting, "value", "false")),
		"zone_id":    shared, "cluster_id": shared, "store_id": shared, "image_store_uuid": shared,
	}
}

func tariffSamples(s *contract.Site) contract.Samples {
	in := func(years int) string { return time.Now().AddDate(years, 0, 0).Format(time.DateOnly) }
	return contract.Samples{
		"name":            contract.Texts(s.Name("vm"), s.Name("other")),
		"usage_type":      contract.Values("1", "2"),
		"value":           contract.Values("0.1", "0.25"),
		"description":     contract.Texts("One", "Two"),
		"start_date":      contract.Texts(in(1), in(2)),
		"end_date":        contract.Texts(in(3), in(4)),
		"activation_rule": contract.Untried("it needs js.interpretation.enabled, which all of a cloud shares"),
	}
}
