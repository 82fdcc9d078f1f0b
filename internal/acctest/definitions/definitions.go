// Package definitions holds a domain's types to what every type must state, and to what the server lets them have.
package definitions

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-cloudstack/internal/acctest/listapis"
	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/legacy"
)

// Feature is something that every type has, if the server allows it.
type Feature string

// The features. Search is the list resource and the data sources for one and for many.
const (
	Search   Feature = "a search"
	Tags     Feature = "tags with default_tags"
	Owner    Feature = "account and domain_id"
	Timeouts Feature = "timeouts with a default"
)

// Exceptions gives, by type, the reason for each feature that it lacks though the server seems to allow it.
type Exceptions map[string]map[Feature]string

// Check holds each type of a domain. Call it from the domain's TestDefinitions.
func Check(t *testing.T, domain lifecycle.Domain, exceptions Exceptions) {
	t.Helper()
	server, err := serverCommands()
	if err != nil {
		t.Fatal(err)
	}
	for _, gap := range gaps(t, server, domain, exceptions) {
		t.Error(gap)
	}
}

func gaps(t *testing.T, server commands, domain lifecycle.Domain, exceptions Exceptions) (all []string) {
	strays := maps.Clone(exceptions)
	for _, kind := range domain.Types {
		facts := kind.Facts()
		delete(strays, facts.Name)
		var described resource.SchemaResponse
		kind.NewResource().Schema(t.Context(), resource.SchemaRequest{}, &described)
		s := described.Schema
		open := facts.Arguments.Open(s, facts.OfTraits)
		for _, gap := range slices.Concat(open, commandGaps(facts, s), habits(facts, s), featureGaps(server, kind, s, exceptions[facts.Name])) {
			all = append(all, facts.Name+": "+gap)
		}
	}
	for name := range strays {
		all = append(all, name+": it has exceptions, and is no type of this domain")
	}
	return slices.Sorted(slices.Values(all))
}

func commandGaps(facts lifecycle.Facts, s schema.Schema) (gaps []string) {
	if len(facts.Commands.Create) == 0 {
		gaps = append(gaps, "it declares no commands")
	}
	for _, argument := range facts.Commands.Arguments() {
		if attribute := s.Attributes[argument]; attribute == nil && s.Blocks[argument] == nil {
			gaps = append(gaps, "it declares a command for "+argument+", which it does not have")
		} else if attribute != nil && attribute.IsWriteOnly() {
			gaps = append(gaps, "it declares a command for "+argument+", which no plan holds")
		}
	}
	return gaps
}

// habits finds the attributes of package sdkv2 on a type that SDKv2 never wrote.
func habits(facts lifecycle.Facts, s schema.Schema) (gaps []string) {
	for name, attribute := range s.Attributes {
		if modify.KeepsEmpty(attribute) && !legacy.HasResource(kit.ProviderName+"_"+facts.Name) {
			gaps = append(gaps, name+" is computed for the sake of 0.6.0's state, which has no such type")
		}
	}
	return gaps
}

func featureGaps(server commands, kind lifecycle.Type, s schema.Schema, excused map[Feature]string) (gaps []string) {
	declared := kind.Facts().Commands
	has := func(name string) bool {
		return s.Attributes[name] != nil && (s.Attributes[name].IsOptional() || s.Attributes[name].IsRequired())
	}
	for feature, is := range map[Feature]struct{ due, had bool }{
		Search:   {true, kind.NewList() != nil},
		Tags:     {server.anyOf(declared.OfCreate(), command.reportsTags), s.Attributes["tags_all"] != nil},
		Owner:    {server.anyOf(declared.OfCreate(), command.takesOwner), has("domain_id") && (has("account") || has("account_name"))},
		Timeouts: {server.anyOf(declared.All(), func(c command) bool { return c.IsAsync }), hasDefaultTimeouts(s)},
	} {
		switch lacks := is.due && !is.had; {
		case lacks && excused[feature] == "":
			gaps = append(gaps, "it lacks "+string(feature))
		case !lacks && excused[feature] != "":
			gaps = append(gaps, "it needs no exception from "+string(feature))
		}
	}
	return gaps
}

func hasDefaultTimeouts(s schema.Schema) bool {
	block, has := s.Blocks["timeouts"].(schema.SingleNestedBlock)
	return has && block.Attributes["create"] != nil && strings.Contains(block.Attributes["create"].GetDescription(), "Defaults to")
}

type command struct {
	Name             string
	IsAsync          bool
	Params, Response []field
}

type field struct{ Name, Type string }

func (c command) takes(name string) bool {
	return slices.ContainsFunc(c.Params, func(f field) bool { return f.Name == name })
}

func (c command) takesOwner() bool {
	return !strings.HasPrefix(c.Name, "list") && c.takes("account") && c.takes("domainid")
}

// reportsTags tells resource tags from the storage tags of an offering or a pool, which are one string.
func (c command) reportsTags() bool {
	return slices.ContainsFunc(c.Response, func(f field) bool { return f.Name == "tags" && f.Type != "string" })
}

type commands []command

func (all commands) anyOf(names []string, holds func(command) bool) bool {
	return slices.ContainsFunc(all, func(c command) bool { return slices.Contains(names, c.Name) && holds(c) })
}

var serverCommands = sync.OnceValues(func() (commands, error) { return listapis.Read[command]("") })
