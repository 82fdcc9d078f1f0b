package image

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/image"
)

// granteeModel is what the permissions of both kinds of image have in common.
type granteeModel struct {
	lifecycle.IDModel
	Account   types.String `tfsdk:"account"`
	ProjectID types.String `tfsdk:"project_id"`
}

type templatePermissionModel struct {
	granteeModel
	TemplateID types.String `tfsdk:"template_id"`
}

var templatePermission = sharing[templatePermissionModel]{
	kind: image.Templates, argument: "template_id",
	parts: func(m *templatePermissionModel) (*granteeModel, *types.String) { return &m.granteeModel, &m.TemplateID },
}.define("template_permission")

// sharing is the permission of one kind of image, whose model is M.
type sharing[M any] struct {
	kind *image.Kind
	// argument holds the image's ID, which parts returns too.
	argument string
	parts    func(*M) (*granteeModel, *types.String)
}

func (s sharing[M]) define(name string) *lifecycle.Definition[M, image.Permission] {
	list, update := s.kind.GrantCommands()
	return &lifecycle.Definition[M, image.Permission]{
		Name:      name,
		Schema:    s.schema,
		Arguments: args.All(args.Facts{Edit: args.Replaces}, s.argument, "account", "project_id"),
		Commands:  kit.Commands{Create: []string{update, list}, Delete: []string{update}},
		Validate: func(config *M, diags *diag.Diagnostics) {
			to, _ := s.parts(config)
			if values.IsEmpty(to.Account) && values.IsEmpty(to.ProjectID) || values.IsSet(to.Account) && values.IsSet(to.ProjectID) {
				errs.Add(diags, "Invalid permission", errs.OnAttribute("account", errors.New("set either `account` or `project_id`")))
			}
		},
		Create: s.grant,
		Find:   s.find,
		FromAPI: func(m *M, held *image.Permission) {
			to, imageID := s.parts(m)
			to.ID, *imageID = values.StringIgnoreCase(to.ID, held.ID()), types.StringValue(held.ImageID)
			to.Account, to.ProjectID = values.StringIgnoreCase(to.Account, held.Account), values.String(to.ProjectID, held.ProjectID)
		},
		Delete: func(ctx context.Context, o *kit.Operation, m *M) error {
			held, err := s.find(ctx, o, m)
			if err != nil {
				return err
			}
			return o.Client.Images.Revoke(ctx, s.kind, held)
		},
		Plan: s.plan,
		Search: func(ctx context.Context, o *kit.Operation, search api.Search) ([]*image.Permission, error) {
			return o.Client.Images.SearchPermissions(ctx, s.kind, search)
		},
		Label:   (*image.Permission).Grantee,
		Narrows: listing.WithinProject | listing.WithinZone | listing.WithinDomain,
	}
}

func (s sharing[M]) schema() schema.Schema {
	account := attrs.Optional(fmt.Sprintf("The name of the account that may use the %s. The server lists a permission only by this name,"+
		" so after a rename outside Terraform, import the permission again.", s.kind), validate.NoComma, validate.FitsParameter)
	return schema.Schema{
		MarkdownDescription: fmt.Sprintf("Lets another account or a project of the owner's domain use a private %[1]s."+
			" Its other permissions and its `is_public` are left alone, and instances keep running when the permission ends."+
			" End a permission before its account or project is deleted: CloudStack otherwise fails to list any of the %[1]s's permissions."+
			" Only an administrator can share a project's %[1]s, and only from CloudStack 4.19.1.", s.kind),
		Attributes: map[string]schema.Attribute{
			"id":       attrs.Computed(fmt.Sprintf("The %s's ID, a colon, and the account's name or the project's ID.", s.kind)),
			s.argument: attrs.RequiredID(fmt.Sprintf("The ID of the %s.", s.kind)),
			"account":  attrs.WithPlanModifiers(account, modify.IgnoreCase),
			"project_id": attrs.Optional(fmt.Sprintf("The ID of the project that may use the %s, in place of `account`."+
				" Only a member or an administrator can name it.", s.kind), validate.ID),
		},
	}
}

func (s sharing[M]) wanted(m *M) *image.Permission {
	to, imageID := s.parts(m)
	return &image.Permission{ImageID: imageID.ValueString(), Account: to.Account.ValueString(), ProjectID: to.ProjectID.ValueString()}
}

func (s sharing[M]) find(ctx context.Context, o *kit.Operation, m *M) (held *image.Permission, _ error) {
	to, _ := s.parts(m)
	imageID, grantee, valid := strings.Cut(to.ID.ValueString(), ":")
	if !valid || !api.IsID(imageID) {
		return nil, fmt.Errorf("%s is not the %s's ID, a colon, and an account's name or a project's ID", to.ID, s.kind)
	}
	t, err := o.Client.Images.Image(ctx, s.kind, "", imageID)
	if err == nil {
		held, err = o.Client.Images.Permission(ctx, s.kind, t, grantee)
	}
	if api.IsGone(err, imageID) || held == nil && err == nil {
		err = &api.NotFoundError{Kind: s.kind.String() + " permission", ID: to.ID.ValueString()}
	}
	return held, err
}

