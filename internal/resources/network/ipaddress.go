package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
)

type addressResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*addressResource)(nil)
	_ resource.ResourceWithModifyPlan = (*addressResource)(nil)
)

// NewIPAddress returns the cloudstack_ipaddress resource.
func NewIPAddress() resource.Resource {
	return &addressResource{kit.Resource{Name: "ipaddress"}}
}

type addressModel struct {
	kit.TimeoutsModel
	kit.TagsModel
	ID          types.String `tfsdk:"id"`
	Address     types.String `tfsdk:"ip_address"`
	NetworkID   types.String `tfsdk:"network_id"`
	VPCID       types.String `tfsdk:"vpc_id"`
	Portable    types.Bool   `tfsdk:"is_portable"`
	SourceNAT   types.Bool   `tfsdk:"is_source_nat"`
	AllocatedAt types.String `tfsdk:"allocated_at"`
	Project     types.String `tfsdk:"project"`
	kit.AccountModel
	Zone types.String `tfsdk:"zone"`
}

func (r *addressResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	portable := attrs.BoolWithDefault("Whether the address can move between zones. Defaults to `false`. Changing it forces a replacement.", false)
	portable.PlanModifiers = append(portable.PlanModifiers, modify.RequiresReplace)
	resp.Schema = schema.Schema{
		MarkdownDescription: "A public IPv4 address of a network or VPC. The first one of an isolated network becomes its source" +
			" NAT address, which cannot have static NAT, and which the server keeps for as long as the network runs. Set" +
			" `source_nat_ip` on the network from the start, to give it one of its own.",
		Attributes: map[string]schema.Attribute{
			"id":            attrs.ID(),
			"ip_address":    attrs.RequiresReplace(attrs.OptionalComputed("The address. When omitted, the server picks a free one.", validate.IPv4)),
			"network_id":    attrs.RequiresReplace(attrs.OptionalComputed("The ID of the network. For a tier of a VPC, set `vpc_id` instead.", validate.ID)),
			"vpc_id":        attrs.RequiresReplace(attrs.OptionalComputed("The ID of the VPC.", validate.ID)),
			"is_portable":   portable,
			"is_source_nat": attrs.ComputedBool("Whether this is the address that the network's traffic leaves by."),
			"allocated_at": attrs.Computed("When the address was acquired. A released address keeps its ID, so this tells" +
				" whether someone else has acquired it since."),
			"project":   attrs.Project(),
			"account":   attrs.Account(),
			"domain_id": attrs.DomainID(),
			"zone": attrs.OptionalComputed("The name or ID of the zone. Defaults to that of the network or VPC, or else to the provider's" +
				" `zone`. Changing it forces a replacement."),
			"tags":     attrs.Tags(),
			"tags_all": attrs.TagsAll(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *addressModel) fromAPI(a *cloudstack.PublicIpAddress) {
	m.ID, m.Address = types.StringValue(a.Id), types.StringValue(a.Ipaddress)
	// A VPC's address is tied to a tier only while it has rules.
	if a.Vpcid == "" {
		m.NetworkID = values.String(m.NetworkID, a.Associatednetworkid)
	}
	m.VPCID = values.String(m.VPCID, a.Vpcid)
	m.Portable, m.SourceNAT = types.BoolValue(a.Isportable), types.BoolValue(a.Issourcenat)
	m.AllocatedAt = values.String(m.AllocatedAt, network.AllocatedAt(a))
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: a.Projectid, Name: a.Project})
	m.Zone = values.StableNameOrID(m.Zone, api.Named{ID: a.Zoneid, Name: a.Zonename})
}

func (r *addressResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[addressModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	config, prior, plan := &p.Config, &p.Prior, &p.Plan
	current := kit.FindOnce(ctx, r.Client.Networks.PublicIP, prior.Project, prior.ID)
	p.ChildProject(prior.Project, &plan.Project, config.Project, current.Field(addressProject))
	p.Account(ctx, config.AccountModel, prior.AccountModel, plan.AccountModel, config.Project, &plan.Project, current.Field(func(a *cloudstack.PublicIpAddress) (string, string) { return a.Domainid, a.Account }))
	parentless := values.IsEmpty(config.NetworkID) && values.IsEmpty(config.VPCID)
	switch {
	case values.IsSet(config.NetworkID) && values.IsSet(config.VPCID):
		p.AddError(errs.OnAttribute("vpc_id", errors.New("an address has one parent: set only network_id or vpc_id")))
	case parentless && p.Creating && config.Portable.ValueBool():
		p.AddError(errs.OnAttribute("is_portable", errors.New("a portable address needs `network_id` or `vpc_id`")))
	case parentless && p.Creating && values.IsEmpty(config.Zone) && values.IsEmpty(r.DefaultZone):
		p.AddError(errors.New("one of `network_id`, `vpc_id` and `zone` must be set"))
	case parentless || !values.IsEmpty(config.Zone):
		p.Zone(prior.Zone, &plan.Zone, config.Zone, current.Field(func(a *cloudstack.PublicIpAddress) (string, string) { return a.Zoneid, a.Zonename }))
	}
	plan.TagsModel = p.PlanTags(config.TagsModel, prior.TagsModel)
	if p.Replacing() {
		p.WarnIfMisplaced(ctx, plan.Project, plan.Zone)
		if a, err := current(); err == nil {
			p.WarnIfUsed("Public IP address "+a.Ipaddress, r.Client.Networks.PublicIPUsers(ctx, a), "The server deletes those with the address, which may then go to someone else.")
		}
	}
	p.Save(ctx)
}

func addressProject(a *cloudstack.PublicIpAddress) (id, name string) {
	return a.Projectid, a.Project
}

func (r *addressResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *addressResource) create(ctx context.Context, m *addressModel) error {
	p := &cloudstack.AssociateIpAddressParams{}
	values.SetString(m.Address, p.SetIpaddress)
	if m.Portable.ValueBool() {
		p.SetIsportable(true)
	}
	project, err := r.setParent(ctx, m, p)
	if values.IsSet(m.Project) {
		project = m.Project
	}
	m.Named().Set(p)
	_, projectErr := kit.Resolve(ctx, "project", project, r.Client.ProjectID, p.SetProjectid)
	zone := m.Zone
	if !values.IsSet(m.VPCID) && !values.IsSet(m.NetworkID) {
		zone = r.ZoneOrDefault(zone)
	}
	_, zoneErr := kit.Resolve(ctx, "zone", zone, r.Client.Infrastructure.ZoneID, p.SetZoneid)
	if err := cmp.Or(err, projectErr, zoneErr); err != nil {
		return err
	}
	tags := m.TagsModel
	creation, err := r.Client.Networks.AssociatePublicIP(ctx, p)
	a, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err != nil {
		if creation != nil {
			r.recordUnfinished(ctx, m, err)
		}
		return err
	}
	m.fromAPI(a)
	m.TagsModel = kit.NoTags()
	if err := r.readTags(ctx, m, a); err != nil {
		return err
	}
	return r.setTags(ctx, m, tags, a)
}

// recordUnfinished keeps state from claiming the address's next holder, to whom its ID passes.
func (r *addressResource) recordUnfinished(ctx context.Context, m *addressModel, failure error) {
	ctx, cancel := api.WithGracePeriod(ctx, api.InterruptGrace)
	defer cancel()
	_, jobEnded := errors.AsType[*api.Error](failure)
	if a, err := r.Client.Networks.PublicIP(ctx, m.Project.ValueString(), m.ID.ValueString()); err == nil {
		m.AllocatedAt = types.StringValue(network.AllocatedAt(a))
	} else if jobEnded && api.IsNotFound(err) {
		m.ID = types.StringNull()
	}
}

// setParent names the network or VPC in the request, and returns the project that goes with it.
func (r *addressResource) setParent(ctx context.Context, m *addressModel, p *cloudstack.AssociateIpAddressParams) (project types.String, err error) {
	if values.IsSet(m.VPCID) {
		vpc, err := r.Client.Networks.VPC(ctx, m.Project.ValueString(), m.VPCID.ValueString())
		if err != nil {
			return project, errs.OnAttribute("vpc_id", err)
		}
		p.SetVpcid(vpc.Id)
		m.InheritAccount(ctx, r.Client, vpc.Account, vpc.Domainid)
		return types.StringValue(vpc.Projectid), nil
	}
	if values.IsSet(m.NetworkID) {
		n, err := r.Client.Networks.Network(ctx, m.Project.ValueString(), m.NetworkID.ValueString())
		if err == nil && n.Vpcid != "" {
			err = fmt.Errorf("network %q is a tier, whose addresses belong to its VPC: set `vpc_id = %q` instead", n.Name, n.Vpcid)
		}
		if err != nil {
			return project, errs.OnAttribute("network_id", err)
		}
		p.SetNetworkid(n.Id)
		// A network that a whole domain shares says nothing of who owns the address.
		if n.Acltype != "Domain" {
			m.InheritAccount(ctx, r.Client, n.Account, n.Domainid)
			return types.StringValue(n.Projectid), nil
		}
	}
	if m.Project.IsUnknown() {
		project = r.DefaultProject
	}
	return project, nil
}

// find reads the address, unless it was released and has been acquired again.
func (r *addressResource) find(ctx context.Context, m *addressModel) (*cloudstack.PublicIpAddress, error) {
	a, err := r.Client.Networks.PublicIP(ctx, m.Project.ValueString(), m.ID.ValueString())
	if api.IsNotFound(err) && m.SourceNAT.IsNull() {
		// The create was cut short, and its job may still be running.
		a, err = r.Client.Networks.SettledPublicIP(ctx, m.Project.ValueString(), m.ID.ValueString())
	}
	if err != nil {
		return nil, err
	}
	// State from 0.6.0 has only the parent to go by.
	moved := differs(m.VPCID, a.Vpcid) || differs(m.NetworkID, a.Associatednetworkid)
	if differs(m.AllocatedAt, network.AllocatedAt(a)) || moved && !a.Isportable {
		return nil, &api.NotFoundError{Kind: "public IP address", ID: a.Id}
	}
	return a, nil
}

// differs reports a recorded value that is no longer the server's.
func differs(recorded types.String, reported string) bool {
	return values.IsSet(recorded) && recorded.ValueString() != reported
}

func (r *addressResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *addressResource) read(ctx context.Context, m *addressModel) error {
	a, err := r.find(ctx, m)
	if err != nil {
		return err
	}
	m.fromAPI(a)
	return r.readTags(ctx, m, a)
}

func (r *addressResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *addressResource) update(ctx context.Context, m, plan *addressModel) error {
	a, err := r.find(ctx, m)
	if err != nil {
		return err
	}
	return r.setTags(ctx, m, plan.TagsModel, a)
}

func (r *addressResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *addressModel) error {
		a, err := r.find(ctx, m)
		if err == nil {
			err = r.Client.Networks.DisassociatePublicIP(ctx, a)
		}
		if !errors.Is(err, network.ErrSourceNAT) {
			return err
		}
		// The server would pass the tags on to the address's next holder.
		if err := r.setTags(ctx, m, kit.NoTags(), a); err != nil {
			return err
		}
		resp.Diagnostics.AddWarning("Address "+a.Ipaddress+" stays with its network", fmt.Sprintf("%s is the source NAT address of %s."+
			" It is no longer in state, and the server releases it when that is deleted.", a.Ipaddress, sourceNATOwner(a)))
		return nil
	})
}

func sourceNATOwner(a *cloudstack.PublicIpAddress) string {
	if a.Vpcid != "" {
		return fmt.Sprintf("VPC %q", cmp.Or(a.Vpcname, a.Vpcid))
	}
	return fmt.Sprintf("network %q", cmp.Or(a.Associatednetworkname, a.Associatednetworkid))
}
