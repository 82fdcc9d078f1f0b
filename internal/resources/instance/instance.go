package instance

import (
	"cmp"
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"golang.org/x/sync/errgroup"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/resources/instance/fastpath"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
)

// destroyed is the state of an instance that is gone, but stays in state until its disks and address are too.
const destroyed = "Destroyed"

type instanceResource struct{ lifecycle.Resource }

var (
	_ lifecycle.NativeResource            = (*instanceResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*instanceResource)(nil)
	_ resource.ResourceWithValidateConfig = (*instanceResource)(nil)
	_ fastpath.Resource[model]            = (*instanceResource)(nil)
)

// New returns the cloudstack_instance resource.
func New() resource.Resource {
	return &instanceResource{lifecycle.Resource{Name: typeName}}
}

// NewFastPath returns the fast path for instances that have not changed.
func NewFastPath(ctx context.Context) fastpath.Server {
	return fastpath.New[model](ctx, &instanceResource{}, arguments)
}

// machine is one instance during one operation.
type machine struct {
	*kit.Provider
	// m holds what is true so far, and becomes the new state.
	m       *model
	private *privateState
	diags   *diag.Diagnostics
	// vm is the server's latest description.
	vm *cloudstack.VirtualMachine
	// root is the volume of root_volume_id, if a refresh has read it already.
	root *cloudstack.Volume
	// importing is set while a model is filled that has held nothing but its ID.
	importing bool
}

func newInstance(ctx context.Context, provider *kit.Provider, m *model, state private.State, diags *diag.Diagnostics) *machine {
	return &machine{Provider: provider, m: m, private: loadPrivateState(ctx, state, diags), diags: diags}
}

func (r *instanceResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	r.Resource.ImportState(ctx, req, resp)
	lifecycle.MarkImport(ctx, resp)
}

func (r *instanceResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var m model
	if !errs.Append(&resp.Diagnostics, req.State.Get(ctx, &m)) {
		r.FinishRead(ctx, resp, &m, r.ReadModel(ctx, r.Provider, &m, resp.Private, &resp.Diagnostics))
	}
}

func (*instanceResource) ReadModel(ctx context.Context, provider *kit.Provider, m *model, state private.State, diags *diag.Diagnostics) error {
	x := newInstance(ctx, provider, m, state, diags)
	x.importing = lifecycle.EndsImport(ctx, state, diags)
	// State from 0.6.0 has no notes, and holds what was last applied.
	x.private.DefaultNetwork = cmp.Or(x.private.DefaultNetwork, m.NetworkID.ValueString())
	x.private.RootSize = cmp.Or(x.private.RootSize, m.RootDiskSize.ValueInt64())

	// Read side by side, the listings of instances and of volumes overlap.
	var beside errgroup.Group
	beside.Go(func() (err error) {
		x.root, err = x.volume(ctx, m.RootVolumeID)
		return err
	})
	err := cmp.Or(x.fetch(ctx), beside.Wait())
	if err == nil {
		err = x.read(ctx)
		x.warnOfOtherTemplate()
	} else if api.IsNotFound(err) {
		err = x.keepRemains(ctx, err)
	}
	x.private.save(ctx, state, diags)
	return err
}

// fetch reads the instance anew.
func (x *machine) fetch(ctx context.Context) error {
	vm, err := x.Client.Instances.Instance(ctx, x.m.Project.ValueString(), x.m.ID.ValueString())
	if err == nil {
		x.vm = vm
	}
	return err
}

// read fills the whole model from vm and the objects around it.
func (x *machine) read(ctx context.Context) error {
	if err := x.readAllButStorage(ctx); err != nil {
		return err
	}
	return x.readStorage(ctx)
}

func (x *machine) readAllButStorage(ctx context.Context) error {
	x.m.fromAPI(x.vm, x.private, x.importing)
	if x.importing && x.vm.Projectid == "" {
		x.m.InheritAccount(ctx, x.Client, x.vm.Account, x.vm.Domainid)
	}
	traits.ReadTags(x.Provider, &x.m.TagsModel, api.TagMap(x.vm.Tags))
	x.private.OwedStart = x.private.OwedStart && x.vm.State != instance.StateRunning
	if err := x.readUserData(ctx, x.importing); err != nil {
		return err
	}
	return x.readAddress(ctx)
}

// warnOfOtherTemplate stands in for a diff, which would replace an instance whose owner changed nothing.
func (x *machine) warnOfOtherTemplate() {
	template := templateOf(x.vm)
	if template.ID != "" && !template.Is(x.m.Template.ValueString()) {
		x.diags.AddAttributeWarning(path.Root("template"), "The template of "+x.vm.Name+" has changed",
			fmt.Sprintf("%s now reports the template %q (%s), after a rename or a reinstall. It is not replaced for that."+
				" Set `template` to that value to accept it, or use -replace.", x.vm.Name, template.Name, template.ID))
	}
}
