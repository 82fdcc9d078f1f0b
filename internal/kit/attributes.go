package kit

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/boolplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
)

// Every computed attribute here keeps its prior value in a plan. One left
// unknown would turn a suppressed diff back into an update, so ModifyPlan marks
// unknown just those that an edit can change.

// ID is the id attribute.
func ID() schema.StringAttribute {
	return Reported("The ID.")
}

// Reported is a string that only the server sets.
func Reported(description string) schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: description, Computed: true,
		PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
	}
}

// ReportedBool is Reported for a flag.
func ReportedBool(description string) schema.BoolAttribute {
	return schema.BoolAttribute{
		MarkdownDescription: description, Computed: true,
		PlanModifiers: []planmodifier.Bool{boolplanmodifier.UseStateForUnknown()},
	}
}

// Required is a string that must be given.
func Required(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Required: true, Validators: validators}
}

// Optional is a string that is unset when omitted.
func Optional(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: description, Optional: true, Computed: true, Validators: validators,
		PlanModifiers: []planmodifier.String{Clearable},
	}
}

// Chosen is a string that the server chooses, and that is left alone, when omitted.
func Chosen(description string, validators ...validator.String) schema.StringAttribute {
	attribute := Reported(description)
	attribute.Optional, attribute.Validators = true, validators
	return Modified(attribute, emptyIsOmitted)
}

// SDKv2 took "" for omitted, and modules pass it to leave the choice to the server.
var emptyIsOmitted = KeepEquivalent("An empty value counts as omitted.", func(_, configured string) bool { return configured == "" })

// ChosenBool is Chosen for a flag.
func ChosenBool(description string) schema.BoolAttribute {
	attribute := ReportedBool(description)
	attribute.Optional = true
	return attribute
}

// ChosenInt is Chosen for a number.
func ChosenInt(description string, validators ...validator.Int64) schema.Int64Attribute {
	return schema.Int64Attribute{
		MarkdownDescription: description, Optional: true, Computed: true, Validators: validators,
		PlanModifiers: []planmodifier.Int64{int64planmodifier.UseStateForUnknown()},
	}
}

// Flag is a switch with a default; see DefaultBool.
func Flag(description string, byDefault bool) schema.BoolAttribute {
	return schema.BoolAttribute{
		MarkdownDescription: description, Optional: true, Computed: true,
		PlanModifiers: []planmodifier.Bool{DefaultBool(byDefault)},
	}
}

// Modified adds plan modifiers to a string.
func Modified(attribute schema.StringAttribute, modifiers ...planmodifier.String) schema.StringAttribute {
	attribute.PlanModifiers = append(attribute.PlanModifiers, modifiers...)
	return attribute
}

// Immutable makes a change of the string replace the object.
func Immutable(attribute schema.StringAttribute) schema.StringAttribute {
	attribute.MarkdownDescription += " Changing it forces a replacement."
	return Modified(attribute, Replace)
}

// Project is the project argument. Plan it with Planner.Project.
func Project() schema.StringAttribute {
	return Chosen("The name or ID of the owning project. Defaults to the provider's `project`, or to that of the object" +
		" this one belongs to. Changing it forces a replacement.")
}

// Zone is the zone argument. Plan it with Planner.Zone.
func Zone() schema.StringAttribute {
	return Chosen("The name or ID of the zone. Defaults to the provider's `zone`. Changing it forces a replacement.")
}

// Timeouts is the timeouts block.
func Timeouts(ctx context.Context) schema.Block {
	const bound = " may take, such as `30m`. Without it, each wait is bounded by the provider's `timeout`."
	block, _ := timeouts.Block(ctx, timeouts.Opts{
		Create: true, CreateDescription: "How long creation" + bound,
		Update: true, UpdateDescription: "How long an update" + bound,
		Delete: true, DeleteDescription: "How long deletion" + bound,
	}).(schema.SingleNestedBlock)
	block.MarkdownDescription = "Limits on how long each operation may take."
	return block
}

// Within bounds an operation by an entry of the timeouts block, such as model.Timeouts.Create.
func Within(ctx context.Context, entry func(context.Context, time.Duration) (time.Duration, diag.Diagnostics)) (context.Context, context.CancelFunc) {
	// The block's validator has refused what cannot be parsed.
	if limit, _ := entry(ctx, 0); limit > 0 {
		return context.WithTimeout(ctx, limit)
	}
	return context.WithCancel(ctx)
}
