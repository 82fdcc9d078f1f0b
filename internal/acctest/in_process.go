package acctest

import (
	"context"
	"fmt"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"terraform-provider-cloudstack/internal/provider"
)

// ServeInProcess has the cloud's workspaces attach to one provider inside the test, as the steps of
// Test do. That saves the CLI several starts of a provider in each run. Such a provider
// sees Cloud.Env but not Workspace.Env, and neither logs to the CLI nor gets its signals.
//
// If types are named, the CLI learns of no others, which spares each run the decoding of their schemas.
func (c *Cloud) ServeInProcess(types ...string) {
	c.t.Helper()
	ctx, stop := context.WithCancel(context.Background())
	c.t.Cleanup(stop)
	server, err := provider.NewServer(ctx, "test", func(name string) string { return c.Env[name] })
	if err != nil {
		c.t.Fatal(err)
	}
	if len(types) > 0 {
		server = narrowed{server, types}
	}
	listening, failed := make(chan *plugin.ReattachConfig, 1), make(chan error, 1)
	go func() {
		failed <- tf6server.Serve(Registry()+"/cloudstack/cloudstack", func() tfprotov6.ProviderServer { return server },
			tf6server.WithDebug(ctx, listening, make(chan struct{})), tf6server.WithGoPluginLogger(hclog.NewNullLogger()),
			tf6server.WithLoggingSink(c.t), tf6server.WithoutLogStderrOverride())
	}()
	select {
	case err := <-failed:
		c.t.Fatalf("the provider does not serve: %v", err)
	case at := <-listening:
		c.reattach = fmt.Sprintf(`{%q: {"Protocol": %q, "ProtocolVersion": %d, "Pid": %d, "Test": true, "Addr": {"Network": %q, "String": %q}}}`,
			Registry()+"/cloudstack/cloudstack", at.Protocol, at.ProtocolVersion, at.Pid, at.Addr.Network(), at.Addr.String())
	}
}
