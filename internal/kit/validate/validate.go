// Package validate holds the validators.
package validate

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/userdata"
)

// String makes a validator of a function. It lets "" pass, which SDKv2 took for omitted.
func String(description string, check func(string) error) validator.String {
	return checker{description: description, check: check}
}

type unconfiguredKey struct{}

// Unconfigured marks a validation by a provider that has not been configured. That is all
// that runs under a test's mock_provider, which makes up the values that a server would
// give. A real plan validates again with a configured provider.
func Unconfigured(ctx context.Context) context.Context {
	return context.WithValue(ctx, unconfiguredKey{}, true)
}

// madeUp matches what the CLIs make up for a mock, perhaps with a prefix length after it.
var madeUp = regexp.MustCompile(`^[0-9A-Za-z]+(/\d+)?$`)

// Address is String for an address or a CIDR, which may come from a mock; see Unconfigured.
func Address(description string, check func(string) error) validator.String {
	return checker{description: description, check: check, mayBeMocked: madeUp.MatchString}
}

// Identifier is String for an ID, to which a mock may give any form; see Unconfigured.
func Identifier(description string, check func(string) error) validator.String {
	return checker{description: description, check: check, mayBeMocked: func(string) bool { return true }}
}

type checker struct {
	mayBeMocked func(string) bool
	description string
	check       func(string) error
}

func (c checker) ValidateString(ctx context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	mocked := c.mayBeMocked != nil && ctx.Value(unconfiguredKey{}) != nil && c.mayBeMocked(req.ConfigValue.ValueString())
	if values.IsSet(req.ConfigValue) && !mocked {
		errs.Add(&resp.Diagnostics, "Invalid "+argumentName(req.Path), errs.AtPath(req.Path, c.check(req.ConfigValue.ValueString())))
	}
}

// argumentName leaves out indexes, since that of a set's block is the whole block.
func argumentName(at path.Path) string {
	var names []string
	for _, step := range at.Steps() {
		if name, ok := step.(path.PathStepAttributeName); ok {
			names = append(names, string(name))
		}
	}
	return strings.Join(names, ".")
}

// Validators that many types use.
var (
	NotEmpty = stringvalidator.LengthAtLeast(1)

	ID = Identifier("must be an ID", func(value string) error {
		if !api.IsID(value) {
			return fmt.Errorf("%q is not an ID (a lowercase UUID); this argument does not take names", value)
		}
		return nil
	})

	// IDOrKey also takes the database's number for an object, as the server's oldest parameters do.
	IDOrKey = Identifier("must be an ID", func(value string) error {
		if _, err := strconv.ParseUint(value, 10, 64); err != nil && !api.IsID(value) {
			return fmt.Errorf("%q is not an ID (a lowercase UUID); this argument does not take names", value)
		}
		return nil
	})

	IPv4 = Address("must be an IPv4 address", func(value string) error {
		if address, err := netip.ParseAddr(value); err != nil || !address.Is4() {
			return fmt.Errorf("%q is not an IPv4 address", value)
		}
		return nil
	})

	IPv6 = Address("must be an IPv6 address", func(value string) error {
		if address, err := netip.ParseAddr(value); err != nil || !address.Is6() {
			return fmt.Errorf("%q is not an IPv6 address", value)
		}
		return nil
	})

	MAC = Address("must be a MAC address", func(value string) error {
		if address, err := net.ParseMAC(value); err != nil || len(address) != 6 || !strings.Contains(value, ":") {
			return fmt.Errorf("%q is not a MAC address such as 02:00:4c:5f:00:01", value)
		}
		return nil
	})

	CIDR = Address("must be a CIDR", func(value string) error {
		if _, err := netip.ParsePrefix(value); err != nil {
			return fmt.Errorf("%q is not a CIDR such as 10.0.0.0/24", value)
		}
		return nil
	})

	// Storable is for the maps that the server stores as a=b&c=d.
	Storable = stringvalidator.RegexMatches(regexp.MustCompile(`^[^=&]+$`), "must not be empty or hold = or &")

	NoComma = String("must not hold a comma", func(value string) error {
		if strings.Contains(value, ",") {
			return errors.New("the value holds a comma, at which the server would split it")
		}
		return nil
	})
)

// OneOfOrEmpty accepts the words in any letter case. It also accepts "", which SDKv2 treated as omitted.
func OneOfOrEmpty(words ...string) validator.String {
	choice := "must be one of " + strings.Join(words, ", ")
	return String(choice, func(value string) error {
		if !slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, value) }) {
			return fmt.Errorf("%q %s", value, choice)
		}
		return nil
	})
}

const maxTagLength = 255

// Tags refuse the keys and values that the server would.
func Tags() []validator.Map {
	length := stringvalidator.UTF8LengthBetween(1, maxTagLength)
	return []validator.Map{mapvalidator.KeysAre(length, storable), mapvalidator.ValueStringsAre(length, storable)}
}

// storable refuses what the server's tables cannot hold, since they have three bytes for a character.
var storable = String("must hold no character beyond U+FFFF", func(value string) error {
	for _, char := range value {
		if char > 0xFFFF {
			return fmt.Errorf("CloudStack's database cannot store %q (%U), or any other emoji or character beyond U+FFFF", char, char)
		}
	}
	return nil
})

// UserDataSize refuses user data that no server takes.
var UserDataSize = String("must fit the API's limit", func(value string) error { return userdata.Parse(value).CheckSize() })

func (c checker) Description(context.Context) string { return c.description }

func (c checker) MarkdownDescription(context.Context) string { return c.description }

// FitsParameter holds a text to the length that the server allows a parameter by default.
var FitsParameter = stringvalidator.UTF8LengthAtMost(255)
