package network

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/identity"
)

// dedication says who may use a zone's subnet or BGP peer. The zero value lets everybody.
type dedication struct {
	domain  *cloud.Domain
	account *cloud.Account
}

func requestedDedication(r *cloud.Request) (dedication, error) {
	if !r.HasAny("account", "projectid") {
		return dedication{domain: cloud.Arg[*cloud.Domain](r, "domainid")}, nil
	}
	owner, err := r.Owner()
	if err != nil {
		return dedication{}, err
	}
	return dedication{owner.Domain, owner}, nil
}

// admits leaves out the accounts of subdomains.
func (d dedication) admits(owner *cloud.Account) bool {
	return d.domain == nil || owner != nil && d.domain == owner.Domain && (d.account == nil || d.account == owner)
}

// change makes the request's dedication, unless that would shut out a user.
func (d *dedication) change(r *cloud.Request, users []*cloud.Record) error {
	next, err := requestedDedication(r)
	if err != nil {
		return err
	}
	if others := cloud.Where(users, func(user *cloud.Record) bool { return !next.admits(user.Owner) }); len(others) > 0 {
		return cloud.APIError(cloud.CodeInvalid, "The subnet is being used by %d guest networks of other accounts.", len(others))
	}
	*d = next
	return nil
}

func (d dedication) fields() cloud.OwnerFields {
	if d.account == nil && d.domain != nil {
		return cloud.OwnerFields{DomainID: d.domain.ID, Domain: d.domain.Name}
	}
	return d.account.Fields()
}

// goWithTheirTenant makes the hooks that remove what was dedicated to an account or a domain that is deleted.
func goWithTheirTenant(drop func(*cloud.Cloud, func(dedication) bool)) []cloud.Hook {
	return []cloud.Hook{
		cloud.PurgingAccount.Then(func(c *cloud.Cloud, a *cloud.Account) { drop(c, func(d dedication) bool { return d.account == a }) }),
		identity.DeletedDomain.Then(func(c *cloud.Cloud, gone *cloud.Domain) { drop(c, func(d dedication) bool { return d.domain == gone }) }),
	}
}
