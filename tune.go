package main

import (
	"log"
	"os"
	"slices"
	"strings"
)

// heapFloor is how much garbage a small heap may gather between collections.
const heapFloor = 16 << 20

// ballast counts as live heap, and takes no memory since it is never touched. The Framework makes
// much short-lived garbage, which a small heap would collect all the time. A memory limit with
// a high GOGC does the same, until a fleet outgrows the limit and collection never stops.
var ballast []byte //nolint:unused // It only has to be reachable.

// tune sets defaults that matter on large fleets. The environment overrides each.
func tune(logged bool) {
	// Unless told otherwise, the SDKs format every trace line, for the CLI to parse and discard.
	if !logged {
		if err := os.Setenv("TF_LOG_SDK", "off"); err != nil {
			log.Fatal(err)
		}
	}
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, heapFloor)
	}
}

// logIsWanted reports whether the environment has any of the variables that turn a log on.
func logIsWanted() bool {
	return slices.ContainsFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "TF_LOG") })
}
