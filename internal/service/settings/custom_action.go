package settings

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// RootAdmins is the type of role that may run every custom action.
const RootAdmins = "Admin"

// CustomAction is an operation on an instance that an extension offers. The SDK's struct cannot hold options that are numbers.
type CustomAction struct {
	ID             string            `json:"id"`
	Name           string            `json:"name"`
	Description    string            `json:"description"`
	ExtensionID    string            `json:"extensionid"`
	Enabled        bool              `json:"enabled"`
	RoleTypes      []string          `json:"allowedroletypes"`
	Timeout        int64             `json:"timeout"`
	SuccessMessage string            `json:"successmessage"`
	ErrorMessage   string            `json:"errormessage"`
	Details        map[string]string `json:"details"`
	Parameters     []ActionParameter `json:"parameters"`
}

// ActionParameter is a value that a custom action asks for.
type ActionParameter struct {
	Name     string   `json:"name"`
	Type     string   `json:"type"`
	Format   string   `json:"validationformat"`
	Options  []Option `json:"valueoptions"`
	Required bool     `json:"required"`
}

// Option is a value that a parameter allows.
type Option string

// UnmarshalJSON takes a text or a number.
func (o *Option) UnmarshalJSON(value []byte) error {
	if value[0] != '"' {
		*o = Option(value)
		return nil
	}
	return json.Unmarshal(value, (*string)(o))
}

var customActions = api.Finder[CustomAction]{
	Kind: "custom action", Unowned: true, List: api.Read(api.SDK.Extension.ListCustomActions, &cloudstack.ListCustomActionsParams{}),
}

// CustomAction reads a custom action, if the caller's type of role may run it.
func (c *Client) CustomAction(ctx context.Context, id string) (*CustomAction, error) {
	return customActions.Find(ctx, c.API, "", id)
}

// describe adds all that a create and an update share. The SDK would send the parameters as pairs of key and value.
func (a *CustomAction) describe(req api.Request) api.Request {
	// An update takes no empty list of roles, and unlike a create does not add the root administrators.
	req = req.With("allowedroletypes", strings.Join(append([]string{RootAdmins}, a.RoleTypes...), ",")).
		With("enabled", strconv.FormatBool(a.Enabled)).With("timeout", strconv.FormatInt(a.Timeout, 10)).
		With("successmessage", a.SuccessMessage).With("errormessage", a.ErrorMessage).
		WithOptional("description", a.Description).WithMap("details", a.Details)
	for i, parameter := range a.Parameters {
		options := make([]string, len(parameter.Options))
		for at, option := range parameter.Options {
			options[at] = string(option)
		}
		for field, value := range map[string]string{
			"name": parameter.Name, "type": parameter.Type, "validationformat": parameter.Format,
			"valueoptions": strings.Join(options, ","), "required": strconv.FormatBool(parameter.Required),
		} {
			req = req.WithOptional(fmt.Sprintf("parameters[%d].%s", i, field), value)
		}
	}
	return req
}

// CreateCustomAction adds a custom action to an extension.
func (c *Client) CreateCustomAction(ctx context.Context, wanted *CustomAction) (*api.Creation[CustomAction], error) {
	req := api.Write(api.SDK.Extension.AddCustomAction, api.SDK.Extension.NewAddCustomActionParams(wanted.ExtensionID, wanted.Name))
	return api.Create(ctx, c.API, wanted.describe(req), api.Recovery[CustomAction]{
		Description: fmt.Sprintf("a custom action named %q", wanted.Name),
		Candidates:  customActions.List.With("extensionid", wanted.ExtensionID).With("name", wanted.Name),
		Parent:      wanted.ExtensionID,
		Unique:      true,
	})
}

// UpdateCustomAction makes a custom action as wanted, in one call. An empty description stays as it is.
func (c *Client) UpdateCustomAction(ctx context.Context, wanted *CustomAction) error {
	p := api.SDK.Extension.NewUpdateCustomActionParams(wanted.ID)
	p.SetCleanupdetails(len(wanted.Details) == 0)
	p.SetCleanupparameters(len(wanted.Parameters) == 0)
	return c.API.Do(ctx, wanted.describe(api.Idempotent(api.SDK.Extension.UpdateCustomAction, p)))
}

// DeleteCustomAction deletes a custom action.
func (c *Client) DeleteCustomAction(ctx context.Context, id string) error {
	return customActions.Remove(ctx, c.API, "", id, api.Write(api.SDK.Extension.DeleteCustomAction, &cloudstack.DeleteCustomActionParams{}).With("id", id))
}

// SearchCustomActions lists the custom actions that the caller's type of role may run.
func (c *Client) SearchCustomActions(ctx context.Context, s api.Search) ([]*CustomAction, error) {
	return api.Searcher[CustomAction]{List: customActions.List}.Search(ctx, c.API, s)
}

// ActionOutcome is what the server says of a custom action that it has run.
type ActionOutcome struct {
	Success bool `json:"success"`
	Result  struct {
		// Message is the action's own for a success or a failure, and Details comes from the program.
		Message string `json:"message"`
		Details string `json:"details"`
	} `json:"result"`
}

// RunCustomAction runs an action on an instance, once at most. The job succeeds also where the action fails.
func (c *Client) RunCustomAction(ctx context.Context, id, instanceID string, parameters map[string]string) (*ActionOutcome, error) {
	req := api.Write(api.SDK.Extension.RunCustomAction, api.SDK.Extension.NewRunCustomActionParams(id, instanceID))
	return api.Run[ActionOutcome](ctx, c.API, req.WithMap("parameters", parameters))
}
