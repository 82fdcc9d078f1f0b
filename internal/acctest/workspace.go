package acctest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/legacy"
)

const workspaceHeader = `
terraform {
  required_providers {
    cloudstack = { source = "cloudstack/cloudstack" }
  }
}
`

// Workspace runs single CLI commands against a provider process, for what test
// steps cannot express: signals, warnings, logs, edited state, and long series of applies.
type Workspace struct {
	Dir string
	// Env is added to the CLI's environment.
	Env []string

	cloud *Cloud
	t     *testing.T
	serve string
	// ownProcess keeps the workspace from a provider that is served in process.
	ownProcess bool
}

// Workspace returns an empty working directory, which needs no init.
func (c *Cloud) Workspace() *Workspace {
	c.t.Helper()
	self, err := os.Executable()
	if err != nil {
		c.t.Fatal(err)
	}
	return c.WorkspaceServedBy(self)
}

// WorkspaceServedBy is Workspace with another build of the provider.
func (c *Cloud) WorkspaceServedBy(binary string) *Workspace {
	c.t.Helper()
	w := &Workspace{Dir: c.t.TempDir(), cloud: c, t: c.t, serve: "ours"}
	plugins := c.t.TempDir()
	w.check(os.Symlink(binary, filepath.Join(plugins, "terraform-provider-cloudstack")))
	settings := filepath.Join(plugins, "cli.tfrc")
	w.check(os.WriteFile(settings, fmt.Appendf(nil, "provider_installation {\n dev_overrides { \"cloudstack/cloudstack\" = %q }\n}\n", plugins), 0o600))
	w.Env = []string{"TF_CLI_CONFIG_FILE=" + settings, "TF_IN_AUTOMATION=1", "TF_INPUT=0", "TF_DISABLE_PLUGIN_TLS=1"}
	if c.lodging != nil && c.lodging.alone {
		c.t.Cleanup(w.tidy)
	}
	return w
}

// tidy destroys what a test left in state, since not all of it goes with the test's accounts.
func (w *Workspace) tidy() {
	if state, err := os.ReadFile(filepath.Join(w.Dir, "terraform.tfstate")); err != nil || !strings.Contains(string(state), `"managed"`) {
		return
	}
	w.cloud.ClearFaults()
	// The configuration may be one that is refused.
	w.Configure("")
	if output, err := w.command(context.Background(), "destroy", "-auto-approve").CombinedOutput(); err != nil {
		w.t.Logf("the workspace was not destroyed whole:\n%s", output)
	}
}

// Legacy returns the same directory, served by the 0.6.0 provider.
func (w *Workspace) Legacy() *Workspace {
	released := *w
	released.serve, released.ownProcess = legacyName, true
	return &released
}

// SentBack returns the same directory, with these types served by 0.6.0's code within this provider.
func (w *Workspace) SentBack(types ...string) *Workspace {
	switched := *w
	switched.Env, switched.ownProcess = append(slices.Clone(w.Env), legacy.Variable+"="+strings.Join(types, ",")), true
	return &switched
}

func (w *Workspace) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// Configure replaces the configuration.
func (w *Workspace) Configure(config string) *Workspace {
	w.t.Helper()
	w.Write("main.tf", workspaceHeader+config)
	return w
}

// Write replaces a file in the directory.
func (w *Workspace) Write(name, content string) {
	w.t.Helper()
	w.check(os.WriteFile(filepath.Join(w.Dir, name), []byte(content), 0o600))
}

// Read returns a file in the directory.
func (w *Workspace) Read(name string) string {
	w.t.Helper()
	content, err := os.ReadFile(filepath.Join(w.Dir, name))
	w.check(err)
	return string(content)
}

// Command prepares a CLI command.
func (w *Workspace) Command(command string, args ...string) *exec.Cmd {
	return w.command(w.t.Context(), command, args...)
}

func (w *Workspace) command(ctx context.Context, command string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, os.Getenv(cliVariable), append([]string{command}, args...)...)
	cmd.Dir = w.Dir
	cmd.Env = append(os.Environ(), serveVariable+"="+w.serve, "TF_CLI_ARGS_"+command+"=-no-color")
	for name, value := range w.cloud.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	if w.cloud.reattach != "" && !w.ownProcess {
		cmd.Env = append(cmd.Env, "TF_REATTACH_PROVIDERS="+w.cloud.reattach)
	}
	cmd.Env = append(cmd.Env, w.Env...)
	return cmd
}

// Try runs a command and returns all that it printed.
func (w *Workspace) Try(command string, args ...string) (output string, succeeded bool) {
	w.t.Helper()
	printed, err := w.Command(command, args...).CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		w.check(err)
	}
	for _, bug := range []string{"panic:", "Provider produced", "Provider returned invalid", "Plugin did not respond"} {
		if strings.Contains(string(printed), bug) {
			w.t.Fatalf("%s exposed a bug in the provider:\n%s", command, printed)
		}
	}
	return string(printed), err == nil
}

// Run is Try for a command that must succeed.
func (w *Workspace) Run(command string, args ...string) string {
	w.t.Helper()
	output, succeeded := w.Try(command, args...)
	if !succeeded {
		w.t.Fatalf("%s %v failed:\n%s", command, args, output)
	}
	return output
}

// Fails is Try for a command that must fail with each of the messages.
func (w *Workspace) Fails(command string, messages ...string) string {
	w.t.Helper()
	var args []string
	if command == "apply" || command == "destroy" {
		args = []string{"-auto-approve"}
	}
	output, succeeded := w.Try(command, args...)
	if succeeded {
		w.t.Fatalf("%s succeeded, want %q:\n%s", command, messages, output)
	}
	for _, message := range messages {
		if !Saying(message).MatchString(output) {
			w.t.Errorf("%s did not say %q:\n%s", command, message, output)
		}
	}
	return output
}

// Apply applies the configuration.
func (w *Workspace) Apply(args ...string) string {
	w.t.Helper()
	return w.Run("apply", append(args, "-auto-approve")...)
}

// Applies is Apply, and expects a summary such as "1 added, 0 changed, 0 destroyed".
func (w *Workspace) Applies(summary string) {
	w.t.Helper()
	if output := w.Apply(); !strings.Contains(output, "Resources: "+summary) {
		w.t.Fatalf("apply did not report %s:\n%s", summary, output)
	}
}

// Destroy destroys all that is in state.
func (w *Workspace) Destroy() string {
	w.t.Helper()
	return w.Run("destroy", "-auto-approve")
}

// PlansEmpty fails the test unless the plan is empty.
func (w *Workspace) PlansEmpty(args ...string) {
	w.t.Helper()
	w.Run("plan", append(args, "-detailed-exitcode")...)
}
