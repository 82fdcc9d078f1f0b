package instance

import (
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

// exposure is the public address that the machine owns. One that another resource maps to it is not here.
type exposure struct {
	Associate  types.Bool   `tfsdk:"associate_public_ip_address"`
	PublicIP   types.String `tfsdk:"public_ip"`
	PublicIPID types.String `tfsdk:"public_ip_id"`
}

// ownAddress returns the address in state, unless it has been released or given to another machine.
func (x *machine) ownAddress(ctx context.Context) (*cloudstack.PublicIpAddress, error) {
	if !kit.Given(x.m.PublicIPID) {
		return nil, nil
	}
	address, err := x.Client.Address(ctx, x.m.Project.ValueString(), x.m.PublicIPID.ValueString())
	if service.IsNotFound(err) {
		return nil, nil
	}
	if err != nil || address.Virtualmachineid == x.m.ID.ValueString() {
		return address, err
	}
	reacquired := x.notes.AddressAllocated != "" && x.notes.AddressAllocated != address.Allocated
	if reacquired || address.Virtualmachineid != "" || address.Issourcenat {
		return nil, nil
	}
	return address, nil
}

func (x *machine) noteAddress(address *cloudstack.PublicIpAddress) {
	x.m.exposure, x.notes.AddressAllocated = exposure{Associate: no}, ""
	if address != nil {
		x.m.exposure = exposure{types.BoolValue(address.Virtualmachineid != ""), reported(address.Ipaddress), reported(address.Id)}
		x.notes.AddressAllocated = address.Allocated
	}
}

func (x *machine) readAddress(ctx context.Context) error {
	if kit.Given(x.m.PublicIP) && x.vm.Publicipid == x.m.PublicIPID.ValueString() {
		x.m.Associate = yes
		return nil
	}
	address, err := x.ownAddress(ctx)
	if err == nil {
		x.noteAddress(address)
	}
	return err
}

// movesDefault reports that the owner has chosen another default network, where the address is of no use.
func movesDefault(prior, plan *model, n *notes) bool {
	return kit.Changed(prior.NetworkID, plan.NetworkID) && plan.NetworkID.ValueString() != n.DefaultNetwork
}

func (p planner) planAddress() {
	prior, plan := &p.Prior, &p.Plan
	switch {
	case !plan.Associate.IsUnknown() && !plan.Associate.ValueBool():
		plan.PublicIP, plan.PublicIPID = types.StringNull(), types.StringNull()
	case plan.Associate.IsUnknown() || !kit.Given(prior.PublicIP) || movesDefault(prior, plan, p.notes):
		plan.PublicIP, plan.PublicIPID = unknown, unknown
	}
}

// releaseAddress gives up an address that is no longer wanted or is in the
// wrong network. The server would not unplug its interface otherwise.
func (e *editor) releaseAddress(ctx context.Context) error {
	address, err := e.ownAddress(ctx)
	if address != nil && (!e.plan.Associate.ValueBool() || movesDefault(e.m, e.plan, e.notes)) {
		if err = e.Client.ReleaseAddress(ctx, address); err == nil {
			e.noteAddress(nil)
		}
	}
	return kit.On("associate_public_ip_address", err)
}

func (e *editor) applyAddress(ctx context.Context) error {
	if !e.plan.Associate.ValueBool() {
		e.noteAddress(nil)
		return nil
	}
	return kit.On("associate_public_ip_address", e.ensureAddress(ctx))
}

func (e *editor) ensureAddress(ctx context.Context) error {
	if e.notes.Imported && e.m.PublicIPID.IsNull() {
		e.m.PublicIPID = reported(e.vm.Publicipid)
	}
	address, err := e.ownAddress(ctx)
	if err != nil {
		return err
	}
	e.noteAddress(address)
	nic := service.DefaultNIC(e.vm)
	if nic == nil {
		return errors.New("the machine has no network interface")
	}
	if address == nil {
		if address, err = e.acquireAddress(ctx, nic.Networkid); err != nil {
			return err
		}
	}
	return e.mapAddress(ctx, address, nic)
}

func (e *editor) mapAddress(ctx context.Context, address *cloudstack.PublicIpAddress, nic *cloudstack.Nic) error {
	if address.Virtualmachineid != "" {
		if address.Vmipaddress == nic.Ipaddress {
			return nil
		}
		if err := e.Client.DisableStaticNAT(ctx, address); err != nil {
			return err
		}
		e.m.Associate = no
	}
	err := e.Client.EnableStaticNAT(ctx, address, e.vm.Id, nic.Networkid, "")
	e.m.Associate = types.BoolValue(err == nil)
	return err
}

func (e *editor) acquireAddress(ctx context.Context, networkID string) (*cloudstack.PublicIpAddress, error) {
	network, err := e.Client.NetworkFacts(ctx, e.vm.Projectid, networkID)
	if err != nil {
		return nil, err
	}
	if network.Type != "Isolated" {
		return nil, fmt.Errorf("a public address needs an isolated network or a VPC, and %q is of type %s", network.Name, network.Type)
	}
	p := &cloudstack.AssociateIpAddressParams{}
	kit.SetID(e.vm.Projectid, p.SetProjectid)
	if network.Vpcid != "" {
		p.SetVpcid(network.Vpcid)
	} else {
		p.SetNetworkid(networkID)
	}
	// The first address of a network that has never run becomes its source NAT
	// address, which cannot be mapped. It stays with the network, and goes with it.
	for range 2 {
		creation, err := e.Client.AcquireAddress(ctx, p)
		if err != nil {
			return nil, err
		}
		e.m.PublicIPID = types.StringValue(creation.ID)
		address, err := creation.Wait(ctx)
		if err != nil {
			return nil, err
		}
		if !address.Issourcenat {
			e.noteAddress(address)
			return address, nil
		}
		e.noteAddress(nil)
	}
	return nil, errors.New("the server made each new address a source NAT address")
}
