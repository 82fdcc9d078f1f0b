package lifecycle

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/raw"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// IDModel is embedded by every model.
type IDModel struct {
	ID types.String `tfsdk:"id"`
}

func (m *IDModel) id() *types.String { return &m.ID }

type identified interface{ id() *types.String }

// fromAPI maps the object and its traits.
func (d *Definition[M, T]) fromAPI(ctx context.Context, o *kit.Operation, m *M, object *T) {
	d.FromAPI(m, object)
	if d.Owner != nil {
		mustHave[traits.Owned](m).OwnerArguments().Read(ctx, o, d.Owner(object))
	}
	if d.Zone != nil {
		zone := mustHave[traits.Zoned](m).ZoneArgument()
		*zone = values.StableNameOrID(*zone, d.Zone(object))
	}
	if d.Tags != nil {
		traits.ReadTags(o.Provider, mustHave[traits.Tagged](m).TagArguments(), api.TagMap(d.Tags.Of(object)))
	}
}

// load fills the model, and the identity if there is one, from the object.
func (d *Definition[M, T]) load(ctx context.Context, o *kit.Operation, m *M, object *T, identity *tfsdk.ResourceIdentity) error {
	d.fromAPI(ctx, o, m, object)
	if d.Identity != nil && identity != nil {
		o.Diagnostics.Append(d.Identity.Set(ctx, identity, m, object)...)
	}
	if d.Complete == nil {
		return nil
	}
	return d.Complete(ctx, o, m, object)
}

func (d *Definition[M, T]) read(ctx context.Context, o *kit.Operation, m *M, identity *tfsdk.ResourceIdentity) error {
	object, err := d.Find(ctx, o, m)
	if err != nil {
		return err
	}
	return d.load(ctx, o, m, object, identity)
}

// readBack starts from the completed plan, so that the user's spelling and what only state holds are kept.
func (d *Definition[M, T]) readBack(ctx context.Context, o *kit.Operation, state tfsdk.State, identity *tfsdk.ResourceIdentity) (tfsdk.State, error) {
	var m M
	o.Diagnostics.Append(state.Get(ctx, &m)...)
	err := d.read(ctx, o, &m, identity)
	o.Diagnostics.Append(state.Set(ctx, &m)...)
	return state, err
}

func (r *defined[M, T]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var m M
	if errs.Append(&resp.Diagnostics, req.State.Get(ctx, &m)) {
		return
	}
	o := r.operation(&resp.Diagnostics, resp.Private)
	o.Importing = EndsImport(ctx, resp.Private, &resp.Diagnostics)
	prior := m
	if err := r.Definition.read(ctx, o, &m, resp.Identity); err == nil && values.Unedited(&m, &prior) {
		kit.Identify(resp.Identity, idOf(resp.State))
	} else {
		r.FinishRead(ctx, resp, &m, err)
	}
	if !resp.Diagnostics.HasError() && !resp.State.Raw.IsNull() {
		resp.State.Raw = r.Definition.Arguments.Refreshed(ctx, req.State.Raw, resp.State.Raw, resp.Private, &resp.Diagnostics)
	}
}

// Create only warns of what the read afterwards finds amiss, since an error would taint a working object.
func (r *defined[M, T]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var m M
	if errs.Append(&resp.Diagnostics, req.Plan.Get(ctx, &m)) {
		return
	}
	d, o := r.Definition, r.operation(&resp.Diagnostics, resp.Private)
	o.Config = req.Config
	bounded, cancel := traits.Bound(ctx, timeoutsOf(&m).Create, d.Timeouts.Create)
	defer cancel()
	made, err := d.create(bounded, o, &m, resp.Identity)
	r.FinishCreate(ctx, req, resp, &m, err)
	sdkv2.Strict.Set(ctx, resp.Private, true, &resp.Diagnostics)
	if d.Arguments.Applied(ctx, req.Config.Raw, resp.Private, &resp.Diagnostics); resp.Diagnostics.HasError() {
		return
	}
	held, err := d.readBack(ctx, o, resp.State, resp.Identity)
	if err == nil {
		ConfirmCreate(req, resp, held)
		return
	}
	// Other resources must not be given nulls for what only that read could have told.
	if made != nil && d.load(ctx, o, &m, made, resp.Identity) == nil {
		r.FinishCreate(ctx, req, resp, &m, nil)
		r.WarnUnread(&resp.Diagnostics, err)
		return
	}
	errs.Add(&resp.Diagnostics, "Cannot read back "+r.typeName()+" after its creation", err)
}

