package network

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type networkResource struct{ kit.ResourceWithUnreported }

var (
	_ kit.NativeResource              = (*networkResource)(nil)
	_ resource.ResourceWithModifyPlan = (*networkResource)(nil)
)

// NewNetwork returns the cloudstack_network resource.
func NewNetwork() resource.Resource {
	return &networkResource{kit.ResourceWithUnreported{Resource: kit.Resource{Name: "network"}}}
}

func (r *networkResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *networkResource) create(ctx context.Context, m *networkModel) error {
	p, err := r.request(ctx, m)
	if err != nil {
		return err
	}
	offeringID, _ := p.GetNetworkofferingid()
	offering, err := r.Client.Offerings.CachedNetworkOffering(ctx, offeringID)
	if api.IsNotFound(err) || api.IsUnavailable(err) {
		// The server has the last word on an offering that it does not list.
		offering, err = nil, nil
	}
	if err := cmp.Or(errs.OnAttribute("network_offering", err), r.checkAddressing(ctx, m, offering)); err != nil {
		return err
	}
	if err := m.setSubnets(p, offering != nil && offering.Specifyipranges); err != nil {
		return err
	}
	plan := *m
	creation, err := r.Client.Networks.CreateNetwork(ctx, p)
	n, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err != nil {
		return err
	}
	m.fromAPI(r.Provider, n)
	m.rangeFromAPI(requestedRange(p))
	m.sourceNATFromAPI(nil)
	if plan.SourceNAT.ValueBool() {
		err = r.ensureSourceNAT(ctx, m, n)
	}
	return cmp.Or(err, r.UpdateTags(ctx, &m.TagsModel, plan.TagsModel, "Network", m.ID, m.Project))
}

func (r *networkResource) request(ctx context.Context, m *networkModel) (*cloudstack.CreateNetworkParams, error) {
	p := &cloudstack.CreateNetworkParams{}
	p.SetName(m.Name.ValueString())
	p.SetDisplaytext(cmp.Or(m.DisplayText.ValueString(), m.Name.ValueString()))
	values.SetString(m.Domain, p.SetNetworkdomain)
	m.set(p)
	values.SetInt(m.PublicMTU, p.SetPublicmtu)
	values.SetInt(m.PrivateMTU, p.SetPrivatemtu)
	if vlan := m.VLAN.ValueInt64(); vlan != 0 {
		p.SetVlan(strconv.FormatInt(vlan, 10))
	}
	if m.BypassVLANCheck.ValueBool() {
		p.SetBypassvlanoverlapcheck(true)
	}
	if values.IsSet(m.VPCID) {
		vpc, err := r.Client.Networks.VPC(ctx, m.Project.ValueString(), m.VPCID.ValueString())
		if err != nil {
			return nil, errs.OnAttribute("vpc_id", err)
		}
		p.SetVpcid(vpc.Id)
		p.SetZoneid(vpc.Zoneid)
		values.SetNonEmpty(vpc.Projectid, p.SetProjectid)
		m.InheritAccount(ctx, r.Client, vpc.Account, vpc.Domainid)
		values.SetNonEmpty(m.acl(), p.SetAclid)
	}
	m.Named().Set(p)
	_, projectErr := kit.Resolve(ctx, "project", m.Project, r.Client.ProjectID, p.SetProjectid)
	zone := m.Zone
	if !values.IsSet(m.VPCID) {
		zone = r.ZoneOrDefault(zone)
	}
	_, zoneErr := kit.Resolve(ctx, "zone", zone, r.Client.Infrastructure.ZoneID, p.SetZoneid)
	zoneID, _ := p.GetZoneid()
	_, err := kit.Resolve(ctx, "network_offering", m.Offering, kit.InZone(zoneID, r.Client.Offerings.NetworkOfferingID), p.SetNetworkofferingid)
	return p, cmp.Or(projectErr, zoneErr, err)
}

// ensureSourceNAT acquires the network's source NAT address, unless it has one.
func (r *networkResource) ensureSourceNAT(ctx context.Context, m *networkModel, n *cloudstack.Network) error {
	if !slices.ContainsFunc(n.Service, func(s cloudstack.NetworkServiceInternal) bool { return s.Name == "SourceNat" }) {
		return errs.OnAttribute("source_nat_ip", fmt.Errorf("offering %q has no source NAT; omit `source_nat_ip`", n.Networkofferingname))
	}
	address, err := r.Client.Networks.SourceNATAddress(ctx, n.Projectid, n.Vpcid, n.Id)
	if address == nil && err == nil {
		address, err = r.Client.Networks.AcquireSourceNAT(ctx, n)
	}
	m.sourceNATFromAPI(address)
	return errs.OnAttribute("source_nat_ip", err)
}

