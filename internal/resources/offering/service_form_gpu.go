package offering

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/values"
)

// gpu is what an offering gives its instances of a GPU.
type gpu struct {
	ProfileID types.String `tfsdk:"vgpu_profile_id"`
	Count     types.Int64  `tfsdk:"count"`
	Display   types.Bool   `tfsdk:"display"`
}

var gpuArguments = args.All(args.Facts{Edit: args.Replaces, Since: gpuRelease}, "gpu.vgpu_profile_id", "gpu.count", "gpu.display")

func gpuAttribute() schema.Attribute {
	return schema.SingleNestedAttribute{MarkdownDescription: "The GPUs of each instance.", Optional: true, Attributes: map[string]schema.Attribute{
		"vgpu_profile_id": attrs.RequiredID("The ID of the vGPU profile."),
		"count":           attrs.OptionalInt64("The number of GPUs. Omitted or 0, it is 1.", notNegative),
		"display":         schema.BoolAttribute{MarkdownDescription: "Whether the GPU drives the instance's display. Defaults to false.", Optional: true},
	}}
}

// gpuFromAPI fills an omitted object only in an import. Earlier state lacks it, and must go on planning no change.
func (m *form) gpuFromAPI(o *cloudstack.ServiceOffering, importing bool) {
	m.GPU = readNested(m.GPU, importing && o.Vgpuprofileid != "", func(g gpu) gpu {
		if o.Gpucount != 1 || g.Count.ValueInt64() > 1 {
			g.Count = values.Int64(g.Count, o.Gpucount)
		}
		return gpu{types.StringValue(o.Vgpuprofileid), g.Count, values.Bool(g.Display, o.Gpudisplay)}
	})
}

func (m *form) setGPU(p *cloudstack.CreateServiceOfferingParams) {
	g := nested[gpu](m.GPU)
	values.SetString(g.ProfileID, p.SetVgpuprofileid)
	values.SetInt(values.NonZero(g.Count), p.SetGpucount)
	values.SetTrue(g.Display, p.SetGpudisplay)
}
