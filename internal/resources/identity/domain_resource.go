package identity

import (
	"context"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type domainModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	Name          types.String `tfsdk:"name"`
	ChosenID      types.String `tfsdk:"domain_id"`
	NetworkDomain types.String `tfsdk:"network_domain"`
	ParentID      types.String `tfsdk:"parent_domain_id"`
	Path          types.String `tfsdk:"path"`
	Cleanup       types.Bool   `tfsdk:"cleanup"`
}

var domain = &lifecycle.Definition[domainModel, cloudstack.Domain]{
	Name:   "domain",
	Schema: domainSchema,
	Arguments: args.Table{
		"name":             {Edit: args.InPlace},
		"domain_id":        {Edit: args.Fixed, Omitted: args.ServerChooses},
		"network_domain":   {Edit: args.InPlace},
		"parent_domain_id": {Edit: args.InPlace, Omitted: args.ServerChooses},
		"cleanup":          {Edit: args.Local},
	},
	Commands: kit.Commands{
		Create: []string{"createDomain", "listDomains"}, Delete: []string{"deleteDomain"},
		Edit: map[string][]string{"updateDomain": {"name", "network_domain"}, "moveDomain": {"parent_domain_id"}},
	},
	Timeouts:     traits.Timeouts{Delete: erasureTimeout},
	ReferredToAs: "domain",
	Create:       createDomain,
	Find: func(ctx context.Context, o *kit.Operation, m *domainModel) (*cloudstack.Domain, error) {
		return o.Client.Identity.Domain(ctx, m.ID.ValueString())
	},
	FromAPI:     (*domainModel).fromAPI,
	Update:      updateDomain,
	Delete:      deleteDomain,
	Plan:        planDomain,
	PlanDestroy: warnOfDomainDeletion,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.Domain, error) {
		found, err := o.Client.Identity.SearchDomains(ctx, s)
		// ROOT can be neither renamed nor deleted.
		return slices.DeleteFunc(found, func(d *cloudstack.Domain) bool { return d.Parentdomainid == "" }), err
	},
	Label: func(d *cloudstack.Domain) string { return d.Path },
}

func domainSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A domain: a branch of the tree that accounts and projects are in." +
			" Every edit is made in place, and with the stock roles needs a root administrator.",
		Attributes: map[string]schema.Attribute{
			"name":           attrs.Required("Name of the domain, unique under the parent.", validate.NotEmpty),
			"domain_id":      attrs.OptionalComputed("An ID to give the domain, to match one in another region.", validate.ID),
			"network_domain": sdkv2.Optional("The DNS suffix of the domain's new networks."),
			"parent_domain_id": attrs.OptionalComputed("The ID of the parent. Defaults to the caller's domain."+
				" Moving a domain needs a root administrator and CloudStack 4.19. CloudStack 4.22.1 undoes a move if there is an account anywhere under the old or"+
				" the new parent, so on that release the plan refuses such a move.", validate.IDOrKey),
			"path": attrs.Computed("The names from the root down, such as `ROOT/customers/acme`."),
			"cleanup": attrs.BoolWithDefault("Whether destroying the domain erases its offerings, subdomains, accounts and projects, and all that they own."+
				" That includes the zone IPv4 subnets and BGP peers that are dedicated to it. Offerings of those subdomains stay listed, though nobody can use them."+
				" Defaults to false, and then a domain that is not empty cannot be destroyed. Apply it before the destroy.", false),
		},
	}
}

func (m *domainModel) fromAPI(d *cloudstack.Domain) {
	m.ID, m.ChosenID, m.Name, m.Path = types.StringValue(d.Id), types.StringValue(d.Id), types.StringValue(d.Name), types.StringValue(d.Path)
	m.NetworkDomain, m.ParentID = values.String(m.NetworkDomain, d.Networkdomain), values.IDOrKey(m.ParentID, d.Parentdomainid)
	m.Cleanup = types.BoolValue(m.Cleanup.ValueBool())
}

