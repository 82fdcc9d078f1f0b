package image

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// Derive begins a template of a volume's content. source is what that volume was made from, if anything.
func Derive(r *cloud.Request, in *cloud.Zone, source *Template, instanceDetails map[string]string) (cloud.Work, error) {
	owner, err := r.Owner()
	if err != nil {
		return cloud.Work{}, err
	}
	if r.Has("templatetag") && !r.Caller.Admin {
		return cloud.Work{}, cloud.Denied("Parameter templatetag can only be specified by a Root Admin, permission denied")
	}
	t := &Template{
		Record: r.Described(), Zones: []*cloud.Zone{in}, format: FormatOf(r.Hypervisor), Hypervisor: r.Hypervisor, Arch: defaultArch, needsHVM: true, making: true,
	}
	t.Owner = owner
	applyTraits(r, t)
	applyPermissions(r, t, r.Caller.AnyAdmin())
	details := map[string]string{}
	if source != nil {
		t.extractable, t.Arch, t.source = source.extractable, source.Arch, source
		maps.Copy(details, source.Details)
	}
	maps.Copy(details, instanceDetails)
	maps.Copy(details, t.Details)
	t.Details = details
	Templates.Insert(r, t)
	return cloud.Work{Created: t, Abandon: func() { Templates.Remove(r, t) }, Finish: func() (cloud.Body, error) {
		t.making = false
		return cloud.Wrap("template", describeTemplate(r, t.copies()[0]))
	}}, nil
}

const copyParams = "id:template! sourcezoneid:zone destzoneid:zone destzoneids:[]zone"

// copyTemplate succeeds though a copy fails, as it does for a URL that contains "nocopy".
func copyTemplate(r *cloud.Request) (cloud.Body, error) {
	t, err := ownTemplate(r)
	source, targets := cloud.Arg[*cloud.Zone](r, "sourcezoneid"),
		slices.Concat(cloud.Args[*cloud.Zone](r, "destzoneid"), cloud.Args[*cloud.Zone](r, "destzoneids"))
	switch {
	case err != nil:
		return nil, err
	case len(targets) == 0:
		return nil, cloud.APIError(cloud.CodeInvalid, "Either destzoneid or destzoneids parameters have to be specified.")
	case slices.Contains(targets, source):
		return nil, cloud.Invalid("Please specify different source and destination zones.")
	case !t.Ready() || !slices.Contains(t.Zones, source):
		return nil, cloud.Invalid("There is no template %d ready on image store.", t.Number)
	}
	for _, z := range targets {
		if !slices.Contains(t.Zones, z) && !strings.Contains(t.url, "nocopy") {
			t.Zones = append(t.Zones, z)
		}
	}
	return cloud.Wrap("template", describeTemplate(r, t.copies()[0]))
}
