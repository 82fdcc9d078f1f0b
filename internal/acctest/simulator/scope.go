package simulator

import (
	"slices"
	"strings"
)

// scoping says whose objects a list command shows.
type scoping int

const (
	unscoped     scoping = iota // the same for everybody
	byOwner                     // by account or project; an admin's id= reaches everything
	byOwnerAlone                // the same, but id= does not widen it
)

// controls reports whether an account may act on what an owner has.
func (a *account) controls(owner *account) bool {
	return a.admin || owner == nil || owner == a || a.belongsTo(owner.project)
}

func (a *account) belongsTo(p *project) bool { return p != nil && slices.Contains(p.members, a) }

func (a *account) errDenied(row *record) error {
	return denied("Account %s does not have permission to operate with resource %s %s", a.name, kinds[row.kind].noun, row.id)
}

// checkControl refuses a change to an object that the caller may only use.
func (r *request) checkControl(row *record) error {
	if r.caller.admin || row.owner != nil && r.caller.controls(row.owner) {
		return nil
	}
	return r.caller.errDenied(row)
}

// owner is the account or project that the request names, or else the caller.
func (r *request) owner() (*account, error) {
	owner := r.caller
	name, within := r.text("account"), arg[*project](r, "projectid")
	switch {
	case name != "" && r.has("projectid"):
		return nil, invalid("Account and projectId can't be specified together")
	case within != nil && within.removed:
		return nil, invalid("Unable to find project by id %d", within.number)
	case within != nil:
		owner = within.account
	case name != "" && !r.has("domainid") && !r.command.lists():
		return nil, invalid("Account must be specified with domainId parameter")
	case name != "":
		if owner = r.accountNamed(name); owner == nil {
			return nil, invalid("Unable to find account by name %s in domain %d", name, r.root.number)
		}
	}
	if !r.caller.controls(owner) {
		return nil, r.caller.errDenied(&owner.record)
	}
	return owner, nil
}

func (c *cloud) accountNamed(name string) *account {
	return first(c.accounts, func(a *account) bool { return strings.EqualFold(a.name, name) })
}

// scope returns the test for what a list request may see.
func (r *request) scope(how scoping) (func(*record) bool, error) {
	all := func(*record) bool { return true }
	if how == unscoped {
		return all, nil
	}
	owner, err := r.owner()
	if err != nil {
		return nil, err
	}
	admin := r.caller.admin
	var sees func(*account) bool
	switch {
	case r.text("projectid") == everything && admin && r.flag("listall"):
		return all, nil
	case r.text("projectid") == everything:
		sees = func(a *account) bool { return a.project != nil && r.caller.controls(a) }
	case r.has("projectid") || r.text("account") != "" || !admin:
		sees = func(a *account) bool { return a == owner }
	case r.has("id") && how == byOwner:
		return all, nil
	case r.flag("listall") || r.has("domainid"):
		sees = func(a *account) bool { return a.project == nil }
	default:
		sees = func(a *account) bool { return a == owner }
	}
	return func(row *record) bool { return row.owner == nil || sees(row.owner) }, nil
}

// mayUse reports whether an account controls an object or has been given the use of it.
func (a *account) mayUse(row *record) bool {
	return row.public || a.controls(row.owner) || slices.ContainsFunc(row.grantees, a.controls)
}
