package datasources

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service/api"
)

// imageFilter is the argument that says whose templates or ISOs are searched.
func imageFilter(argument, images string) map[string]schema.Attribute {
	filters := stringvalidator.OneOf("featured", "self", "selfexecutable", "shared", "sharedexecutable", "executable", "community", "all")
	return map[string]schema.Attribute{argument: schema.StringAttribute{
		MarkdownDescription: "Which " + images + " to search: `self` (your own), `selfexecutable` (those of them that are ready), `featured`," +
			" `sharedexecutable` (granted to you), `community` (public but not featured), `executable` (your own and all public ones)" +
			" or, for administrators, `all`. Defaults to your own that are ready and the featured ones, since any tenant may publish" +
			" or grant an image of the same name. An `id` finds any that you can use.",
		Optional: true, Validators: []validator.String{filters},
	}}
}

func imagesSearched(argument string) func(lookup.Query) string {
	return func(q lookup.Query) string {
		if filter := q.Given(argument); filter != "" {
			return fmt.Sprintf("with %s = %q", argument, filter)
		}
		return "for your own and featured images; `" + argument + "` chooses others"
	}
}

type imageSearch func(ctx context.Context, s api.Search, filter string) ([]*template, error)

func searchImages(ctx context.Context, search imageSearch, s api.Search, filter string) (found []*template, err error) {
	filters := []string{"selfexecutable", "featured"}
	if filter != "" {
		filters = []string{filter}
	} else if s.ID != "" {
		filters = []string{"executable", "sharedexecutable"}
	}
	for _, filter := range filters {
		more, err := search(ctx, s, filter)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	return found, nil
}
