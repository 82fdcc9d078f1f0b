package service

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/google/uuid"
)

// The states of a machine that the provider acts on.
const (
	StateRunning = "Running"
	StateStopped = "Stopped"
	StateError   = "Error"
)

// requestDetail marks a machine with the request that made it, so that one
// whose answer was lost is told from any other of the same name.
const requestDetail = "terraformRequestId"

var instances = finder[cloudstack.VirtualMachine]{
	kind: "instance",
	// The statistics, which come by default, are the costly part of the reply.
	list: encode(sdk.VirtualMachine.ListVirtualMachines, &cloudstack.ListVirtualMachinesParams{}).
		with("details", "group,nics,secgrp,tmpl,servoff,diskoff,affgrp").with("userdata", "true"),
	takesIDs: true,
	gone:     Destroyed,
}

// Destroyed reports a machine that is deleted, though still listed.
func Destroyed(vm *cloudstack.VirtualMachine) bool {
	return vm.State == "Destroyed" || vm.State == "Expunging" || vm.State == "Expunged"
}

// PowerState reduces a machine's state to "running" or "stopped".
func PowerState(vm *cloudstack.VirtualMachine) string {
	if slices.Contains([]string{StateRunning, "Starting", "Migrating"}, vm.State) {
		return "running"
	}
	return "stopped"
}

// Instance reads a machine. A destroyed one is not found.
func (c *Client) Instance(ctx context.Context, project, id string) (*cloudstack.VirtualMachine, error) {
	return instances.find(ctx, c, project, id)
}

// SettledInstance reads a machine once it is no longer starting, stopping or moving.
func (c *Client) SettledInstance(ctx context.Context, project, id string) (*cloudstack.VirtualMachine, error) {
	vm, err := c.Instance(ctx, project, id)
	if err != nil || settled(vm) {
		return vm, err
	}
	err = c.poll(ctx, func(ctx context.Context) (bool, error) {
		vm, err = c.Instance(ctx, project, id)
		return err == nil && settled(vm), err
	})
	return vm, err
}

func settled(vm *cloudstack.VirtualMachine) bool {
	return !slices.Contains([]string{"Starting", "Stopping", "Migrating", "Restoring"}, vm.State)
}

// Deployment is a request for a machine. The maps stand apart because the SDK misencodes them.
type Deployment struct {
	cloudstack.DeployVirtualMachineParams
	Details         map[string]string
	UserDataDetails map[string]string
}

// DeployInstance creates a machine.
func (c *Client) DeployInstance(ctx context.Context, d *Deployment) (*Creation[cloudstack.VirtualMachine], error) {
	mark := uuid.NewString()
	req := encode(sdk.VirtualMachine.DeployVirtualMachine, &d.DeployVirtualMachineParams).
		withMap("details", d.Details).
		withMap("details", map[string]string{requestDetail: mark}).
		withMap("userdatadetails", d.UserDataDetails)
	name := req.params.Get("name")
	if name == "" {
		// A name of the server's own form, chosen here so that a repeated request is refused.
		name = "VM-" + mark
		req = req.with("name", name)
	}
	creation, err := create(ctx, c, req, trace[cloudstack.VirtualMachine]{
		describe:   fmt.Sprintf("a machine named %q", name),
		candidates: instances.list.inScopeOf(req).with("name", name),
		matches:    func(vm *cloudstack.VirtualMachine) bool { return vm.Details[requestDetail] == mark },
		marked:     true,
		unique:     true,
	})
	if Refused(err, "already exists in the network domain") {
		err = fmt.Errorf("%w. A destroyed machine keeps its name until it is expunged: set `expunge = true` on machines"+
			" that are replaced under one name", err)
	}
	return creation, err
}

// DestroyInstance destroys a machine together with the given data disks.
func (c *Client) DestroyInstance(ctx context.Context, vm *cloudstack.VirtualMachine, expunge bool, volumeIDs []string) error {
	p := sdk.VirtualMachine.NewDestroyVirtualMachineParams(vm.Id)
	if expunge {
		p.SetExpunge(true)
	}
	if len(volumeIDs) > 0 {
		p.SetVolumeids(volumeIDs)
	}
	return c.remove(ctx, encode(sdk.VirtualMachine.DestroyVirtualMachine, p), instances.exists(c, vm.Projectid, vm.Id))
}

// changeInstance runs a command that answers with the machine. done recognises its effect.
func (c *Client) changeInstance(ctx context.Context, vm *cloudstack.VirtualMachine, req request, done func(*cloudstack.VirtualMachine) bool) (*cloudstack.VirtualMachine, error) {
	return instances.change(ctx, c, vm.Projectid, vm.Id, req, done)
}

// Placement says where a machine is to start. Empty fields leave the choice to the server.
type Placement struct {
	HostID, ClusterID, PodID string
}

// StartInstance starts a stopped machine.
func (c *Client) StartInstance(ctx context.Context, vm *cloudstack.VirtualMachine, on Placement) (*cloudstack.VirtualMachine, error) {
	req := encode(sdk.VirtualMachine.StartVirtualMachine, sdk.VirtualMachine.NewStartVirtualMachineParams(vm.Id)).
		withOptional("hostid", on.HostID).withOptional("clusterid", on.ClusterID).withOptional("podid", on.PodID)
	if on != (Placement{}) {
		req = req.with("considerlasthost", "false")
	}
	return c.changeInstance(ctx, vm, req, func(now *cloudstack.VirtualMachine) bool { return now.State == StateRunning })
}

// StopInstance shuts a machine down.
func (c *Client) StopInstance(ctx context.Context, vm *cloudstack.VirtualMachine) (*cloudstack.VirtualMachine, error) {
	req := encode(sdk.VirtualMachine.StopVirtualMachine, sdk.VirtualMachine.NewStopVirtualMachineParams(vm.Id))
	return c.changeInstance(ctx, vm, req, func(now *cloudstack.VirtualMachine) bool { return now.State == StateStopped })
}
