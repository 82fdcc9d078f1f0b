package explorer_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/explorer"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestMain(m *testing.M) { acctest.Main(m) }

// patient is a sound type, to which a test gives a fault.
type patient struct {
	kind, config, argument string
	sample                 explorer.Sample
}

const secondPassword = "Second-pass-2"

var (
	disk = patient{
		"cloudstack_disk", fmt.Sprintf("name = \"it\"\ndisk_offering = \"Small\"\nzone = %q", acctest.Zone),
		"tags", explorer.Sample{A: `{ a = "1" }`, B: `{ a = "2" }`},
	}
	user = patient{
		"cloudstack_user", fmt.Sprintf("account = %q\nusername = \"it\"\nfirst_name = \"A\"\nlast_name = \"B\"\nemail = \"a@example.com\"", simulator.UserAccount),
		"password", explorer.Sample{A: `"First-pass-1"`, B: `"` + secondPassword + `"`},
	}
	network = patient{kind: "cloudstack_network", argument: "tags", config: fmt.Sprintf("name = \"it\"\ncidr = \"10.1.1.0/24\"\nnetwork_offering = %q\nzone = %q",
		simulator.IsolatedNetworkOffering, acctest.Zone)}
	domain       = patient{"cloudstack_domain", `name = "it"`, "network_domain", explorer.Sample{A: `"a.internal"`, B: `"b.internal"`}}
	diskOffering = patient{disk.kind, disk.config, "disk_offering", explorer.Sample{A: `"Small"`, B: `"Medium"`}}
)

type (
	planRequest   = tfprotov6.PlanResourceChangeRequest
	planResponse  = tfprotov6.PlanResourceChangeResponse
	applyRequest  = tfprotov6.ApplyResourceChangeRequest
	applyResponse = tfprotov6.ApplyResourceChangeResponse
)

// faulty is a provider with a fault.
type faulty struct {
	tfprotov6.ProviderServer
	fault
	cloud *acctest.Cloud
	// imported is set from an import until the next create.
	imported bool
}

// fault takes the place of some calls. plan is called for an object that exists and stays.
type fault struct {
	plan                   func(context.Context, *faulty, *planRequest) *planResponse
	create, update, delete func(context.Context, *faulty, *applyRequest) *applyResponse
}

func isNull(value *tfprotov6.DynamicValue) bool {
	null, err := value.IsNull()
	return err != nil || null
}

func (f *faulty) PlanResourceChange(ctx context.Context, req *planRequest) (*planResponse, error) {
	if f.plan == nil || isNull(req.PriorState) || isNull(req.Config) {
		return f.ProviderServer.PlanResourceChange(ctx, req)
	}
	return f.plan(ctx, f, req), nil
}

func (f *faulty) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	f.imported = true
	return f.ProviderServer.ImportResourceState(ctx, req)
}

func (f *faulty) ApplyResourceChange(ctx context.Context, req *applyRequest) (*applyResponse, error) {
	instead := f.update
	if isNull(req.PriorState) {
		instead, f.imported = f.create, false
	} else if isNull(req.PlannedState) {
		instead = f.delete
	}
	if instead == nil {
		return f.applies(ctx, req), nil
	}
	return instead(ctx, f, req), nil
}

func (f *faulty) plans(ctx context.Context, req *planRequest) *planResponse {
	resp, _ := f.ProviderServer.PlanResourceChange(ctx, req)
	return resp
}

func (f *faulty) applies(ctx context.Context, req *applyRequest) *applyResponse {
	resp, _ := f.ProviderServer.ApplyResourceChange(ctx, req)
	return resp
}

func (f *faulty) deleteAll(list, command string, params ...string) {
	for _, object := range acctest.List[api.Named](f.cloud, list) {
		f.cloud.Do(command, append(params, "id", object.ID)...)
	}
}

