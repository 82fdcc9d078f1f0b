package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/identity"
)

type limitsModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	Type          types.String `tfsdk:"type"`
	Tag           types.String `tfsdk:"tag"`
	Account       types.String `tfsdk:"account"`
	DomainID      types.String `tfsdk:"domain_id"`
	Project       types.String `tfsdk:"project"`
	Max           types.Int64  `tfsdk:"max"`
	ConfiguredMax types.Int64  `tfsdk:"configured_max"`
	MaxOnDestroy  types.Int64  `tfsdk:"max_on_destroy"`
}

// limit is what the server holds for one owner, type and tag. It has no ID there.
type limit struct {
	id, kind, tag string
	max           int64
}

var limits = &lifecycle.Definition[limitsModel, limit]{
	Name:   "limits",
	Schema: limitsSchema,
	Arguments: args.Table{
		"type":           {Edit: args.Replaces},
		"tag":            {Edit: args.Replaces, Since: "4.20"},
		"account":        {Edit: args.Decided},
		"domain_id":      {Edit: args.Replaces},
		"project":        {Edit: args.Decided},
		"max":            {Edit: args.InPlace, Omitted: args.Planned},
		"max_on_destroy": {Edit: args.Local, Omitted: args.ServerChooses},
	},
	// The plan asks for updateResourceLimit, which is not sent for a limit that stays.
	Commands:    kit.Commands{Create: []string{"listResourceLimits"}},
	Create:      createLimit,
	Find:        findLimit,
	FromAPI:     (*limitsModel).fromAPI,
	Update:      updateLimit,
	Delete:      restoreLimit,
	Validate:    validateLimit,
	Plan:        planLimit,
	PlanDestroy: planRestoration,
	Search:      searchLimits,
	Narrows:     listing.WithinProject | listing.WithinAccount,
	Label:       func(l *limit) string { return strings.TrimSpace(l.kind + " " + l.tag) },
	// The whole text is the ID, in which an account's name may hold a slash.
	Import: func(ctx context.Context, _ *kit.Operation, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
		resource.ImportStatePassthroughWithIdentity(ctx, path.Root("id"), path.Root("id"), req, resp)
	},
}

func limitsSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A limit on one kind of resource, for an account, a domain or a project. Lowering it removes nothing that exists.",
		Attributes: map[string]schema.Attribute{
			"id": attrs.Computed("The number of the `type`, and the owner: `0-account-NAME-DOMAIN_ID`, `0-domain-ID` or `0-project-ID`." +
				" With a `tag`, `-tag-TAG` follows."),
			"type": attrs.Required("The kind of resource to limit. In the order of CloudStack's numbers, starting at 0, the kinds"+
				" are `"+strings.Join(identity.LimitTypes, "`, `")+"`. Those from `backup` on need CloudStack 4.21.",
				stringvalidator.OneOf(identity.LimitTypes...)),
			"tag": sdkv2.Optional("A host tag or a storage tag, to limit only what uses offerings with that tag."+
				" For `instance`, `cpu`, `memory` and `gpu`, the setting `resource.limit.host.tags` must name it;"+
				" for `volume` and `primarystorage`, `resource.limit.storage.tags` must. The limit without a tag applies as well.",
				validate.NoComma, validate.FitsParameter),
			"account": attrs.WithPlanModifiers(
				sdkv2.Optional("The name of the account. Needs `domain_id`. Another account forces a replacement."), modify.IgnoreCase),
			"domain_id": sdkv2.Optional("With `account`, the ID of that account's domain. Without it, the ID of the domain to limit.", validate.IDOrKey),
			"project":   sdkv2.Optional("The name or ID of the project. Another project forces a replacement."),
			"max": attrs.OptionalComputedInt64("The limit, or -1 for none. Memory counts in MiB and storage in GiB. "+
				"If it was never set, the limit is left as it is. Removing it has the same effect on the limit as a destroy.",
				int64validator.AtLeast(identity.Unlimited)),
			"configured_max": attrs.ComputedInt64("The `max` that was last applied."),
			"max_on_destroy": attrs.OptionalComputedInt64("The limit to set when this resource is destroyed, since CloudStack cannot reset a limit to its"+
				" default. Defaults to the limit that was in force when the resource was created or imported."+
				" In state from 0.6.0 that is unknown, and a destroy then leaves the limit as it is.",
				int64validator.AtLeast(identity.Unlimited)),
		},
	}
}

var limitID = regexp.MustCompile(`^(\d+)-(?:project-(.+?)|domain-(.+?)|account-(.+?)-([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}))(?:-tag-(.+))?$`)

