package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

const defaultFormat = "XFS"

var sharedFileSystem = &lifecycle.Definition[fileSystemModel, storage.FileSystem]{
	Name:   "shared_filesystem",
	Schema: fileSystemSchema,
	Arguments: args.Join(
		args.All(args.Facts{Edit: args.InPlace}, "name", "description", "service_offering", "disk_offering"),
		args.All(args.Facts{Edit: args.Local}, "expunge", "delete_protection"),
		args.Table{
			"network_id":  {Edit: args.Replaces},
			"filesystem":  {Edit: args.Replaces, Default: types.StringValue(defaultFormat)},
			"size":        {Edit: args.InPlace, Omitted: args.Planned},
			"power_state": {Edit: args.InPlace, Default: types.StringValue(running)},
		},
	),
	// Stopping and starting need what planPower asks for.
	Commands: kit.Commands{
		Create: []string{"createSharedFileSystem", "listSharedFileSystems"}, Delete: []string{"destroySharedFileSystem"},
		Edit: map[string][]string{
			"updateSharedFileSystem":                {"name", "description"},
			"changeSharedFileSystemDiskOffering":    {"disk_offering", "size"},
			"changeSharedFileSystemServiceOffering": {"service_offering"},
		},
	},
	Owner: fileSystemOwner,
	Zone:  func(fs *storage.FileSystem) api.Named { return api.Named{ID: fs.Zoneid, Name: fs.Zonename} },
	Since: "4.20",
	// A create may have to start the network's router first.
	Timeouts: traits.Timeouts{Create: 30 * time.Minute},
	Create:   createFileSystem,
	Finish: func(ctx context.Context, o *kit.Operation, _, plan *fileSystemModel, fs *storage.FileSystem) error {
		recordSize(ctx, o, storage.FileSystemGiB(fs))
		return setPower(ctx, o, fs, !plan.isToBe(stopped))
	},
	Find: func(ctx context.Context, o *kit.Operation, m *fileSystemModel) (*storage.FileSystem, error) {
		return o.Client.Storage.FileSystem(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: (*fileSystemModel).fromAPI,
	Update:  updateFileSystem,
	Delete: func(ctx context.Context, o *kit.Operation, m *fileSystemModel) error {
		if err := m.checkUnprotected(); err != nil {
			return err
		}
		return o.Client.Storage.DestroyFileSystem(ctx, m.Project.ValueString(), m.ID.ValueString(), m.Expunge.ValueBool())
	},
	Plan:        planFileSystem,
	PlanDestroy: func(_ context.Context, p *planning.Planner[fileSystemModel]) { p.AddError(p.Prior.checkUnprotected()) },
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*storage.FileSystem, error) {
		return o.Client.Storage.SearchFileSystems(ctx, s)
	},
}

func (m *fileSystemModel) isToBe(powerState string) bool {
	return strings.EqualFold(m.PowerState.ValueString(), powerState)
}

func (m *fileSystemModel) checkUnprotected() error {
	if m.DeleteProtection.ValueBool() {
		return planning.ProtectedError(fmt.Sprintf("shared file system %s", m.Name))
	}
	return nil
}

func createFileSystem(ctx context.Context, o *kit.Operation, m *fileSystemModel) (*api.Creation[storage.FileSystem], error) {
	p := &cloudstack.CreateSharedFileSystemParams{}
	o.Owner.Set(p)
	p.SetZoneid(o.ZoneID)
	p.SetName(m.Name.ValueString())
	p.SetNetworkid(m.NetworkID.ValueString())
	p.SetFilesystem(strings.ToUpper(cmp.Or(m.Format.ValueString(), defaultFormat)))
	values.SetString(m.Description, p.SetDescription)
	_, serviceErr := kit.Resolve(ctx, "service_offering", m.ServiceOffering, kit.InZone(o.ZoneID, o.Client.Offerings.ServiceOfferingID), p.SetServiceofferingid)
	diskOfferingID, diskErr := kit.Resolve(ctx, "disk_offering", m.DiskOffering, kit.InZone(o.ZoneID, o.Client.Offerings.DiskOfferingID), p.SetDiskofferingid)
	if err := cmp.Or(serviceErr, diskErr); err != nil {
		return nil, err
	}
	gib, custom, err := o.Client.Storage.FileSystemDisk(ctx, storage.VolumeShape{OfferingID: diskOfferingID, GiB: m.Size.ValueInt64()}, 0)
	if err != nil {
		return nil, errs.OnAttribute("size", err)
	}
	if custom {
		p.SetSize(gib)
	}
	creation, err := o.Client.Storage.CreateFileSystem(ctx, p)
	if api.IsRefusal(err, "Service offering's") {
		return nil, errs.OnAttribute("service_offering", err)
	}
	return creation, lifecycle.AdviseImport("name", err)
}

func setPower(ctx context.Context, o *kit.Operation, fs *storage.FileSystem, on bool) error {
	switch {
	case on && fs.State != storage.FileSystemReady:
		return keep(fs)(o.Client.Storage.StartFileSystem(ctx, fs))
	case !on && fs.State == storage.FileSystemReady:
		return keep(fs)(o.Client.Storage.StopFileSystem(ctx, fs))
	}
	return nil
}

// editedOffering returns the ID of the planned offering. An unchanged name is not looked up, since its offering may have been retired.
func editedOffering(ctx context.Context, o *kit.Operation, argument string, prior, planned types.String, held api.Named, resolve kit.Resolver) (string, error) {
	if prior.Equal(planned) || o.Means(planned.ValueString(), held) {
		return held.ID, nil
	}
	return kit.Resolve(ctx, argument, planned, resolve, nil)
}

// updateFileSystem leaves the file system in the planned power state, also when a step fails.
func updateFileSystem(ctx context.Context, o *kit.Operation, m, plan *fileSystemModel) error {
	fs, err := o.Client.Storage.SettledFileSystem(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err != nil {
		return err
	}
	serviceID, serviceErr := editedOffering(ctx, o, "service_offering", m.ServiceOffering, plan.ServiceOffering, serviceOfferingOf(fs),
		kit.InZone(fs.Zoneid, o.Client.Offerings.ServiceOfferingID))
	diskID, diskErr := editedOffering(ctx, o, "disk_offering", m.DiskOffering, plan.DiskOffering, fileSystemDiskOffering(fs),
		kit.InZone(fs.Zoneid, o.Client.Offerings.DiskOfferingID))
	if err := cmp.Or(serviceErr, diskErr); err != nil {
		return err
	}
	if err := relabelFileSystem(ctx, o, m, plan); err != nil {
		return err
	}
	shouldRun := fs.State == storage.FileSystemReady
	if !m.PowerState.Equal(plan.PowerState) {
		shouldRun = plan.isToBe(running)
	}
	scales := serviceID != fs.Serviceofferingid
	stop := func() error {
		if shouldRun {
			o.Owe(ctx, "power_state", running)
		}
		return setPower(ctx, o, fs, false)
	}
	if scales || !shouldRun {
		err = stop()
	}
	if err == nil && scales {
		err = errs.OnAttribute("service_offering", keep(fs)(o.Client.Storage.ScaleFileSystem(ctx, fs, serviceID)))
	}
	if err == nil && (diskID != fs.Diskofferingid || !m.Size.Equal(plan.Size)) {
		err = errs.OnAttribute("size", reshapeFileSystem(ctx, o, fs, storage.VolumeShape{OfferingID: diskID, GiB: plan.Size.ValueInt64()}, stop))
	}
	if err == nil {
		recordSize(ctx, o, storage.FileSystemGiB(fs))
	}
	lingering, cancel := api.WithGracePeriod(ctx, tidyingGrace)
	defer cancel()
	if shouldRun {
		err = errors.Join(err, setPower(lingering, o, fs, true))
	}
	return err
}

// reshapeFileSystem stops the file system only if it must. Tenants are not told which hypervisor it has.
func reshapeFileSystem(ctx context.Context, o *kit.Operation, fs *storage.FileSystem, shape storage.VolumeShape, stop func() error) error {
	err := keep(fs)(o.Client.Storage.ReshapeFileSystem(ctx, fs, shape))
	if fs.State != storage.FileSystemReady || !storage.FindsNoPoolWhileRunning(err) {
		return err
	}
	if err := stop(); err != nil {
		return err
	}
	return keep(fs)(o.Client.Storage.ReshapeFileSystem(ctx, fs, shape))
}

func relabelFileSystem(ctx context.Context, o *kit.Operation, m, plan *fileSystemModel) error {
	p := &cloudstack.UpdateSharedFileSystemParams{}
	p.SetId(m.ID.ValueString())
	var edits values.Changes
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.Description, plan.Description, p.SetDescription)
	if !edits.Any {
		return nil
	}
	return o.Client.Storage.UpdateFileSystem(ctx, p)
}
