package instance

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/google/uuid"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// The states of an instance that the provider acts on.
const (
	StateRunning = "Running"
	StateStopped = "Stopped"
	StateError   = "Error"
)

// requestDetail marks an instance with the request that made it, so that one
// whose answer was lost is told from any other of the same name.
const requestDetail = "terraformRequestId"

// PowerState reduces an instance's state to "running" or "stopped".
func PowerState(vm *cloudstack.VirtualMachine) string {
	if slices.Contains([]string{StateRunning, "Starting", "Migrating"}, vm.State) {
		return "running"
	}
	return "stopped"
}

// Instance reads an instance. A destroyed one is not found.
func (c *Client) Instance(ctx context.Context, project, id string) (*cloudstack.VirtualMachine, error) {
	return catalog.Instances.Find(ctx, c.API, project, id)
}

// SettledInstance reads an instance once it is no longer starting, stopping or moving.
func (c *Client) SettledInstance(ctx context.Context, project, id string) (*cloudstack.VirtualMachine, error) {
	vm, err := c.Instance(ctx, project, id)
	if err != nil || settled(vm) {
		return vm, err
	}
	err = c.API.Poll(ctx, func(ctx context.Context) (bool, error) {
		vm, err = c.Instance(ctx, project, id)
		return err == nil && settled(vm), err
	})
	return vm, err
}

func settled(vm *cloudstack.VirtualMachine) bool {
	return !slices.Contains([]string{"Starting", "Stopping", "Migrating", "Restoring"}, vm.State)
}

// Deployment is a request for an instance. The maps stand apart because the SDK misencodes them.
type Deployment struct {
	cloudstack.DeployVirtualMachineParams
	Details         map[string]string
	UserDataDetails map[string]string
	// BackupID, if set, names the backup whose disks the instance gets.
	BackupID string
}

// DeployInstance creates an instance.
func (c *Client) DeployInstance(ctx context.Context, d *Deployment) (*api.Creation[cloudstack.VirtualMachine], error) {
	mark := uuid.NewString()
	req := api.Write(api.SDK.VirtualMachine.DeployVirtualMachine, &d.DeployVirtualMachineParams).
		WithMap("details", d.Details).
		WithMap("details", map[string]string{requestDetail: mark}).
		WithMap("userdatadetails", d.UserDataDetails)
	if d.BackupID != "" {
		req = fromBackup(req, d.BackupID)
	}
	name := req.Params.Get("name")
	if name == "" {
		// A name of the server's own form, chosen here so that a repeated request is refused.
		name = "VM-" + mark
		req = req.With("name", name)
	}
	creation, err := api.Create(ctx, c.API, req, api.Recovery[cloudstack.VirtualMachine]{
		Description: fmt.Sprintf("an instance named %q", name),
		Candidates:  catalog.Instances.List.InScopeOf(req).With("name", name),
		Matches:     func(vm *cloudstack.VirtualMachine) bool { return vm.Details[requestDetail] == mark },
		Marked:      true,
		Unique:      true,
	})
	if api.IsRefusal(err, "please specify networkIds") {
		return nil, fmt.Errorf("%w. The owner has several networks in this zone, so choose one with `network_id`", err)
	}
	if api.IsRefusal(err, "already exists in the network domain") {
		err = fmt.Errorf("%w. Another instance has the name. With `create_before_destroy`, use `name_prefix` in place of `name`."+
			" A destroyed instance keeps its name too: recover and import it, or expunge it", err)
	}
	return creation, err
}

// AwaitDeployment waits for a new instance.
func (c *Client) AwaitDeployment(ctx context.Context, projectID string, creation *api.Creation[cloudstack.VirtualMachine]) (*cloudstack.VirtualMachine, error) {
	vm, err := creation.Wait(ctx)
	return vm, catalog.Instances.Explain(ctx, c.API, projectID, creation.ID, err)
}

