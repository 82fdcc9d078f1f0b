package args

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/raw"
	"terraform-provider-cloudstack/internal/kit/validate"
)

// Complete adds what the facts imply to a schema's attributes: sentences, plan modifiers and write-only forms.
// A block has no plan modifier, and its description is its own.
func (t Table) Complete(attributes map[string]schema.Attribute) {
	for argument, facts := range t {
		in, name := holderOf(attributes, argument)
		attribute, found := in[name]
		if !found {
			continue
		}
		if secret, isText := attribute.(schema.StringAttribute); isText && facts.WriteOnly {
			facts.addWriteOnly(in, name, secret.Validators)
		}
		in[name] = annotated(attribute, facts.sentences(attribute), facts.replacesByModifier(argument, attribute))
	}
}

func holderOf(attributes map[string]schema.Attribute, argument string) (in map[string]schema.Attribute, name string) {
	parent, child, nested := strings.Cut(argument, ".")
	if !nested {
		return attributes, argument
	}
	object, _ := attributes[parent].(schema.SingleNestedAttribute)
	return object.Attributes, child
}

// replacesByModifier is false where the decision needs private state, another argument or the type's own plan.
func (f Facts) replacesByModifier(argument string, attribute schema.Attribute) bool {
	_, isObject := attribute.(schema.SingleNestedAttribute)
	return f.Edit == Replaces && !f.Unreported && !f.Unapplied && !f.WriteOnly && !isObject && !strings.Contains(argument, ".")
}

// sentences says what an argument defaults to, and what changing and removing it do.
func (f Facts) sentences(attribute schema.Attribute) string {
	var text strings.Builder
	say := func(applies bool, sentence string) {
		if applies {
			text.WriteString(" " + sentence)
		}
	}
	staysAsCreated := f.Edit == Fixed || f.Edit == FixedParent
	say(f.Default != nil, "Defaults to "+spoken(f)+".")
	say(f.DefaultFrom != "", "Defaults to `"+f.DefaultFrom+"`.")
	say(f.Since != "", "Needs CloudStack "+f.Since+".")
	say(f.Edit == InPlace, "It can be changed in place.")
	say(f.Edit == Replaces, "Changing it forces a replacement.")
	say(staysAsCreated, "CloudStack uses it only at creation, so an edit changes nothing and gives a warning.")
	say(f.Edit == FixedParent, "Replacing the object that it refers to forces a replacement.")
	switch {
	case !attribute.IsOptional() || staysAsCreated || f.Edit == Local:
	case f.Omitted == ServerChooses:
		say(true, "If you remove it, the object keeps its value.")
	case f.hasDefault() && (f.Edit == Replaces || f.Irreversible):
		say(true, "Removing it is an error, unless it has the default value.")
	case f.hasDefault():
		say(true, "Removing it restores the default.")
	}
	say(f.Unreported, "CloudStack does not report this value, so an import cannot check it.")
	return text.String()
}

func spoken(f Facts) string {
	switch {
	case f.Default == nil:
		return ""
	case raw.IsEmpty(rawOf(f.Default)):
		return "none"
	}
	return "`" + strings.Trim(f.Default.String(), `"`) + "`"
}

// addWriteOnly does not mark the new form sensitive, which would break outputs of the whole resource.
func (f Facts) addWriteOnly(attributes map[string]schema.Attribute, name string, validators []validator.String) {
	writeOnly := schema.StringAttribute{
		MarkdownDescription: fmt.Sprintf("Like `%s`, but kept out of the plan and the state.", name), Optional: true, WriteOnly: true,
		Validators: append(slices.Clone(validators), validate.NotEmpty, stringvalidator.ConflictsWith(path.MatchRoot(name))),
	}
	if f.Edit != Fixed {
		writeOnly.MarkdownDescription += fmt.Sprintf(" Needs `%s`.", name+VersionSuffix)
		writeOnly.Validators = append(writeOnly.Validators, stringvalidator.AlsoRequires(path.MatchRoot(name+VersionSuffix)))
		attributes[name+VersionSuffix] = schema.Int64Attribute{
			MarkdownDescription: fmt.Sprintf("Change this number to send `%s` again. This has the same effect as editing `%s`.", name+WriteOnlySuffix, name),
			Optional:            true, Validators: []validator.Int64{int64validator.AlsoRequires(path.MatchRoot(name + WriteOnlySuffix))},
		}
	}
	attributes[name+WriteOnlySuffix] = writeOnly
}