func planDomain(ctx context.Context, p *planning.Planner[domainModel]) {
	if p.Creating {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	moves := values.HasChange(prior.ParentID, plan.ParentID)
	if moves && values.IsKnown(plan.ParentID) {
		requireForEdit(ctx, p, "parent_domain_id", "moving a domain", "4.19")
	}
	if moves && values.IsSet(prior.ParentID) {
		parentIDs := []string{prior.ParentID.ValueString()}
		if values.IsSet(plan.ParentID) {
			parentIDs = append(parentIDs, plan.ParentID.ValueString())
		}
		p.AddError(errs.OnAttribute("parent_domain_id", p.Client.Identity.CheckDomainMove(ctx, parentIDs...)))
	}
	if moves || !prior.Name.Equal(plan.Name) {
		plan.Path = types.StringUnknown()
	}
}

func warnOfDomainDeletion(ctx context.Context, p *planning.Planner[domainModel]) {
	d, err := p.Client.Identity.DomainWithTotals(ctx, p.Prior.ID.ValueString())
	held := owns(d, err, func(d *cloudstack.Domain) holdings { return holdings{d.Vmtotal, d.Volumetotal, d.Networktotal} })
	if p.Prior.Cleanup.ValueBool() {
		p.Warn("Domain "+p.Prior.Name.String()+" will be erased, with its subdomains, accounts and projects", held+erased)
		return
	}
	p.Warn("Domain "+p.Prior.Name.String()+" will be deleted", held+" Without `cleanup`, the apply fails unless this plan first destroys its subdomains,"+
		" accounts, projects and offerings, and all that is dedicated to it.")
}

func createDomain(ctx context.Context, o *kit.Operation, m *domainModel) (*api.Creation[cloudstack.Domain], error) {
	parentID, err := o.Client.Identity.DomainOrOwn(ctx, m.ParentID.ValueString())
	if err != nil {
		return nil, err
	}
	p := &cloudstack.CreateDomainParams{}
	p.SetName(m.Name.ValueString())
	values.SetString(m.ChosenID, p.SetDomainid)
	values.SetString(m.NetworkDomain, p.SetNetworkdomain)
	values.SetNonEmpty(parentID, p.SetParentdomainid)
	creation, err := o.Client.Identity.CreateDomain(ctx, p)
	return creation, lifecycle.AdviseImport("name", err)
}

func updateDomain(ctx context.Context, o *kit.Operation, m, plan *domainModel) error {
	var edits values.Changes
	p := &cloudstack.UpdateDomainParams{}
	p.SetId(m.ID.ValueString())
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.NetworkDomain, plan.NetworkDomain, p.SetNetworkdomain)
	if edits.Any {
		if err := o.Client.Identity.UpdateDomain(ctx, p); err != nil {
			return err
		}
	}
	if values.IsSet(plan.ParentID) && !m.ParentID.Equal(plan.ParentID) {
		return errs.OnAttribute("parent_domain_id", o.Client.Identity.MoveDomain(ctx, m.ID.ValueString(), plan.ParentID.ValueString()))
	}
	return nil
}

var domainContents lifecycle.Casualties[domainModel] = func(ctx context.Context, o *kit.Operation, m *domainModel) ([]string, error) {
	if _, err := o.Client.Identity.Domain(ctx, m.ID.ValueString()); err != nil {
		return nil, err
	}
	return o.Client.Identity.DomainContents(ctx, m.ID.ValueString())
}

func deleteDomain(ctx context.Context, o *kit.Operation, m *domainModel) error {
	if !m.Cleanup.ValueBool() {
		if err := domainContents.Refuse(ctx, o, m, "cleanup"); err != nil {
			return err
		}
	}
	return o.Client.Identity.DeleteDomain(ctx, m.ID.ValueString(), m.Cleanup.ValueBool())
}