func onlyRecords(_ context.Context, _ *faulty, req *applyRequest) *applyResponse {
	return &applyResponse{NewState: req.PlannedState, Private: req.PlannedPrivate, NewIdentity: req.PlannedIdentity}
}

func refuses(_ context.Context, _ *faulty, req *applyRequest) *applyResponse {
	return &applyResponse{NewState: req.PriorState, Diagnostics: []*tfprotov6.Diagnostic{{Severity: tfprotov6.DiagnosticSeverityError, Summary: "No"}}}
}

func replacesFor(argument string) func(context.Context, *faulty, *planRequest) *planResponse {
	return func(ctx context.Context, f *faulty, req *planRequest) *planResponse {
		resp := f.plans(ctx, req)
		resp.RequiresReplace = append(resp.RequiresReplace, tftypes.NewAttributePath().WithAttributeName(argument))
		return resp
	}
}

func forgetsAFailedCreate(ctx context.Context, f *faulty, req *applyRequest) *applyResponse {
	if resp := f.applies(ctx, req); len(resp.Diagnostics) == 0 {
		return resp
	}
	return refuses(ctx, f, req)
}

func forgetsAFailedDelete(ctx context.Context, f *faulty, req *applyRequest) *applyResponse {
	if resp := f.applies(ctx, req); len(resp.Diagnostics) == 0 {
		return resp
	}
	f.cloud.Do("createAffinityGroup", "name", live.NewPrefix(), "type", "host affinity")
	return onlyRecords(ctx, f, req)
}

// proof is a fault, and the trial and the check that must show it.
type proof struct {
	patient
	whole bool
	move  string
	check explorer.Check
	fault
}

var proofs = map[string]proof{
	"an update erases a volume": {disk, false, "change", explorer.Erased, fault{update: func(ctx context.Context, f *faulty, req *applyRequest) *applyResponse {
		defer f.deleteAll("listVolumes", "deleteVolume")
		return f.applies(ctx, req)
	}}},
	"a replacement erases a bystander": {disk, true, "replace", explorer.Erased,
		fault{delete: func(ctx context.Context, f *faulty, req *applyRequest) *applyResponse {
			f.deleteAll("listKubernetesSupportedVersions", "deleteKubernetesSupportedVersion")
			return f.applies(ctx, req)
		}}},
	"a destroy takes a hand-made instance along": {network, true, "inhabit-destroy", explorer.Erased, fault{
		delete: func(ctx context.Context, f *faulty, req *applyRequest) *applyResponse {
			f.deleteAll("listVirtualMachines", "destroyVirtualMachine", "expunge", "true")
			return f.applies(ctx, req)
		},
	}},
	"the create of a tainted object's successor fails": {disk, true, "taint", explorer.Lost, fault{
		create: func(ctx context.Context, f *faulty, req *applyRequest) *applyResponse {
			// The log holds the calls of this apply alone.
			if slices.Contains(f.cloud.Changes(), "deleteVolume") {
				return refuses(ctx, f, req)
			}
			return f.applies(ctx, req)
		},
	}},
	"an update leaves a second object": {disk, false, "set", explorer.Differs,
		fault{update: func(ctx context.Context, f *faulty, req *applyRequest) *applyResponse {
			f.cloud.Do("createAffinityGroup", "name", live.NewPrefix(), "type", "host affinity")
			return f.applies(ctx, req)
		}}},
	"a removal plans nothing":          {domain, false, "remove", explorer.Differs, fault{plan: plansNothing}},
	"a mistyped name is only recorded": {diskOffering, false, "mistype", explorer.Differs, fault{plan: plansNothing}},
	"an import makes edits count for nothing": {disk, false, "import-change", explorer.Differs, fault{
		plan: func(ctx context.Context, f *faulty, req *planRequest) *planResponse {
			if f.imported {
				return plansNothing(ctx, f, req)
			}
			return f.plans(ctx, req)
		},
	}},
	"Ctrl-C loses the ID":              {disk, true, "interrupt-create", explorer.Differs, fault{create: forgetsAFailedCreate}},
	"a timeout loses the ID":           {disk, true, "timeout-create", explorer.Differs, fault{create: forgetsAFailedCreate}},
	"Ctrl-C leaves part of an object":  {network, true, "interrupt-destroy", explorer.Differs, fault{delete: forgetsAFailedDelete}},
	"a new password is only recorded":  {user, false, "change", explorer.Unsent, fault{update: onlyRecords}},
	"a removal replaces the object":    {domain, false, "remove", explorer.Replaced, fault{plan: replacesFor(domain.argument)}},
	"an update is only recorded":       {disk, false, "change", explorer.Unsettled, fault{update: onlyRecords}},
	"an update fails for a good value": {disk, false, "change", explorer.Failed, fault{update: refuses}},
	"a warning shows a password": {user, false, "change", explorer.Leaked, fault{plan: func(ctx context.Context, f *faulty, req *planRequest) *planResponse {
		resp := f.plans(ctx, req)
		resp.Diagnostics = append(resp.Diagnostics, &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityWarning, Detail: secondPassword})
		return resp
	}}},
	"the log shows a password": {user, false, "change", explorer.Leaked, fault{update: func(ctx context.Context, f *faulty, req *applyRequest) *applyResponse {
		tflog.Trace(ctx, "sending "+secondPassword)
		return f.applies(ctx, req)
	}}},
	"a plan makes the change": {disk, false, "change", explorer.Wrote, fault{plan: func(ctx context.Context, f *faulty, req *planRequest) *planResponse {
		resp := f.plans(ctx, req)
		f.applies(ctx, &applyRequest{TypeName: req.TypeName, Config: req.Config, PriorState: req.PriorState, PlannedState: resp.PlannedState})
		return resp
	}}},
	"an update returns no object": {disk, false, "change", explorer.Broke, fault{update: func(context.Context, *faulty, *applyRequest) *applyResponse {
		return &applyResponse{}
	}}},
}