func appendIf[M any](wanted bool, modifiers []M, modifier M) []M {
	if !wanted {
		return modifiers
	}
	return append(slices.Clone(modifiers), modifier)
}

// annotated needs a case for each kind of attribute, since they share no setter.
func annotated(attribute schema.Attribute, note string, replaces bool) schema.Attribute {
	description := attribute.GetMarkdownDescription() + note
	switch a := attribute.(type) {
	case schema.StringAttribute:
		a.MarkdownDescription, a.PlanModifiers = description, appendIf[planmodifier.String](replaces, a.PlanModifiers, modify.RequiresReplace)
		return a
	case schema.BoolAttribute:
		a.MarkdownDescription, a.PlanModifiers = description, appendIf[planmodifier.Bool](replaces, a.PlanModifiers, modify.RequiresReplace)
		return a
	case schema.Int64Attribute:
		a.MarkdownDescription, a.PlanModifiers = description, appendIf[planmodifier.Int64](replaces, a.PlanModifiers, modify.RequiresReplace)
		return a
	case schema.Float64Attribute:
		a.MarkdownDescription, a.PlanModifiers = description, appendIf[planmodifier.Float64](replaces, a.PlanModifiers, modify.RequiresReplace)
		return a
	case schema.SetAttribute:
		a.MarkdownDescription, a.PlanModifiers = description, appendIf[planmodifier.Set](replaces, a.PlanModifiers, modify.RequiresReplace)
		return a
	case schema.ListAttribute:
		a.MarkdownDescription, a.PlanModifiers = description, appendIf[planmodifier.List](replaces, a.PlanModifiers, modify.RequiresReplace)
		return a
	case schema.MapAttribute:
		a.MarkdownDescription, a.PlanModifiers = description, appendIf[planmodifier.Map](replaces, a.PlanModifiers, modify.RequiresReplace)
		return a
	case schema.SingleNestedAttribute:
		a.MarkdownDescription = description
		return a
	}
	return attribute
}

// Open names the questions that the table leaves open about a schema's arguments, other than those that a trait answers.
func (t Table) Open(s schema.Schema, answered []string) (open []string) {
	known := map[string]bool{}
	check := func(name string, attribute schema.Attribute) {
		facts := t[name]
		switch known[name] = true; {
		case facts.Edit == 0:
			open = append(open, name+" does not say what an edit does")
		case attribute == nil:
		case attribute.IsComputed() && facts.Omitted == 0 && !facts.hasDefault() && !modify.PlansOmission(attribute):
			open = append(open, name+" does not say what it is when omitted")
		// The default of what a nested object requires is for when that object is omitted.
		case facts.hasDefault() && !attribute.IsComputed() && (attribute.IsOptional() || !strings.Contains(name, ".")):
			open = append(open, name+" has a default, so it must be computed")
		case facts.Default != nil && !facts.Default.Type(context.Background()).Equal(attribute.GetType()):
			open = append(open, name+" has a default of another type")
		}
	}
	for name, attribute := range s.Attributes {
		secret := strings.TrimSuffix(strings.TrimSuffix(name, VersionSuffix), WriteOnlySuffix)
		object, nested := attribute.(schema.SingleNestedAttribute)
		switch {
		case !isArgument(attribute) || slices.Contains(answered, name) && t[name].Edit == 0 || secret != name && t[secret].WriteOnly:
		case nested && t[name].Edit == 0:
			for child, inner := range object.Attributes {
				if isArgument(inner) {
					check(name+"."+child, inner)
				}
			}
		default:
			check(name, attribute)
		}
	}
	for name := range s.Blocks {
		if !slices.Contains(answered, name) {
			check(name, nil)
		}
	}
	for name := range t {
		if in, child := holderOf(s.Attributes, name); !known[name] && (child == name || in[child] == nil) {
			open = append(open, name+" is no argument")
		}
	}
	return slices.Sorted(slices.Values(open))
}

func isArgument(attribute schema.Attribute) bool {
	return attribute.IsOptional() || attribute.IsRequired()
}
