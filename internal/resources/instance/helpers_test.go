package instance_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
)

func TestMain(m *testing.M) { acctest.Main(m) }

const web = "cloudstack_instance.web"

var (
	front = acctest.Network("front", "10.1.1.0/24")
	back  = acctest.Network("back", "10.1.2.0/24")
	admin = acctest.Network("admin", "10.1.3.0/24")
)

// machine is cloudstack_instance.web. Each argument takes the place of the default of the same name.
func machine(arguments ...string) string {
	lines := slices.Clone(arguments)
	for _, fallback := range []string{
		`name = "web"`, `service_offering = "Small Instance"`, `network_id = cloudstack_network.front.id`, `expunge = true`,
		fmt.Sprintf("template = %q", acctest.Template), fmt.Sprintf("zone = %q", acctest.Zone),
	} {
		name, _, _ := strings.Cut(fallback, "=")
		if !slices.ContainsFunc(arguments, func(argument string) bool {
			return strings.HasPrefix(argument, name) || name == "network_id " && strings.HasPrefix(argument, "network_interface")
		}) {
			lines = append(lines, fallback)
		}
	}
	return "resource \"cloudstack_instance\" \"web\" {\n  " + strings.Join(lines, "\n  ") + "\n}\n"
}

// config is instance with its network.
func config(arguments ...string) string {
	return front + machine(arguments...)
}

func block(name string, arguments ...string) string {
	return name + " {\n    " + strings.Join(arguments, "\n    ") + "\n  }"
}

func simulated(t *testing.T) *acctest.Cloud {
	return acctest.New(t, simulator.Options{})
}

// served is a cloud whose workspaces share one provider process.
func served(t *testing.T, options simulator.Options) *acctest.Cloud {
	cloud := acctest.New(t, options)
	cloud.ServeInProcess()
	return cloud
}

// newest is the release for a test of what only the newest servers do.
const newest = "4.22.1.0"

// stockUser is a cloud with stock settings, of the newest release unless it is live, whose caller has the role User.
func stockUser(t *testing.T, settings ...string) *acctest.Cloud {
	options := simulator.Options{Settings: simulator.On(settings...)}
	if !acctest.Live() {
		options.Version = newest
	}
	return served(t, options).As(simulator.User)
}

// slowJobs makes the simulator's instances take time to start and stop, as a live cloud's do.
func slowJobs(d time.Duration) simulator.Options {
	if acctest.Live() {
		return simulator.Options{}
	}
	return simulator.Options{VMJobTime: d}
}

// resizing skips a test that grows a volume in use, where a live cloud cannot.
func resizing(t *testing.T, cloud *acctest.Cloud) *acctest.Cloud {
	t.Helper()
	if acctest.Live() && !cloud.AtLeast("4.19") {
		t.Skip("the Simulator hypervisor of CloudStack 4.18 cannot resize a volume that has been used")
	}
	return cloud
}

// register makes a template of the cloud's default hypervisor, unless params say otherwise.
func register(cloud *acctest.Cloud, name string, params ...string) string {
	return acctest.Owner{Cloud: cloud}.CreateInZone("registerTemplate", append([]string{
		"name", name, "displaytext", name, "format", "VHD", "hypervisor", simulator.Hypervisor,
		"url", "http://images.example.com/" + name + ".vhd", "ostypeid", osTypeID(cloud),
	}, params...)...)
}

func osTypeID(cloud *acctest.Cloud) string {
	return acctest.One[api.Named](cloud, "listOsTypes", "description", simulator.OSType).ID
}

// held returns the one live instance on the server.
func held(cloud *acctest.Cloud) cloudstack.VirtualMachine {
	return acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines", "state", "Present", "userdata", "true")
}

func heldUserData(cloud *acctest.Cloud) string {
	content, err := base64.StdEncoding.DecodeString(held(cloud).Userdata)
	acctest.Equal(cloud, "decoding error", err, nil)
	return string(content)
}

func encoded(content string) string {
	return base64.StdEncoding.EncodeToString([]byte(content))
}

func dataVolumes(cloud *acctest.Cloud) map[string]cloudstack.Volume {
	byName := map[string]cloudstack.Volume{}
	for _, volume := range acctest.List[cloudstack.Volume](cloud, "listVolumes", "type", "DATADISK") {
		byName[volume.Name] = volume
	}
	return byName
}

func rootVolume(cloud *acctest.Cloud) *cloudstack.Volume {
	return new(acctest.One[cloudstack.Volume](cloud, "listVolumes", "type", "ROOT", "virtualmachineid", held(cloud).Id))
}

// mappedAddresses lists the allocated addresses other than the networks' own.
func mappedAddresses(cloud *acctest.Cloud) []cloudstack.PublicIpAddress {
	return acctest.List[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", "issourcenat", "false")
}

func size(cloud *acctest.Cloud) instance.Size {
	return instance.SizeOf(new(held(cloud)))
}

func calls(cloud *acctest.Cloud, command string) (count int) {
	for _, call := range cloud.Calls() {
		if call.Command == command {
			count++
		}
	}
	return count
}

// sent returns a parameter of each call of a command.
func sent(cloud *acctest.Cloud, command, param string) (values []string) {
	for _, call := range cloud.Calls() {
		if call.Command == command {
			values = append(values, call.Params.Get(param))
		}
	}
	return values
}

func quoted(text string) string { return strconv.Quote(text) }

// created is a step that applies a configuration and checks the server.
func created(config string, check func()) resource.TestStep {
	return resource.TestStep{Config: config, Check: acctest.Then(check)}
}

// edited is a step that must update the instance in place, with so many stops.
func edited(cloud *acctest.Cloud, config string, stops int, check func()) resource.TestStep {
	return mended(cloud, func() {}, config, stops, check)
}

// mended is edited after a change made elsewhere.
func mended(cloud *acctest.Cloud, drift func(), config string, stops int, check func()) resource.TestStep {
	return resource.TestStep{
		PreConfig: func() {
			drift()
			cloud.ResetCalls()
		},
		Config:           config,
		ConfigPlanChecks: acctest.InPlace(web),
		Check: acctest.Then(func() {
			acctest.Equal(cloud, "stops", calls(cloud, "stopVirtualMachine"), stops)
			check()
		}),
	}
}

func replaced(config string, check func()) resource.TestStep {
	return resource.TestStep{Config: config, ConfigPlanChecks: acctest.Plans(plancheck.ResourceActionReplace, web), Check: acctest.Then(check)}
}

// whileStopped changes a running instance elsewhere, in a way that needs it stopped.
func whileStopped(cloud *acctest.Cloud, command string, params ...string) func() {
	return func() {
		id := held(cloud).Id
		cloud.Do("stopVirtualMachine", "id", id)
		cloud.Do(command, append(params, "id", id)...)
		cloud.Do("startVirtualMachine", "id", id)
	}
}

// elsewhere runs a command on the instance behind the provider's back.
func elsewhere(cloud *acctest.Cloud, command string, params ...string) func() {
	return func() { cloud.Do(command, append(params, "id", held(cloud).Id)...) }
}