// completeFromID fills in what an import leaves out, be it this provider's or 0.6.0's.
func (m *limitsModel) completeFromID() error {
	if values.IsSet(m.DomainID) || values.IsSet(m.Project) {
		return nil
	}
	parts, number := limitID.FindStringSubmatch(m.ID.ValueString()), len(identity.LimitTypes)
	if parts != nil {
		number, _ = strconv.Atoi(parts[1])
	}
	if number >= len(identity.LimitTypes) {
		return fmt.Errorf("%s is not a limit's ID, such as 0-account-NAME-DOMAIN_ID, 0-domain-ID or 0-project-ID, with a number from 0 to %d",
			m.ID, len(identity.LimitTypes)-1)
	}
	m.Type, m.Project = types.StringValue(identity.LimitTypes[number]), values.String(m.Project, parts[2])
	m.Account, m.DomainID = values.String(m.Account, parts[4]), values.String(m.DomainID, parts[3]+parts[5])
	m.Tag = values.String(m.Tag, parts[6])
	return nil
}

// owner takes a project from the ID, which a rename does not change.
func (m *limitsModel) owner() api.Owner {
	if _, projectID, found := strings.Cut(m.ID.ValueString(), "-project-"); found && values.IsSet(m.Project) {
		return api.Owner{ProjectID: strings.TrimSuffix(projectID, tagSuffix(m.Tag.ValueString()))}
	}
	return api.Owner{Account: m.Account.ValueString(), DomainID: m.DomainID.ValueString()}
}

func validateLimit(config *limitsModel, diags *diag.Diagnostics) {
	if values.IsSet(config.Tag) && values.IsSet(config.Type) && identity.TagSetting(config.Type.ValueString()) == "" {
		errs.Add(diags, "Invalid tag", errs.OnAttribute("tag", fmt.Errorf("CloudStack cannot limit the type %s by a tag", config.Type)))
	}
}

func planLimit(ctx context.Context, p *planning.Planner[limitsModel]) {
	prior, plan := &p.Prior, &p.Plan
	if p.Creating {
		p.AddError(plan.checkOwner())
	}
	p.ReplaceIfMoved(ctx, planning.Reference{
		Argument: "project", Prior: prior.Project, Planned: &plan.Project, Resolve: p.Client.ProjectID,
		Current: func() (api.Named, error) { return prior.project(ctx, p.Operation) },
	})
	planLimitedAccount(ctx, p)
	if !prior.Type.Equal(plan.Type) && identity.IsRecentLimit(plan.Type.ValueString()) {
		p.RequireVersion(ctx, p.Diagnostics, path.Root("type"), "4.21")
	}
	if p.Removed("max") && values.IsKnown(plan.MaxOnDestroy) {
		plan.Max = plan.MaxOnDestroy
	} else if p.Removed("max") {
		p.AddError(errs.OnAttribute("max", errors.New("the limit from before this resource is not known."+
			" Put `max` back, or set `max_on_destroy` to the limit that you want")))
	}
	if !prior.Max.Equal(plan.Max) {
		plan.ConfiguredMax = plan.Max
		if p.Imported(ctx) && plan.MaxOnDestroy.IsNull() {
			plan.MaxOnDestroy = prior.Max
		}
	}
	if values.IsKnown(plan.Max) && !prior.Max.Equal(plan.Max) {
		p.RequireCommand(ctx, p.Diagnostics, path.Root("max"), "updateResourceLimit")
	}
	if p.Replacing() {
		planRestoration(ctx, p)
		refuseUncountedTag(ctx, p)
	}
}

// refuseUncountedTag asks about the prior owner, since the server counts the same tags for all.
func refuseUncountedTag(ctx context.Context, p *planning.Planner[limitsModel]) {
	if !values.IsSet(p.Plan.Tag) || !values.IsSet(p.Plan.Type) {
		return
	}
	if _, err := p.Client.Identity.Limit(ctx, p.Prior.owner(), p.Plan.Type.ValueString(), p.Plan.Tag.ValueString()); errors.Is(err, identity.ErrUncountedTag) {
		p.AddError(errs.OnAttribute("tag", err))
	}
}

// checkOwner is not the owner trait's check, since a domain alone has limits too.
func (m *limitsModel) checkOwner() error {
	switch {
	case values.IsSet(m.Account) && values.IsSet(m.Project):
		return errs.OnAttribute("account", errors.New("the owner is either an account or a project; omit one of them"))
	case values.IsSet(m.Account) && values.IsEmpty(m.DomainID):
		return errs.OnAttribute("account", errors.New("`account` needs `domain_id`"))
	case values.IsEmpty(m.Project) && values.IsEmpty(m.DomainID) && values.IsEmpty(m.Account):
		return errors.New("a limit needs an owner: set `project`, `domain_id`, or `account` and `domain_id`")
	}
	return nil
}

