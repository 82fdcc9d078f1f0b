package network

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
	"terraform-provider-cloudstack/internal/service/network"
)

type permissionModel struct {
	lifecycle.IDModel
	NetworkID types.String `tfsdk:"network_id"`
	Account   types.String `tfsdk:"account"`
	ProjectID types.String `tfsdk:"project_id"`
}

var networkPermission = &lifecycle.Definition[permissionModel, network.Permission]{
	Name:      "network_permission",
	Schema:    permissionSchema,
	Arguments: args.Table{"network_id": {Edit: args.Replaces}, "project_id": {Edit: args.Replaces}, "account": {Edit: args.Decided}},
	Commands: kit.Commands{
		Create: []string{"createNetworkPermissions", "listNetworkPermissions", "listNetworks"}, Delete: []string{"removeNetworkPermissions"},
	},
	Validate: func(config *permissionModel, diags *diag.Diagnostics) {
		if values.IsEmpty(config.Account) && values.IsEmpty(config.ProjectID) || values.IsSet(config.Account) && values.IsSet(config.ProjectID) {
			errs.Add(diags, "Invalid permission", errs.OnAttribute("account", errors.New("set either `account` or `project_id`")))
		}
	},
	Create: grantNetwork,
	Find:   findPermission,
	FromAPI: func(m *permissionModel, held *network.Permission) {
		m.ID, m.NetworkID = types.StringValue(held.Networkid+":"+network.Grantee(held)), types.StringValue(held.Networkid)
		if m.ProjectID = values.String(m.ProjectID, held.Projectid); held.Projectid == "" {
			m.Account = values.StringIgnoreCase(m.Account, held.Account)
		}
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *permissionModel) error {
		held, err := findPermission(ctx, o, m)
		if err != nil {
			return err
		}
		return o.Client.Networks.RevokeNetwork(ctx, held)
	},
	Plan: planPermission,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*network.Permission, error) {
		return o.Client.Networks.SearchPermissions(ctx, s)
	},
	Label:   func(held *network.Permission) string { return cmp.Or(held.Project, held.Account) },
	Narrows: listing.WithinZone | listing.WithinDomain,
}

func permissionSchema() schema.Schema {
	account := attrs.Optional("The name of the account that may use the network. Another account forces a replacement; a renamed one does not.",
		validate.NoComma, validate.FitsParameter)
	return schema.Schema{
		MarkdownDescription: "Lets another account or a project of the same domain put instances on an account's network." +
			" CloudStack cannot share a tier of a VPC, a project's network, or one that a whole domain has." +
			" Instances that are on the network stay there when the permission ends. The network's other permissions are left alone.",
		Attributes: map[string]schema.Attribute{
			"id":         attrs.Computed("The network's ID, a colon, and the ID of the account or project."),
			"network_id": attrs.RequiredID("The ID of the network."),
			"account":    attrs.WithPlanModifiers(account, modify.IgnoreCase),
			"project_id": attrs.Optional("The ID of the project that may use the network, in place of `account`."+
				" Only a member or an administrator can name it.", validate.ID),
		},
	}
}

// findPermission also takes an account's name after the colon, which is all that is known of one whose answer was lost.
func findPermission(ctx context.Context, o *kit.Operation, m *permissionModel) (*network.Permission, error) {
	networkID, grantee, valid := strings.Cut(m.ID.ValueString(), ":")
	if !valid || !api.IsID(networkID) {
		return nil, fmt.Errorf("%s is not a network's ID, a colon, and the ID of an account or a project", m.ID)
	}
	held, err := o.Client.Networks.Permission(ctx, networkID, grantee)
	if held == nil && err == nil {
		err = &api.NotFoundError{Kind: "network permission", ID: m.ID.ValueString()}
	}
	return held, err
}

func (m *permissionModel) grantee() string {
	return cmp.Or(m.ProjectID.ValueString(), m.Account.ValueString())
}

