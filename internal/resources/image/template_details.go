package image

import (
	"context"
	"fmt"
	"maps"
	"regexp"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
)

// bootModeDetail is the one detail whose value the server checks, and only in an update.
const bootModeDetail = "UEFI"

func detailsAttribute() schema.Attribute {
	return attrs.OptionalMap("Settings that the template's new instances get, such as `rootDiskController`, `nicAdapter` or `UEFI`."+
		" Only the keys that you list are managed: those that the server adds, or that a copy takes from its instance, are left alone."+
		" A key that you remove is deleted. An import reads none.",
		mapvalidator.NoNullValues(), mapvalidator.ValueStringsAre(validate.NotEmpty),
		mapvalidator.KeysAre(stringvalidator.RegexMatches(regexp.MustCompile(`^[^\[\]=&]+$`), "must not be empty or hold brackets, = or &")))
}

// readDetails keeps to the keys that the configuration has listed.
func readDetails(prior types.Map, held map[string]string) types.Map {
	if !values.IsKnown(prior) {
		return types.MapNull(types.StringType)
	}
	listed := maps.Clone(held)
	maps.DeleteFunc(listed, func(key, _ string) bool { return prior.Elements()[key] == nil })
	return values.StringMap(listed)
}

func (m *templateModel) checkDetails() error {
	mode, has := values.ToMap(m.Details)[bootModeDetail]
	switch {
	case has && m.DeployAsIs.ValueBool():
		return fmt.Errorf("with `deploy_as_is`, the image decides on its firmware; omit the key %s", bootModeDetail)
	case has && mode != "LEGACY" && mode != "SECURE":
		return fmt.Errorf("the key %s takes `LEGACY` or `SECURE`, not %q", bootModeDetail, mode)
	}
	return nil
}

// setDetails sends the details that are not ours along, since an update replaces them all.
func (m *templateModel) setDetails(ctx context.Context, o *kit.Operation, planned types.Map, p *cloudstack.UpdateTemplateParams) error {
	held, err := findTemplate(ctx, o, m)
	if err != nil {
		return err
	}
	all := map[string]string{}
	maps.Copy(all, held.Details)
	for key := range m.Details.Elements() {
		delete(all, key)
	}
	if maps.Copy(all, values.ToMap(planned)); len(all) > 0 {
		p.SetDetails(all)
	} else {
		p.SetCleanupdetails(true)
	}
	return nil
}
