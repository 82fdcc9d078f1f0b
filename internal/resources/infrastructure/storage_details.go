package infrastructure

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
)

// detailsModel is embedded by pools and image stores, whose drivers take settings of their own.
// Marking `details` as sensitive would break outputs of the whole resource, so secrets have an argument of their own.
type detailsModel struct {
	Details       types.Map `tfsdk:"details"`
	SecretDetails types.Map `tfsdk:"details_wo"`
}

var detailArguments = args.Table{"details": {Edit: args.Fixed, Unreported: true}, "details_wo": {Edit: args.Decided}}

var secretDetail = regexp.MustCompile(`(?i)password|secret|token|^key$|api_?key`)

func details(example string) schema.MapAttribute {
	notSecret := validate.String("must not name a secret", func(key string) error {
		if secretDetail.MatchString(key) {
			return fmt.Errorf("%q would show in plans and stay in state; move it to `details_wo`", key)
		}
		return nil
	})
	return sdkv2.OptionalMap("Settings of the driver, such as "+example+". Secrets go into `details_wo`.", mapvalidator.KeysAre(validate.NotEmpty, notSecret))
}

func secretDetails() schema.MapAttribute {
	attribute := attrs.OptionalMap("Further `details`, which are kept out of the plan and the state. They are sent only at creation.")
	attribute.WriteOnly = true
	return attribute
}

// sendDetails gives a create both kinds of details.
func (m *detailsModel) sendDetails(ctx context.Context, o *kit.Operation, set func(map[string]string)) {
	all, secrets := values.ToMap(m.Details), values.ToMap(kit.Argument[types.Map](ctx, o.Config, o.Diagnostics, "details_wo"))
	o.Client.API.Hide(slices.Collect(maps.Values(secrets))...)
	if maps.Copy(all, secrets); len(all) > 0 {
		set(all)
	}
}