func (m *limitsModel) project(ctx context.Context, o *kit.Operation) (api.Named, error) {
	if !values.IsSet(m.Project) {
		return api.Named{}, nil
	}
	held, err := o.Client.Identity.Project(ctx, m.owner().ProjectID)
	if err != nil {
		return api.Named{}, err
	}
	return api.Named{ID: held.Id, Name: held.Name}, nil
}

func planLimitedAccount(ctx context.Context, p *planning.Planner[limitsModel]) {
	prior, plan := &p.Prior, &p.Plan
	if values.IsSet(prior.Account) && p.Config.Account.IsNull() && !p.Replacing() {
		p.AddError(errs.OnAttribute("account", errors.New("without `account`, this would limit the whole domain."+
			" Put the argument back, or set it to \"\" if that is what you mean")))
		return
	}
	if p.RequiresReplaceIf(values.IsEmpty(prior.Account) != values.IsEmpty(plan.Account), "account"); p.Replacing() {
		return
	}
	traits.RequiresReplaceAccount(ctx, p, "account", traits.AccountModel{Account: prior.Account},
		traits.AccountModel{Account: plan.Account}, func() (api.Named, error) {
			held, err := p.Client.Identity.AccountNamed(ctx, prior.DomainID.ValueString(), prior.Account.ValueString())
			if held == nil {
				// At apply the account may have been renamed already, which the old name's absence shows.
				return api.Named{ID: prior.DomainID.ValueString(), Name: plan.Account.ValueString()}, err
			}
			return api.Named{ID: held.Domainid, Name: held.Name}, nil
		})
}

// left is the limit that a destroy leaves. If no earlier one is known, the limit stays, since lifting it would allow more than anyone wrote.
func (m *limitsModel) left() types.Int64 { return values.Coalesce(m.MaxOnDestroy, m.Max) }

// planRestoration checks what a destroy does, which is nothing if the limit is the one to leave.
func planRestoration(ctx context.Context, p *planning.Planner[limitsModel]) {
	if !p.Prior.Max.Equal(p.Prior.left()) {
		p.RequireCommand(ctx, p.Diagnostics, path.Empty(), "updateResourceLimit")
	}
}

func createLimit(ctx context.Context, o *kit.Operation, m *limitsModel) (*api.Creation[limit], error) {
	projectID, err := kit.Resolve(ctx, "project", m.Project, o.Client.ProjectID, nil)
	if err != nil {
		return nil, err
	}
	of, kind := api.Owner{ProjectID: projectID, Account: m.Account.ValueString(), DomainID: m.DomainID.ValueString()}, m.Type.ValueString()
	tag := m.Tag.ValueString()
	found, err := o.Client.Identity.Limit(ctx, of, kind, tag)
	if errors.Is(err, identity.ErrUncountedTag) {
		return nil, errs.OnAttribute("tag", err)
	}
	if found == nil {
		return nil, cmp.Or(err, errors.New("the account, domain or project to limit does not exist"))
	}
	if m.MaxOnDestroy.IsUnknown() {
		m.MaxOnDestroy = types.Int64Value(found.Max)
	}
	made := &limit{idOfLimit(slices.Index(identity.LimitTypes, kind), of) + tagSuffix(tag), kind, tag, found.Max}
	if values.IsKnown(m.Max) {
		made.max = m.Max.ValueInt64()
		err = errs.OnAttribute("max", o.Client.Identity.SetLimit(ctx, of, kind, tag, made.max))
	}
	if api.IsDefinite(err) {
		return nil, err
	}
	// Were a lost answer left out of state, the next apply would take the new limit for the one to restore.
	return api.Begun(made.id, func(context.Context) (*limit, error) { return made, err }), nil
}

func idOfLimit(number int, of api.Owner) string {
	switch {
	case of.ProjectID != "":
		return fmt.Sprintf("%d-project-%s", number, of.ProjectID)
	case of.Account != "":
		return fmt.Sprintf("%d-account-%s-%s", number, of.Account, of.DomainID)
	}
	return fmt.Sprintf("%d-domain-%s", number, of.DomainID)
}

func tagSuffix(tag string) string {
	if tag == "" {
		return ""
	}
	return "-tag-" + tag
}

