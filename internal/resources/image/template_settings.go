package image

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/image"
)

const (
	userTemplate      = "USER"
	applianceTemplate = "VNF"
	builtInTemplate   = "BUILTIN"
)

// trimmed is for a value from which the server's update strips the outer spaces.
var trimmed = validate.String("must not begin or end with a space", func(value string) error {
	if value != strings.TrimSpace(value) {
		return errors.New("it must not begin or end with a space")
	}
	return nil
})

// planSettings refuses the settings that the server would refuse or ignore. It goes after all that may replace the template.
func planSettings(ctx context.Context, p *planning.Planner[templateModel]) {
	prior, plan := &p.Prior, &p.Plan
	// A replacement is planned again as a create.
	if p.Replacing() {
		return
	}
	if p.Creating {
		p.AddError(p.Config.checkNew(ctx, p.Operation))
	} else if values.IsKnown(plan.Tag) && values.HasChange(prior.Tag, plan.Tag) {
		p.RequireVersion(ctx, p.Diagnostics, path.Root("template_tag"), "4.20")
	}
	if values.HasChange(prior.Details, plan.Details) {
		p.AddError(errs.OnAttribute("details", plan.checkDetails()))
	}
	if wanted := strings.ToUpper(plan.Type.ValueString()); wanted != "" && !strings.EqualFold(wanted, cmp.Or(prior.Type.ValueString(), userTemplate)) {
		p.AddError(errs.OnAttribute("template_type", checkType(ctx, p, wanted)))
	}
	if p.Removed("arch") && prior.isCopy() {
		plan.Arch = inheritedArch(ctx, p)
	}
}

// checkNew refuses what does not go with a new template's source or hypervisor.
func (m *templateModel) checkNew(ctx context.Context, o *kit.Operation) error {
	isOn := func(hypervisors ...string) bool {
		return slices.ContainsFunc(hypervisors, func(name string) bool { return strings.EqualFold(name, m.Hypervisor.ValueString()) })
	}
	needs := func(argument, what string) error {
		return errs.OnAttribute(argument, fmt.Errorf("`%s` is only for a template %s", argument, what))
	}
	switch {
	case m.isCopy() && values.IsSet(m.Checksum):
		return needs("checksum", "from a `url`")
	// An operator can give a custom hypervisor any name, and it takes direct downloads too.
	case m.Direct.ValueBool() && (m.isCopy() || isOn("VMware", "XenServer", "Hyperv", "LXC", "Simulator")):
		return needs("direct_download", "from a `url`, on KVM")
	case m.DeployAsIs.ValueBool() && !m.Hypervisor.IsUnknown() && !isOn("VMware"):
		return needs("deploy_as_is", "from a `url`, on VMware")
	case m.isCopy() && values.IsSet(m.Tag) && o.Client.BelowRootAdmin(ctx):
		return errs.OnAttribute("template_tag", errors.New("only a root administrator can give a tag to a new copy. From CloudStack 4.20, you can add it afterwards"))
	}
	return nil
}

func checkType(ctx context.Context, p *planning.Planner[templateModel], wanted string) error {
	server, err := p.Client.Capabilities(ctx)
	if err != nil {
		return nil //nolint:nilerr // The plan is made again at apply.
	}
	switch old := !server.AtLeast("4.19"); {
	case old && wanted == applianceTemplate:
		return p.Client.Require(ctx, "4.19", "the type "+wanted)
	case old && p.Client.BelowRootAdmin(ctx):
		return errors.New("before CloudStack 4.19, only a root administrator can set a template's type")
	case wanted != userTemplate && wanted != applianceTemplate && p.Client.Images.IsPlainUser(ctx):
		return fmt.Errorf("only an administrator can give a template the type %s", wanted)
	case wanted != image.SystemTemplate && wanted != builtInTemplate:
		return nil
	}
	if zone := p.Plan.Zone; p.Config.isCopy() || zone.IsNull() || !zone.IsUnknown() && !inAllZones(p.ZoneOrDefault(zone)) {
		return fmt.Errorf("a template of the type %s must come from a `url`, with `zone = \"all\"`", wanted)
	}
	return nil
}

// inheritedArch is the default of a copy: the architecture of the template that its volume came from. If that is gone, the copy keeps its own.
func inheritedArch(ctx context.Context, p *planning.Planner[templateModel]) types.String {
	t, err := planning.Current[cloudstack.Template](p)()
	if err != nil {
		return p.Prior.Arch
	}
	// The volume began empty.
	if t.Sourcetemplateid == "" {
		return p.Plan.Arch
	}
	if origin, _ := p.Client.Images.CachedTemplate(ctx, t.Projectid, t.Sourcetemplateid); origin != nil {
		return values.StringIgnoreCase(p.Prior.Arch, origin.Arch)
	}
	return p.Prior.Arch
}
