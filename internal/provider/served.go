package provider

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/datasources"
	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/legacy"
)

// nativeTypes are the types that the Framework serves: all but those sent back to 0.6.0's code.
type nativeTypes struct {
	resources   map[string]func() resource.Resource
	ungenerated map[string][]string
	commands    map[string]kit.Commands
	dataSources map[string]func() datasource.DataSource
	lists       []func() list.ListResource
}

func nativeTypesWithout(sentBack legacy.Choice) nativeTypes {
	native := nativeTypes{
		resources: map[string]func() resource.Resource{}, commands: map[string]kit.Commands{},
		ungenerated: map[string][]string{}, dataSources: map[string]func() datasource.DataSource{},
	}
	var resources []lifecycle.Type
	for _, domain := range Domains {
		resources = append(resources, domain.Types...)
		for _, kind := range domain.Types {
			facts := kind.Facts()
			if name := kit.ProviderName + "_" + facts.Name; !slices.Contains(sentBack.Resources, name) {
				native.resources[name], native.commands[name], native.ungenerated[name] = kind.NewResource, facts.Commands, facts.Ungenerated
				if kind.NewList() != nil {
					native.lists = append(native.lists, kind.NewList)
				}
			}
		}
	}
	for name, construct := range datasources.All(resources) {
		if name = kit.ProviderName + "_" + name; !slices.Contains(sentBack.DataSources, name) {
			native.dataSources[name] = construct
		}
	}
	return native
}

// NativeResources names the resources that are written on the Framework here.
func NativeResources() []string {
	return slices.Sorted(maps.Keys(nativeTypesWithout(legacy.Choice{}).resources))
}

// NativeDataSources names the data sources that are written on the Framework here.
func NativeDataSources() []string {
	return slices.Sorted(maps.Keys(nativeTypesWithout(legacy.Choice{}).dataSources))
}
