package instance

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// InstanceUpdate is a change of an instance's settings.
type InstanceUpdate struct {
	cloudstack.UpdateVirtualMachineParams
	// Details, unless nil, replaces all the details that the caller may edit.
	Details map[string]string
	// UserDataDetails, unless empty, replaces the variables of the user data.
	UserDataDetails map[string]string
}

// UpdateInstance changes an instance's settings. If its template has linked user
// data, an update that carries none overwrites the instance's own.
func (c *Client) UpdateInstance(ctx context.Context, vm *cloudstack.VirtualMachine, u *InstanceUpdate) (*cloudstack.VirtualMachine, error) {
	u.SetId(vm.Id)
	if u.Details != nil && len(u.Details) == 0 {
		u.SetCleanupdetails(true)
	}
	req := api.Idempotent(api.SDK.VirtualMachine.UpdateVirtualMachine, &u.UpdateVirtualMachineParams).WithMap("details", u.Details)
	updated, err := catalog.Instances.Run(ctx, c.API, vm.Projectid, vm.Id, req.WithMap("userdatadetails", u.UserDataDetails))
	if causes := u.likelyRefusals(); HidesCause(err) && len(causes) > 0 {
		err = fmt.Errorf("%w\nThe server tells only root administrators why. It refuses this update if %s", err, strings.Join(causes, "; or if "))
	}
	return updated, err
}

// HidesCause reports the text that all but root administrators get for every refused update of an instance.
func HidesCause(err error) bool {
	return api.IsRefusal(err, "Internal error executing command")
}

// StockUserDataLength is the default of vm.userdata.max.length, in base64 characters. Only root administrators can read the setting.
const StockUserDataLength = 32768

// likelyRefusals lists the server's reasons to refuse what the update carries.
func (u *InstanceUpdate) likelyRefusals() (causes []string) {
	content, _ := u.GetUserdata()
	if len(content) > StockUserDataLength {
		return []string{fmt.Sprintf("the user data, %d characters in base64, is longer than its setting vm.userdata.max.length, which is %d by default."+
			" Compress it with base64gzip()", len(content), StockUserDataLength)}
	}
	_, registered := u.GetUserdataid()
	_, renames := u.GetName()
	_, leases := u.GetLeaseduration()
	ha, _ := u.GetHaenable()
	for _, c := range []struct {
		applies bool
		cause   string
	}{
		{renames, "another instance in the network has the name, even a destroyed one"},
		{ha, "the service offering has no HA"},
		{u.Details != nil, "a key of the details is one that only root administrators may set (user.vm.denied.details)"},
		{leases, "the lease has ended"},
		{content != "" || registered, "no router can take the user data, or it cannot be joined with the template's within vm.userdata.max.length"},
	} {
		if c.applies {
			causes = append(causes, c.cause)
		}
	}
	return causes
}

// InstanceUserData is what an instance is given: base64 content or the ID of registered data, and variables.
type InstanceUserData struct {
	Base64, ID string
	Details    map[string]string
}

// ResetUserData sets all of a stopped instance's user data at once, and so can clear it. Of the stock roles, only root administrators may.
func (c *Client) ResetUserData(ctx context.Context, vm *cloudstack.VirtualMachine, data InstanceUserData) error {
	req := api.Idempotent(api.SDK.VirtualMachine.ResetUserDataForVirtualMachine, api.SDK.VirtualMachine.NewResetUserDataForVirtualMachineParams(vm.Id)).
		WithOptional("userdata", data.Base64).WithOptional("userdataid", data.ID).WithMap("userdatadetails", data.Details)
	return c.API.Do(ctx, req)
}

// Size is an instance's processors and memory. A zero field is not set.
type Size struct {
	CPUs, MHz, MiB int64
}

// The details that carry a custom size.
const (
	DetailCPUs   = "cpuNumber"
	DetailMHz    = "cpuSpeed"
	DetailMemory = "memory"
)

// SizeOf returns an instance's size.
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

// ResizeInstance gives an instance an offering, with the parts of the size that the offering leaves open.
func (c *Client) ResizeInstance(ctx context.Context, vm *cloudstack.VirtualMachine, offeringID string, open Size) (*cloudstack.VirtualMachine, error) {
	req := api.Write(api.SDK.VirtualMachine.ScaleVirtualMachine, api.SDK.VirtualMachine.NewScaleVirtualMachineParams(vm.Id, offeringID))
	if vm.State == StateStopped {
		// This form needs no job.
		req = api.Write(api.SDK.VirtualMachine.ChangeServiceForVirtualMachine, api.SDK.VirtualMachine.NewChangeServiceForVirtualMachineParams(vm.Id, offeringID))
	}
	return c.changeInstance(ctx, vm, req.WithMap("details", open.Details()), func(now *cloudstack.VirtualMachine) bool {
		return now.Serviceofferingid != vm.Serviceofferingid || SizeOf(now) != SizeOf(vm)
	})
}

// NameKeyPairs puts key pairs into a request. The server splits the list on commas, but not a single name.
func NameKeyPairs(p interface {
	SetKeypair(string)
	SetKeypairs([]string)
}, names []string,
) {
	if len(names) == 1 {
		p.SetKeypair(names[0])
	} else if len(names) > 1 {
		p.SetKeypairs(names)
	}
}

// SetKeyPairs replaces a stopped instance's SSH keys. The server cannot remove the last one.
func (c *Client) SetKeyPairs(ctx context.Context, vm *cloudstack.VirtualMachine, names []string) error {
	p := api.SDK.SSH.NewResetSSHKeyForVirtualMachineParams(vm.Id)
	NameKeyPairs(p, names)
	// Without an owner, the server looks for the keys in the caller's account.
	owner := api.Owner{ProjectID: vm.Projectid, Account: vm.Account, DomainID: vm.Domainid}
	return c.API.Do(ctx, api.Idempotent(api.SDK.SSH.ResetSSHKeyForVirtualMachine, p).OwnedBy(owner))
}

// SetPassword gives a stopped instance a password for its next start.
func (c *Client) SetPassword(ctx context.Context, vm *cloudstack.VirtualMachine, password string) error {
	p := api.SDK.VirtualMachine.NewResetPasswordForVirtualMachineParams(vm.Id)
	p.SetPassword(password)
	return c.API.Do(ctx, api.Idempotent(api.SDK.VirtualMachine.ResetPasswordForVirtualMachine, p))
}

// SetAffinityGroups replaces a stopped instance's affinity groups, given by name or else by ID.
func (c *Client) SetAffinityGroups(ctx context.Context, vm *cloudstack.VirtualMachine, ids, names []string) error {
	req := api.Idempotent(api.SDK.AffinityGroup.UpdateVMAffinityGroup, api.SDK.AffinityGroup.NewUpdateVMAffinityGroupParams(vm.Id))
	if len(names) > 0 {
		return c.API.Do(ctx, req.With("affinitygroupnames", strings.Join(names, ",")))
	}
	return c.API.Do(ctx, req.With("affinitygroupids", strings.Join(ids, ",")))
}
