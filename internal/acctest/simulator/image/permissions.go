package image

import (
	"reflect"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const permissionParams = " isextractable:bool isfeatured:bool ispublic:bool "

// forKind makes the handler of templates or of ISOs from one that serves both.
func forKind(iso bool, run func(r *cloud.Request, iso bool) (cloud.Body, error)) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) { return run(r, iso) }
}

func kindName(iso bool) string {
	if iso {
		return "ISO"
	}
	return "Template"
}

func permissionPart() cloud.Part {
	const update = permissionParams + "id:template! op accounts:list projectids:[]project"
	return cloud.Part{
		Commands: []cloud.Command{
			{Name: "updateTemplatePermissions", Params: update, Run: forKind(false, updatePermissions)},
			{Name: "updateIsoPermissions", Params: update, Run: forKind(true, updatePermissions)},
			{Name: "listTemplatePermissions", Params: "id:template!", Run: forKind(false, listPermissions)},
			{Name: "listIsoPermissions", Envelope: "listTemplatePermissions", Params: "id:template!", Run: forKind(true, listPermissions)},
		},
		Replies: cloud.Replies{"listTemplatePermissions": reflect.TypeFor[permissionsReply]()},
	}
}

// namedGrantees looks in the owner's domain alone, for projects too. A removal passes over what is not there.
func namedGrantees(r *cloud.Request, t *Template) ([]*cloud.Account, error) {
	grantees := cloud.Each(cloud.Args[*cloud.Project](r, "projectids"), func(p *cloud.Project) *cloud.Account { return p.Account })
	for _, name := range r.List("accounts") {
		grantees = append(grantees, r.AccountNamed(t.Owner.Domain, name))
	}
	found := cloud.Where(grantees, func(a *cloud.Account) bool { return a != nil && a.Domain == t.Owner.Domain })
	if len(found) < len(grantees) && !strings.EqualFold(r.Text("op"), "remove") {
		return nil, cloud.Invalid("Unable to grant a launch permission to account %s, account not found.", r.Text("accounts"))
	}
	return found, nil
}

func updatePermissions(r *cloud.Request, iso bool) (cloud.Body, error) {
	t, err := ownTemplate(r)
	if err != nil {
		return nil, err
	}
	if t.Owner.Project != nil && !r.Knows("4.19.1") {
		return nil, cloud.Invalid("The permissions of %s cannot be updated, as a project owns it", t.Name)
	}
	if t.Owner != r.Caller && !r.Caller.AnyAdmin() {
		return nil, cloud.Invalid("Account %s is neither admin nor owner of %s", r.Caller.Name, t.Name)
	}
	if t.IsISO() != iso {
		return nil, cloud.Invalid("Please provide a valid %s", kindName(iso))
	}
	grantees, err := namedGrantees(r, t)
	if err != nil {
		return nil, err
	}
	switch cloud.OneOf(r.Text("op"), "add", "remove", "reset") {
	case "add":
		// The caller is dropped in silence.
		t.Grantees = append(t.Grantees, cloud.Where(grantees, func(a *cloud.Account) bool { return a != r.Caller && !slices.Contains(t.Grantees, a) })...)
	case "remove":
		t.Grantees = cloud.Where(t.Grantees, func(a *cloud.Account) bool { return !slices.Contains(grantees, a) })
	case "reset":
		t.Grantees, t.Public, t.featured = nil, false, false
	default:
		if len(grantees) > 0 {
			return nil, cloud.Invalid("Invalid operation on accounts, the operation must be either 'add' or 'remove' in order to modify launch permissions.")
		}
	}
	applyPermissions(r, t, true)
	return cloud.Success()
}

type permissionsReply struct {
	ID         string   `json:"id"`
	Public     bool     `json:"ispublic"`
	Accounts   []string `json:"account,omitempty"`
	ProjectIDs []string `json:"projectids,omitempty"`
}

func listPermissions(r *cloud.Request, iso bool) (cloud.Body, error) {
	t := cloud.Arg[*Template](r, "id")
	switch {
	case t == nil || t.Removed:
		return nil, cloud.Invalid("unable to find %s with id %s", kindName(iso), r.Text("id"))
	case t.IsISO() != iso:
		return nil, cloud.Invalid("Please provide a valid %s", kindName(iso))
	case !r.Caller.MayUse(&t.Record):
		return nil, r.Caller.ErrDenied(&t.Record)
	}
	reply, listed := permissionsReply{ID: t.ID, Public: t.Public}, slices.Clone(t.Grantees)
	if !t.Public {
		listed = append(listed, t.Owner)
	}
	for _, a := range listed {
		switch {
		// The permission outlives its account, and the server trips over it.
		case a.Removed:
			return nil, cloud.Uncaught("Internal error executing command")
		case a.Project != nil:
			reply.ProjectIDs = append(reply.ProjectIDs, a.Project.ID)
		default:
			reply.Accounts = append(reply.Accounts, a.Name)
		}
	}
	return cloud.Wrap("templatepermission", reply)
}
