package simulator

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
)

// account owns objects. Each project has a hidden one of its own.
type account struct {
	record
	domain  *record
	admin   bool
	user    *user
	project *project
}

type user struct {
	record
	keys Keys
}

type project struct {
	record
	account *account
	members []*account // the first is its administrator
}

func identityCommands() []command {
	return []command{
		{name: "listDomains", admin: true, params: pageParams + "id:domain name listall:bool details:list", run: listDomains},
		{name: "listAccounts", params: pageParams + "id:account name domainid:domain isrecursive:bool listall:bool details:list", run: listAccounts},
		{name: "listUsers", params: domainParams + "id:user username", run: listUsers},
		{name: "getUserKeys", since: "4.10.0", params: "id:user!", run: getUserKeys},
		{name: "listProjects", since: "3.0.0", params: domainParams + "id:project name displaytext state tags:map details:list", run: listProjects},
		{name: "createProject", since: "3.0.0", class: "project.CreateProjectCmd", params: accountParams + "name! displaytext", begin: createProject},
		{name: "deleteProject", since: "3.0.0", class: "project.DeleteProjectCmd", params: "id:project! cleanup:bool@4.16.0", run: deleteProject},
	}
}

func (c *cloud) addAccount(name string, admin bool) *account {
	a := insert(c, &c.accounts, "account", &account{record: record{name: name}, domain: c.root, admin: admin})
	a.owner = a
	a.user = register(c, "user", &user{record{name: name, owner: a}, Keys{rand.Text() + rand.Text(), rand.Text() + rand.Text()}})
	return a
}

func (c *cloud) addProject(name, displayText string, members ...*account) *project {
	p := insert(c, &c.projects, "project", &project{record: record{name: name, displayText: displayText}, members: members})
	p.account = register(c, "account", &account{record: record{name: "PrjAcct-" + name + "-1"}, domain: c.root, project: p})
	p.owner = p.account
	return p
}

type domainReply struct {
	identityReply
	Level    int    `json:"level"`
	Path     string `json:"path"`
	State    string `json:"state"`
	HasChild bool   `json:"haschild"`
}

func listDomains(r *request) (body, error) {
	return listing[*record, domainReply]{key: "domain", rows: []*record{r.root}, reply: func(d *record) domainReply {
		return domainReply{identityReply: d.identity(), Path: d.name, State: "Active"}
	}}.answer(r)
}

type memberFields struct {
	AccountType int    `json:"accounttype"`
	RoleType    string `json:"roletype"`
	DomainID    string `json:"domainid"`
	Domain      string `json:"domain"`
	State       string `json:"state"`
}

func (a *account) memberFields() memberFields {
	fields := memberFields{RoleType: "User", DomainID: a.domain.id, Domain: a.domain.name, State: "enabled"}
	if a.admin {
		fields.AccountType, fields.RoleType = 1, "Admin"
	}
	return fields
}

type accountReply struct {
	identityReply
	memberFields
}

func listAccounts(r *request) (body, error) {
	return listing[*account, accountReply]{key: "account", rows: r.accounts, scope: byOwner, reply: func(a *account) accountReply {
		return accountReply{a.identity(), a.memberFields()}
	}}.answer(r)
}

type userReply struct {
	memberFields
	ID        string `json:"id"`
	Username  string `json:"username"`
	Account   string `json:"account"`
	AccountID string `json:"accountid"`
	APIKey    string `json:"apikey"`
	Created   string `json:"created"`
}

func listUsers(r *request) (body, error) {
	return listing[*user, userReply]{
		key: "user", rows: each(r.accounts, func(a *account) *user { return a.user }), scope: byOwner,
		fields: fields[*user]{"username": func(u *user) string { return u.name }},
		reply: func(u *user) userReply {
			return userReply{u.owner.memberFields(), u.id, u.name, u.owner.name, u.owner.id, u.keys.APIKey, stamp(u.created)}
		},
	}.answer(r)
}

type userKeysReply struct {
	APIKey    string `json:"apikey"`
	SecretKey string `json:"secretkey"`
}

func getUserKeys(r *request) (body, error) {
	return wrap("userkeys", userKeysReply(arg[*user](r, "id").keys))
}

type projectOwnerReply struct {
	Account string `json:"account"`
}

type projectReply struct {
	identityReply
	DisplayText string              `json:"displaytext"`
	DomainID    string              `json:"domainid"`
	Domain      string              `json:"domain"`
	Owner       []projectOwnerReply `json:"owner"`
	AccountName string              `json:"projectaccountname"`
	State       string              `json:"state"`
	Created     string              `json:"created"`
	Tags        []tagReply          `json:"tags"`
}

func (p *project) reply() projectReply {
	return projectReply{
		p.identity(), p.displayText, p.account.domain.id, p.account.domain.name,
		[]projectOwnerReply{{p.members[0].name}}, p.account.name, "Active", stamp(p.created), p.tagReplies(),
	}
}

func listProjects(r *request) (body, error) {
	member, err := r.owner()
	if err != nil {
		return nil, err
	}
	seesAll := r.caller.admin && !r.has("account") && (r.flag("listall") || r.hasAny("id", "domainid"))
	return listing[*project, projectReply]{
		key: "project", rows: r.projects, reply: (*project).reply,
		keep: func(p *project) bool { return seesAll || member.belongsTo(p) },
		fields: fields[*project]{
			"displaytext": func(p *project) string { return p.displayText },
			"state":       func(*project) string { return "Active" },
		},
	}.answer(r)
}

func createProject(r *request) (work, error) {
	owner, err := r.owner()
	if err != nil {
		return work{}, err
	}
	name := r.text("name")
	if slices.ContainsFunc(r.projects, func(p *project) bool { return strings.EqualFold(p.name, name) }) {
		return work{}, invalid("Project with name %s already exists in domain id=%d", name, r.root.number)
	}
	p := r.addProject(name, cmp.Or(r.text("displaytext"), name), owner)
	return work{
		created: p,
		finish:  func() (body, error) { return wrap("project", p.reply()) },
		abandon: func() { remove(r.cloud, &r.projects, p) },
	}, nil
}

// deleteProject takes only empty projects; emptying one with cleanup is not modelled.
func deleteProject(r *request) (body, error) {
	p := arg[*project](r, "id")
	for _, o := range r.objects {
		row := o.row()
		if row.owner == p.account && !row.removed && slices.Contains([]kind{"vm", "volume", "network", "vpc", "template"}, row.kind) {
			return nil, uncaught("Can't delete the project yet because it has a %s to clean up", row.kind)
		}
	}
	remove(r.cloud, &r.projects, p)
	return success()
}
