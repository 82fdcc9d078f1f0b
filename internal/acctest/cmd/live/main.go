// Command live looks after the cloud in CLOUDSTACK_API_URL for the acceptance tests.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"time"

	"terraform-provider-cloudstack/internal/acctest/live"
)

const usage = `usage: live [-timeout 30m] wait|keys|prepare|sweep
  wait     until the API answers
  keys     log in as the administrator of a new server, and print the export lines of its keys
  prepare  give a disposable server the settings and the inventory that the tests need
  sweep    delete what the tests left in the account and the project`

// The login that every new server has.
const user, password = "admin", "password"

func main() {
	flag.Usage = func() { fmt.Fprintln(os.Stderr, usage) }
	timeout := flag.Duration("timeout", 30*time.Minute, "")
	flag.Parse()
	if err := run(flag.Args(), *timeout); err != nil {
		fmt.Fprintln(os.Stderr, "live:", err)
		os.Exit(1)
	}
}

func run(args []string, timeout time.Duration) error {
	if len(args) != 1 {
		return errors.New(usage)
	}
	url, inventory := os.Getenv("CLOUDSTACK_API_URL"), live.InventoryIn(os.Getenv)
	if url == "" {
		return errors.New("CLOUDSTACK_API_URL must be set")
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	switch args[0] {
	case "wait":
		return live.AwaitAPI(ctx, url)
	case "keys":
		keys, err := live.FetchKeys(ctx, url, user, password)
		if err == nil {
			_, err = fmt.Printf("export CLOUDSTACK_API_KEY=%s\nexport CLOUDSTACK_SECRET_KEY=%s\n", keys.APIKey, keys.SecretKey)
		}
		return err
	case "prepare", "sweep":
		client, err := live.Connect(os.Getenv)
		if err != nil {
			return err
		}
		if args[0] == "prepare" {
			return client.Prepare(ctx, inventory)
		}
		return client.Sweep(ctx, inventory.Project, os.Stdout)
	}
	return errors.New(usage)
}
