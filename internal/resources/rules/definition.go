package rules

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/traits"
)

// Each wait is for the job of one rule, so the provider's general default is enough.
var defaultTimeouts traits.Timeouts

// ruleList is a listResource, whatever its blocks.
type ruleList interface {
	resource.ResourceWithConfigure
	facts() lifecycle.Facts
	ListResourceConfigSchema(context.Context, list.ListResourceSchemaRequest, *list.ListResourceSchemaResponse)
	List(context.Context, list.ListRequest, *list.ListResultsStream)
}

func define[R ruleList](construct func() R) lifecycle.Type {
	return lifecycle.OwnLifeCycle{
		Stated:   construct().facts(),
		Resource: func() resource.Resource { return construct() },
		List:     func() list.ListResource { return construct() },
	}
}

func (r *listResource[B]) facts() lifecycle.Facts {
	return lifecycle.Facts{
		Name: r.Name, Since: r.since, Arguments: r.arguments(), OfTraits: []string{"tags", "timeouts"},
		// What else a list sends depends on its rules, so its plan requires those commands itself.
		Commands: kit.Commands{Create: []string{r.listCommand}},
	}
}

func (l layout) arguments() args.Table {
	table := args.Table{
		l.parent:    {Edit: args.Replaces},
		l.blockName: {Edit: args.InPlace},
		"project":   {Edit: args.Decided, Omitted: args.ServerChooses},
	}
	if l.hasManaged {
		table["managed"] = args.Facts{Edit: args.Local}
	}
	if l.pace != "" {
		table["parallelism"] = args.Facts{Edit: args.Local}
	}
	return table
}
