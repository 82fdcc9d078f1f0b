package rules

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/service/rulelist"
)

// A block's optional arguments are all computed, so that a plan may keep the
// "", [] and 0 that 0.6.0 stored for omitted ones.

const maxICMP = 255

var (
	isPorts = validate.String("must be a port or a range of ports", func(value string) error {
		_, err := rulelist.ParsePorts(value)
		return err
	})
	isProtocol = validate.String("must be tcp, udp, icmp, all or a protocol number", func(value string) error {
		_, err := rulelist.ParseProtocol(value)
		return err
	})
)

func oneOf(words ...string) validator.String {
	return stringvalidator.OneOfCaseInsensitive(words...)
}

func optionalText(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Optional: true, Computed: true, Validators: validators}
}

func optionalNumber(description string, lowest, highest int64) schema.Int64Attribute {
	attribute := requiredNumber(description, lowest, highest)
	attribute.Required, attribute.Optional, attribute.Computed = false, true, true
	return attribute
}

func requiredNumber(description string, lowest, highest int64) schema.Int64Attribute {
	return schema.Int64Attribute{MarkdownDescription: description, Required: true, Validators: []validator.Int64{int64validator.Between(lowest, highest)}}
}

func optionalStrings(description string, validators ...validator.String) schema.ListAttribute {
	return schema.ListAttribute{
		MarkdownDescription: description, ElementType: types.StringType, Optional: true, Computed: true,
		Validators: []validator.List{listvalidator.NoNullValues(), listvalidator.ValueStringsAre(append(validators, validate.NotEmpty)...)},
	}
}

// requiredCIDRs refuses an empty set, which the server would take for the whole world.
func requiredCIDRs(description string) schema.ListAttribute {
	return required(optionalStrings(description, validate.CIDR))
}

func required(attribute schema.ListAttribute) schema.ListAttribute {
	attribute.Required, attribute.Optional, attribute.Computed = true, false, false
	attribute.Validators = append(attribute.Validators, listvalidator.SizeAtLeast(1))
	return attribute
}

func anyProtocol() schema.StringAttribute {
	return attrs.Required("`tcp`, `udp`, `icmp`, `all` or an IP protocol number.", validate.NotEmpty, isProtocol)
}

func direction() schema.StringAttribute {
	return optionalText("`ingress`, the default, or `egress`.", oneOf(rulelist.Ingress, rulelist.Egress))
}

func uuids() schema.MapAttribute {
	return schema.MapAttribute{MarkdownDescription: "The IDs of the CloudStack rules that were created for this" +
		" block.", ElementType: types.StringType, Computed: true}
}

// withICMPAttributes adds icmp_type and icmp_code, which have the given default.
func withICMPAttributes(omitted string, attributes map[string]schema.Attribute) map[string]schema.Attribute {
	attributes["icmp_type"] = optionalNumber("For `icmp`, the message type, or `-1` for all. Defaults to "+omitted+".", rulelist.AnyICMP, maxICMP)
	attributes["icmp_code"] = optionalNumber("For `icmp`, the message code, or `-1` for all. Defaults to "+omitted+".", rulelist.AnyICMP, maxICMP)
	return attributes
}
