package instance

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"golang.org/x/sync/errgroup"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
)

// updater takes an instance to its plan. Each step compares the plan with the
// server, does nothing if they agree, and records its success in the model.
type updater struct {
	*machine
	// config tells what is declared from what is only computed. It also has the
	// write-only values, and user data where the plan has only its 0.6.0 hash.
	plan, config *model
	// writtenDisks are the data_disk blocks of an update, before the plan had its say.
	writtenDisks []diskModel
	// keepsStorage is set if no volume is edited, which saves reading them back.
	keepsStorage bool
	// hasRun is set if a rebuild has hidden that the instance has run.
	hasRun bool
	// moves is set if the instance goes to another owner.
	moves bool
	// source is what a new instance is made from, unless that is a template.
	source *instance.Source
}

func inOrder(ctx context.Context, steps ...func(context.Context) error) error {
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Update reads the instance back even after a failure or a timeout, so that state holds what happened.
func (r *instanceResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var m, plan, config, written model
	if errs.Append(&resp.Diagnostics, req.State.Get(ctx, &m), req.Plan.Get(ctx, &plan),
		lifecycle.AsPlanned(req).Get(ctx, &config), req.Config.Get(ctx, &written)) {
		return
	}
	// The plan lacks these: write-only values, and what it keeps the prior value for.
	config.Password, config.RootDiskSize, config.userDataModel = written.Password, written.RootDiskSize, plan.withContentOf(&written.userDataModel)
	e := &updater{
		machine: newInstance(ctx, r.Provider, &m, req.Private, &resp.Diagnostics), plan: &plan, config: config.withRemovals(&m, &plan),
		writtenDisks: values.Blocks[diskModel](written.DataDisks), keepsStorage: m.sameDisks(plan.disks),
		moves: movesKey.Get(ctx, req.Private, &resp.Diagnostics),
	}
	bounded, cancel := traits.Bound(ctx, plan.Timeouts.Update, defaultTimeouts.Update)
	defer cancel()
	err := e.update(bounded)
	if err != nil {
		// If this fails too, the next refresh adds what the steps have not recorded.
		_ = e.reread(ctx)
	}
	if r.FinishUpdate(ctx, req, resp, &m, err); !resp.Diagnostics.HasError() {
		held, err := e.readBack(ctx, resp.State)
		if !errs.Add(&resp.Diagnostics, "Cannot read back cloudstack_instance after its update", err) {
			lifecycle.ConfirmUpdate(req, resp, held)
		}
	}
	e.private.UndeclaredUserData = e.private.UndeclaredUserData && written.omitted()
	private.CountUpdate(ctx, resp.Private, &resp.Diagnostics)
	e.private.Imported = e.private.Imported && resp.Diagnostics.HasError()
	e.private.save(ctx, resp.Private, &resp.Diagnostics)
	predecessorExpungesKey.Remove(ctx, resp.Private, &resp.Diagnostics)
	movesKey.Remove(ctx, resp.Private, &resp.Diagnostics)
	predecessorKeepsKey.Remove(ctx, resp.Private, &resp.Diagnostics)
	arguments.Applied(ctx, req.Config.Raw, resp.Private, &resp.Diagnostics)
}

// readBack reads the instance after its creation or an update. It starts from the completed
// plan, so that the user's spelling and what only state holds are kept.
func (e *updater) readBack(ctx context.Context, state tfsdk.State) (tfsdk.State, error) {
	e.m = &model{}
	e.diags.Append(state.Get(ctx, e.m)...)
	err := e.reread(ctx)
	e.diags.Append(state.Set(ctx, e.m)...)
	return state, err
}

func (e *updater) reread(ctx context.Context) error {
	if err := e.fetch(ctx); err != nil {
		return err
	}
	if e.keepsStorage {
		return e.readAllButStorage(ctx)
	}
	return e.read(ctx)
}

func (e *updater) update(ctx context.Context) (err error) {
	if e.m.createOnly, e.m.providerOptions = e.plan.createOnly, e.plan.providerOptions; !e.moves {
		e.m.OwnerModel = e.plan.OwnerModel
	}
	if e.vm, err = e.Client.Instances.SettledInstance(ctx, e.m.Project.ValueString(), e.m.ID.ValueString()); err != nil {
		return err
	}
	// Whatever can be refused without touching the instance comes before the stop.
	resize, err := e.planResize(ctx)
	if err != nil {
		return err
	}
	rebuild, err := e.prepareRebuild(ctx)
	if err != nil {
		return err
	}
	if causes := e.stopCauses(resize); anyCertain(causes) && !e.mayStop() {
		return refusedStop(e.vm, causes)
	}
	if err := inOrder(ctx, e.checkDetails, e.exchangeVolumes, e.offerLongUserData); err != nil {
		return err
	}
	tagged := e.startTagging(ctx, api.TagMap(e.vm.Tags))
	return errors.Join(e.edit(ctx, resize, rebuild), tagged())
}

func (e *updater) edit(ctx context.Context, resize resizing, rebuild func(context.Context) error) (err error) {
	if e.moves {
		move, err := e.prepareMove(ctx)
		if err != nil {
			return err
		}
		// What is made or attached after the move is the new owner's.
		return e.finishEdit(ctx, true, resize, move, e.applyStorage, e.applyISO, e.applyInterfaces, rebuild)
	}
	disksWait, err := e.applyStorageLive(ctx, resize)
	if err == nil {
		err = inOrder(ctx, e.applyISO, e.releaseAddress, e.applyInterfaces)
	}
	if err != nil {
		return err
	}
	if resize.live && !disksWait && len(e.stopCauses(resize)) == 0 && e.plan.PowerState.ValueString() != stopped {
		if resize, err = e.resizeLive(ctx, resize); err != nil {
			return err
		}
	}
	if disksWait {
		return e.finishEdit(ctx, true, resize, e.applyStorage, rebuild)
	}
	return e.finishEdit(ctx, len(e.stopCauses(resize)) > 0, resize, rebuild)
}

// finishEdit runs the steps that may need a stop, the given ones first.
func (e *updater) finishEdit(ctx context.Context, needsStop bool, resize resizing, first ...func(context.Context) error) error {
	steps := append(first, e.applyUserData, e.applyResize(resize), e.applySettings, e.applyScalability,
		e.applyKeys, e.applyPassword, e.applyAffinity, e.applyNICAddresses)
	err := e.withinOneStop(ctx, needsStop, func() error { return inOrder(ctx, steps...) })
	if err != nil {
		return err
	}
	return e.applyAddress(ctx)
}

// startTagging sets the tags while the other steps run, and returns a function that waits for it.
func (e *updater) startTagging(ctx context.Context, have map[string]string) (wait func() error) {
	var group errgroup.Group
	if tags, id, project := &e.m.TagsModel, e.m.ID, e.m.Project; !tags.Tags.Equal(e.plan.Tags) || !tags.TagsAll.Equal(e.plan.TagsAll) {
		traits.ReadTags(e.Provider, tags, have)
		group.Go(func() error { return traits.UpdateTags(ctx, e.Provider, tags, e.plan.TagsModel, "UserVm", id, project) })
	}
	return group.Wait
}

// cause is an edit that needs the instance stopped.
type cause struct {
	argument string
	// uncertain is set while the new value is unknown, and so may equal the old.
	uncertain bool
}

func anyCertain(causes []cause) bool {
	return slices.ContainsFunc(causes, func(c cause) bool { return !c.uncertain })
}

func because(needed bool, argument string, values ...attr.Value) []cause {
	if !needed {
		return nil
	}
	return []cause{{argument, slices.ContainsFunc(values, partlyUnknown)}}
}

func partlyUnknown(value attr.Value) bool {
	raw, err := value.ToTerraformValue(context.Background())
	return err != nil || !raw.IsFullyKnown()
}

// stopCauses serves both plan and apply, so that the warning and the deed agree.
func (e *updater) stopCauses(resize resizing) []cause {
	plan := e.plan
	causes := slices.Concat(
		because(e.moves, plan.ownerArgument()),
		because(e.rebuilds(), "template", plan.Template),
		because(e.renames(), "name", plan.Name),
		because(e.changesBoot(), "uefi", plan.UEFI),
		because(e.changesUserData(), plan.userDataArgument(), plan.UserData, plan.UserDataBase64, plan.UserDataID, plan.UserDataDetails, plan.UserDataVersion),
		because(e.changesKeys(), either(plan.KeyPairs, "keypairs", "keypair"), plan.KeyPair, plan.KeyPairs),
		because(e.changesPassword(), "password_wo_version", plan.PasswordVersion),
		because(e.changesAffinity(), either(plan.AffinityNames, "affinity_group_names", "affinity_group_ids"), plan.AffinityIDs, plan.AffinityNames),
		because(e.changesSecurity(), either(plan.SecurityNames, "security_group_names", "security_group_ids"), plan.SecurityIDs, plan.SecurityNames),
		because(len(e.readdressed()) > 0, either(plan.Interfaces, "network_interface", "ip_address"), e.config.IPAddress, e.config.Interfaces),
		e.placementCauses(),
		e.growthCauses(),
	)
	if resize.needed && !resize.live {
		causes = append(causes, cause{resize.argument(e.m, plan), resize.uncertain})
	}
	return causes
}

// either names the first of two alternative arguments if it is set, else the second.
func either(first attr.Value, firstName, secondName string) string {
	if values.IsEmpty(first) {
		return secondName
	}
	return firstName
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*api.Error](err)
	return refused
}
