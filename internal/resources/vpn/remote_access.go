package vpn

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/vpn"
)

type remoteAccessResource struct{ kit.ResourceWithUnreported }

var (
	_ kit.NativeResource              = (*remoteAccessResource)(nil)
	_ resource.ResourceWithModifyPlan = (*remoteAccessResource)(nil)
)

// NewRemoteAccess returns the cloudstack_remote_access_vpn resource.
func NewRemoteAccess() resource.Resource {
	return &remoteAccessResource{kit.ResourceWithUnreported{Resource: kit.Resource{Name: "remote_access_vpn"}}}
}

type remoteAccessModel struct {
	kit.TimeoutsModel
	ID           types.String `tfsdk:"id"`
	AddressID    types.String `tfsdk:"ip_address_id"`
	Range        types.String `tfsdk:"ip_range"`
	OpenFirewall types.Bool   `tfsdk:"open_firewall"`
	PublicIP     types.String `tfsdk:"public_ip"`
	Key          types.String `tfsdk:"preshared_key"`
	Project      types.String `tfsdk:"project"`
}

// parseRange returns the zero address for an end that is not one.
func parseRange(value string) (first, last netip.Addr) {
	from, to, _ := strings.Cut(value, "-")
	first, _ = netip.ParseAddr(from)
	last, _ = netip.ParseAddr(to)
	return first, last
}

var isRange = validate.Address("must be a range of IPv4 addresses", func(value string) error {
	if first, last := parseRange(value); !first.Is4() || !last.Is4() || !first.Less(last) {
		return fmt.Errorf("%q is not a range of at least two IPv4 addresses, such as 10.1.2.1-10.1.2.8", value)
	}
	return nil
})

func (r *remoteAccessResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "An L2TP/IPsec server through which laptops reach a network or a VPC. `cloudstack_vpn_user` gives them their logins.",
		Attributes: map[string]schema.Attribute{
			"id":            attrs.ID(),
			"ip_address_id": attrs.ParentID("The ID of the source NAT address of the network or VPC."),
			"ip_range": attrs.RequiresReplace(attrs.OptionalComputed("The addresses inside the tunnels, which must lie outside the network or the whole VPC."+
				" The server takes the first. A stock server defaults to `10.1.2.1-10.1.2.8`.", isRange)),
			"open_firewall": attrs.BoolWithDefault("Whether the server opens UDP 500, 1701 and 4500 to everyone. Defaults to `true`. Turn it off to open them"+
				" with `cloudstack_firewall`, whose `managed = true` would delete the server's rules. A VPC ignores it."+kit.Unreported, true),
			"public_ip":     attrs.Computed("The address that clients connect to."),
			"preshared_key": attrs.Sensitive(attrs.Computed("The IPsec key, which the server generates.")),
			"project":       attrs.Project(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *remoteAccessModel) fromAPI(held *cloudstack.RemoteAccessVpn) {
	m.ID, m.AddressID, m.PublicIP = types.StringValue(held.Id), types.StringValue(held.Publicipid), types.StringValue(held.Publicip)
	m.Range, m.Key = types.StringValue(vpn.RangeAsGiven(held)), types.StringValue(held.Presharedkey)
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: held.Projectid, Name: held.Project})
}

func (r *remoteAccessResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[remoteAccessModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior := &p.Prior
	current := kit.FindOnce(ctx, r.Client.VPN.RemoteAccessVPN, prior.Project, prior.ID)
	p.ChildProject(prior.Project, &p.Plan.Project, p.Config.Project, current.Field(func(v *cloudstack.RemoteAccessVpn) (string, string) { return v.Projectid, v.Project }))
	if p.RequiresReplaceUnreported(ctx, prior.OpenFirewall, p.Plan.OpenFirewall, "open_firewall"); p.Replacing() {
		p.Warn("The VPN on "+prior.PublicIP.ValueString()+" gets a new key", "Its clients are disconnected, and each needs the new `preshared_key`.")
		p.AddError(errs.OnAttribute("ip_range", r.checkRange(ctx, &p.Config)))
	}
	p.Save(ctx)
}

// checkRange refuses what the server would once the old VPN is gone. What cannot be read is left to the server.
func (r *remoteAccessResource) checkRange(ctx context.Context, m *remoteAccessModel) error {
	if !values.IsSet(m.Range) || !values.IsSet(m.AddressID) {
		return nil
	}
	guests, known := r.Client.VPN.GuestsBehind(ctx, m.Project.ValueString(), m.AddressID.ValueString())
	if first, last := parseRange(m.Range.ValueString()); known && !last.Less(guests.Addr()) && (first.Less(guests.Addr()) || guests.Contains(first)) {
		return fmt.Errorf("%s must lie outside %s, which the VPN leads to", m.Range.ValueString(), guests)
	}
	return nil
}

func (r *remoteAccessResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *remoteAccessResource) create(ctx context.Context, m *remoteAccessModel) error {
	address, err := r.Client.Networks.PublicIP(ctx, m.Project.ValueString(), m.AddressID.ValueString())
	if err != nil {
		return errs.OnAttribute("ip_address_id", err)
	}
	if err := kit.InheritProject(&m.Project, api.Named{ID: address.Projectid, Name: address.Project}, "address"); err != nil {
		return err
	}
	creation, err := r.Client.VPN.CreateRemoteAccessVPN(ctx, address, m.Range.ValueString(), m.OpenFirewall.ValueBool())
	if api.IsRefusal(err, "overlaps with guest ip range") {
		return errs.OnAttribute("ip_range", fmt.Errorf("%w. Set `ip_range` to addresses outside it", err))
	}
	vpn, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err == nil {
		m.fromAPI(vpn)
	}
	// A failed job leaves a server that holds the ports and is never listed, so no later run could remove it.
	if _, failed := errors.AsType[*api.Error](err); failed && values.IsSet(m.ID) && r.Client.VPN.DeleteRemoteAccessVPN(ctx, address.Id) == nil {
		m.ID = types.StringNull()
	}
	return err
}

func (r *remoteAccessResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *remoteAccessResource) read(ctx context.Context, m *remoteAccessModel) error {
	vpn, err := r.Client.VPN.RemoteAccessVPN(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(vpn)
	}
	return err
}

func (r *remoteAccessResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, kit.NoUpdate, r.read)
}

// Delete reads first, since the command names only the address, which may have another's server by now.
func (r *remoteAccessResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *remoteAccessModel) error {
		vpn, err := r.Client.VPN.RemoteAccessVPN(ctx, m.Project.ValueString(), m.ID.ValueString())
		if err != nil {
			return err
		}
		return r.Client.VPN.DeleteRemoteAccessVPN(ctx, vpn.Publicipid)
	})
}
