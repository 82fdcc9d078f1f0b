package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
)

// publicIP is the public IP address that the instance owns. One that another resource maps to it is not here.
type publicIP struct {
	Associate  types.Bool   `tfsdk:"associate_public_ip_address"`
	PublicIP   types.String `tfsdk:"public_ip"`
	PublicIPID types.String `tfsdk:"public_ip_id"`
}

// ownAddress returns the address in state, unless it has been released or given to another instance.
func (x *machine) ownAddress(ctx context.Context) (*cloudstack.PublicIpAddress, error) {
	if !values.IsSet(x.m.PublicIPID) {
		return nil, nil
	}
	address, err := x.Client.Networks.PublicIP(ctx, x.m.Project.ValueString(), x.m.PublicIPID.ValueString())
	if api.IsNotFound(err) {
		return nil, nil
	}
	if err != nil || address.Virtualmachineid == x.m.ID.ValueString() {
		return address, err
	}
	reacquired := x.private.AddressAllocated != "" && x.private.AddressAllocated != address.Allocated ||
		x.private.AddressHome != "" && x.private.AddressHome != homeOf(address)
	if reacquired || address.Virtualmachineid != "" || address.Issourcenat {
		return nil, nil
	}
	return address, nil
}

// homeOf prefers the VPC, since an address there is tied to a tier only while it is in use.
func homeOf(address *cloudstack.PublicIpAddress) string {
	return cmp.Or(address.Vpcid, address.Associatednetworkid)
}

func (x *machine) setAddress(address *cloudstack.PublicIpAddress) {
	x.m.publicIP, x.private.AddressAllocated, x.private.AddressHome = publicIP{Associate: no}, "", ""
	if address != nil {
		x.m.publicIP = publicIP{types.BoolValue(address.Virtualmachineid != ""), stringOrNull(address.Ipaddress), stringOrNull(address.Id)}
		x.private.AddressAllocated, x.private.AddressHome = address.Allocated, homeOf(address)
	}
}

func (x *machine) readAddress(ctx context.Context) error {
	if values.IsSet(x.m.PublicIP) && x.vm.Publicipid == x.m.PublicIPID.ValueString() {
		x.m.Associate = yes
		return nil
	}
	address, err := x.ownAddress(ctx)
	if err == nil {
		x.setAddress(address)
	}
	return err
}

// movesDefault reports that the owner has chosen another default network, where the address is of no use.
func movesDefault(prior, plan *model, n *privateState) bool {
	return values.HasChange(prior.NetworkID, plan.NetworkID) && plan.NetworkID.ValueString() != n.DefaultNetwork
}

func (p planner) planAddress(moves bool) {
	prior, plan := &p.Prior, &p.Plan
	switch {
	case !plan.Associate.IsUnknown() && !plan.Associate.ValueBool():
		plan.PublicIP, plan.PublicIPID = types.StringNull(), types.StringNull()
	case moves || plan.Associate.IsUnknown() || !values.IsSet(prior.PublicIP) || movesDefault(prior, plan, p.private):
		plan.PublicIP, plan.PublicIPID = unknown, unknown
	}
}

// releaseAddress gives up an address that is no longer wanted or is in the
// wrong network. The server would not unplug its NIC otherwise.
func (e *updater) releaseAddress(ctx context.Context) error {
	address, err := e.ownAddress(ctx)
	if address != nil && (!e.plan.Associate.ValueBool() || movesDefault(e.m, e.plan, e.private)) {
		if err = e.Client.Networks.DisassociatePublicIP(ctx, address); err == nil {
			e.setAddress(nil)
		}
	}
	return errs.OnAttribute("associate_public_ip_address", err)
}

func (e *updater) applyAddress(ctx context.Context) error {
	if !e.plan.Associate.ValueBool() {
		e.setAddress(nil)
		return nil
	}
	return errs.OnAttribute("associate_public_ip_address", e.ensureAddress(ctx))
}

func (e *updater) ensureAddress(ctx context.Context) error {
	if e.private.Imported && e.m.PublicIPID.IsNull() {
		e.m.PublicIPID = stringOrNull(e.vm.Publicipid)
	}
	address, err := e.ownAddress(ctx)
	if err != nil {
		return err
	}
	e.setAddress(address)
	nic := instance.DefaultNIC(e.vm)
	if nic == nil {
		return errors.New("the instance has no NIC")
	}
	if address == nil {
		if address, err = e.acquireAddress(ctx, nic.Networkid); err != nil {
			return err
		}
	}
	return e.mapAddress(ctx, address, nic)
}

func (e *updater) mapAddress(ctx context.Context, address *cloudstack.PublicIpAddress, nic *cloudstack.Nic) error {
	if address.Virtualmachineid != "" {
		if address.Vmipaddress == nic.Ipaddress {
			return nil
		}
		if err := e.Client.Networks.DisableStaticNAT(ctx, address); err != nil {
			return err
		}
		e.m.Associate = no
	}
	err := e.Client.Networks.EnableStaticNAT(ctx, address, e.vm.Id, nic.Networkid, "")
	e.m.Associate = types.BoolValue(err == nil)
	return err
}

func (e *updater) acquireAddress(ctx context.Context, networkID string) (*cloudstack.PublicIpAddress, error) {
	network, err := e.Client.Networks.CachedNetwork(ctx, e.vm.Projectid, networkID)
	if err != nil {
		return nil, err
	}
	if network.Type != "Isolated" {
		return nil, fmt.Errorf("a public IP address needs an isolated network or a VPC, and %q is of type %s", network.Name, network.Type)
	}
	p := &cloudstack.AssociateIpAddressParams{}
	ownerOf(ctx, e.Client, e.vm).Set(p)
	if network.Vpcid != "" {
		p.SetVpcid(network.Vpcid)
	} else {
		p.SetNetworkid(networkID)
	}
	// The first address of a network that has never run becomes its source NAT
	// address, which cannot be mapped. It stays with the network, and goes with it.
	for range 2 {
		creation, err := e.Client.Networks.AssociatePublicIP(ctx, p)
		if err != nil {
			return nil, err
		}
		e.m.PublicIPID = types.StringValue(creation.ID)
		address, err := creation.Wait(ctx)
		if _, failed := errors.AsType[*api.Error](err); failed {
			// The server may have released the address, whose ID then passes to its next holder.
			_ = e.readAddress(ctx)
		}
		if err != nil {
			return nil, err
		}
		if !address.Issourcenat {
			e.setAddress(address)
			return address, nil
		}
		e.setAddress(nil)
	}
	return nil, errors.New("the server made each new address a source NAT address")
}