// networkToShare reads the network, and refuses a permission that the server would refuse or drop.
func (m *permissionModel) networkToShare(ctx context.Context, o *kit.Operation) (*cloudstack.Network, error) {
	n, err := o.Client.Networks.Network(ctx, "", m.NetworkID.ValueString())
	if err == nil {
		err = network.CheckShareable(n)
	}
	if err != nil {
		return nil, errs.OnAttribute("network_id", err)
	}
	if values.IsSet(m.Account) && strings.EqualFold(m.Account.ValueString(), n.Account) {
		return nil, errs.OnAttribute("account", fmt.Errorf("%q owns network %q, and needs no permission", n.Account, n.Name))
	}
	return n, nil
}

// refuseIfHeld is needed since the server reports success for a permission that exists, which a destroy would then end.
func (m *permissionModel) refuseIfHeld(ctx context.Context, o *kit.Operation, replacedID string) error {
	held, err := o.Client.Networks.Permission(ctx, m.NetworkID.ValueString(), m.grantee())
	if held == nil {
		return err
	}
	if id := held.Networkid + ":" + network.Grantee(held); id != replacedID {
		return fmt.Errorf("%q may use the network already; import the permission as %s", cmp.Or(held.Project, held.Account), id)
	}
	return nil
}

func grantNetwork(ctx context.Context, o *kit.Operation, m *permissionModel) (*api.Creation[network.Permission], error) {
	n, err := m.networkToShare(ctx, o)
	if err == nil {
		err = m.refuseIfHeld(ctx, o, "")
	}
	if err != nil {
		return nil, err
	}
	if err = o.Client.Networks.GrantNetwork(ctx, n, m.ProjectID.ValueString(), m.Account.ValueString()); api.IsDefinite(err) {
		return nil, err
	}
	grantee := m.grantee()
	var granted *network.Permission
	if err == nil {
		granted, err = o.Client.Networks.Permission(ctx, n.Id, grantee)
	}
	if granted != nil {
		grantee = network.Grantee(granted)
	} else if err == nil {
		return nil, fmt.Errorf("the server reported success, but does not list %q among those who may use network %q", grantee, n.Name)
	}
	return api.Begun(n.Id+":"+grantee, func(context.Context) (*network.Permission, error) { return granted, err }), nil
}

func planPermission(ctx context.Context, p *planning.Planner[permissionModel]) {
	plan := &p.Plan
	if !p.Creating && values.HasChange(p.Prior.Account, plan.Account) {
		planGrantedAccount(ctx, p)
	}
	if !p.Creating && !p.Replacing() || !values.IsSet(plan.NetworkID) || p.Diagnostics.HasError() {
		return
	}
	n, err := plan.networkToShare(ctx, p.Operation)
	if errors.Is(err, api.ErrUnconfigured) || p.AddError(err) || p.Creating || plan.grantee() == "" {
		return
	}
	p.AddError(plan.refuseIfHeld(ctx, p.Operation, p.Prior.ID.ValueString()))
	if name := plan.Account.ValueString(); name != "" && !administers(ctx, p.Operation) && p.Client.Networks.LacksAccount(ctx, n, name) {
		p.AddError(errs.OnAttribute("account", fmt.Errorf("the domain of network %q has no account named %q", n.Name, name)))
	}
}

// planGrantedAccount tells another account from a renamed one, which only an administrator's plan can rename.
func planGrantedAccount(ctx context.Context, p *planning.Planner[permissionModel]) {
	if !values.IsSet(p.Plan.Account) || !administers(ctx, p.Operation) {
		p.RequiresReplaceIf(true, "account")
		return
	}
	inDomain := planning.Current[network.Permission](p).Named(func(held *network.Permission) api.Named {
		return api.Named{ID: held.Domainid, Name: held.Account}
	})
	traits.RequiresReplaceAccount(ctx, p, "account", traits.AccountModel{Account: p.Prior.Account}, traits.AccountModel{Account: p.Plan.Account}, inDomain)
}

func administers(ctx context.Context, o *kit.Operation) bool {
	return o.Client.IsRootAdmin(ctx) || o.Client.IsDomainAdmin(ctx)
}
