package instance

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/instance"
)

type networking struct {
	NetworkID  types.String `tfsdk:"network_id"`
	IPAddress  types.String `tfsdk:"ip_address"`
	Interfaces types.List   `tfsdk:"network_interface"`
	NICs       types.List   `tfsdk:"nics"`
}

// interfaceModel is a network_interface block. An instance has one NIC in a network, so that identifies it.
type interfaceModel struct {
	NetworkID  types.String `tfsdk:"network_id"`
	IPAddress  types.String `tfsdk:"ip_address"`
	IP6Address types.String `tfsdk:"ip6_address"`
	MACAddress types.String `tfsdk:"mac_address"`
}

type nicModel struct {
	interfaceModel
	ID      types.String `tfsdk:"id"`
	Default types.Bool   `tfsdk:"is_default"`
}

// declared returns the NICs that a configuration asks for, the default one first.
func (n *networking) declared() []interfaceModel {
	if values.IsSet(n.Interfaces) {
		return values.Blocks[interfaceModel](n.Interfaces)
	}
	return []interfaceModel{{NetworkID: n.NetworkID, IPAddress: n.IPAddress}}
}

func (n *networking) defaultInterface() interfaceModel {
	return n.declared()[0]
}

func (i interfaceModel) fromAPI(nic *cloudstack.Nic) interfaceModel {
	if !values.SameAddress(i.IP6Address.ValueString(), nic.Ip6address) {
		i.IP6Address = stringOrNull(nic.Ip6address)
	}
	i.NetworkID, i.IPAddress, i.MACAddress = stringOrNull(nic.Networkid), stringOrNull(nic.Ipaddress), values.StringIgnoreCase(i.MACAddress, nic.Macaddress)
	return i
}

func (n *networking) interfacesFromAPI(vm *cloudstack.VirtualMachine) {
	var nics []nicModel
	for i := range vm.Nic {
		nic := nicModel{interfaceModel{}.fromAPI(&vm.Nic[i]), stringOrNull(vm.Nic[i].Id), types.BoolValue(vm.Nic[i].Isdefault)}
		if vm.Nic[i].Isdefault {
			nics = slices.Insert(nics, 0, nic)
			n.NetworkID, n.IPAddress = nic.NetworkID, values.String(n.IPAddress, vm.Nic[i].Ipaddress)
		} else {
			nics = append(nics, nic)
		}
	}
	var blocks []interfaceModel
	for _, block := range values.Blocks[interfaceModel](n.Interfaces) {
		if nic := instance.NICOn(vm, block.NetworkID.ValueString()); nic != nil {
			blocks = append(blocks, block.fromAPI(nic))
		}
	}
	n.NICs, n.Interfaces = values.BlockList(n.NICs, nics), values.BlockList(n.Interfaces, blocks)
}

// needsNewNIC reports an address that only a new NIC can have.
func (i interfaceModel) needsNewNIC(have interfaceModel) (mac, ip6 bool) {
	return !i.MACAddress.IsNull() && !strings.EqualFold(i.MACAddress.ValueString(), have.MACAddress.ValueString()),
		!i.IP6Address.IsNull() && !values.SameAddress(i.IP6Address.ValueString(), have.IP6Address.ValueString())
}

func (p planner) planInterfaces() {
	if p.Creating {
		return
	}
	prior, plan := &p.Prior.networking, &p.Plan.networking
	plan.NICs = prior.NICs
	if p.Config.Interfaces.IsUnknown() {
		plan.NetworkID, plan.IPAddress, plan.NICs = unknown, unknown, types.ListUnknown(prior.NICs.ElementType(context.Background()))
		return
	}
	have := map[string]interfaceModel{}
	for _, nic := range values.Blocks[nicModel](prior.NICs) {
		have[nic.NetworkID.ValueString()] = nic.interfaceModel
	}
	for _, block := range values.Blocks[interfaceModel](prior.Interfaces) {
		have[block.NetworkID.ValueString()] = block
	}
	if _, listed := have[prior.NetworkID.ValueString()]; !listed && values.IsSet(prior.NetworkID) {
		have[prior.NetworkID.ValueString()] = interfaceModel{NetworkID: prior.NetworkID, IPAddress: prior.IPAddress}
	}

	blocks, changed := p.planInterfaceBlocks(have)
	if len(blocks) > 0 {
		plan.NetworkID, plan.IPAddress = blocks[0].NetworkID, blocks[0].IPAddress
	}
	if values.HasChange(prior.NetworkID, plan.NetworkID) {
		current, attached := have[plan.NetworkID.ValueString()]
		// Going back to the network last applied mends drift, and is no edit.
		restores := values.IsSet(plan.NetworkID) && plan.NetworkID.ValueString() == p.private.DefaultNetwork
		p.RequiresReplaceIf(!attached && !restores, "network_id")
		if len(blocks) == 0 && p.Config.IPAddress.IsNull() {
			if plan.IPAddress = current.IPAddress; !attached {
				plan.IPAddress = unknown
			}
		}
	}
	plan.Interfaces = values.BlockList(plan.Interfaces, blocks)
	if changed || values.HasChange(prior.NetworkID, plan.NetworkID) || values.HasChange(prior.IPAddress, plan.IPAddress) {
		plan.NICs = types.ListUnknown(prior.NICs.ElementType(context.Background()))
	}
}

