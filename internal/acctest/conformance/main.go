// Command conformance runs the 0.6.0 provider's acceptance tests, which Apache runs against a real
// CloudStack, in two ways. As they are, they check the simulator. Aimed at this provider's binary,
// they check that it is a drop-in replacement.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"syscall"
)

// way is one of the two ways to run the tests.
type way string

const (
	legacy way = "legacy"
	ours   way = "ours"
)

type options struct {
	provider, cli string
	run           *regexp.Regexp
	ways          []way
	parallel      int
}

func main() {
	do := run
	if len(os.Args) == 2 && os.Args[1] == randomArgument {
		do = serveRandom
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := do(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "conformance:", err)
		os.Exit(1)
	}
}

func parseFlags() (options, error) {
	o := options{ways: []way{legacy, ours}}
	flag.StringVar(&o.provider, "provider", "", "the `path` of this provider's binary")
	flag.StringVar(&o.cli, "cli", "terraform", "the `path` of terraform or tofu")
	flag.IntVar(&o.parallel, "parallel", 3*runtime.NumCPU(), "how many tests run at once")
	filter := flag.String("run", "", "run only the tests that match this `regexp`")
	only := flag.String("only", "", "run one `way` only: legacy or ours")
	flag.Parse()

	switch way(*only) {
	case "":
	case legacy, ours:
		o.ways = []way{way(*only)}
	default:
		return o, fmt.Errorf("-only must be legacy or ours, not %q", *only)
	}
	if o.provider == "" && way(*only) != legacy {
		return o, errors.New("-provider is required, except with -only legacy")
	}
	if o.parallel < 1 {
		return o, errors.New("-parallel must be at least 1")
	}
	var err error
	o.run, err = regexp.Compile(*filter)
	return o, err
}

func run(ctx context.Context) error {
	o, err := parseFlags()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "conformance")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	space, err := prepare(ctx, dir, o)
	if err != nil {
		return err
	}
	tests, err := space.listTests(ctx, o.run)
	if err != nil {
		return err
	}
	results := space.runAll(ctx, o, tests)
	if err := ctx.Err(); err != nil {
		return err
	}
	if !report(os.Stdout, o.ways, results) {
		return errors.New("some results are not the expected ones")
	}
	return nil
}
