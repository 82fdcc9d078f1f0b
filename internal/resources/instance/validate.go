package instance

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/userdata"
)

var hostName = regexp.MustCompile(`^[a-zA-Z]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?$`)

var isHostName = validate.String("must be a host name", func(value string) error {
	if !hostName.MatchString(value) {
		return fmt.Errorf("%q is not a valid host name: it takes 1 to 63 letters, digits and hyphens, starts with a letter"+
			" and does not end in a hyphen. Free text belongs in `display_name`", value)
	}
	return nil
})

// randomSuffix completes a generated name.
func randomSuffix() string {
	return uuid.NewString()[:8]
}

var isNamePrefix = validate.String("must begin a host name", func(value string) error {
	if !hostName.MatchString(value + randomSuffix()) {
		return fmt.Errorf("%q cannot begin a host name: it takes up to 55 letters, digits and hyphens, and starts with a letter", value)
	}
	return nil
})

var isBase64UserData = validate.String("must be base64", func(value string) error {
	content, err := userdata.Decode(value)
	if err != nil {
		return fmt.Errorf("%w; plain text belongs in `user_data`", err)
	}
	return content.CheckSize()
})

var isMapKey = validate.String("must not hold brackets", func(value string) error {
	if strings.ContainsAny(value, "[]") {
		return errors.New("the server cannot take a key that holds square brackets")
	}
	return nil
})

type argument struct {
	name  string
	value attr.Value
}

// configValidator reports faults that span several arguments of the resource or of one block.
// Empty values count as omitted, and unknown ones are checked once they are known.
type configValidator struct {
	diags *diag.Diagnostics
	in    path.Path
}

func (r configValidator) refuse(name, format string, args ...any) {
	at := r.in.AtName(name)
	r.diags.AddAttributeError(at, "Invalid "+at.String(), fmt.Sprintf(format, args...))
}

func (r configValidator) atMostOne(arguments ...argument) {
	first := ""
	for _, a := range arguments {
		if values.IsSet(a.value) && first != "" {
			r.refuse(a.name, "`%s` conflicts with `%s`: set only one of them.", a.name, first)
		} else if values.IsSet(a.value) {
			first = a.name
		}
	}
}

func (r configValidator) together(a, b argument) {
	if a.value.IsNull() {
		a, b = b, a
	}
	if values.IsKnown(a.value) && b.value.IsNull() {
		r.refuse(a.name, "`%s` needs `%s`.", a.name, b.name)
	}
}

// distinct refuses a value that an earlier block has too.
func (r configValidator) distinct(seen map[string]bool, a argument) {
	if key := a.name + a.value.String(); values.IsKnown(a.value) {
		if seen[key] {
			r.refuse(a.name, "Another block has the same `%s`, %s.", a.name, a.value)
		}
		seen[key] = true
	}
}

func (r *instanceResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var m model
	if !errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &m)) {
		r.ValidateModel(&m, &resp.Diagnostics)
	}
}

func (*instanceResource) ValidateModel(m *model, diags *diag.Diagnostics) {
	check := configValidator{diags, path.Empty()}
	check.atMostOne(argument{"affinity_group_ids", m.AffinityIDs}, argument{"affinity_group_names", m.AffinityNames})
	check.atMostOne(argument{"security_group_ids", m.SecurityIDs}, argument{"security_group_names", m.SecurityNames})
	check.atMostOne(argument{"name", m.Name}, argument{"name_prefix", m.NamePrefix})
	check.atMostOne(argument{"keypair", m.KeyPair}, argument{"keypairs", m.KeyPairs})
	check.atMostOne(argument{"network_interface", m.Interfaces}, argument{"nicnetworklist", m.NICNetworkList}, argument{"network_id", m.NetworkID})
	check.atMostOne(argument{"network_interface", m.Interfaces}, argument{"ip_address", m.IPAddress})
	check.atMostOne(argument{"nicnetworklist", m.NICNetworkList}, argument{"ip_address", m.IPAddress})
	check.atMostOne(argument{"user_data", m.UserData}, argument{"user_data_base64", m.UserDataBase64},
		argument{"user_data_wo", m.UserDataWriteOnly}, argument{"userdata_id", m.UserDataID})
	check.together(argument{"user_data_wo", m.UserDataWriteOnly}, argument{"user_data_wo_version", m.UserDataVersion})
	check.together(argument{"password_wo", m.Password}, argument{"password_wo_version", m.PasswordVersion})
	check.together(argument{"lease_duration", m.LeaseDays}, argument{"lease_expiry_action", m.LeaseAction})
	if values.IsSet(m.BootMode) && !m.UEFI.IsUnknown() && !m.UEFI.ValueBool() {
		check.refuse("boot_mode", "`boot_mode` can only be set when `uefi` is true.")
	}
	list := values.ToMap(m.NICNetworkList)
	if values.IsSet(m.NICNetworkList) && values.IsFullyKnown(m.NICNetworkList) && (list["nic"] == "" || list["network"] == "") {
		check.refuse("nicnetworklist", "`nicnetworklist` needs the keys `nic` and `network`.")
	}
	check.origin(m)
	check.size(m)
	check.blocks(m)
}

func (r configValidator) size(m *model) {
	for _, d := range m.dimensions() {
		detail, _ := m.Details.Elements()[d.detail].(types.String)
		if !values.IsKnown(detail) {
			continue
		}
		if number, err := strconv.ParseInt(detail.ValueString(), 10, 64); err != nil || number < 1 {
			r.refuse("details", "`%s` must be a whole number above zero, not %s.", d.detail, detail)
		} else if values.IsKnown(*d.value) && d.value.ValueInt64() != number {
			r.refuse(d.argument, "`%s` conflicts with the key `%s` of `details`: set only one of them.", d.argument, d.detail)
		}
	}
}

func (r configValidator) blocks(m *model) {
	seen := map[string]bool{}
	for i, nic := range values.Blocks[interfaceModel](m.Interfaces) {
		configValidator{r.diags, path.Root("network_interface").AtListIndex(i)}.distinct(seen, argument{"network_id", nic.NetworkID})
	}
	for i, disk := range values.Blocks[diskModel](m.DataDisks) {
		check := configValidator{r.diags, path.Root("data_disk").AtListIndex(i)}
		if disk.Offering.IsNull() && disk.SnapshotID.IsNull() && disk.VolumeID.IsNull() && !m.DataDisks.Elements()[i].IsUnknown() {
			check.refuse("disk_offering", "A data disk needs `disk_offering`, `snapshot_id` or `volume_id`.")
		}
		check.atMostOne(argument{"volume_id", disk.VolumeID}, argument{"snapshot_id", disk.SnapshotID})
		check.together(argument{"min_iops", disk.MinIOPS}, argument{"max_iops", disk.MaxIOPS})
		if values.IsKnown(disk.MaxIOPS) && disk.MinIOPS.ValueInt64() > disk.MaxIOPS.ValueInt64() {
			check.refuse("min_iops", "`min_iops` is above `max_iops`.")
		}
		for _, key := range []argument{{"name", disk.Name}, {"device_id", disk.DeviceID}, {"volume_id", disk.VolumeID}} {
			check.distinct(seen, key)
		}
	}
}
