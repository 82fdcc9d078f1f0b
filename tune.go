package main

import (
	"log"
	"os"
	"runtime/debug"
	"slices"
	"strings"
)

const (
	gcPercent   = 400
	memoryLimit = 200 << 20
)

// tune sets defaults that matter on large fleets. The environment overrides each.
func tune() {
	// Unless told otherwise, the SDKs format every trace line, for the CLI to parse and discard.
	if !slices.ContainsFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "TF_LOG") }) {
		if err := os.Setenv("TF_LOG_SDK", "off"); err != nil {
			log.Fatal(err)
		}
	}
	// The Framework makes much short-lived garbage. The limit is soft: near it, collection is more frequent.
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(gcPercent)
		debug.SetMemoryLimit(memoryLimit)
	}
}
