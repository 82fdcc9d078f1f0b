package instance

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/validate"
)

const maxLeaseDays = 36500

// No attribute is sensitive, since one would make `output "vm" { value = cloudstack_instance.web }` an error.
func (r *instanceResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	positive := int64validator.AtLeast(1)
	resp.Schema = schema.Schema{
		MarkdownDescription: "An instance (a virtual machine), with its volumes, NICs and public IP address.",
		Attributes: map[string]schema.Attribute{
			"id": attrs.ID(),
			"name": attrs.WithPlanModifiers(attrs.OptionalComputed("The host name: up to 63 letters, digits and hyphens. Generated when omitted.",
				isHostName), modify.IgnoreCase),
			"name_prefix": schema.StringAttribute{
				MarkdownDescription: "The start of a generated `name`, to which 8 characters are added when the instance is created. It lets" +
					" `create_before_destroy` work. Conflicts with `name`.",
				Optional: true, Validators: []validator.String{isNamePrefix},
			},
			"rebuild_on_template_change": attrs.BoolWithDefault("Whether another `template` reinstalls the instance in place, instead of replacing it."+
				" The root disk is erased either way. Defaults to false.", false),
			"display_name": attrs.OptionalComputed("The name shown in lists."),
			"group":        attrs.OptionalComputed("The instance group, which is created if need be."),
			"template": attrs.OptionalComputed("The name or ID of the template, or of a bootable ISO to install from. Required without `backup_id`," +
				" `snapshot_id` or `volume_id`. An ISO needs `hypervisor`, and usually `disk_offering`. Another image forces a replacement," +
				" unless `rebuild_on_template_change` is set."),
			"backup_id":   attrs.Optional("The ID of a backup whose disks the instance starts with. Each of its data disks needs a `data_disk` block.", validate.ID),
			"snapshot_id": attrs.Optional("The ID of a snapshot of a root disk, from which the instance's root disk is made. Only on KVM.", validate.ID),
			"volume_id":   attrs.Optional("The ID of a former root disk to boot from. Destroying the instance detaches and keeps it. Only on KVM.", validate.ID),
			"iso": sdkv2.Optional("The name or ID of the ISO in the CD drive. Removing it ejects the ISO." +
				" If this argument was never set, an ISO in the drive is left alone."),
			"project":   ownerAttribute(attrs.Project()),
			"account":   ownerAttribute(attrs.Account()),
			"domain_id": ownerAttribute(attrs.DomainID()),
			"zone":      attrs.Zone(),
			"tags":      attrs.Tags(),
			"tags_all":  attrs.TagsAll(),

			"service_offering": attrs.Required("The name or ID of the service offering. A name is looked up in the instance's zone.", validate.NotEmpty),
			"cpu_number":       attrs.OptionalComputedInt64("The number of processors, for a custom offering.", positive),
			"cpu_speed":        attrs.OptionalComputedInt64("The processor speed in MHz, for a custom offering.", positive),
			"memory":           attrs.OptionalComputedInt64("The memory in MiB, for a custom offering.", positive),

			"dynamic_scaling_enabled": schema.BoolAttribute{
				MarkdownDescription: "Whether the instance may grow while it runs, where its template, its offering and the cloud allow that. Defaults to true.",
				Optional:            true,
			},
			"start_vm": attrs.BoolWithDefault("Whether the instance starts when it is created. Later edits do nothing; use `power_state`."+
				" Defaults to true.", true),
			"power_state": attrs.OptionalComputed("`running` or `stopped`. It overrides `start_vm`. When omitted, the instance is left as it is.",
				stringvalidator.OneOf(running, stopped)),
			"allow_stop_for_update": attrs.BoolWithDefault("Whether an update may restart the instance. If false, such a plan is an error. Defaults to true.", true),
			"host_id":               sdkv2.Optional("The ID of the host to start on. For root administrators.", validate.ID),
			"cluster_id":            sdkv2.Optional("The ID of the cluster to start in. For root administrators.", validate.ID),
			"pod_id":                sdkv2.Optional("The ID of the pod to start in. For root administrators.", validate.ID),

			"root_disk_size": attrs.OptionalComputedInt64("The size of the root disk in GiB. Defaults to the template's."+
				" It grows in place, and a smaller size forces a replacement.", int64validator.AtLeast(0)),
			"root_volume_id": attrs.Computed("The ID of the root disk."),
			"override_disk_offering": attrs.OptionalComputed("The name or ID of a disk offering for the root disk, in place of the service offering's." +
				" Another offering forces a replacement."),
			"disk_offering": attrs.OptionalComputed("The name or ID of a disk offering for one data disk that is made with the instance, and outlives it." +
				" Prefer `data_disk`. With an ISO, it is the root disk's offering. Another offering forces a replacement."),
			"volume_tags": schema.MapAttribute{
				MarkdownDescription: "Tags for the root disk and the `data_disk` volumes. Their other tags are left alone.",
				ElementType:         types.StringType, Optional: true, Validators: validate.Tags(),
			},

			"network_id": attrs.OptionalComputed("The ID of the default network. Conflicts with `network_interface`."+
				" A network that the instance is not in yet forces a replacement.", validate.ID),
			"ip_address": attrs.OptionalComputed("The IPv4 address in the default network. Conflicts with `network_interface`.", validate.IPv4),
			"nics":       nicsAttribute(),
			"associate_public_ip_address": attrs.BoolWithDefault("Whether to acquire a public IP address and map it to the default NIC by static NAT."+
				" It opens no port. Defaults to false.", false),
			"public_ip":    attrs.Computed("The address that `associate_public_ip_address` acquired."),
			"public_ip_id": attrs.Computed("That address's ID, for `cloudstack_firewall`."),

			"affinity_group_ids":   groups("The IDs of the affinity groups. Conflicts with `affinity_group_names`.", validate.ID),
			"affinity_group_names": groups("The names of the affinity groups.", validate.NoComma),
			"security_group_ids":   groups("The IDs of the security groups. Conflicts with `security_group_names`.", validate.ID),
			"security_group_names": groups("The names of the security groups.", validate.NoComma),
			"keypair": sdkv2.Optional("The name of an SSH key pair. Conflicts with `keypairs`. Keys change with a restart." +
				" CloudStack cannot remove an instance's last key, so `\"\"` forces a replacement."),
			"keypairs": schema.ListAttribute{
				MarkdownDescription: "The names of several SSH key pairs.",
				ElementType:         types.StringType, Optional: true, Computed: true,
				Validators:    []validator.List{listvalidator.ValueStringsAre(validate.NoComma)},
				PlanModifiers: []planmodifier.List{modify.NullIfOmitted},
			},
			"password_wo":         writeOnly("The administrator's password, kept out of the plan and the state. Needs a password-enabled template and CloudStack 4.19."),
			"password_wo_version": version("password_wo"),

			"user_data": attrs.WithPlanModifiers(sdkv2.Optional("User data: plain text, or the base64 of text in any encoding or of gzip data."+
				" Both forms are the same content.", validate.UserDataSize),
				modify.SameUserData, keepLegacyHash),
			"user_data_base64": schema.StringAttribute{
				MarkdownDescription: "User data as the base64 of any bytes.",
				Optional:            true, Validators: []validator.String{isBase64UserData},
			},
			"user_data_wo":         writeOnly("Like `user_data`, but kept out of the plan and the state.", validate.UserDataSize),
			"user_data_wo_version": version("user_data_wo"),
			"user_data_hash":       attrs.Computed("The SHA-1 of the decoded content of `user_data` or `user_data_base64`. Null without either."),
			"user_data_replace_on_change": attrs.BoolWithDefault("Whether a change of user data replaces the instance, instead of restarting it."+
				" Defaults to false.", false),
			"userdata_id": sdkv2.Optional("The ID of registered user data, in place of content given here.", validate.ID),
			"userdata_details": sdkv2.OptionalMap("Values for the variables of `userdata_id`, or of the template's linked user data. They cannot hold commas.",
				mapvalidator.ValueStringsAre(validate.NoComma), mapvalidator.KeysAre(isMapKey)),

			"uefi": attrs.OptionalComputedBool("Whether the instance boots by UEFI. Defaults to false, unless the template asks for it."),
			"boot_mode": attrs.WithPlanModifiers(attrs.OptionalComputed("`Legacy`, the default, or `Secure`. Needs `uefi`.",
				stringvalidator.OneOfCaseInsensitive("Legacy", "Secure")), modify.IgnoreCase),
			"details": sdkv2.OptionalMap("Settings for the hypervisor, such as `keyboard`, and on KVM `iothreads`, `io.policy` and `nic.multiqueue.number`."+
				" Keys that are not named here are left alone."+
				" `cpuNumber`, `cpuSpeed` and `memory` resize the instance. Other keys take effect at its next start.", mapvalidator.KeysAre(isMapKey)),
			"properties":     sdkv2.OptionalMap("Values for the OVF properties of a VMware appliance."),
			"nicnetworklist": sdkv2.OptionalMap("For a VMware appliance, the keys `nic` and `network`: which of its NICs joins which network ID."),

			"expunge": attrs.BoolWithDefault("Whether destroying the instance also erases it at once, beyond recovery. If the caller may not"+
				" expunge, the instance is only destroyed, and the cloud expunges it later. Defaults to false.", false),
			"delete_protection": attrs.OptionalComputedBool("Whether the server refuses to destroy the instance."),
			"ha_enabled": attrs.OptionalComputedBool("Whether the server restarts the instance when its host fails." +
				" Needs an offering with HA, and defaults to the offering's choice."),
			"lease_duration": schema.Int64Attribute{
				MarkdownDescription: "The days until `lease_expiry_action` is taken, counted from when this value is applied." +
					" The server must have leases enabled. Adding a lease to an instance that has no active one forces a replacement.",
				Optional: true, Validators: []validator.Int64{int64validator.Between(1, maxLeaseDays)},
			},
			"lease_expiry_action": schema.StringAttribute{
				MarkdownDescription: "`STOP` or `DESTROY`. Goes with `lease_duration`.",
				Optional:            true, Validators: []validator.String{stringvalidator.OneOfCaseInsensitive("STOP", "DESTROY")},
				PlanModifiers: []planmodifier.String{modify.IgnoreCase},
			},

			"state":   attrs.Computed("The state as the server names it, such as `Running`."),
			"created": attrs.Computed("When the instance was created."),
			"hypervisor": attrs.WithPlanModifiers(attrs.OptionalComputed("The kind of hypervisor, such as `KVM`. A template has its own, so only an ISO needs it."+
				" Another kind forces a replacement."), modify.IgnoreCase),
			"arch": attrs.Computed("The processor architecture, from CloudStack 4.20."),
			"os_type": attrs.OptionalComputed("The description or ID of the guest OS type, which decides on the virtual hardware from the next start on." +
				" Defaults to the template's."),
			"instance_name": attrs.Computed("The instance's name on the hypervisor, if the caller may see it."),
			"host_name":     attrs.Computed("The host that runs the instance, if the caller may see it."),
		},
		Blocks: map[string]schema.Block{
			"data_disk":         dataDiskBlock(),
			"network_interface": interfaceBlock(),
			"timeouts":          defaultTimeouts.Block(ctx),
		},
	}
	arguments.Complete(resp.Schema.Attributes)
}