// read takes the limit of a tag that the server no longer counts for gone, since nothing enforces it.
func (m *limitsModel) read(ctx context.Context, o *kit.Operation) (*cloudstack.ResourceLimit, error) {
	held, err := o.Client.Identity.Limit(ctx, m.owner(), m.Type.ValueString(), m.Tag.ValueString())
	if errors.Is(err, identity.ErrUncountedTag) {
		return nil, &api.NotFoundError{Kind: "limit", ID: m.ID.ValueString()}
	}
	return held, err
}

func (m *limitsModel) write(ctx context.Context, o *kit.Operation, limit int64) error {
	return o.Client.Identity.SetLimit(ctx, m.owner(), m.Type.ValueString(), m.Tag.ValueString(), limit)
}

func findLimit(ctx context.Context, o *kit.Operation, m *limitsModel) (*limit, error) {
	if err := m.completeFromID(); err != nil {
		return nil, err
	}
	held, err := m.read(ctx, o)
	if err == nil && values.IsSet(m.Account) && !o.Importing {
		held, err = m.followAccount(ctx, o, held)
	}
	if held == nil {
		return nil, cmp.Or(err, error(&api.NotFoundError{Kind: "limit", ID: m.ID.ValueString()}))
	}
	return &limit{m.ID.ValueString(), m.Type.ValueString(), held.Tag, held.Max}, nil
}

// limitedAccountKey holds the account's ID, since the commands for limits know an account only by its name.
const limitedAccountKey private.Key[string] = "account_id"

// followAccount finds the limit again after its account was renamed elsewhere. Made anew, it would take its own max for the one to restore.
func (m *limitsModel) followAccount(ctx context.Context, o *kit.Operation, held *cloudstack.ResourceLimit) (*cloudstack.ResourceLimit, error) {
	switch id := limitedAccountKey.Get(ctx, o.Private, o.Diagnostics); {
	case held != nil && id == "":
		// A role that may not list accounts can still read the limit.
		if account, _ := o.Client.Identity.AccountNamed(ctx, m.DomainID.ValueString(), m.Account.ValueString()); account != nil {
			limitedAccountKey.Set(ctx, o.Private, account.Id, o.Diagnostics)
		}
	case held == nil && id != "":
		account, err := o.Client.Identity.Account(ctx, id)
		if err != nil {
			return nil, err
		}
		m.Account = types.StringValue(account.Name)
		return m.read(ctx, o)
	}
	return held, nil
}

func (m *limitsModel) fromAPI(l *limit) {
	m.ID, m.Max = types.StringValue(l.id), types.Int64Value(l.max)
	if !values.IsKnown(m.ConfiguredMax) {
		m.ConfiguredMax = m.Max
	}
	// The ID of a limit that was found is well formed.
	_ = m.completeFromID()
}

// searchLimits lists those of one owner, which is the caller's account by default. A limit's name is its type.
func searchLimits(ctx context.Context, o *kit.Operation, s api.Search) (found []*limit, _ error) {
	if s.ID != "" {
		held, err := findLimit(ctx, o, &limitsModel{IDModel: lifecycle.IDModel{ID: types.StringValue(s.ID)}})
		return single(held, err)
	}
	of := api.Owner{ProjectID: s.ProjectID, Account: s.Account, DomainID: s.DomainID}
	all, err := o.Client.Identity.Limits(ctx, of, "")
	for _, held := range all {
		number, unknown := strconv.Atoi(held.Resourcetype)
		// The resource does not manage the types that later releases have added.
		if unknown != nil || number >= len(identity.LimitTypes) || !isNamed(s, identity.LimitTypes[number]) {
			continue
		}
		owner := cmp.Or(of, api.Owner{Account: held.Account, DomainID: held.Domainid})
		found = append(found, &limit{idOfLimit(number, owner) + tagSuffix(held.Tag), identity.LimitTypes[number], held.Tag, held.Max})
	}
	return found, err
}

func updateLimit(ctx context.Context, o *kit.Operation, m, plan *limitsModel) error {
	if m.Account = plan.Account; !values.IsKnown(plan.Max) || m.Max.Equal(plan.Max) {
		return nil
	}
	return errs.OnAttribute("max", m.write(ctx, o, plan.Max.ValueInt64()))
}

func restoreLimit(ctx context.Context, o *kit.Operation, m *limitsModel) error {
	left := m.left()
	if held, err := findLimit(ctx, o, m); err != nil || held.max == left.ValueInt64() {
		return err
	}
	err := m.write(ctx, o, left.ValueInt64())
	if api.IsRefusal(err, "has maximum allowed resource limit") || api.IsRefusal(err, "Maximum untagged resource limit") {
		// The parent domain's limit, or the one without a tag, has been lowered since, and is now the one that counts.
		return m.write(ctx, o, identity.Unlimited)
	}
	return err
}
