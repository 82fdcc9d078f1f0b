package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	// meterVariable makes this program stand in for the provider that it names, to record its use of CPU and memory.
	meterVariable = "BENCH_METERED_PROVIDER"
	usageFile     = "usage"
)

func meter(binary string) {
	provider := exec.CommandContext(context.Background(), binary)
	provider.Stdin, provider.Stdout, provider.Stderr = os.Stdin, os.Stdout, os.Stderr
	check(provider.Run())
	usage, _ := provider.ProcessState.SysUsage().(*syscall.Rusage)
	peak := usage.Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	file, err := os.OpenFile(usageFile, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	check(err)
	_, err = fmt.Fprintln(file, int64(provider.ProcessState.UserTime()+provider.ProcessState.SystemTime()), peak)
	check(err)
	check(file.Close())
}

// workspace is a directory in which the CLI runs one provider against one cloud.
type workspace struct {
	*bench
	cloud       *cloud
	dir, binary string
}

func (b *bench) workspace(c *cloud, binary, config string) *workspace {
	dir, err := os.MkdirTemp(b.scratch, "")
	check(err)
	self, err := os.Executable()
	check(err)
	check(os.Symlink(self, filepath.Join(dir, "terraform-provider-cloudstack")))
	w := &workspace{b, c, dir, binary}
	w.write("cli.tfrc", fmt.Sprintf("provider_installation {\n dev_overrides { \"cloudstack/cloudstack\" = %q }\n}\n", dir))
	w.write("versions.tf", "terraform {\n required_providers {\n cloudstack = { source = \"cloudstack/cloudstack\" }\n }\n}\n")
	w.write("main.tf", config)
	return w
}

func (w *workspace) write(name, content string) {
	check(os.WriteFile(filepath.Join(w.dir, name), []byte(content), 0o600))
}

func (w *workspace) read(name string) string {
	content, err := os.ReadFile(filepath.Join(w.dir, name))
	check(err)
	return string(content)
}

type measurement struct {
	seconds, calls, cpuSeconds, megabytes, fetchedKB float64
	commands                                         map[string]int
	// unfiltered counts listings of instances that name none.
	unfiltered float64
}

// run runs a CLI command that must succeed.
func (w *workspace) run(args ...string) (m measurement) {
	binary, err := filepath.Abs(w.binary)
	check(err)
	keys := w.cloud.keys
	cli := exec.CommandContext(context.Background(), w.cli, append(args, "-no-color", "-input=false")...)
	cli.Dir = w.dir
	cli.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + w.dir, "CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE=" + filepath.Join(w.dir, "cli.tfrc"), meterVariable + "=" + binary,
		"CLOUDSTACK_API_URL=" + w.cloud.URL(), "CLOUDSTACK_API_KEY=" + keys.APIKey, "CLOUDSTACK_SECRET_KEY=" + keys.SecretKey,
	}
	w.write(usageFile, "")
	w.cloud.ResetCalls()
	// The set-up's garbage must not be collected on the measured time.
	runtime.GC()
	started := time.Now()
	if output, err := cli.CombinedOutput(); err != nil {
		log.Fatalf("%v with %s: %v\n%s", args, w.binary, err, output[max(len(output)-4000, 0):])
	}
	m.seconds = time.Since(started).Seconds()
	m.fetchedKB = float64(w.cloud.ReplyBytes()) / 1e3
	m.commands = map[string]int{}
	for _, call := range w.cloud.Calls() {
		m.commands[call.Command]++
		if m.calls++; call.Command == "listVirtualMachines" && !call.Params.Has("id") && !call.Params.Has("ids") {
			m.unfiltered++
		}
	}
	// The CLI starts the provider several times.
	for line := range strings.Lines(w.read(usageFile)) {
		var cpu time.Duration
		var peak float64
		_, err := fmt.Sscan(line, &cpu, &peak)
		check(err)
		m.cpuSeconds, m.megabytes = m.cpuSeconds+cpu.Seconds(), max(m.megabytes, peak/1e6)
	}
	return m
}

// measure is run, with the figures printed.
func (w *workspace) measure(work string, args ...string) measurement {
	return w.print(work, w.run(args...))
}

// median is measure for a short command that changes nothing, which can be run three times.
func (w *workspace) median(work string, args ...string) measurement {
	return w.medianOf(work, []measurement{w.run(args...), w.run(args...), w.run(args...)})
}

func (w *workspace) medianOf(work string, runs []measurement) measurement {
	slices.SortFunc(runs, func(a, b measurement) int { return cmp.Compare(a.seconds, b.seconds) })
	return w.print(work, runs[len(runs)/2])
}

func (w *workspace) print(work string, m measurement) measurement {
	name := map[string]string{w.baseline: "base", w.legacy: "0.6.0", w.ours: "ours"}[w.binary]
	fmt.Printf("%-44s %-7s %7.1f s %7.0f %7.1f s %6.0f MB %7.0f KB\n", work, name, m.seconds, m.calls, m.cpuSeconds, m.megabytes, m.fetchedKB)
	if w.verbose {
		fmt.Println("   ", m.commands)
	}
	return m
}
