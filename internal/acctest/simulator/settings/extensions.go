package settings

import (
	"cmp"
	"regexp"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// The simulator has no files, so an extension's path is always ready. It lacks the extensions that the server comes with.

const extensionsSince, extensionsDirectory = "4.21.0", "/usr/share/cloudstack-management/extensions/"

type extension struct {
	cloud.Record
	path, state string
	preparesVM  *bool
	details     map[string]string
}

var extensions = cloud.NewTable[*extension](&cloud.Kind{Name: "extension", Noun: "extension", KeepsRow: true})

// The server's description of the reply lacks orchestratorrequirespreparevm, so no test holds extensionReply against that.
func extensionPart() cloud.Part {
	const shared = " description details:map orchestratorrequirespreparevm:bool state "
	return cloud.Part{
		Kinds: []*cloud.Kind{extensions.Kind},
		Commands: []cloud.Command{
			{Name: "listExtensions", Since: extensionsSince, Admin: true, Params: cloud.PageParams + "id:extension name", Run: listExtensions},
			{Name: "createExtension", Since: extensionsSince, Admin: true, Params: shared + "name! type! path", Run: createExtension},
			{Name: "updateExtension", Since: extensionsSince, Admin: true, Params: shared + "id:extension! cleanupdetails:bool", Run: updateExtension},
			{Name: "deleteExtension", Since: extensionsSince, Admin: true, Params: "id:extension cleanup:bool", Run: deleteExtension},
		},
	}
}

type extensionReply struct {
	cloud.IdentityReply
	Description string              `json:"description,omitempty"`
	Type        string              `json:"type"`
	Path        string              `json:"path"`
	State       string              `json:"state"`
	UserDefined bool                `json:"isuserdefined"`
	PreparesVM  *bool               `json:"orchestratorrequirespreparevm,omitempty"`
	Details     map[string]string   `json:"details,omitempty"`
	Resources   []registrationReply `json:"resources,omitempty"`
}

func describeExtension(r *cloud.Request, e *extension) extensionReply {
	return extensionReply{
		e.Identity(), e.DisplayText, "Orchestrator", extensionsDirectory + e.path, e.state, true, e.preparesVM, e.details,
		cloud.Each(registrationsOf(r, e), (*registration).reply),
	}
}

func listExtensions(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*extension, extensionReply]{
		Key: "extension", Rows: cloud.NewestFirst(extensions.All(r)), Reply: cloud.With(r, describeExtension),
	}.Answer(r)
}

var unsafeInDirectory = regexp.MustCompile(`[^a-z0-9._-]`)

func createExtension(r *cloud.Request) (cloud.Body, error) {
	directory := unsafeInDirectory.ReplaceAllString(strings.ToLower(r.Text("name")), "_")
	path := directory + "/" + strings.TrimPrefix(strings.TrimPrefix(cmp.Or(r.Text("path"), directory+".sh"), "/"), directory+"/")
	state, err := stateIn(r, enabled)
	switch {
	case extensions.Named(r, nil, r.Text("name")) != nil:
		return nil, cloud.Uncaught("Extension by name already exists")
	case r.Text("type") != "Orchestrator":
		return nil, cloud.Uncaught("Invalid type specified - %s", r.Text("type"))
	case strings.Count(path, "/") > 2:
		return nil, cloud.APIError(cloud.CodeInvalid, "Entry point path cannot be nested more than two sub-directories deep")
	case err != nil:
		return nil, err
	}
	e := extensions.Insert(r, &extension{Record: cloud.Record{Name: r.Text("name")}, path: path, state: state})
	return updated(r, e)
}

func updateExtension(r *cloud.Request) (cloud.Body, error) {
	e := cloud.Arg[*extension](r, "id")
	state, err := stateIn(r, e.state)
	if err != nil {
		return nil, err
	}
	e.state = state
	return updated(r, e)
}

// updated sets what a create and an update share, and answers with the extension.
func updated(r *cloud.Request, e *extension) (cloud.Body, error) {
	r.SetText("description", &e.DisplayText)
	if setDetails(r, &e.details); r.Has("orchestratorrequirespreparevm") {
		e.preparesVM = new(r.Flag("orchestratorrequirespreparevm"))
	}
	return cloud.Wrap("extension", describeExtension(r, e))
}

// setDetails puts the request's details in the place of all earlier ones.
func setDetails(r *cloud.Request, details *map[string]string) {
	if r.Flag("cleanupdetails") {
		*details = nil
	} else if r.Has("details") {
		*details = r.Merged("details")
	}
}

func deleteExtension(r *cloud.Request) (cloud.Body, error) {
	e := cloud.Arg[*extension](r, "id")
	switch actions := customActions.Where(r, func(a *customAction) bool { return a.extension == e }); {
	case e == nil:
		return nil, cloud.Invalid("Unable to find the extension with the specified id")
	case len(registrationsOf(r, e)) > 0:
		return nil, cloud.Uncaught("Extension has associated resources, unregister them to delete the extension")
	case len(actions) > 0:
		return nil, cloud.Uncaught("Extension has %d custom actions, delete them to delete the extension", len(actions))
	}
	extensions.Remove(r, e)
	return cloud.Success()
}
