package identity

import (
	"cmp"
	"reflect"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

var Domains = cloud.NewTable[*cloud.Domain](&cloud.Kind{Name: "domain", Noun: "domain", KeepsRow: true})

// DeletedDomain is raised for a domain once it and its subdomains are gone.
const DeletedDomain cloud.Event[*cloud.Domain] = "deleted a domain"

func domainPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{Domains.Kind},
		Commands: []cloud.Command{
			{Name: "listDomains", AnyAdmin: true, Params: cloud.PageParams + "id:domain name listall:bool details:list", Run: listDomains},
			{Name: "createDomain", AnyAdmin: true, Params: "name! domainid networkdomain parentdomainid:domain", Run: createDomain},
			{Name: "updateDomain", Admin: true, Params: "id:domain! name networkdomain", Run: updateDomain},
			{Name: "moveDomain", Since: "4.19.0.0", Admin: true, Params: "domainid:domain! parentdomainid:domain!", Run: moveDomain},
			{Name: "deleteDomain", AnyAdmin: true, Class: "domain.DeleteDomainCmd", Params: "id:domain! cleanup:bool", Run: deleteDomain},
		},
		Replies: cloud.Replies{"listDomains": reflect.TypeFor[domainReply]()},
	}
}

type domainReply struct {
	cloud.IdentityReply
	totals
	Level         int    `json:"level"`
	Path          string `json:"path"`
	ParentID      string `json:"parentdomainid,omitempty"`
	ParentName    string `json:"parentdomainname,omitempty"`
	NetworkDomain string `json:"networkdomain,omitempty"`
	State         string `json:"state,omitempty"`
	HasChild      bool   `json:"haschild"`
	Created       string `json:"created,omitempty"`
}

func pathOf(d *cloud.Domain) string {
	if d.Parent == nil {
		return d.Name
	}
	return pathOf(d.Parent) + "/" + d.Name
}

func describeDomain(r *cloud.Request, d *cloud.Domain) domainReply {
	reply := domainReply{
		IdentityReply: d.Identity(), totals: totalsOf(r, func(a *cloud.Account) bool { return d.Contains(a.Domain) }),
		Path: pathOf(d), NetworkDomain: d.NetworkDomain, State: "Active", Created: cloud.Stamp(d.Created),
		HasChild: Domains.Any(r, func(child *cloud.Domain) bool { return child.Parent == d }),
	}
	if reply.Level = strings.Count(reply.Path, "/"); d.Parent != nil {
		reply.ParentID, reply.ParentName = d.Parent.ID, d.Parent.Name
	}
	return reply
}

// changedDomain is the reply to a create, an update or a move, which has less than a list's.
func changedDomain(r *cloud.Request, d *cloud.Domain) (cloud.Body, error) {
	reply := describeDomain(r, d)
	reply.totals, reply.State = totals{}, ""
	if !r.Has("id") && r.Has("name") {
		// A new row has no date until it is read again.
		reply.Created = ""
	}
	return cloud.Wrap("domain", reply)
}

// checkListedDomain refuses, in a list, a domain that is gone or out of the caller's reach.
func checkListedDomain(r *cloud.Request, param string) error {
	d := cloud.Arg[*cloud.Domain](r, param)
	if d != nil && d.Removed {
		return cloud.Invalid("Domain id=%d doesn't exist", d.Number)
	}
	return r.CheckDomain(d)
}

func listDomains(r *cloud.Request) (cloud.Body, error) {
	if err := checkListedDomain(r, "id"); err != nil {
		return nil, err
	}
	return cloud.Listing[*cloud.Domain, domainReply]{
		Key: "domain", Rows: Domains.All(r), Reply: cloud.With(r, describeDomain),
		Keep: func(d *cloud.Domain) bool {
			return r.Caller.Admin || r.Has("id") || d == r.Caller.Domain || r.Flag("listall") && r.Caller.Administers(d)
		},
	}.Answer(r)
}

func checkDomainName(r *cloud.Request, self, parent *cloud.Domain, name string) error {
	if Domains.Any(r, func(d *cloud.Domain) bool { return d != self && d.Parent == parent && strings.EqualFold(d.Name, name) }) {
		return cloud.Invalid("Domain with name %s already exists for the parent id=%d", name, parent.Number)
	}
	return nil
}

func createDomain(r *cloud.Request) (cloud.Body, error) {
	d := &cloud.Domain{
		Record: cloud.Record{ID: r.Text("domainid"), Name: r.Text("name")},
		Parent: cmp.Or(cloud.Arg[*cloud.Domain](r, "parentdomainid"), r.Root), NetworkDomain: r.Text("networkdomain"),
	}
	if err := cmp.Or(r.CheckDomain(d.Parent), checkDomainName(r, nil, d.Parent, d.Name), r.CheckUnusedID("domainid")); err != nil {
		return nil, err
	}
	return changedDomain(r, Domains.Insert(r, d))
}

func updateDomain(r *cloud.Request) (cloud.Body, error) {
	d := cloud.Arg[*cloud.Domain](r, "id")
	if d == r.Root && r.Has("name") {
		return nil, cloud.Invalid("ROOT domain can not be edited with a new name")
	}
	if err := cmp.Or(r.CheckDomain(d), checkDomainName(r, d, d.Parent, r.Text("name"))); err != nil {
		return nil, err
	}
	r.SetText("name", &d.Name)
	r.SetText("networkdomain", &d.NetworkDomain)
	return changedDomain(r, d)
}

func moveDomain(r *cloud.Request) (cloud.Body, error) {
	d, parent := cloud.Arg[*cloud.Domain](r, "domainid"), cloud.Arg[*cloud.Domain](r, "parentdomainid")
	if d.Contains(parent) {
		return nil, cloud.Invalid("The new parent domain of the domain cannot be one of its children.")
	}
	if err := checkDomainName(r, d, parent, d.Name); err != nil {
		return nil, err
	}
	former := d.Parent
	d.Parent = parent
	moved, err := changedDomain(r, d)
	// This release rolls the move back as it recounts what an account under either parent owns, and answers as if it had not.
	recounted := func(a *cloud.Account) bool { return former.Contains(a.Domain) || parent.Contains(a.Domain) }
	if r.Knows("4.22.1") && !r.Knows("4.22.2") && cloud.Accounts.Any(r, recounted) {
		d.Parent = former
	}
	return moved, err
}

func deleteDomain(r *cloud.Request) (cloud.Body, error) {
	d := cloud.Arg[*cloud.Domain](r, "id")
	if d == r.Root {
		return nil, cloud.Denied("Can't delete ROOT domain")
	}
	if err := r.CheckDomain(d); err != nil {
		return nil, err
	}
	accounts := cloud.Accounts.Where(r, func(a *cloud.Account) bool { return d.Contains(a.Domain) })
	for _, p := range Projects.Where(r, func(p *cloud.Project) bool { return d.Contains(p.Account.Domain) }) {
		accounts = append(accounts, p.Account)
	}
	if !r.Flag("cleanup") && (len(accounts) > 0 || describeDomain(r, d).HasChild) {
		return nil, cloud.Uncaught("Delete failed on domain %s (id: %d); Please make sure all users and sub domains have been removed from"+
			" the domain before deleting", d.Name, d.Number)
	}
	for _, a := range accounts {
		r.Purge(a)
	}
	Domains.Drop(r, d.Contains)
	DeletedDomain.Raise(r, d)
	return cloud.Success()
}
