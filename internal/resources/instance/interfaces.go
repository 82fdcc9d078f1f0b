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

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

type networking struct {
	NetworkID  types.String `tfsdk:"network_id"`
	IPAddress  types.String `tfsdk:"ip_address"`
	Interfaces types.List   `tfsdk:"network_interface"`
	NICs       types.List   `tfsdk:"nics"`
}

// interfaceModel is a network_interface block. A machine has one interface in a network, so that identifies it.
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

// declared returns the interfaces that a configuration asks for, the default one first.
func (n *networking) declared() []interfaceModel {
	if kit.Given(n.Interfaces) {
		return kit.Blocks[interfaceModel](n.Interfaces)
	}
	return []interfaceModel{{NetworkID: n.NetworkID, IPAddress: n.IPAddress}}
}

func (n *networking) defaultInterface() interfaceModel {
	return n.declared()[0]
}

func (i interfaceModel) read(nic *cloudstack.Nic) interfaceModel {
	if !kit.SameAddress(i.IP6Address.ValueString(), nic.Ip6address) {
		i.IP6Address = reported(nic.Ip6address)
	}
	i.NetworkID, i.IPAddress, i.MACAddress = reported(nic.Networkid), reported(nic.Ipaddress), kit.Spelling(i.MACAddress, nic.Macaddress)
	return i
}

func (n *networking) fillInterfaces(vm *cloudstack.VirtualMachine) {
	var nics []nicModel
	for i := range vm.Nic {
		nic := nicModel{interfaceModel{}.read(&vm.Nic[i]), reported(vm.Nic[i].Id), types.BoolValue(vm.Nic[i].Isdefault)}
		if vm.Nic[i].Isdefault {
			nics = slices.Insert(nics, 0, nic)
			n.NetworkID, n.IPAddress = nic.NetworkID, kit.Text(n.IPAddress, vm.Nic[i].Ipaddress)
		} else {
			nics = append(nics, nic)
		}
	}
	var blocks []interfaceModel
	for _, block := range kit.Blocks[interfaceModel](n.Interfaces) {
		if nic := service.NICOn(vm, block.NetworkID.ValueString()); nic != nil {
			blocks = append(blocks, block.read(nic))
		}
	}
	n.NICs, n.Interfaces = kit.BlockList(n.NICs, nics), kit.BlockList(n.Interfaces, blocks)
}

// needsNewNIC reports an address that only a new interface can have.
func (i interfaceModel) needsNewNIC(have interfaceModel) (mac, ip6 bool) {
	return !i.MACAddress.IsNull() && !strings.EqualFold(i.MACAddress.ValueString(), have.MACAddress.ValueString()),
		!i.IP6Address.IsNull() && !kit.SameAddress(i.IP6Address.ValueString(), have.IP6Address.ValueString())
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
	for _, nic := range kit.Blocks[nicModel](prior.NICs) {
		have[nic.NetworkID.ValueString()] = nic.interfaceModel
	}
	for _, block := range kit.Blocks[interfaceModel](prior.Interfaces) {
		have[block.NetworkID.ValueString()] = block
	}
	if _, listed := have[prior.NetworkID.ValueString()]; !listed && kit.Given(prior.NetworkID) {
		have[prior.NetworkID.ValueString()] = interfaceModel{NetworkID: prior.NetworkID, IPAddress: prior.IPAddress}
	}

	blocks, changed := p.planInterfaceBlocks(have)
	if len(blocks) > 0 {
		plan.NetworkID, plan.IPAddress = blocks[0].NetworkID, blocks[0].IPAddress
	}
	if kit.Changed(prior.NetworkID, plan.NetworkID) {
		current, attached := have[plan.NetworkID.ValueString()]
		// Going back to the network last applied mends drift, and is no edit.
		restores := kit.Given(plan.NetworkID) && plan.NetworkID.ValueString() == p.notes.DefaultNetwork
		p.ReplaceIf(!attached && !restores, "network_id")
		if len(blocks) == 0 && p.Config.IPAddress.IsNull() {
			if plan.IPAddress = current.IPAddress; !attached {
				plan.IPAddress = unknown
			}
		}
	}
	plan.Interfaces = kit.BlockList(plan.Interfaces, blocks)
	if changed || kit.Changed(prior.NetworkID, plan.NetworkID) || kit.Changed(prior.IPAddress, plan.IPAddress) {
		plan.NICs = types.ListUnknown(prior.NICs.ElementType(context.Background()))
	}
}

