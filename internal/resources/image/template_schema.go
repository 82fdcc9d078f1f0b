package image

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/service/image"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
)

const defaultReadySeconds = 300

type templateModel struct {
	imageModel
	Format        types.String `tfsdk:"format"`
	Hypervisor    types.String `tfsdk:"hypervisor"`
	VolumeID      types.String `tfsdk:"volume_id"`
	SnapshotID    types.String `tfsdk:"snapshot_id"`
	Details       types.Map    `tfsdk:"details"`
	Tag           types.String `tfsdk:"template_tag"`
	Type          types.String `tfsdk:"template_type"`
	SSHKeyEnabled types.Bool   `tfsdk:"ssh_key_enabled"`
	RequiresHVM   types.Bool   `tfsdk:"requires_hvm"`
	DeployAsIs    types.Bool   `tfsdk:"deploy_as_is"`
	ForCKS        types.Bool   `tfsdk:"for_cks"`
	ReadyTimeout  types.Int64  `tfsdk:"is_ready_timeout"`
	Link          types.List   `tfsdk:"userdata_link"`
}

func templateSchema() schema.Schema {
	const sourceEdits = " Changing the source forces a replacement."
	source := func(description string, others ...string) schema.StringAttribute {
		var conflicts []path.Expression
		for _, other := range append(others, "url", "format", "hypervisor") {
			conflicts = append(conflicts, path.MatchRoot(other))
		}
		return attrs.OptionalComputed(description+sourceEdits, validate.NotEmpty, validate.ID, stringvalidator.ConflictsWith(conflicts...))
	}
	hypervisor := attrs.OptionalComputed("The hypervisor, such as `KVM`, which `url` needs.", validate.NotEmpty)
	// It lacks the modifier that would keep a tag in place of "".
	tag := attrs.Computed("The host tag that the hosts of the template's instances must have. Changing it needs CloudStack 4.20." +
		" Only a root administrator can give one to a new copy of a volume or a snapshot.")
	tag.Optional, tag.Validators = true, []validator.String{validate.FitsParameter, trimmed}
	return schema.Schema{
		MarkdownDescription: "A template, downloaded from a URL or made from a volume or a snapshot. Creation waits until it is ready.",
		Attributes: imageAttributes(map[string]schema.Attribute{
			"url":         attrs.OptionalComputed("Where the server downloads the image."+sourceEdits, validate.NotEmpty),
			"volume_id":   source("The ID of a volume to copy, whose instance must be stopped. The template starts in its zone and project.", "snapshot_id"),
			"snapshot_id": source("The ID of a volume's snapshot to copy. The template starts in its zone and project."),
			"format": attrs.OptionalComputed("The image's format, which `url` needs: `OVA`, `QCOW2`, `RAW`, `VHD` or `VMDK`.",
				stringvalidator.OneOf("OVA", "QCOW2", "RAW", "VHD", "VMDK")),
			"hypervisor":   attrs.WithPlanModifiers(hypervisor, modify.IgnoreCase),
			"os_type":      attrs.Required("The description or ID of the guest OS type.", validate.NotEmpty),
			"details":      detailsAttribute(),
			"template_tag": tag,
			"template_type": attrs.OptionalWord("What the template is for: `USER`, `VNF`, or, for an administrator, `ROUTING`, `BUILTIN` or `SYSTEM`."+
				" The last two must be in all zones. `VNF` needs CloudStack 4.19, before which only a root administrator can set a type.",
				userTemplate, applianceTemplate, "ROUTING", builtInTemplate, image.SystemTemplate),
			"ssh_key_enabled": attrs.OptionalComputedBool("Whether the image takes its SSH keys from the cloud."),
			"requires_hvm":    attrs.OptionalComputedBool("Whether the image needs a host with hardware virtualisation."),
			"deploy_as_is":    attrs.OptionalComputedBool("Whether instances get the hardware that a VMware OVA describes. `os_type` still applies."),
			"for_cks":         attrs.OptionalComputedBool("Whether Kubernetes clusters may use the template."),
			"is_ready_timeout": schema.Int64Attribute{
				MarkdownDescription: "An older way to limit the wait for the download, in seconds. It counts only if you set it and omit `timeouts.create`.",
				Optional:            true, Computed: true,
				Validators:    []validator.Int64{int64validator.AtLeast(0)},
				PlanModifiers: []planmodifier.Int64{modify.DefaultInt64(defaultReadySeconds)},
			},
		}),
		Blocks: map[string]schema.Block{"userdata_link": linkBlock()},
	}
}

func (m *templateModel) fromAPI(t *cloudstack.Template) {
	m.imageModel.fromAPI(t)
	m.Details, m.Tag, m.Type = readDetails(m.Details, t.Details), types.StringValue(t.Templatetag), values.StringIgnoreCase(m.Type, t.Templatetype)
	m.SSHKeyEnabled, m.RequiresHVM, m.DeployAsIs = types.BoolValue(t.Sshkeyenabled), types.BoolValue(t.Requireshvm), types.BoolValue(t.Deployasis)
	m.Format, m.Hypervisor, m.ForCKS = types.StringValue(t.Format), values.StringIgnoreCase(m.Hypervisor, t.Hypervisor), types.BoolValue(t.Forcks)
	m.ReadyTimeout = values.Coalesce(m.ReadyTimeout, types.Int64Value(defaultReadySeconds))
	m.Link = readLink(m.Link, t)
}
