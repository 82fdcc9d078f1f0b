// Command terraform-provider-cloudstack is the plugin that Terraform and OpenTofu start.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"terraform-provider-cloudstack/internal/provider"
)

const address = "registry.terraform.io/cloudstack/cloudstack"

// version is set by the linker in releases.
var version = "dev"

func main() {
	attach := flag.Bool("debug", false, "serve for a debugger, and print how to attach the CLI")
	showVersion := flag.Bool("version", false, "print the version")
	flag.Parse()
	if *showVersion {
		fmt.Println(version)
		return
	}

	logged := logIsWanted()
	tune(logged)
	var serving []provider.Option
	if !logged {
		serving = append(serving, provider.Unlogged)
	}
	server, err := provider.NewServer(context.Background(), version, os.Getenv, serving...)
	if err != nil {
		log.Fatal(err)
	}
	var options []tf6server.ServeOpt
	if *attach {
		options = append(options, tf6server.WithManagedDebug())
	}
	if err := tf6server.Serve(address, func() tfprotov6.ProviderServer { return server }, options...); err != nil {
		log.Fatal(err)
	}
}
