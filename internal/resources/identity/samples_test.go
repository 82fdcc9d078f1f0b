package identity_test

import (
	"maps"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

func subdomain(s *contract.Site) func() string {
	return func() string { return s.Parent("createDomain", "deleteDomain", "name", s.ParentName()) }
}

func userRole(s *contract.Site) func() string {
	return func() string {
		return s.ParentByRoot("createRole", "deleteRole", "name", s.ParentName(), "roleid", s.IDOf("listRoles", "User"))
	}
}

func domainSamples(s *contract.Site) contract.Samples {
	return contract.Samples{
		"name":             contract.Texts(s.Name("acme"), s.Name("apex")),
		"cleanup":          contract.Flag(),
		"domain_id":        contract.Untried("the server keeps a deleted domain's ID taken, so no second create can have it"),
		"network_domain":   contract.Texts("acme.internal", "apex.internal"),
		"parent_domain_id": contract.Two(subdomain(s)),
	}
}

func keyAccessSample(s *contract.Site) contract.Sample {
	if !s.RootAdmin() {
		return contract.Untried("only a root administrator may set it; TestUserWithKeyAccessContract and TestAccountWithKeyAccessContract have one")
	}
	return contract.Texts("disabled", "enabled")
}

func personSamples(s *contract.Site) contract.Samples {
	return contract.Samples{
		"username":       contract.Texts(s.Name("ada"), s.Name("bea")),
		"email":          contract.Texts("a@example.com", "b@example.com"),
		"first_name":     contract.Texts("A", "C"),
		"last_name":      contract.Texts("B", "D"),
		"timezone":       contract.Texts("Europe/Berlin", "Asia/Tokyo"),
		"api_key_access": keyAccessSample(s),
		"password":       contract.Texts("First-pass-1", "Second-pass-2"),
		"password_wo":    contract.Texts("First-secret-1", "Second-secret-2"),
	}
}

func accountSamples(s *contract.Site) contract.Samples {
	samples := personSamples(s)
	maps.Copy(samples, contract.Samples{
		"account":      contract.Texts(s.Name("acme"), s.Name("apex")),
		"account_type": contract.Values("0", "2").Beside("role_id = null"),
		"domain_id":    contract.Two(subdomain(s)),
		"role_id":      contract.Two(userRole(s)),
		"state":        contract.Texts("locked", "disabled"),

		"network_domain":  contract.Texts("acme.internal", "apex.internal"),
		"account_details": contract.Values(`{ cost_centre = "1" }`, `{ cost_centre = "2" }`),
	})
	return samples
}

func userSamples(s *contract.Site, account string) contract.Samples {
	samples := personSamples(s)
	samples["state"] = contract.Texts("disabled", "enabled")
	samples["mandate_2fa"] = contract.Values("false", "true")
	samples["account"] = contract.Another(account, func() string { return s.Tenant().Name })
	return samples
}

func userKeysSamples(s *contract.Site, userID string) contract.Samples {
	return contract.Samples{
		"user_id":          contract.Another(userID, func() string { return s.Tenant().User[0].Id }),
		"rotation":         contract.Texts("first", "second"),
		"store_secret_key": contract.Flag(),
	}
}

func projectSamples(s *contract.Site) contract.Samples {
	samples := contract.Samples{
		"account":   contract.Two(func() string { return s.Tenant().Name }),
		"accountid": contract.Two(func() string { return s.Tenant().Id }),
		"userid":    contract.Two(func() string { return s.Tenant().User[0].Id }),
		"domain": contract.Lazy(func() contract.Sample {
			first := s.Tenant()
			return contract.Texts(first.Domainid, s.NamesakeOf(first.Name)).Beside(contract.Args("account", first.Name))
		}),
	}
	if !s.RootAdmin() {
		for owner := range samples {
			samples[owner] = contract.Untried("only an administrator may make a project for another")
		}
	}
	maps.Copy(samples, contract.Samples{
		"name":         contract.Texts(s.Name("team"), s.Name("crew")),
		"display_text": contract.Texts("One", "Two").Beside("displaytext = null"),
		"displaytext":  contract.Texts("One", "Two"),
		"cleanup":      contract.Flag(),
		"state":        contract.Texts("Suspended", "Active"),
	})
	return samples
}

func memberSamples(s *contract.Site, account string) contract.Samples {
	return contract.Samples{
		"project_id": contract.Another(s.ProjectID, func() string {
			name := s.ParentName()
			return s.Parent("createProject", "deleteProject", "name", name, "displaytext", name)
		}),
		"account":         contract.Another(account, func() string { return s.Tenant().Name }),
		"user_id":         contract.Two(func() string { return s.Tenant().User[0].Id }).Beside("account = null"),
		"role_type":       contract.Texts("Admin", "Regular"),
		"project_role_id": contract.Two(func() string { return s.Parent("createProjectRole", "", s.Scoped("name", s.ParentName())...) }),
	}
}

func roleSamples(s *contract.Site) contract.Samples {
	return contract.Samples{
		"name":        contract.Texts(s.Name("auditor"), s.Name("other")),
		"description": contract.Texts("Reads", "Writes"),
		"is_public":   contract.Flag(),
		"enabled":     contract.Values("false", "true"),
		"role_id":     contract.Two(userRole(s)),
		"type":        contract.Texts("User", "DomainAdmin"),
	}
}

var ruleSample = contract.Values(
	contract.Args("rule", "list*", "permission", "allow", "description", "first"),
	contract.Args("rule", "listUsers", "permission", "deny", "description", "second"))

func permissionSamples(s *contract.Site, roleID string) contract.Samples {
	return contract.Samples{
		"role_id":       contract.Another(roleID, func() string { return s.Parent("createRole", "deleteRole", "name", s.ParentName(), "type", "User") }),
		"authoritative": contract.Flag(),
		"permission":    ruleSample,
	}
}

func limitsSamples(s *contract.Site, owner cloudstack.Account) contract.Samples {
	return contract.Samples{
		"type":           contract.Texts("volume", "snapshot"),
		"account":        contract.Another(owner.Name, func() string { return s.Tenant().Name }),
		"tag":            contract.Untried("it needs a setting that all of a cloud shares, which TestTaggedLimitsContract makes"),
		"max":            contract.Values("7", "8"),
		"max_on_destroy": contract.Untried("a destroy with another value than the first leaves the account changed"),
	}
}