// create returns the object, unless the server's answer did not describe it.
func (d *Definition[M, T]) create(ctx context.Context, o *kit.Operation, m *M, identity *tfsdk.ResourceIdentity) (*T, error) {
	if err := d.place(ctx, o, m); err != nil {
		return nil, err
	}
	id := mustHave[identified](m).id()
	creation, err := d.Create(ctx, o, m)
	plan := *m
	made, err := WaitForCreate(ctx, id, creation, err)
	if err != nil {
		return nil, err
	}
	if made == nil && (d.Finish != nil || d.Identity != nil) {
		if made, err = d.Find(ctx, o, m); err != nil {
			return nil, err
		}
	}
	if d.Tags != nil {
		*mustHave[traits.Tagged](m).TagArguments() = traits.NoTags()
	}
	if made != nil {
		d.fromAPI(ctx, o, m, made)
	}
	if d.Identity != nil {
		o.Diagnostics.Append(d.Identity.Set(ctx, identity, m, made)...)
	}
	if d.Finish != nil {
		err = d.Finish(ctx, o, m, &plan, made)
		d.fromAPI(ctx, o, m, made)
	}
	if err != nil {
		return nil, err
	}
	return made, d.updateTags(ctx, o, m, &plan)
}

// place resolves the owner and the zone of a new object.
func (d *Definition[M, T]) place(ctx context.Context, o *kit.Operation, m *M) error {
	var ownerErr, zoneErr error
	if d.Owner != nil {
		owner := mustHave[traits.Owned](m).OwnerArguments()
		if o.Owner, ownerErr = owner.Resolve(ctx, o.Provider, d.Inherits); ownerErr == nil && d.OwnerOnly {
			ownerErr = owner.RefuseForTenant(ctx, o.Client)
		}
	}
	if d.Zone != nil {
		o.ZoneID, zoneErr = kit.Resolve(ctx, "zone", o.ZoneOrDefault(*mustHave[traits.Zoned](m).ZoneArgument()), o.Client.Infrastructure.ZoneID, nil)
	}
	return cmp.Or(ownerErr, zoneErr)
}

func (d *Definition[M, T]) updateTags(ctx context.Context, o *kit.Operation, m, plan *M) error {
	if d.Tags == nil {
		return nil
	}
	var project types.String
	if d.Owner != nil {
		project = mustHave[traits.Owned](m).OwnerArguments().ProjectValue()
	}
	held, planned := mustHave[traits.Tagged](m).TagArguments(), mustHave[traits.Tagged](plan).TagArguments()
	return traits.UpdateTags(ctx, o.Provider, held, *planned, d.Tags.Kind, *mustHave[identified](m).id(), project)
}

// Update reads the object back even after a failure or a timeout, so that state holds what happened.
func (r *defined[M, T]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var m, plan M
	if errs.Append(&resp.Diagnostics, req.State.Get(ctx, &m), req.Plan.Get(ctx, &plan)) {
		return
	}
	d, o := r.Definition, r.operation(&resp.Diagnostics, resp.Private)
	o.Config = req.Config
	defer d.Arguments.Applied(ctx, req.Config.Raw, resp.Private, &resp.Diagnostics)
	defer private.CountUpdate(ctx, resp.Private, &resp.Diagnostics)
	bounded, cancel := traits.Bound(ctx, timeoutsOf(&plan).Update, d.Timeouts.Update)
	defer cancel()
	var err error
	if d.Update != nil {
		err = d.Update(bounded, o, &m, &plan)
	}
	if err == nil {
		err = d.updateTags(bounded, o, &m, &plan)
	}
	if err != nil {
		// If this fails too, the next refresh adds what the steps have not recorded.
		_ = d.read(ctx, o, &m, resp.Identity)
	}
	if r.FinishUpdate(ctx, req, resp, &m, err); resp.Diagnostics.HasError() {
		return
	}
	held, err := d.readBack(ctx, o, resp.State, resp.Identity)
	if errs.Add(&resp.Diagnostics, "Cannot read back "+r.typeName()+" after its update", err) {
		return
	}
	for _, name := range o.Postponed {
		req.Plan.Raw = raw.With(req.Plan.Raw, name, raw.At(held.Raw, name))
		sdkv2.DepartFromPlan(ctx)
	}
	ConfirmUpdate(req, resp, held)
}

func (r *defined[M, T]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var m M
	if errs.Append(&resp.Diagnostics, req.State.Get(ctx, &m)) {
		return
	}
	d, o := r.Definition, r.operation(&resp.Diagnostics, resp.Private)
	bounded, cancel := traits.Bound(ctx, timeoutsOf(&m).Delete, d.Timeouts.Delete)
	defer cancel()
	err := d.TakesAlong.guard(bounded, o, &m)
	if err == nil {
		err = d.Delete(bounded, o, &m)
	}
	r.FinishDelete(resp, err)
}

// timeoutsOf sets no limit for a model without the block.
func timeoutsOf[M any](m *M) (none timeouts.Value) {
	if model, waits := trait[traits.Timed](m); waits {
		return model.TimeoutsBlock()
	}
	return none
}
