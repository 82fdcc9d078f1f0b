// Package functions holds the provider-defined functions.
package functions

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"

	"terraform-provider-cloudstack/internal/userdata"
)

// userDataFunction derives a string from user data, read as the user_data argument reads it.
type userDataFunction struct {
	name, summary, description string
	derive                     func(userdata.Content) string
}

// NewUserDataHash returns the user_data_hash function.
func NewUserDataHash() function.Function {
	return userDataFunction{
		name:    "user_data_hash",
		summary: "The hash of user data",
		description: "Returns the SHA-1 of the decoded content, which equals `user_data_hash` of a `cloudstack_instance`" +
			" with this `user_data`. Plain text and its base64 give the same hash.",
		derive: userdata.Content.Hash,
	}
}

// NewUserDataEncode returns the user_data_encode function.
func NewUserDataEncode() function.Function {
	return userDataFunction{
		name:    "user_data_encode",
		summary: "User data as the API takes it",
		description: "Returns the base64 that the provider would send for this `user_data`. Content that is base64 already" +
			" is not encoded twice.",
		derive: userdata.Content.Base64,
	}
}

func (f userDataFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = f.name
}

func (f userDataFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary:             f.summary,
		MarkdownDescription: f.description,
		Parameters: []function.Parameter{
			function.StringParameter{Name: "content", MarkdownDescription: "Plain text, or the base64 of text in any encoding or of gzip data."},
		},
		Return: function.StringReturn{},
	}
}

func (f userDataFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var value string
	if resp.Error = req.Arguments.Get(ctx, &value); resp.Error != nil {
		return
	}
	content := userdata.Parse(value)
	if err := content.CheckSize(); err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	resp.Error = resp.Result.Set(ctx, f.derive(content))
}
