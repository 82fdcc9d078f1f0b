package identity

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

var Projects = cloud.NewTable[*cloud.Project](&cloud.Kind{Name: "project", Noun: "project", TagType: "Project", KeepsRow: true})

func projectPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{Projects.Kind},
		Commands: []cloud.Command{
			{Name: "listProjects", Since: "3.0.0", Params: cloud.DomainParams + "id:project name displaytext state tags:map details:list", Run: listProjects},
			{Name: "createProject", Since: "3.0.0", Class: "project.CreateProjectCmd", Begin: createProject,
				Params: cloud.AccountParams + "name! displaytext!<4.19 accountid:account userid:user@4.15.0"},
			{Name: "updateProject", Since: "3.0.0", Class: "project.UpdateProjectCmd", Run: updateProject,
				Params: "id:project! name@4.19.0 displaytext account userid:user roletype swapowner:bool"},
			{Name: "deleteProject", Since: "3.0.0", Class: "project.DeleteProjectCmd", Params: "id:project! cleanup:bool@4.16.0", Run: deleteProject},
		},
		Replies: cloud.Replies{"listProjects": reflect.TypeFor[projectReply]()},
	}
}

func addProject(c *cloud.Cloud, name, displayText string, admin *cloud.Member) *cloud.Project {
	in := admin.Account.Domain
	p := Projects.Insert(c, &cloud.Project{Record: cloud.Record{Name: name, DisplayText: displayText}, Members: []*cloud.Member{admin}})
	p.Account = cloud.Register(c, cloud.Accounts.Kind,
		&cloud.Account{Record: cloud.Record{Name: fmt.Sprintf("PrjAcct-%s-%d", name, in.Number)}, Domain: in, Project: p})
	p.Owner = p.Account
	return p
}

type projectOwnerReply struct {
	Account string `json:"account"`
	User    string `json:"user,omitempty"`
	UserID  string `json:"userid,omitempty"`
}

type projectReply struct {
	cloud.IdentityReply
	ownedTotals
	DisplayText string              `json:"displaytext"`
	DomainID    string              `json:"domainid"`
	Domain      string              `json:"domain"`
	Owner       []projectOwnerReply `json:"owner"`
	AccountName string              `json:"projectaccountname"`
	State       string              `json:"state"`
	Created     string              `json:"created"`
	Tags        []cloud.TagReply    `json:"tags"`
}

func describeProject(r *cloud.Request, p *cloud.Project) projectReply {
	owners := cloud.Each(adminsOf(p), func(m *cloud.Member) projectOwnerReply {
		return projectOwnerReply{m.Account.Name, usernameOf(m), cloud.IDOf(m.User)}
	})
	return projectReply{
		p.Identity(), totalsOwnedBy(r, p.Account), p.DisplayText, p.Account.Domain.ID, p.Account.Domain.Name,
		owners, p.Account.Name, stateOfProject(p), cloud.Stamp(p.Created), p.TagReplies(),
	}
}

// listProjects shows an admin others' projects only with listall or a domain, even when asked by ID.
// A domain admin never sees those of a subdomain.
func listProjects(r *cloud.Request) (cloud.Body, error) {
	member, err := r.Owner()
	if err := cmp.Or(checkListedDomain(r, "domainid"), err); err != nil {
		return nil, err
	}
	byDomain := r.Caller.AnyAdmin() && !r.Has("account") && (r.Flag("listall") || r.Has("domainid"))
	return cloud.Listing[*cloud.Project, projectReply]{
		Key: "project", Rows: Projects.All(r), Reply: cloud.With(r, describeProject),
		Keep: func(p *cloud.Project) bool {
			if r.Caller.DomainAdmin && p.Account.Domain != r.Caller.Domain {
				return false
			}
			if byDomain {
				return r.ListsDomain(p.Account.Domain)
			}
			return member.BelongsTo(p)
		},
		Fields: cloud.Fields[*cloud.Project]{
			"displaytext": func(p *cloud.Project) string { return p.DisplayText },
			"state":       stateOfProject,
		},
	}.Answer(r)
}

// createProject seeks the caller's account name in a domain that is named alone, and takes accountid only with userid.
func createProject(r *cloud.Request) (cloud.Work, error) {
	owner, err := r.Owner()
	if err != nil {
		return cloud.Work{}, err
	}
	if in := cloud.Arg[*cloud.Domain](r, "domainid"); in != nil && !r.Has("account") {
		if owner = r.AccountNamed(in, r.Caller.Name); owner == nil {
			return cloud.Work{}, cloud.Invalid("Unable to find account %s in domain %d", r.Caller.Name, in.Number)
		}
	}
	name := r.Text("name")
	if Projects.Any(r, func(p *cloud.Project) bool {
		return p.Account.Domain == owner.Domain && strings.EqualFold(p.Name, name)
	}) {
		return cloud.Work{}, cloud.Invalid("Project with name %s already exists in domain id=%d", name, owner.Domain.Number)
	}
	admin := &cloud.Member{Account: owner, User: cloud.Arg[*cloud.User](r, "userid"), Admin: true}
	if admin.User != nil {
		if admin.Account = admin.User.Owner; admin.Account.ID != r.Text("accountid") || admin.Account.Domain != owner.Domain {
			return cloud.Work{}, cloud.Invalid("User doesn't belong to the specified account or domain")
		}
	}
	p := addProject(r.Cloud, name, cmp.Or(r.Text("displaytext"), name), admin)
	return cloud.Work{
		Created: p,
		Finish:  func() (cloud.Body, error) { return cloud.Wrap("project", describeProject(r, p)) },
		Abandon: func() { Projects.Remove(r, p) },
	}, nil
}

// modifiable returns the project of a parameter, which takes an admin of its own or of its domain.
func modifiable(r *cloud.Request, param string) (*cloud.Project, error) {
	p := cloud.Arg[*cloud.Project](r, param)
	if !r.Caller.Administers(p.Account.Domain) && !slices.ContainsFunc(adminsOf(p), func(m *cloud.Member) bool { return m.Account == r.Caller }) {
		return nil, r.Caller.ErrDenied(&p.Record)
	}
	return p, nil
}

func updateProject(r *cloud.Request) (cloud.Body, error) {
	p, err := modifiable(r, "id")
	if err == nil {
		err = updateMember(r, p)
	}
	if err != nil {
		return nil, err
	}
	p.Name = cmp.Or(r.Text("name"), p.Name)
	r.SetText("displaytext", &p.DisplayText)
	return cloud.Wrap("project", describeProject(r, p))
}

func deleteProject(r *cloud.Request) (cloud.Body, error) {
	p, err := modifiable(r, "id")
	if err != nil {
		return nil, err
	}
	for o := range r.Objects() {
		if row := o.Row(); row.Owner == p.Account && !row.Removed && row.Kind.BlocksProject && !r.Flag("cleanup") {
			return nil, cloud.Uncaught("Can't delete the project yet because it has a %s to clean up", row.Kind.Name)
		}
	}
	r.Purge(p.Account)
	return cloud.Success()
}