func plansNothing(_ context.Context, _ *faulty, req *planRequest) *planResponse {
	return &planResponse{PlannedState: req.PriorState, PlannedPrivate: req.PriorPrivate, PlannedIdentity: req.PriorIdentity, UnsafeToUseLegacyTypeSystem: true}
}

// finds makes the proof's trial with a provider that has the fault.
func (p proof) finds(t *testing.T, with fault) []explorer.Finding {
	subject := explorer.Subject{Type: p.kind, Arguments: []explorer.Argument{{Name: p.argument}}, Imports: true}
	subject.Open = func(t *testing.T, _ explorer.Caller) explorer.Site {
		cloud := acctest.Simulator(t, simulator.Options{})
		return explorer.Site{
			Cloud: cloud, Inventory: live.InventoryIn(func(string) string { return "" }), Config: p.config,
			Sample: func(string) explorer.Sample { return p.sample },
			Wrap: func(sound tfprotov6.ProviderServer) tfprotov6.ProviderServer {
				return &faulty{ProviderServer: sound, fault: with, cloud: cloud}
			},
		}
	}
	trial := explorer.Trial{Argument: p.argument, Move: p.move}
	if p.whole {
		trial.Argument = explorer.Whole
	}
	return explorer.Explore(t, subject, []explorer.Trial{trial})
}

func TestEachCheckCatchesAFault(t *testing.T) {
	acctest.SimulatorOnly(t, "it tests the explorer")
	for name, p := range proofs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if found := p.finds(t, fault{}); len(found) > 0 {
				t.Errorf("without the fault, the explorer finds %v", found)
			}
			if found := p.finds(t, p.fault); !slices.ContainsFunc(found, func(f explorer.Finding) bool { return f.Check == p.check }) {
				t.Errorf("the explorer finds %v, want %s", found, p.check)
			}
		})
	}
}
