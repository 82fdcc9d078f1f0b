package main

import (
	"cmp"
	"encoding/json"
	"fmt"

	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// printInventory lists what a configuration can name, by the argument that takes it.
func printInventory(server *simulator.Server) error {
	for _, kind := range []struct {
		argument, command, key string
		params                 []string
	}{
		{"zone", "listZones", "zone", nil},
		{"project", "listProjects", "project", []string{"listall", "true"}},
		{"template", "listTemplates", "template", []string{"templatefilter", "executable", "showunique", "true"}},
		{"service_offering", "listServiceOfferings", "serviceoffering", nil},
		{"disk_offering", "listDiskOfferings", "diskoffering", nil},
		{"network_offering", "listNetworkOfferings", "networkoffering", nil},
		{"vpc_offering", "listVPCOfferings", "vpcoffering", nil},
	} {
		reply, err := server.Do(simulator.Admin, kind.command, kind.params...)
		var listing map[string]json.RawMessage
		var rows []struct{ Name string }
		if err := cmp.Or(err, json.Unmarshal(reply, &listing), json.Unmarshal(listing[kind.key], &rows)); err != nil {
			return fmt.Errorf("%s: %w", kind.command, err)
		}
		fmt.Println(kind.argument + ":")
		for _, row := range rows {
			fmt.Printf("  %q\n", row.Name)
		}
	}
	return nil
}
