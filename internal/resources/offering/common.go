package offering

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// names is what every offering has.
type names struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	Name        types.String `tfsdk:"name"`
	DisplayText types.String `tfsdk:"display_text"`
}

var (
	inPlace  = args.Facts{Edit: args.InPlace}
	replaces = args.Facts{Edit: args.Replaces}
	// unapplied is for what the server cannot change, and of which 0.6.0 recorded an edit all the same.
	unapplied = args.Facts{Edit: args.Replaces, Unapplied: true}
	// derived is unapplied for an argument whose default follows from the others.
	derived = args.Facts{Edit: args.Replaces, Unapplied: true, Omitted: args.Planned}

	nameArguments = args.All(inPlace, "name", "display_text")
)

func replacesOr(byDefault attr.Value) args.Facts {
	return args.Facts{Edit: args.Replaces, Default: byDefault}
}

func unappliedOr(byDefault attr.Value) args.Facts {
	return args.Facts{Edit: args.Replaces, Unapplied: true, Default: byDefault}
}

// commandsOf returns the commands for a kind of offering, whose one update takes the names and the given arguments.
func commandsOf(kind string, editable ...string) kit.Commands {
	return kit.Commands{
		Create: []string{"create" + kind, "list" + kind + "s"}, Delete: []string{"delete" + kind},
		Edit: map[string][]string{"update" + kind: append(editable, "name", "display_text")},
	}
}

// uniqueName takes the place of that argument for network and VPC offerings.
func uniqueName() schema.Attribute {
	return attrs.Required("Name of the offering, which is unique. The name that an offering was created with stays taken until the offering is deleted,"+
		" even after a rename.",
		validate.NotEmpty)
}

// explainTakenName words the server's refusal of a namesake, which names neither the argument nor the offering.
func explainTakenName(name types.String, err error) error {
	if api.IsRefusal(err, "Entity already exists") {
		return errs.OnAttribute("name", fmt.Errorf("an offering is named %s, or was made with that name and renamed since. Import it, or choose another name."+
			" A replacement with `create_before_destroy` needs a new name too: %w", name, err))
	}
	return err
}

// checkNewName refuses a replacement under another offering's name, which would fail once the old offering is gone.
func checkNewName[M, T any](ctx context.Context, p *planning.Planner[M], prior, plan *names, search func(context.Context, api.Search) ([]*T, error)) {
	if !values.IsSet(plan.Name) || strings.EqualFold(prior.Name.ValueString(), plan.Name.ValueString()) {
		return
	}
	if namesakes, _ := search(ctx, api.Search{Name: plan.Name.ValueString()}); len(namesakes) > 0 {
		p.AddError(errs.OnAttribute("name", fmt.Errorf("another offering is named %s: choose a new name, or delete that one first", plan.Name)))
	}
}

// checkMaker refuses a service or disk offering for all domains to a caller that the server refuses it to.
func checkMaker[M any](ctx context.Context, p *planning.Planner[M], advice string) {
	if p.Creating && p.Client.BelowRootAdmin(ctx) {
		p.AddError(errors.New("only a root administrator may make an offering that is open to all domains" + advice))
	}
}

func offeringSchema(description string, own ...map[string]schema.Attribute) schema.Schema {
	attributes := map[string]schema.Attribute{
		"name":         attrs.Required("Name of the offering, which need not be unique.", validate.NotEmpty),
		"display_text": attrs.Required("Description of the offering.", validate.NotEmpty),
	}
	for _, more := range own {
		maps.Copy(attributes, more)
	}
	return schema.Schema{MarkdownDescription: description, Attributes: attributes}
}

func (m *names) set(id, name, displayText string) {
	m.ID, m.Name, m.DisplayText = types.StringValue(id), types.StringValue(name), types.StringValue(displayText)
}

type namesParams interface {
	SetName(string)
	SetDisplaytext(string)
}

// edits fills in the names in which plan differs from m.
func (m *names) edits(plan *names, p namesParams) (edits values.Changes) {
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.DisplayText, plan.DisplayText, p.SetDisplaytext)
	return edits
}

// warnIfWithdrawn is for an offering that the server deletes while it is in use.
func warnIfWithdrawn[M any](p *planning.Planner[M], prior, plan *names) {
	if p.Replacing() && prior.Name.Equal(plan.Name) {
		p.Warn("What uses offering "+prior.Name.String()+" keeps the old one",
			"Instances and disks that name it see no change. To move them, give the new offering another name, or refer to its `id`.")
	}
}

const (
	withdrawn = " Destroying an offering only stops new use: instances and volumes that have it keep working." +
		" If it is made inactive outside Terraform, the provider takes it for deleted and creates it again."

	domainsText = "The IDs of the domains that may use it, with their subdomains. CloudStack leaves out a domain whose parent is also listed. Defaults to all."
	zonesText   = "The IDs of the zones in which it may be used. Defaults to all."
	// These clear a scope, which an empty value would leave as it is.
	allDomains, allZones = "public", "all"
)

type elements interface {
	attr.Value
	Elements() []attr.Value
}

func setIDs(ids elements, set func([]string)) {
	if values.IsSet(ids) {
		set(values.ToSlice(ids))
	}
}

func editScope(edits *values.Changes, prior, planned elements, all string, set func(string)) {
	if ids := values.ToSlice(planned); !values.SameElements(values.ToSlice(prior), ids) {
		edits.Any = true
		set(cmp.Or(strings.Join(ids, ","), all))
	}
}

var notNegative = int64validator.AtLeast(0)

// keptTags is for tags that are left alone until they are set. Its planning is in clearTags.
func keptTags(description string) schema.Attribute {
	return attrs.WithPlanModifiers(attrs.OptionalComputed(description+" If this argument was never set, the server's value is left alone."),
		modify.UseStateIfEquivalent("Spaces and order do not matter.", values.SameCommaList))
}

// clearTags has "" clear the tags, and not count as omitted.
func clearTags(config, prior types.String, plan *types.String) {
	if config.Equal(types.StringValue("")) && values.IsSet(prior) {
		*plan = config
	}
}

const defaultCacheMode, hypervisorsCacheMode = "none", "hypervisor_default"

var cacheModes = []string{defaultCacheMode, "writeback", "writethrough", hypervisorsCacheMode}

const (
	storageTypeText  = "`shared` or `local`."
	cacheModeText    = "`none`, `writeback`, `writethrough` or `hypervisor_default`."
	provisioningText = "`thin`, `sparse` or `fat`."
	storageTagsText  = "The tags that a storage pool must have, joined by commas."
)