// planInterfaceBlocks completes the blocks from the interfaces that exist, and reports whether any of those changes.
func (p planner) planInterfaceBlocks(have map[string]interfaceModel) (blocks []interfaceModel, changed bool) {
	blocks = kit.Blocks[interfaceModel](p.Config.Interfaces)
	for i, block := range blocks {
		current, attached := have[block.NetworkID.ValueString()]
		newMAC, newIP6 := block.needsNewNIC(current)
		if newIP6 && slices.Contains(p.notes.IP6Addresses, block.IP6Address.ValueString()) {
			p.Fail(kit.At(path.Root("network_interface").AtListIndex(i), errors.New("the machine has lost this IPv6 address, and only a"+
				" deployment can ask for one. Remove `ip6_address` to get another, or taint the machine to replace it")))
		}
		// Only a deployment takes an IPv6 address, and the default interface cannot be unplugged.
		p.ReplaceIf(newIP6 || newMAC && attached && (i == 0 || current.NetworkID.Equal(p.Prior.NetworkID)), "network_interface")
		if !attached || newMAC {
			current = interfaceModel{IPAddress: unknown, IP6Address: unknown, MACAddress: unknown}
		}
		blocks[i].IPAddress = kit.Or(block.IPAddress, current.IPAddress)
		blocks[i].IP6Address, blocks[i].MACAddress = kit.Or(block.IP6Address, current.IP6Address), kit.Or(block.MACAddress, current.MACAddress)
		changed = changed || !attached || newMAC || !blocks[i].IPAddress.Equal(current.IPAddress)
	}
	return blocks, changed || len(dropped(&p.Prior.networking, blocks, p.Plan.NetworkID)) > 0
}

func ip6Addresses(blocks []interfaceModel) (addresses []string) {
	for _, block := range blocks {
		kit.SetString(block.IP6Address, func(address string) { addresses = append(addresses, address) })
	}
	return addresses
}

// dropped lists the networks that the machine was declared to be in, and no longer is.
func dropped(prior *networking, blocks []interfaceModel, defaultNetwork types.String) (networks []string) {
	for _, was := range kit.Blocks[interfaceModel](prior.Interfaces) {
		kept := slices.ContainsFunc(blocks, func(block interfaceModel) bool { return block.NetworkID.Equal(was.NetworkID) })
		if !kept && (len(blocks) > 0 || !was.NetworkID.Equal(defaultNetwork)) {
			networks = append(networks, was.NetworkID.ValueString())
		}
	}
	return networks
}

func (e *editor) deployInterfaces(ctx context.Context, d *service.Deployment, zoneID string) error {
	var list []map[string]string
	for _, block := range kit.Blocks[interfaceModel](e.plan.Interfaces) {
		fields := map[string]string{}
		for field, value := range map[string]types.String{"networkid": block.NetworkID, "ip": block.IPAddress, "ipv6": block.IP6Address, "mac": block.MACAddress} {
			kit.SetString(value, func(text string) { fields[field] = text })
		}
		list = append(list, fields)
	}
	if len(list) > 0 {
		d.SetIptonetworklist(list)
		return nil
	}
	kit.SetString(e.plan.IPAddress, d.SetIpaddress)
	if !kit.Given(e.plan.NetworkID) {
		return nil
	}
	basic, err := e.Client.BasicZone(ctx, zoneID)
	if !basic {
		d.SetNetworkids([]string{e.plan.NetworkID.ValueString()})
	}
	return kit.On("zone", err)
}