// imageToShare reads the image, and refuses a permission that the server would refuse or drop.
func (s sharing[M]) imageToShare(ctx context.Context, o *kit.Operation, wanted *image.Permission) (*cloudstack.Template, error) {
	t, err := o.Client.Images.Image(ctx, s.kind, "", wanted.ImageID)
	if err != nil {
		return nil, errs.OnAttribute(s.argument, err)
	}
	caller, _ := o.Client.Caller(ctx)
	isCaller := func(account string) bool {
		return caller != nil && caller.Domainid == t.Domainid && strings.EqualFold(caller.Account, account)
	}
	switch {
	case t.Projectid != "":
		err = o.Client.Images.CheckProjectImagePermissions(ctx)
	case o.Client.Images.IsPlainUser(ctx) && !isCaller(t.Account):
		err = errors.New("only its owner or an administrator can")
	}
	switch {
	case err != nil:
		return nil, errs.OnAttribute(s.argument, fmt.Errorf("you cannot change who may use %s %q: %w", s.kind, t.Name, err))
	case wanted.Grantee() != "" && wanted.IsForOwnerOf(t):
		return nil, fmt.Errorf("%q owns %s %q, and needs no permission", cmp.Or(t.Project, t.Account), s.kind, t.Name)
	case isCaller(wanted.Account):
		return nil, errs.OnAttribute("account", errors.New("the server gives no permission to the account that asks for it; use the keys of the image's owner"))
	}
	return t, nil
}

// refuseIfHeld is needed since the server reports success for a permission that exists, which a destroy would then end.
func (s sharing[M]) refuseIfHeld(ctx context.Context, o *kit.Operation, t *cloudstack.Template, wanted *image.Permission) error {
	held, err := o.Client.Images.Permission(ctx, s.kind, t, wanted.Grantee())
	if held == nil {
		return err
	}
	return fmt.Errorf("%q may use the %s already; import the permission as %s", held.Grantee(), s.kind, held.ID())
}

func (s sharing[M]) grant(ctx context.Context, o *kit.Operation, m *M) (*api.Creation[image.Permission], error) {
	wanted := s.wanted(m)
	t, err := s.imageToShare(ctx, o, wanted)
	if err == nil {
		err = s.refuseIfHeld(ctx, o, t, wanted)
	}
	if err != nil {
		return nil, err
	}
	if err = o.Client.Images.Grant(ctx, s.kind, wanted); api.IsDefinite(err) {
		return nil, err
	}
	var granted *image.Permission
	if err == nil {
		granted, err = o.Client.Images.Permission(ctx, s.kind, t, wanted.Grantee())
	}
	if granted == nil && err == nil {
		return nil, fmt.Errorf("the server reported success, but does not list %q among those who may use %s %q", wanted.Grantee(), s.kind, t.Name)
	}
	return api.Begun(cmp.Or(granted, wanted).ID(), func(context.Context) (*image.Permission, error) { return granted, err }), nil
}

func (s sharing[M]) plan(ctx context.Context, p *planning.Planner[M]) {
	wanted := s.wanted(&p.Plan)
	if !p.Creating && !p.Replacing() || wanted.ImageID == "" {
		return
	}
	t, err := s.imageToShare(ctx, p.Operation, wanted)
	// A first create may count on this plan to make the grantee, since its failure loses nothing.
	if errors.Is(err, api.ErrUnconfigured) || p.AddError(err) || p.Creating || wanted.Grantee() == "" {
		return
	}
	p.AddError(s.refuseIfHeld(ctx, p.Operation, t, wanted))
	switch {
	case wanted.ProjectID != "":
		if project, err := p.Client.Identity.Project(ctx, wanted.ProjectID); api.IsHidden(err) {
			p.AddError(errs.OnAttribute("project_id", fmt.Errorf("only a member or an administrator can name a project: %w", err)))
		} else if err == nil && project.Domainid != t.Domainid {
			p.AddError(errs.OnAttribute("project_id", fmt.Errorf("project %q is not in the domain of %s %q", project.Name, s.kind, t.Name)))
		}
	case !p.Client.Images.IsPlainUser(ctx):
		// This knows of the accounts that an administrator's plan makes or renames.
		traits.RequiresReplaceAccount(ctx, p, "account", traits.AccountModel{}, traits.AccountModel{Account: types.StringValue(wanted.Account)},
			func() (api.Named, error) { return api.Named{ID: t.Domainid, Name: s.wanted(&p.Prior).Account}, nil })
	case p.Client.Images.LacksAccount(ctx, s.kind, t, wanted.Account):
		p.AddError(errs.OnAttribute("account", fmt.Errorf("the domain of %s %q has no account named %q", s.kind, t.Name, wanted.Account)))
	}
}
