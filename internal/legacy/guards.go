package legacy

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func hideSecrets(definition *schema.Resource) {
	for name, attribute := range definition.Schema {
		if name == "private_key" || name == "ipsec_psk" || strings.HasSuffix(name, "password") {
			attribute.Sensitive = true
		}
	}
}

// filledIn names, by type, the omitted arguments that native code reads back into state.
var filledIn = map[string]string{
	"autoscale_vm_profile": "account_name domain_id project_id",
	"cni_configuration":    "account domain_id project_id",
	"condition":            "project_id",
	"domain":               "domain_id parent_domain_id",
	"host":                 "cluster_id cluster_name",
	"kubernetes_cluster":   "account domain_id project",
	"network_offering": "conserve_mode enable for_nsx for_vpc internet_protocol max_connections network_mode network_rate routing_mode " +
		"service_provider_list specify_as_number specify_ip_ranges specify_vlan supported_services",
	"project":              "account displaytext",
	"physical_network":     "broadcast_domain_range isolation_methods",
	"storage_pool":         "hypervisor scope",
	"vlan_ip_range":        "account domain_id for_virtual_network physical_network_id project_id zone_id",
	"zone":                 "domain_id security_group_enabled",
	"vpn_customer_gateway": "project",
}

// keepFilledIn spares such a type, when it is sent back, a replacement for a value that only state has.
func keepFilledIn(definition *schema.Resource, arguments string) {
	for name := range strings.FieldsSeq(arguments) {
		definition.Schema[name].Computed = true
	}
	// SDKv2 plans a computed collection that state lacks as unknown, which would force a replacement too.
	own := definition.CustomizeDiff
	definition.CustomizeDiff = func(ctx context.Context, d *schema.ResourceDiff, meta any) (err error) {
		for name := range strings.FieldsSeq(arguments) {
			if d.Id() != "" && d.GetRawConfig().GetAttr(name).IsNull() {
				err = errors.Join(err, d.Clear(name))
			}
		}
		if own != nil {
			err = errors.Join(err, own(ctx, d, meta))
		}
		return err
	}
}

// containPanics turns a legacy type's crash into its own error. A crash would
// end the process, and with it every other operation's chance to save its ID.
func containPanics(definition *schema.Resource) {
	//nolint:staticcheck // The 0.6.0 types use these deprecated fields.
	definition.Create, definition.Read, definition.Update, definition.Delete =
		guarded(definition.Create), guarded(definition.Read), guarded(definition.Update), guarded(definition.Delete)
	definition.CreateContext, definition.ReadContext = guardedContext(definition.CreateContext), guardedContext(definition.ReadContext)
	definition.UpdateContext, definition.DeleteContext = guardedContext(definition.UpdateContext), guardedContext(definition.DeleteContext)
}

const crashed = "this type is served by the legacy 0.6.0 code, which crashed: %v"

func guarded[F ~func(*schema.ResourceData, any) error](operation F) F {
	if operation == nil {
		return nil
	}
	return func(d *schema.ResourceData, meta any) (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf(crashed, cause)
			}
		}()
		return operation(d, meta)
	}
}

func guardedContext[F ~func(context.Context, *schema.ResourceData, any) diag.Diagnostics](operation F) F {
	if operation == nil {
		return nil
	}
	return func(ctx context.Context, d *schema.ResourceData, meta any) (diags diag.Diagnostics) {
		defer func() {
			if cause := recover(); cause != nil {
				diags = diag.Errorf(crashed, cause)
			}
		}()
		return operation(ctx, d, meta)
	}
}
