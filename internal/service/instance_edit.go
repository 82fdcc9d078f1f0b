package service

import (
	"context"
	"strconv"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// InstanceUpdate is a change of a machine's settings.
type InstanceUpdate struct {
	cloudstack.UpdateVirtualMachineParams
	// Details, unless nil, replaces all the details that the caller may edit.
	Details map[string]string
}

// UpdateInstance changes a machine's settings. If its template has linked user
// data, an update that carries none overwrites the machine's own.
func (c *Client) UpdateInstance(ctx context.Context, id string, u *InstanceUpdate) (*cloudstack.VirtualMachine, error) {
	u.SetId(id)
	if u.Details != nil && len(u.Details) == 0 {
		u.SetCleanupdetails(true)
	}
	req := encode(sdk.VirtualMachine.UpdateVirtualMachine, &u.UpdateVirtualMachineParams).withMap("details", u.Details)
	return run[cloudstack.VirtualMachine](ctx, c, req)
}

// MachineUserData is what a machine is given: base64 content or the ID of registered data, and variables.
type MachineUserData struct {
	Base64, ID string
	Details    map[string]string
}

// ResetUserData sets all of a stopped machine's user data at once, and so can clear it.
func (c *Client) ResetUserData(ctx context.Context, vm *cloudstack.VirtualMachine, data MachineUserData) error {
	req := encode(sdk.VirtualMachine.ResetUserDataForVirtualMachine, sdk.VirtualMachine.NewResetUserDataForVirtualMachineParams(vm.Id)).
		withOptional("userdata", data.Base64).withOptional("userdataid", data.ID).withMap("userdatadetails", data.Details)
	return c.do(ctx, req)
}

// Size is a machine's processors and memory. A zero field is not set.
type Size struct {
	CPUs, MHz, MiB int64
}

// The details that carry a custom size.
const (
	DetailCPUs   = "cpuNumber"
	DetailMHz    = "cpuSpeed"
	DetailMemory = "memory"
)

// SizeOf returns a machine's size.
func SizeOf(vm *cloudstack.VirtualMachine) Size {
	return Size{CPUs: int64(vm.Cpunumber), MHz: int64(vm.Cpuspeed), MiB: int64(vm.Memory)}
}

// Details returns the fields that are set, under the server's names.
func (s Size) Details() map[string]string {
	details := map[string]string{}
	for key, value := range map[string]int64{DetailCPUs: s.CPUs, DetailMHz: s.MHz, DetailMemory: s.MiB} {
		if value != 0 {
			details[key] = strconv.FormatInt(value, 10)
		}
	}
	return details
}

// ResizeInstance gives a machine an offering, with the parts of the size that the offering leaves open.
func (c *Client) ResizeInstance(ctx context.Context, vm *cloudstack.VirtualMachine, offeringID string, open Size) (*cloudstack.VirtualMachine, error) {
	req := encode(sdk.VirtualMachine.ScaleVirtualMachine, sdk.VirtualMachine.NewScaleVirtualMachineParams(vm.Id, offeringID))
	if vm.State == StateStopped {
		// This form needs no job.
		req = encode(sdk.VirtualMachine.ChangeServiceForVirtualMachine, sdk.VirtualMachine.NewChangeServiceForVirtualMachineParams(vm.Id, offeringID))
	}
	return c.changeInstance(ctx, vm, req.withMap("details", open.Details()), func(now *cloudstack.VirtualMachine) bool {
		return now.Serviceofferingid != vm.Serviceofferingid || SizeOf(now) != SizeOf(vm)
	})
}

// SetKeyPairs replaces a stopped machine's SSH keys. The server cannot remove the last one.
func (c *Client) SetKeyPairs(ctx context.Context, vm *cloudstack.VirtualMachine, names []string) error {
	p := sdk.SSH.NewResetSSHKeyForVirtualMachineParams(vm.Id)
	p.SetKeypairs(names)
	// Without an owner, the server looks for the keys in the caller's account.
	return c.do(ctx, encode(sdk.SSH.ResetSSHKeyForVirtualMachine, p).ownedBy(vm.Projectid, vm.Account, vm.Domainid))
}

func (r request) ownedBy(projectID, account, domainID string) request {
	if projectID != "" {
		return r.with("projectid", projectID)
	}
	return r.withOptional("account", account).withOptional("domainid", domainID)
}

// SetPassword gives a stopped machine a password for its next start.
func (c *Client) SetPassword(ctx context.Context, vm *cloudstack.VirtualMachine, password string) error {
	p := sdk.VirtualMachine.NewResetPasswordForVirtualMachineParams(vm.Id)
	p.SetPassword(password)
	return c.do(ctx, encode(sdk.VirtualMachine.ResetPasswordForVirtualMachine, p))
}

// SetAffinityGroups replaces a stopped machine's affinity groups, given by name or else by ID.
func (c *Client) SetAffinityGroups(ctx context.Context, vm *cloudstack.VirtualMachine, ids, names []string) error {
	req := encode(sdk.AffinityGroup.UpdateVMAffinityGroup, sdk.AffinityGroup.NewUpdateVMAffinityGroupParams(vm.Id))
	if len(names) > 0 {
		return c.do(ctx, req.with("affinitygroupnames", strings.Join(names, ",")))
	}
	return c.do(ctx, req.with("affinitygroupids", strings.Join(ids, ",")))
}
