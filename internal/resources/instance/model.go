package instance

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// model groups the attributes by job, so that a finished step is recorded with one assignment.
type model struct {
	traits.TagsModel
	traits.OwnerModel
	createOnly
	providerOptions
	sizing
	scalability
	placement
	settings
	groupSet
	keySet
	userDataModel
	disks
	networking
	publicIP
	computed
	ID              types.String `tfsdk:"id"`
	Template        types.String `tfsdk:"template"`
	ISO             types.String `tfsdk:"iso"`
	PowerState      types.String `tfsdk:"power_state"`
	Password        types.String `tfsdk:"password_wo"`
	PasswordVersion types.Int64  `tfsdk:"password_wo_version"`
}

// createOnly is what only a deployment can set.
type createOnly struct {
	traits.ZoneModel
	origin
	DiskOffering     types.String `tfsdk:"disk_offering"`
	RootDiskOffering types.String `tfsdk:"override_disk_offering"`
	Properties       types.Map    `tfsdk:"properties"`
	NICNetworkList   types.Map    `tfsdk:"nicnetworklist"`
}

// providerOptions steers the provider, and is unknown to the server.
type providerOptions struct {
	traits.TimeoutsModel
	StartVM           types.Bool   `tfsdk:"start_vm"`
	AllowStop         types.Bool   `tfsdk:"allow_stop_for_update"`
	ReplaceOnUserData types.Bool   `tfsdk:"user_data_replace_on_change"`
	Rebuild           types.Bool   `tfsdk:"rebuild_on_template_change"`
	NamePrefix        types.String `tfsdk:"name_prefix"`
	Expunge           types.Bool   `tfsdk:"expunge"`
}

type computed struct {
	State        types.String `tfsdk:"state"`
	Created      types.String `tfsdk:"created"`
	Hypervisor   types.String `tfsdk:"hypervisor"`
	Arch         types.String `tfsdk:"arch"`
	OSType       types.String `tfsdk:"os_type"`
	InstanceName types.String `tfsdk:"instance_name"`
	HostName     types.String `tfsdk:"host_name"`
}

var (
	yes, no = types.BoolValue(true), types.BoolValue(false)
	unknown = types.StringUnknown()
)

// stringOrNull is a string from the server, null if absent.
func stringOrNull(value string) types.String {
	return values.String(types.StringNull(), value)
}

// fromAPI stores what the instance's own reply tells. Its volumes, its user data
// and its public IP address may need further calls, and are read apart.
func (m *model) fromAPI(vm *cloudstack.VirtualMachine, n *privateState, importing bool) {
	m.ID = types.StringValue(vm.Id)
	m.Template = values.StableNameOrID(m.Template, templateOf(vm))
	if !values.IsSet(m.Project) {
		m.Project = values.NameOrID(m.Project, projectOf(vm))
	}
	m.Zone = values.StableNameOrID(m.Zone, zoneOf(vm))
	m.StartVM, m.AllowStop = values.Coalesce(m.StartVM, yes), values.Coalesce(m.AllowStop, yes)
	m.ReplaceOnUserData, m.Expunge = values.Coalesce(m.ReplaceOnUserData, no), values.Coalesce(m.Expunge, no)
	m.Rebuild, m.PowerState = values.Coalesce(m.Rebuild, no), powerState(vm)
	m.computed = computed{
		State: stringOrNull(vm.State), Created: stringOrNull(vm.Created), Hypervisor: values.StringIgnoreCase(m.Hypervisor, vm.Hypervisor),
		Arch: stringOrNull(vm.Arch), OSType: values.NameOrID(m.OSType, osTypeOf(vm)),
		InstanceName: stringOrNull(vm.Instancename), HostName: stringOrNull(vm.Hostname),
	}
	m.isoFromAPI(vm)
	m.sizeFromAPI(vm)
	m.scalabilityFromAPI(vm)
	m.settingsFromAPI(vm, n)
	m.leaseFromAPI(vm, n, importing)
	m.groupsFromAPI(vm, importing)
	m.keysFromAPI(vm, importing)
	m.interfacesFromAPI(vm)
}

func projectOf(vm *cloudstack.VirtualMachine) api.Named {
	return api.Named{ID: vm.Projectid, Name: vm.Project}
}

func zoneOf(vm *cloudstack.VirtualMachine) api.Named {
	return api.Named{ID: vm.Zoneid, Name: vm.Zonename}
}