// applyInterfaces plugs before it unplugs, and never touches an interface that no block declared.
func (e *editor) applyInterfaces(ctx context.Context) error {
	planned, declared := kit.Blocks[interfaceModel](e.plan.Interfaces), e.config.declared()
	leaving := dropped(&e.m.networking, planned, e.plan.NetworkID)
	argument := either(e.plan.Interfaces, "network_interface", "network_id")
	if old := e.notes.DefaultNetwork; movesDefault(e.m, e.plan, e.notes) && !e.notes.Imported &&
		!slices.ContainsFunc(planned, func(block interfaceModel) bool { return block.NetworkID.ValueString() == old }) {
		leaving = append(leaving, old)
	}
	// Until all is done, state must know both the old interfaces and the new.
	both := slices.DeleteFunc(kit.Blocks[interfaceModel](e.m.Interfaces), func(was interfaceModel) bool {
		return !slices.Contains(leaving, was.NetworkID.ValueString())
	})
	e.m.Interfaces = kit.BlockList(e.m.Interfaces, slices.Concat(planned, both))
	defer func() { e.m.fillInterfaces(e.vm) }()

	for _, want := range declared {
		if err := e.plug(ctx, want); err != nil {
			return kit.On(argument, err)
		}
	}
	if nic := service.NICOn(e.vm, declared[0].NetworkID.ValueString()); nic != nil && !nic.Isdefault {
		if err := e.latest(e.Client.SetDefaultNIC(ctx, e.vm, nic)); err != nil {
			return kit.On(argument, err)
		}
	}
	e.notes.DefaultNetwork, e.notes.IP6Addresses = cmp.Or(declared[0].NetworkID.ValueString(), e.notes.DefaultNetwork), ip6Addresses(declared)
	for _, network := range leaving {
		if nic := service.NICOn(e.vm, network); nic != nil {
			if err := e.latest(e.Client.RemoveNIC(ctx, e.vm, nic)); err != nil {
				return kit.On("network_interface", err)
			}
		}
	}
	return nil
}

func (e *editor) plug(ctx context.Context, want interfaceModel) error {
	if !kit.Given(want.NetworkID) {
		return nil
	}
	if nic := service.NICOn(e.vm, want.NetworkID.ValueString()); nic != nil {
		if newMAC, _ := want.needsNewNIC(interfaceModel{}.read(nic)); !newMAC {
			return nil
		}
		if err := e.latest(e.Client.RemoveNIC(ctx, e.vm, nic)); err != nil {
			return err
		}
	}
	return e.latest(e.Client.AddNIC(ctx, e.vm, want.NetworkID.ValueString(), want.IPAddress.ValueString(), want.MACAddress.ValueString()))
}

// readdressed returns the interfaces that stay, and are to get another IPv4 address.
func (e *editor) readdressed() (interfaces []interfaceModel) {
	for _, want := range e.config.declared() {
		nic := service.NICOn(e.vm, want.NetworkID.ValueString())
		if kit.Empty(want.NetworkID) {
			nic = service.DefaultNIC(e.vm)
		}
		if nic == nil || kit.Empty(want.IPAddress) || want.IPAddress.ValueString() == nic.Ipaddress {
			continue
		}
		if newMAC, _ := want.needsNewNIC(interfaceModel{}.read(nic)); !newMAC {
			interfaces = append(interfaces, interfaceModel{NetworkID: reported(nic.Networkid), IPAddress: want.IPAddress})
		}
	}
	return interfaces
}

func (e *editor) applyNICAddresses(ctx context.Context) error {
	for _, want := range e.readdressed() {
		nic := service.NICOn(e.vm, want.NetworkID.ValueString())
		if err := e.latest(e.Client.SetNICAddress(ctx, e.vm, nic, want.IPAddress.ValueString())); err != nil {
			return kit.On(either(e.plan.Interfaces, "network_interface", "ip_address"), err)
		}
		e.m.fillInterfaces(e.vm)
	}
	return nil
}
