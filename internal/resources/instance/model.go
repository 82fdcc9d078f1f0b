package instance

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

// model groups the attributes by job, so that a finished step is recorded with one assignment.
type model struct {
	kit.Tagging
	origin
	behaviour
	sizing
	placement
	settings
	groupSet
	keySet
	userDataModel
	storage
	networking
	exposure
	facts
	ID              types.String `tfsdk:"id"`
	PowerState      types.String `tfsdk:"power_state"`
	Password        types.String `tfsdk:"password_wo"`
	PasswordVersion types.Int64  `tfsdk:"password_wo_version"`
}

// origin is what only a deployment can set.
type origin struct {
	Template         types.String `tfsdk:"template"`
	Project          types.String `tfsdk:"project"`
	Zone             types.String `tfsdk:"zone"`
	DiskOffering     types.String `tfsdk:"disk_offering"`
	RootDiskOffering types.String `tfsdk:"override_disk_offering"`
	Properties       types.Map    `tfsdk:"properties"`
	NICNetworkList   types.Map    `tfsdk:"nicnetworklist"`
}

// behaviour steers the provider, and is unknown to the server.
type behaviour struct {
	StartVM           types.Bool     `tfsdk:"start_vm"`
	AllowStop         types.Bool     `tfsdk:"allow_stop_for_update"`
	ReplaceOnUserData types.Bool     `tfsdk:"user_data_replace_on_change"`
	Expunge           types.Bool     `tfsdk:"expunge"`
	Timeouts          timeouts.Value `tfsdk:"timeouts"`
}

type facts struct {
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

// reported is a string from the server, null if absent.
func reported(value string) types.String {
	return kit.Text(types.StringNull(), value)
}

// fill stores what the machine's own reply tells. Its volumes, its user data
// and its public address may need further calls, and are read apart.
func (m *model) fill(vm *cloudstack.VirtualMachine, n *notes, importing bool) {
	m.ID = types.StringValue(vm.Id)
	m.Template = kit.Home(m.Template, service.Named{ID: vm.Templateid, Name: vm.Templatename})
	if !kit.Given(m.Project) {
		m.Project = kit.Reference(m.Project, service.Named{ID: vm.Projectid, Name: vm.Project})
	}
	m.Zone = kit.Home(m.Zone, service.Named{ID: vm.Zoneid, Name: vm.Zonename})
	m.StartVM, m.AllowStop = kit.Or(m.StartVM, yes), kit.Or(m.AllowStop, yes)
	m.ReplaceOnUserData, m.Expunge = kit.Or(m.ReplaceOnUserData, no), kit.Or(m.Expunge, no)
	m.PowerState = powerState(vm)
	m.facts = facts{
		State: reported(vm.State), Created: reported(vm.Created), Hypervisor: reported(vm.Hypervisor), Arch: reported(vm.Arch),
		OSType: reported(vm.Osdisplayname), InstanceName: reported(vm.Instancename), HostName: reported(vm.Hostname),
	}
	m.fillSize(vm)
	m.fillSettings(vm)
	m.fillLease(vm, n, importing)
	m.fillGroups(vm, importing)
	m.fillKeys(vm, importing)
	m.fillInterfaces(vm)
}