// groups takes null elements, as 0.6.0 did.
func groups(description string, each validator.String) schema.SetAttribute {
	attribute := sdkv2.OptionalSet(description)
	attribute.Validators = []validator.Set{setvalidator.ValueStringsAre(each)}
	return attribute
}

// The fast path cannot run validators that look at a second argument, so ValidateModel pairs these with their versions.
func writeOnly(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Optional: true, WriteOnly: true, Validators: append(validators, validate.NotEmpty)}
}

func version(of string) schema.Int64Attribute {
	return schema.Int64Attribute{MarkdownDescription: "Goes with `" + of + "`. Change this number to send that value again.", Optional: true}
}

// The attributes of blocks have no plan modifiers: those pair elements by
// position, and the resource's own plan pairs them by what they stand for.
func blockString(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Optional: true, Computed: true, Validators: append(validators, validate.NotEmpty)}
}

func blockInt(description string, validators ...validator.Int64) schema.Int64Attribute {
	return schema.Int64Attribute{MarkdownDescription: description, Optional: true, Computed: true, Validators: append(validators, int64validator.AtLeast(1))}
}

func dataDiskBlock() schema.Block {
	return schema.ListNestedBlock{
		MarkdownDescription: "A data disk, present at first boot. It is made from `disk_offering` or `snapshot_id`, or is the existing `volume_id`.",
		NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"disk_offering": blockString("The name or ID of the disk offering."),
			"size":          blockInt("The size in GiB, for a custom offering or to grow the disk."),
			"min_iops":      blockInt("The least IOPS, for an offering with custom IOPS."),
			"max_iops":      blockInt("The most IOPS, for an offering with custom IOPS."),
			"snapshot_id": schema.StringAttribute{
				MarkdownDescription: "The ID of a volume snapshot to make the disk from.",
				Optional:            true, Validators: []validator.String{validate.NotEmpty, validate.ID},
			},
			"volume_id": blockString("The ID of an existing volume to attach. Otherwise, the ID of the volume that was made.", validate.ID),
			"name": blockString("The volume's name. It tells the disks apart when blocks are edited, so set it where several are alike." +
				" Changing it needs `updateVolume`, which the stock role User lacks."),
			"device_id": blockInt("The slot on the instance. Defaults to the lowest free one; 3 is the CD drive's.", int64validator.NoneOf(3)),
			"delete_on_termination": schema.BoolAttribute{
				MarkdownDescription: "Whether the volume is deleted with the instance. Defaults to true, but to false with `volume_id`." +
					" Removing the block only detaches it.",
				Optional: true, Computed: true,
			},
		}},
	}
}

func interfaceBlock() schema.Block {
	return schema.ListNestedBlock{
		MarkdownDescription: "A NIC, present at first boot. The first is the default one.",
		NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"network_id":  attrs.Required("The ID of the network.", validate.NotEmpty, validate.ID),
			"ip_address":  blockString("The IPv4 address.", validate.IPv4),
			"ip6_address": blockString("The IPv6 address.", validate.IPv6),
			"mac_address": blockString("The MAC address.", validate.MAC),
		}},
	}
}

func nicsAttribute() schema.Attribute {
	text := func(description string) schema.Attribute {
		return schema.StringAttribute{MarkdownDescription: description, Computed: true}
	}
	return schema.ListNestedAttribute{
		MarkdownDescription: "All the instance's NICs, the default one first.",
		Computed:            true,
		NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
			"id":          text("The NIC's ID."),
			"network_id":  text("The ID of its network."),
			"ip_address":  text("Its IPv4 address."),
			"ip6_address": text("Its IPv6 address."),
			"mac_address": text("Its MAC address."),
			"is_default":  schema.BoolAttribute{MarkdownDescription: "Whether it is the default NIC.", Computed: true},
		}},
	}
}
