package kit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit/raw"
)

// Identify sets an identity's ID and keeps its other attributes, should a type have more.
func Identify(identity *tfsdk.ResourceIdentity, id tftypes.Value) {
	if identity == nil {
		return
	}
	object, _ := identity.Schema.Type().TerraformType(context.Background()).(tftypes.Object)
	current := raw.Entries(identity.Raw)
	fields := map[string]tftypes.Value{}
	for name, kind := range object.AttributeTypes {
		if fields[name] = current[name]; fields[name].Type() == nil {
			fields[name] = tftypes.NewValue(kind, nil)
		}
	}
	fields["id"] = id
	identity.Raw = tftypes.NewValue(object, fields)
}