func (r *networkResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *networkResource) read(ctx context.Context, m *networkModel) error {
	n, err := r.Client.Networks.Network(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err != nil {
		return err
	}
	return r.load(ctx, m, n)
}

func (r *networkResource) load(ctx context.Context, m *networkModel, n *cloudstack.Network) (err error) {
	importing := m.Name.IsNull()
	m.fromAPI(r.Provider, n)
	if importing && n.Specifyipranges {
		held, err := r.Client.Networks.NetworkRange(ctx, n)
		if err != nil {
			return err
		}
		m.rangeFromAPI(cmp.Or(held, &cloudstack.VlanIpRange{}))
	}
	var address *cloudstack.PublicIpAddress
	if m.SourceNAT.ValueBool() || importing && n.Vpcid == "" && n.Type == "Isolated" {
		if address, err = r.Client.Networks.SourceNATAddress(ctx, n.Projectid, n.Vpcid, n.Id); err != nil {
			return err
		}
	}
	m.sourceNATFromAPI(address)
	return nil
}

func (r *networkResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *networkResource) update(ctx context.Context, m, plan *networkModel) error {
	n, err := r.Client.Networks.Network(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err != nil {
		return err
	}
	if err := r.updateSettings(ctx, m, plan, n); err != nil {
		return err
	}
	if err := r.updateMTU(ctx, m, plan); err != nil {
		return err
	}
	if acl := plan.acl(); acl != "" && acl != n.Aclid {
		if err := r.Client.Networks.AttachNetworkACL(ctx, acl, n.Id); err != nil {
			return errs.OnAttribute("acl_id", err)
		}
	}
	if !plan.SourceNAT.ValueBool() {
		m.sourceNATFromAPI(nil)
	} else if !m.SourceNAT.ValueBool() {
		// The offering may have changed just now.
		if n, err = r.Client.Networks.Network(ctx, n.Projectid, n.Id); err == nil {
			err = r.ensureSourceNAT(ctx, m, n)
		}
	}
	return cmp.Or(err, r.UpdateTags(ctx, &m.TagsModel, plan.TagsModel, "Network", m.ID, m.Project))
}

func (r *networkResource) updateSettings(ctx context.Context, m, plan *networkModel, n *cloudstack.Network) error {
	p := &cloudstack.UpdateNetworkParams{}
	var edits values.Changes
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.DisplayText, plan.DisplayText, p.SetDisplaytext)
	edits.String(m.Domain, plan.Domain, p.SetNetworkdomain)
	plan.edit(m.dnsModel, p, &edits)
	// Merely sending an offering restarts the network.
	if offering := (api.Named{ID: n.Networkofferingid, Name: n.Networkofferingname}); !offering.Is(plan.Offering.ValueString()) {
		edits.Any = true
		if _, err := kit.Resolve(ctx, "network_offering", plan.Offering, kit.InZone(n.Zoneid, r.Client.Offerings.NetworkOfferingID), p.SetNetworkofferingid); err != nil {
			return err
		}
		if err := r.permitLosses(ctx, n, p); err != nil {
			return err
		}
	}
	if !edits.Any {
		return nil
	}
	p.SetId(n.Id)
	if err := r.Client.Networks.UpdateNetwork(ctx, p); err != nil {
		return err
	}
	if _, renamed := p.GetName(); renamed {
		m.Name, m.FullName = plan.Name, plan.Name
	}
	return nil
}

// updateMTU is a call of its own, since one that restarts the network drops the MTU.
func (r *networkResource) updateMTU(ctx context.Context, m, plan *networkModel) error {
	p := &cloudstack.UpdateNetworkParams{}
	p.SetId(m.ID.ValueString())
	var edits values.Changes
	values.SetChangedInt(&edits, m.PublicMTU, plan.PublicMTU, p.SetPublicmtu)
	values.SetChangedInt(&edits, m.PrivateMTU, plan.PrivateMTU, p.SetPrivatemtu)
	if !edits.Any {
		return nil
	}
	return r.Client.Networks.UpdateNetwork(ctx, p)
}

func (r *networkResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *networkModel) error {
		return r.Client.Networks.DeleteNetwork(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
