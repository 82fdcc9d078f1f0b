package acctest

import (
	"context"
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/legacy"
	"terraform-provider-cloudstack/internal/provider"
)

// Cloud is the CloudStack that one test runs against.
type Cloud struct {
	// Server is nil against a live cloud.
	*simulator.Server
	// Front logs the provider's calls and injects faults, before the simulator or a live cloud.
	*simulator.Front
	// Env is the provider's environment.
	Env map[string]string

	t       *testing.T
	role    simulator.Role
	state   *terraform.State
	listers map[string]lister
	// remote calls a live cloud in the current role.
	remote *live.Client
	// lodging holds the test's own accounts there. It is nil if the test acts as the environment's caller.
	lodging *lodging
	// reattach is set by ServeInProcess.
	reattach string
}

// New returns a cloud with a root administrator as the caller. The test runs in parallel with others.
//
// In live mode it is the cloud in the environment, which must be disposable. Each role then has a new
// account, which is deleted with all that it owns when the test ends. Such a test must keep to what
// those accounts own; any other needs Alone. It is skipped if the server does not fit the options.
func New(t *testing.T, options simulator.Options) *Cloud {
	t.Helper()
	if Live() {
		return disposable(t, options, false)
	}
	return simulated(t, options)
}

// Alone is New for a test that needs the project, the stock accounts' names, or what the whole cloud
// shares. On a live cloud it runs by itself. Afterwards its workspaces are destroyed, the settings that
// it changed through Do are put back, and new offerings, domains, accounts, projects and roles are deleted.
func Alone(t *testing.T, options simulator.Options) *Cloud {
	t.Helper()
	if Live() {
		return disposable(t, options, true)
	}
	return simulated(t, options)
}

// Administered is Alone, with a workspace that is served in process.
func Administered(t *testing.T, options simulator.Options) (*Cloud, *Workspace) {
	t.Helper()
	cloud := Alone(t, options)
	cloud.ServeInProcess()
	return cloud, cloud.Workspace()
}

// SimulatorOnly skips a test on a live cloud. The reason says what only the simulator can show.
func SimulatorOnly(t *testing.T, reason string) {
	t.Helper()
	if Live() {
		t.Skip("needs the simulator: " + reason)
	}
}

func simulated(t *testing.T, options simulator.Options) *Cloud {
	t.Helper()
	t.Parallel()
	return Simulator(t, options)
}

// Simulator returns a new simulated cloud. Unlike New, it may be called more than once in a test.
func Simulator(t *testing.T, options simulator.Options) *Cloud {
	t.Helper()
	server, err := simulator.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	cloud := &Cloud{Server: server, Front: server.Front, t: t, Env: map[string]string{"CLOUDSTACK_API_URL": server.URL()}}
	return cloud.As(simulator.Admin)
}

// As makes the provider, and Do, act in a stock role.
func (c *Cloud) As(role simulator.Role) *Cloud {
	c.t.Helper()
	keys := c.Keys(role)
	c.role, c.Env["CLOUDSTACK_API_KEY"], c.Env["CLOUDSTACK_SECRET_KEY"] = role, keys.APIKey, keys.SecretKey
	if c.lodging != nil {
		c.remote = c.lodging.account(role).Client
	}
	return c
}

type factories = map[string]func() (tfprotov6.ProviderServer, error)

// Test runs the steps. Afterwards it destroys what they made, and checks that the server holds none of it.
func (c *Cloud) Test(steps ...resource.TestStep) {
	c.t.Helper()
	ours := factories{"cloudstack": func() (tfprotov6.ProviderServer, error) {
		return provider.NewServer(context.Background(), "test", func(name string) string { return c.Env[name] })
	}}
	for i := range steps {
		if steps[i].ProtoV6ProviderFactories == nil {
			steps[i].ProtoV6ProviderFactories = ours
		}
		check := steps[i].Check
		if steps[i].ImportState || steps[i].Query {
			continue
		}
		steps[i].Check = func(state *terraform.State) error {
			if c.state = state; check == nil {
				return nil
			}
			return check(state)
		}
	}
	resource.UnitTest(c.t, resource.TestCase{Steps: steps, CheckDestroy: c.destroyed})
}

// Legacy is a step that applies a configuration with the 0.6.0 provider.
func (c *Cloud) Legacy(config string) resource.TestStep {
	return resource.TestStep{
		ProtoV6ProviderFactories: factories{"cloudstack": func() (tfprotov6.ProviderServer, error) { return legacy.Unmodified(context.Background()) }},
		Config: fmt.Sprintf("provider \"cloudstack\" {\n api_url = %q\n api_key = %q\n secret_key = %q\n}\n%s",
			c.Env["CLOUDSTACK_API_URL"], c.Env["CLOUDSTACK_API_KEY"], c.Env["CLOUDSTACK_SECRET_KEY"], config),
	}
}

// Attribute returns a value from the state after the latest apply, such as Attribute("cloudstack_disk.a", "size").
func (c *Cloud) Attribute(address, name string) string {
	c.t.Helper()
	found := c.state.RootModule().Resources[address]
	if found == nil {
		c.t.Fatalf("%s is not in state", address)
	}
	return found.Primary.Attributes[name]
}

// ID returns a resource's ID from the state after the latest apply.
func (c *Cloud) ID(address string) string {
	c.t.Helper()
	return c.Attribute(address, "id")
}
