package storage

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

// transferableOwner is the trait's attributes, described for a type that can change hands.
func transferableOwner() map[string]schema.Attribute {
	const moves = " Changing it moves the volume, with its data, if your role has the command `assignVolume`, as administrators do." +
		" Otherwise it forces a replacement."
	project, account, domainID := attrs.Project(), attrs.Account(), attrs.DomainID()
	project.MarkdownDescription = "The name or ID of the owning project. Defaults to the provider's `project`, or to that of the object this one belongs to." +
		moves + " The server moves only a volume that is detached and has no snapshots."
	account.MarkdownDescription = "The account that is to own the volume, for an administrator who creates it on a tenant's behalf." +
		" Conflicts with a project. Needs `domain_id`." + moves
	domainID.MarkdownDescription = "The ID of the account's domain. Changing it is a change of `account`."
	return map[string]schema.Attribute{"project": project, "account": account, "domain_id": domainID}
}

var ownerPaths = path.Paths{path.Root("project"), path.Root("account"), path.Root("domain_id")}

// planTransfer turns the replacement that the trait has planned for another owner into a move, if nothing else replaces the volume.
// It goes after the type's own replacements. detaches says that the update takes the volume from its instance.
func planTransfer[M any](ctx context.Context, p *planning.Planner[M], config, prior, plan *dataVolume, detaches bool) {
	// The replacement's create refuses an owner that is half named, or named twice.
	if p.Creating || !config.namesOneOwner() {
		return
	}
	all := p.Response.RequiresReplace
	others := slices.DeleteFunc(slices.Clone(all), ownerPaths.Contains)
	moves := len(others) < len(all) || values.IsSet(config.Account) && values.IsSet(prior.Project)
	if moves {
		if p.Response.RequiresReplace = others; p.Replacing() || p.Client.Denies(ctx, "assignVolume") && !p.Client.ReadOnly(ctx) {
			p.Response.RequiresReplace = all
			return
		}
		p.RequireCommand(ctx, p.Diagnostics, path.Empty(), "assignVolume")
		warnOfTies(ctx, p, detaches)
	}
	// At apply, the volume may have moved already, along with its instance.
	if moves || values.HasChange(prior.Project, plan.Project) {
		yield(&plan.Project, config.Project, config.Account)
		yield(&plan.Account, config.Account, config.Project)
		yield(&plan.DomainID, config.DomainID, config.Project)
	}
}

func (m *dataVolume) namesOneOwner() bool {
	if values.IsSet(m.Account) {
		return !values.IsSet(m.Project) && !values.IsEmpty(m.DomainID)
	}
	return m.Account.IsUnknown() || !values.IsSet(m.DomainID)
}

// yield drops the prior value of an omitted argument, if the configuration names the other kind of owner.
func yield(planned *types.String, configured, rival types.String) {
	switch {
	case !values.IsEmpty(configured) || !values.IsSet(*planned):
	case values.IsSet(rival):
		*planned = configured
	case rival.IsUnknown() && configured.IsNull():
		*planned = types.StringUnknown()
	}
}

// warnOfTies is no error, since this very plan may move the instance, or remove the attachment and the snapshots.
func warnOfTies[M any](ctx context.Context, p *planning.Planner[M], detaches bool) {
	v, err := planning.Current[cloudstack.Volume](p)()
	if err != nil {
		return
	}
	if err := checkUntied(ctx, p.Operation, v, detaches); err != nil {
		p.Warn(fmt.Sprintf("Volume %q cannot change hands yet", v.Name), fmt.Sprintf("Unless this plan changes that, the apply fails: %v.", err))
	}
}

// checkUntied refuses a volume that the server would not move.
func checkUntied(ctx context.Context, o *kit.Operation, v *cloudstack.Volume, detaches bool) error {
	if v.Virtualmachineid != "" && !detaches {
		return fmt.Errorf("the volume is attached to instance %q. Detach it, or move that instance, which takes its volumes along", instanceOf(v))
	}
	if snapshots := o.Client.Storage.SnapshotsOfVolume(ctx, v); len(snapshots) > 0 {
		return fmt.Errorf("the server moves no volume that has snapshots, and this one has %s", core.Enumerate(snapshots))
	}
	return nil
}

// recipient returns the ID of the planned project or account. Both are empty if the volume is with that owner already.
func (m *dataVolume) recipient(ctx context.Context, o *kit.Operation, v *cloudstack.Volume) (projectID, accountID string, err error) {
	if values.IsSet(m.Project) {
		if o.Means(m.Project.ValueString(), api.Named{ID: v.Projectid, Name: v.Project}) {
			return "", "", nil
		}
		projectID, err = kit.Resolve(ctx, "project", m.Project, o.Client.ProjectID, nil)
		return projectID, "", err
	}
	to := m.Named()
	domainID := cmp.Or(to.DomainID, v.Domainid)
	holder := api.Named{ID: traits.AccountKey(v.Domainid, v.Account), Name: v.Account}
	if to.Account == "" || v.Projectid == "" && domainID == v.Domainid && o.Means(to.Account, holder) {
		return "", "", nil
	}
	account, err := o.Client.Identity.AccountNamed(ctx, domainID, to.Account)
	if account == nil {
		return "", "", errs.OnAttribute("account", cmp.Or(err, fmt.Errorf("the domain %s has no account named %q", domainID, to.Account)))
	}
	return "", account.Id, nil
}

// transfer gives the volume to the planned owner. release is set if the update takes it from its instance anyway, and then goes first.
func transfer(ctx context.Context, o *kit.Operation, v *cloudstack.Volume, m, plan *dataVolume, release func() error) error {
	if m.OwnerModel == plan.OwnerModel {
		return nil
	}
	projectID, accountID, err := plan.recipient(ctx, o, v)
	if err != nil || projectID == "" && accountID == "" {
		return err
	}
	if err = checkUntied(ctx, o, v, release != nil); err == nil && release != nil {
		err = release()
	}
	if err == nil {
		err = keep(v)(o.Client.Storage.AssignVolume(ctx, v, projectID, accountID))
	}
	if err != nil {
		return err
	}
	m.OwnerModel = plan.OwnerModel
	// The server leaves the tags with the former owner, where the new one could not edit them. No later plan would notice that.
	lingering, cancel := api.WithGracePeriod(ctx, tidyingGrace)
	defer cancel()
	if err := traits.UpdateTags(lingering, o.Provider, &m.TagsModel, traits.NoTags(), volumeTags.Kind, m.ID, m.Project); err != nil {
		return err
	}
	return traits.UpdateTags(lingering, o.Provider, &m.TagsModel, plan.TagsModel, volumeTags.Kind, m.ID, m.Project)
}