// planInterfaceBlocks completes the blocks from the NICs that exist, and reports whether any of those changes.
func (p planner) planInterfaceBlocks(have map[string]interfaceModel) (blocks []interfaceModel, changed bool) {
	blocks = values.Blocks[interfaceModel](p.Config.Interfaces)
	for i, block := range blocks {
		current, attached := have[block.NetworkID.ValueString()]
		newMAC, newIP6 := block.needsNewNIC(current)
		if newIP6 && slices.Contains(p.private.IP6Addresses, block.IP6Address.ValueString()) {
			p.AddError(errs.AtPath(path.Root("network_interface").AtListIndex(i), errors.New("the instance has lost this IPv6 address, and only a"+
				" deployment can ask for one. Remove `ip6_address` to get another, or taint the instance to replace it")))
		}
		// Only a deployment takes an IPv6 address, and the default NIC cannot be unplugged.
		p.RequiresReplaceIf(newIP6 || newMAC && attached && (i == 0 || current.NetworkID.Equal(p.Prior.NetworkID)), "network_interface")
		if !attached || newMAC {
			current = interfaceModel{IPAddress: unknown, IP6Address: unknown, MACAddress: unknown}
		}
		blocks[i].IPAddress = values.Coalesce(block.IPAddress, current.IPAddress)
		blocks[i].IP6Address, blocks[i].MACAddress = values.Coalesce(block.IP6Address, current.IP6Address), values.Coalesce(block.MACAddress, current.MACAddress)
		changed = changed || !attached || newMAC || !blocks[i].IPAddress.Equal(current.IPAddress)
	}
	return blocks, changed || len(dropped(&p.Prior.networking, blocks, p.Plan.NetworkID)) > 0
}

func ip6Addresses(blocks []interfaceModel) (addresses []string) {
	for _, block := range blocks {
		values.SetString(block.IP6Address, func(address string) { addresses = append(addresses, address) })
	}
	return addresses
}

// dropped lists the networks that the instance was declared to be in, and no longer is.
func dropped(prior *networking, blocks []interfaceModel, defaultNetwork types.String) (networks []string) {
	for _, was := range values.Blocks[interfaceModel](prior.Interfaces) {
		kept := slices.ContainsFunc(blocks, func(block interfaceModel) bool { return block.NetworkID.Equal(was.NetworkID) })
		if !kept && (len(blocks) > 0 || !was.NetworkID.Equal(defaultNetwork)) {
			networks = append(networks, was.NetworkID.ValueString())
		}
	}
	return networks
}

func (e *updater) deployInterfaces(ctx context.Context, d *instance.Deployment, zoneID string) error {
	var list []map[string]string
	for _, block := range values.Blocks[interfaceModel](e.plan.Interfaces) {
		fields := map[string]string{}
		for field, value := range map[string]types.String{"networkid": block.NetworkID, "ip": block.IPAddress, "ipv6": block.IP6Address, "mac": block.MACAddress} {
			values.SetString(value, func(text string) { fields[field] = text })
		}
		list = append(list, fields)
	}
	if len(list) > 0 {
		d.SetIptonetworklist(list)
		return nil
	}
	values.SetString(e.plan.IPAddress, d.SetIpaddress)
	if !values.IsSet(e.plan.NetworkID) {
		return nil
	}
	basic, err := e.Client.Infrastructure.IsBasicZone(ctx, zoneID)
	if !basic {
		d.SetNetworkids([]string{e.plan.NetworkID.ValueString()})
	}
	return errs.OnAttribute("zone", err)
}

