package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
	"terraform-provider-cloudstack/internal/service/storage"
)

// remains is what outlasts a destroyed instance, and is the resource's to remove or to mark.
type remains struct {
	doomed  []*cloudstack.Volume
	kept    []keptVolume
	address *cloudstack.PublicIpAddress
}

func (x *machine) remains(ctx context.Context) (left remains, err error) {
	if left.doomed, left.kept, err = x.ownVolumes(ctx); err == nil {
		left.address, err = x.ownAddress(ctx)
	}
	return left, err
}

// keepRemains keeps a vanished instance in state while volumes or an address of
// its own exist, so that the replacement or the destroy deals with them.
func (x *machine) keepRemains(ctx context.Context, gone error) error {
	left, err := x.remains(ctx)
	if err != nil || len(left.doomed)+len(left.kept) == 0 && left.address == nil {
		return cmp.Or(err, gone)
	}
	x.m.State = types.StringValue(destroyed)
	return nil
}

func (r *instanceResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var m model
	if errs.Append(&resp.Diagnostics, req.State.Get(ctx, &m)) {
		return
	}
	x, next := newInstance(ctx, r.Provider, &m, req.Private, &resp.Diagnostics), successorKey.Get(ctx, req.Private, &resp.Diagnostics)
	if next != nil {
		m.DataDisks = next.spare(m.DataDisks, x.private.Disks)
	}
	bounded, cancel := traits.Bound(ctx, m.Timeouts.Delete, defaultTimeouts.Delete)
	defer cancel()
	r.FinishDelete(resp, x.delete(bounded, next))
}

// delete destroys the instance first, so that a refusal leaves its volumes and address untouched.
// next is nil unless the instance is replaced.
func (x *machine) delete(ctx context.Context, next *successor) error {
	left, err := x.remains(ctx)
	if err != nil {
		return err
	}
	x.vm, err = x.Client.Instances.SettledInstance(ctx, x.m.Project.ValueString(), x.m.ID.ValueString())
	switch {
	case api.IsNotFound(err):
		err = x.blocksSuccessor(ctx, next)
	case err == nil && x.vm.Deleteprotection:
		err = planning.ProtectedError(x.vm.Name)
	}
	if err == nil {
		err = x.checkReturn(ctx, left.kept, next)
	}
	if err == nil {
		err = x.markKept(ctx, left.kept, next)
	}
	if err == nil && x.vm != nil {
		err = x.spareRootVolume(ctx, next)
	}
	if err == nil && x.vm != nil {
		x.announceRelease(nil)
		err = x.destroy(ctx, left.doomed, next)
	}
	if err != nil {
		return err
	}
	// The server deletes only attached volumes along with an instance, and is silent about those it could not.
	if left.doomed, _, err = x.ownVolumes(ctx); err != nil {
		return err
	}
	var failures []error
	for _, volume := range left.doomed {
		failures = append(failures, x.Client.Storage.DeleteVolume(ctx, volume.Projectid, volume.Id))
	}
	if left.address != nil {
		failures = append(failures, x.Client.Networks.DisassociatePublicIP(ctx, left.address))
	}
	return errors.Join(failures...)
}

// blocksSuccessor reports an instance that was destroyed elsewhere, and still holds what its successor needs, or whose data disks
// a recovery would bring back.
func (x *machine) blocksSuccessor(ctx context.Context, next *successor) error {
	if next == nil {
		return nil
	}
	needed, _ := next.needs(x.m.asDestroyed())
	if needed == "" && len(erasedDisks(x.m.DataDisks)) == 0 {
		return nil
	}
	// Most callers do not see destroyed instances. The root volume goes only with the expunge.
	root, err := x.volume(ctx, x.m.RootVolumeID)
	id := x.m.ID.ValueString()
	if err != nil || root == nil || root.Virtualmachineid != id {
		return err
	}
	return fmt.Errorf("%s was destroyed elsewhere, and keeps its %s until it is expunged, so no volume of it has been erased."+
		" To get it back, run `recoverVirtualMachine id=%s`; to replace it, run `expungeVirtualMachine id=%[3]s`. The UI offers both,"+
		" to those who may. Then apply again", x.m.Name.ValueString(), cmp.Or(needed, "data"), id)
}

// destroy does without an expunge that the caller may not ask for, since the server then does that itself, later.
func (x *machine) destroy(ctx context.Context, volumes []*cloudstack.Volume, next *successor) (err error) {
	var attached []string
	for _, volume := range volumes {
		if volume.Virtualmachineid == x.vm.Id {
			attached = append(attached, volume.Id)
		}
	}
	wanted := x.m.Expunge.ValueBool() || next != nil && next.Expunge
	if wanted && x.Client.Instances.MayExpunge(ctx) {
		if err := x.Client.Instances.DestroyInstance(ctx, x.vm, true, attached); !instance.RefusesExpunge(err) {
			return err
		}
	}
	name, neverRan := x.vm.Name, false
	if next != nil && strings.EqualFold(next.Name, name) {
		if needed, _ := next.needs(x.vm); needed != "" {
			if neverRan, err = x.giveUpName(ctx, !wanted); err != nil {
				return err
			}
		}
	}
	if err = x.Client.Instances.DestroyInstance(ctx, x.vm, neverRan, attached); err == nil && wanted {
		x.diags.AddWarning(name+" is destroyed, but not yet expunged", lateExpunge)
	}
	return err
}

const lateExpunge = "You may not expunge instances, as is the default for users (allow.user.expunge.recover.vm). The cloud does it after a delay of" +
	" its own, by default one to two days. Until then a destroyed instance keeps its addresses, and its network and template cannot be deleted."

func (p planner) warnOfLateExpunge(ctx context.Context) {
	if !p.Client.Instances.MayExpunge(ctx) {
		p.Response.Diagnostics.AddAttributeWarning(path.Root("expunge"), "The server will not expunge at once", lateExpunge)
	}
}

// giveUpName makes way for a successor where the plan has not refused: for a tainted instance, and one that
// may not be expunged. One that has never run holds nothing, and is to be expunged where that is allowed.
// Any other is renamed, and stays recoverable.
func (x *machine) giveUpName(ctx context.Context, mayExpunge bool) (expunge bool, _ error) {
	root, err := x.rootVolume(ctx)
	if err != nil {
		return false, err
	}
	if x.vm.State == instance.StateError || root != nil && root.State == storage.VolumeAllocated {
		server, err := x.Client.Capabilities(ctx)
		// An instance in state Error cannot be renamed.
		if expunge = mayExpunge && err == nil && server.Allowuserexpungerecovervm; expunge || x.vm.State == instance.StateError {
			return expunge, nil
		}
	}
	const longestPrefix = 50
	u := &instance.InstanceUpdate{}
	u.SetName(x.vm.Name[:min(len(x.vm.Name), longestPrefix)] + "-old-" + randomSuffix())
	values.SetNonEmpty(x.vm.Displayname, u.SetDisplayname)
	// An update without user data would bring the template's. Under the other policies, the instance's own cannot be sent as it is.
	template, err := x.linkingTemplate(ctx)
	if template != nil && template.Userdatapolicy != policyAppend && template.Userdatapolicy != policyDeny {
		values.SetNonEmpty(x.vm.Userdata, u.SetUserdata)
	}
	if err == nil && x.vm.State == instance.StateRunning {
		err = x.latest(x.Client.Instances.StopInstance(ctx, x.vm))
	}
	if err == nil {
		err = x.latest(x.Client.Instances.UpdateInstance(ctx, x.vm, u))
	}
	return false, err
}