// DestroyInstance destroys an instance together with the given data disks.
func (c *Client) DestroyInstance(ctx context.Context, vm *cloudstack.VirtualMachine, expunge bool, volumeIDs []string) error {
	p := api.SDK.VirtualMachine.NewDestroyVirtualMachineParams(vm.Id)
	if expunge {
		p.SetExpunge(true)
	}
	if len(volumeIDs) > 0 {
		p.SetVolumeids(volumeIDs)
	}
	req := api.Write(api.SDK.VirtualMachine.DestroyVirtualMachine, p)
	err := catalog.Instances.Remove(ctx, c.API, vm.Projectid, vm.Id, req)
	if api.IsRefusal(err, "from Running via DestroyRequested") {
		// A host's late report has marked the instance as running again, between the job's stop and its destruction.
		return catalog.Instances.Remove(ctx, c.API, vm.Projectid, vm.Id, req)
	}
	return err
}

// MayExpunge reports false only if the server says that the caller may not expunge instances.
func (c *Client) MayExpunge(ctx context.Context) bool {
	server, err := c.Capabilities(ctx)
	return err != nil || !server.Known() || server.Allowuserexpungerecovervm
}

// RefusesExpunge reports a destruction that was refused, before any effect, because the caller may not expunge.
func RefusesExpunge(err error) bool {
	return api.IsRefusal(err, "permission for expunging") || api.IsRefusal(err, "expunge can be passed by Admin only")
}

// effect recognises that a command has been carried out.
type effect = func(*cloudstack.VirtualMachine) bool

// changeInstance runs a command that answers with the instance.
func (c *Client) changeInstance(ctx context.Context, vm *cloudstack.VirtualMachine, req api.Request, done effect) (*cloudstack.VirtualMachine, error) {
	return catalog.Instances.Change(ctx, c.API, vm.Projectid, vm.Id, req, done)
}

// Placement says where an instance is to start. Empty fields leave the choice to the server.
type Placement struct {
	HostID, ClusterID, PodID string
}

// StartInstance starts a stopped instance.
func (c *Client) StartInstance(ctx context.Context, vm *cloudstack.VirtualMachine, on Placement) (*cloudstack.VirtualMachine, error) {
	req := api.Write(api.SDK.VirtualMachine.StartVirtualMachine, api.SDK.VirtualMachine.NewStartVirtualMachineParams(vm.Id)).
		WithOptional("hostid", on.HostID).WithOptional("clusterid", on.ClusterID).WithOptional("podid", on.PodID)
	if on != (Placement{}) {
		req = req.With("considerlasthost", "false")
	}
	return c.changeInstance(ctx, vm, req, func(now *cloudstack.VirtualMachine) bool { return now.State == StateRunning })
}

// StopInstance shuts an instance down.
func (c *Client) StopInstance(ctx context.Context, vm *cloudstack.VirtualMachine) (*cloudstack.VirtualMachine, error) {
	req := api.Write(api.SDK.VirtualMachine.StopVirtualMachine, api.SDK.VirtualMachine.NewStopVirtualMachineParams(vm.Id))
	return c.changeInstance(ctx, vm, req, func(now *cloudstack.VirtualMachine) bool { return now.State == StateStopped })
}

// SearchInstances lists instances without their user data, and without the costly statistics unless asked.
func (c *Client) SearchInstances(ctx context.Context, s api.Search, statistics bool) ([]*cloudstack.VirtualMachine, error) {
	details := "group,nics,secgrp,tmpl,servoff,diskoff,backoff,iso,volume,affgrp"
	if statistics {
		details = "all"
	}
	list := api.Read(api.SDK.VirtualMachine.ListVirtualMachines, &cloudstack.ListVirtualMachinesParams{}).With("details", details)
	return api.Searcher[cloudstack.VirtualMachine]{List: list, Gone: catalog.Instances.Gone}.Search(ctx, c.API, s)
}

// SearchInstancesWithUserData lists instances as Instance reads them.
func (c *Client) SearchInstancesWithUserData(ctx context.Context, s api.Search) ([]*cloudstack.VirtualMachine, error) {
	return api.Searcher[cloudstack.VirtualMachine]{List: catalog.Instances.List, Gone: catalog.Instances.Gone}.Search(ctx, c.API, s)
}

// RebootInstance reboots a running instance. That leaves no trace to look for, so it is not resent after a lost answer.
func (c *Client) RebootInstance(ctx context.Context, vm *cloudstack.VirtualMachine) (*cloudstack.VirtualMachine, error) {
	req := api.Write(api.SDK.VirtualMachine.RebootVirtualMachine, api.SDK.VirtualMachine.NewRebootVirtualMachineParams(vm.Id))
	return api.Run[cloudstack.VirtualMachine](ctx, c.API, req)
}