// applyInterfaces plugs before it unplugs, and never touches a NIC that no block declared.
func (e *updater) applyInterfaces(ctx context.Context) error {
	planned, declared := values.Blocks[interfaceModel](e.plan.Interfaces), e.config.declared()
	leaving := dropped(&e.m.networking, planned, e.plan.NetworkID)
	argument := either(e.plan.Interfaces, "network_interface", "network_id")
	if old := e.private.DefaultNetwork; movesDefault(e.m, e.plan, e.private) && !e.private.Imported &&
		!slices.ContainsFunc(planned, func(block interfaceModel) bool { return block.NetworkID.ValueString() == old }) {
		leaving = append(leaving, old)
	}
	// Until all is done, state must know both the old NICs and the new.
	both := slices.DeleteFunc(values.Blocks[interfaceModel](e.m.Interfaces), func(was interfaceModel) bool {
		return !slices.Contains(leaving, was.NetworkID.ValueString())
	})
	e.m.Interfaces = values.BlockList(e.m.Interfaces, slices.Concat(planned, both))
	defer func() { e.m.interfacesFromAPI(e.vm) }()

	for _, want := range declared {
		if err := e.plug(ctx, want); err != nil {
			return errs.OnAttribute(argument, err)
		}
	}
	if nic := instance.NICOn(e.vm, declared[0].NetworkID.ValueString()); nic != nil && !nic.Isdefault {
		if err := e.latest(e.Client.Instances.SetDefaultNIC(ctx, e.vm, nic)); err != nil {
			return errs.OnAttribute(argument, err)
		}
	}
	e.private.DefaultNetwork, e.private.IP6Addresses = cmp.Or(declared[0].NetworkID.ValueString(), e.private.DefaultNetwork), ip6Addresses(declared)
	for _, network := range leaving {
		if nic := instance.NICOn(e.vm, network); nic != nil {
			if err := e.latest(e.Client.Instances.RemoveNIC(ctx, e.vm, nic)); err != nil {
				return errs.OnAttribute("network_interface", err)
			}
		}
	}
	return nil
}

func (e *updater) plug(ctx context.Context, want interfaceModel) error {
	if !values.IsSet(want.NetworkID) {
		return nil
	}
	if nic := instance.NICOn(e.vm, want.NetworkID.ValueString()); nic != nil {
		if newMAC, _ := want.needsNewNIC(interfaceModel{}.fromAPI(nic)); !newMAC {
			return nil
		}
		if err := e.latest(e.Client.Instances.RemoveNIC(ctx, e.vm, nic)); err != nil {
			return err
		}
	}
	return e.latest(e.Client.Instances.AddNIC(ctx, e.vm, want.NetworkID.ValueString(), want.IPAddress.ValueString(), want.MACAddress.ValueString()))
}

// readdressed returns the NICs that stay, and are to get another IPv4 address.
func (e *updater) readdressed() (interfaces []interfaceModel) {
	for _, want := range e.config.declared() {
		nic := instance.NICOn(e.vm, want.NetworkID.ValueString())
		if values.IsEmpty(want.NetworkID) {
			nic = instance.DefaultNIC(e.vm)
		}
		if nic == nil || values.IsEmpty(want.IPAddress) || want.IPAddress.ValueString() == nic.Ipaddress {
			continue
		}
		if newMAC, _ := want.needsNewNIC(interfaceModel{}.fromAPI(nic)); !newMAC {
			interfaces = append(interfaces, interfaceModel{NetworkID: stringOrNull(nic.Networkid), IPAddress: want.IPAddress})
		}
	}
	return interfaces
}

func (e *updater) applyNICAddresses(ctx context.Context) error {
	for _, want := range e.readdressed() {
		nic := instance.NICOn(e.vm, want.NetworkID.ValueString())
		if err := e.latest(e.Client.Instances.SetNICAddress(ctx, e.vm, nic, want.IPAddress.ValueString())); err != nil {
			return errs.OnAttribute(either(e.plan.Interfaces, "network_interface", "ip_address"), err)
		}
		e.m.interfacesFromAPI(e.vm)
	}
	return nil
}
