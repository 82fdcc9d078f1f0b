package identity

import (
	"context"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
)

type domainResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*domainResource)(nil)
	_ resource.ResourceWithModifyPlan = (*domainResource)(nil)
)

// NewDomain returns the cloudstack_domain resource.
func NewDomain() resource.Resource {
	return &domainResource{kit.Resource{Name: "domain"}}
}

type domainModel struct {
	kit.TimeoutsModel
	ID            types.String `tfsdk:"id"`
	Name          types.String `tfsdk:"name"`
	ChosenID      types.String `tfsdk:"domain_id"`
	NetworkDomain types.String `tfsdk:"network_domain"`
	ParentID      types.String `tfsdk:"parent_domain_id"`
	Path          types.String `tfsdk:"path"`
	Cleanup       types.Bool   `tfsdk:"cleanup"`
}

func (r *domainResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A domain: a branch of the tree that accounts and projects are in. No edit replaces it." +
			" The stock role of a domain administrator may not edit it." +
			" Deleting it also deletes the offerings that are open to it alone.",
		Attributes: map[string]schema.Attribute{
			"id":             attrs.ID(),
			"name":           attrs.Required("The name, unique under the parent.", validate.NotEmpty),
			"domain_id":      attrs.OptionalComputed("An ID to give the domain, to match one in another region."+kit.Fixed, validate.ID),
			"network_domain": sdkv2.Optional("The DNS suffix of the domain's new networks."),
			"parent_domain_id": attrs.OptionalComputed("The ID of the parent. Defaults to the caller's domain."+
				" An edit moves the domain, which takes a root administrator and CloudStack 4.19."+
				" A defect of 4.22.1 undoes a move if there is an account anywhere under the old or the new parent,"+
				" so there the plan refuses it.", validate.IDOrKey),
			"path": attrs.Computed("The names from the root down, such as `ROOT/customers/acme`."),
			"cleanup": attrs.BoolWithDefault("Whether destroying the domain erases its subdomains, accounts and projects, and all that they own."+
				" The server leaves the offerings of its subdomains listed, but open to nobody."+
				" Defaults to false, and then the server refuses to delete a domain that has any. Apply it before the destroy.", false),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *domainModel) fromAPI(d *cloudstack.Domain) {
	m.ID, m.ChosenID, m.Name, m.Path = types.StringValue(d.Id), types.StringValue(d.Id), types.StringValue(d.Name), types.StringValue(d.Path)
	m.NetworkDomain, m.ParentID = values.String(m.NetworkDomain, d.Networkdomain), values.IDOrKey(m.ParentID, d.Parentdomainid)
	m.Cleanup = types.BoolValue(m.Cleanup.ValueBool())
}

func (r *domainResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.Destroying[domainModel](ctx, r.Provider, req, resp); p != nil {
		r.warnOfDeletion(ctx, p)
	}
	p := kit.NewPlanner[domainModel](ctx, r.Provider, req, resp)
	if p == nil || p.Creating {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	kit.KeepFixed(&resp.Diagnostics, "domain_id", prior.ChosenID, &plan.ChosenID)
	p.Renames(prior.ID.ValueString(), prior.Name, plan.Name)
	moves := values.HasChange(prior.ParentID, plan.ParentID)
	if moves && values.IsKnown(plan.ParentID) {
		requireForEdit(ctx, p, "parent_domain_id", "moving a domain", "4.19")
	}
	if moves && values.IsSet(prior.ParentID) {
		parentIDs := []string{prior.ParentID.ValueString()}
		if values.IsSet(plan.ParentID) {
			parentIDs = append(parentIDs, plan.ParentID.ValueString())
		}
		p.AddError(errs.OnAttribute("parent_domain_id", r.Client.Identity.CheckDomainMove(ctx, parentIDs...)))
	}
	if moves || !prior.Name.Equal(plan.Name) {
		plan.Path = types.StringUnknown()
	}
	p.Save(ctx)
}

func (r *domainResource) warnOfDeletion(ctx context.Context, p *kit.Planner[domainModel]) {
	held := owns(kit.FindOnceByID(ctx, r.Client.Identity.Domain, p.Prior.ID), func(d *cloudstack.Domain) holdings { return holdings{d.Vmtotal, d.Volumetotal, d.Networktotal} })
	if p.Prior.Cleanup.ValueBool() {
		p.Warn("Domain "+p.Prior.Name.String()+" will be erased, with its subdomains, accounts and projects", held+erased)
		return
	}
	p.Warn("Domain "+p.Prior.Name.String()+" will be deleted", held+" Without `cleanup`, the server refuses while it has subdomains,"+
		" accounts or projects, so the apply fails unless this plan destroys those first. Offerings that are open to it alone go with it.")
}

func (r *domainResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *domainResource) create(ctx context.Context, m *domainModel) error {
	parentID, err := r.Client.Identity.DomainOrOwn(ctx, m.ParentID.ValueString())
	if err != nil {
		return err
	}
	p := &cloudstack.CreateDomainParams{}
	p.SetName(m.Name.ValueString())
	values.SetString(m.ChosenID, p.SetDomainid)
	values.SetString(m.NetworkDomain, p.SetNetworkdomain)
	values.SetNonEmpty(parentID, p.SetParentdomainid)
	creation, err := r.Client.Identity.CreateDomain(ctx, p)
	d, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err == nil {
		m.fromAPI(d)
	}
	return kit.AdviseImport("name", err)
}

func (r *domainResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *domainResource) read(ctx context.Context, m *domainModel) error {
	held, err := r.Client.Identity.Domain(ctx, m.ID.ValueString())
	if err == nil {
		m.fromAPI(held)
	}
	return err
}

func (r *domainResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *domainResource) update(ctx context.Context, m, plan *domainModel) error {
	var edits values.Changes
	p := &cloudstack.UpdateDomainParams{}
	p.SetId(m.ID.ValueString())
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.NetworkDomain, plan.NetworkDomain, p.SetNetworkdomain)
	if edits.Any {
		if err := r.Client.Identity.UpdateDomain(ctx, p); err != nil {
			return err
		}
	}
	if values.IsSet(plan.ParentID) && !m.ParentID.Equal(plan.ParentID) {
		return errs.OnAttribute("parent_domain_id", r.Client.Identity.MoveDomain(ctx, m.ID.ValueString(), plan.ParentID.ValueString()))
	}
	return nil
}

func (r *domainResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *domainModel) error {
		return r.Client.Identity.DeleteDomain(ctx, m.ID.ValueString(), m.Cleanup.ValueBool())
	})
}
