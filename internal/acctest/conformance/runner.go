package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"terraform-provider-cloudstack/internal/acctest/simulator"
)

type result struct {
	check
	output string
	err    error
}

// runAll runs the tests side by side, since they mostly sleep, and prints a line as each ends.
func (w workspace) runAll(ctx context.Context, o options, tests []string) []result {
	var results []result
	for _, how := range o.ways {
		for _, test := range tests {
			results = append(results, result{check: check{how, test}})
		}
	}
	var group errgroup.Group
	group.SetLimit(o.parallel)
	for i := range results {
		group.Go(func() error {
			r, started := &results[i], time.Now()
			if r.output, r.err = w.runOne(ctx, r.check); ctx.Err() == nil {
				fmt.Printf("%-6s %-6s %s (%.0fs)\n", r.verdict(), r.way, r.test, time.Since(started).Seconds())
			}
			return nil
		})
	}
	_ = group.Wait() // Each error is in its result.
	return results
}

// runOne gives a test a process and a simulator of its own.
func (w workspace) runOne(ctx context.Context, c check) (string, error) {
	scratch, err := os.MkdirTemp(w.dir, "")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	server, err := simulator.Start(simulator.Options{})
	if err != nil {
		return "", err
	}
	defer server.Close()

	cli, keys := w.cli, server.Keys(simulator.Admin)
	if c.way == ours {
		cli = w.path("wrapper")
	}
	command := exec.CommandContext(ctx, w.path("legacy.test"), "-test.run", pattern(c.test), "-test.v", "-test.timeout", "10m")
	command.Dir, command.WaitDelay = scratch, 5*time.Second
	command.Env = slices.Concat(w.env, []string{
		"TF_ACC_TERRAFORM_PATH=" + cli, "TF_ACC_TEMP_DIR=" + scratch, "CONFORMANCE_SCRATCH=" + scratch,
		"CLOUDSTACK_API_URL=" + server.URL(), "CLOUDSTACK_API_KEY=" + keys.APIKey, "CLOUDSTACK_SECRET_KEY=" + keys.SecretKey,
	})
	printed, err := command.CombinedOutput()
	output := string(printed)
	if err != nil {
		return output, err
	}
	if !strings.Contains(output, "--- PASS: "+c.test+" ") {
		return output, errors.New("the test was skipped")
	}
	if _, err := os.Stat(filepath.Join(scratch, startedMarker)); (err == nil) != (c.way == ours) {
		return output, errors.New("the test ran against the wrong provider")
	}
	return output, nil
}
