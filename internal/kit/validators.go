package kit

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-cloudstack/internal/service"
)

// Check makes a validator of a function. It lets "" pass, which SDKv2 took for omitted.
func Check(description string, check func(string) error) validator.String {
	return checker{Described(description), check}
}

type checker struct {
	Described
	check func(string) error
}

func (c checker) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if Given(req.ConfigValue) {
		Failed(&resp.Diagnostics, "Invalid "+argumentName(req.Path), At(req.Path, c.check(req.ConfigValue.ValueString())))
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

	IsID = Check("must be an ID", func(value string) error {
		if !service.IsID(value) {
			return fmt.Errorf("%q is not an ID (a lowercase UUID); this argument does not take names", value)
		}
		return nil
	})

	IsIPv4 = Check("must be an IPv4 address", func(value string) error {
		if address, err := netip.ParseAddr(value); err != nil || !address.Is4() {
			return fmt.Errorf("%q is not an IPv4 address", value)
		}
		return nil
	})

	IsIPv6 = Check("must be an IPv6 address", func(value string) error {
		if address, err := netip.ParseAddr(value); err != nil || !address.Is6() {
			return fmt.Errorf("%q is not an IPv6 address", value)
		}
		return nil
	})

	IsMAC = Check("must be a MAC address", func(value string) error {
		if address, err := net.ParseMAC(value); err != nil || len(address) != 6 || !strings.Contains(value, ":") {
			return fmt.Errorf("%q is not a MAC address such as 02:00:4c:5f:00:01", value)
		}
		return nil
	})

	IsCIDR = Check("must be a CIDR", func(value string) error {
		if _, err := netip.ParsePrefix(value); err != nil {
			return fmt.Errorf("%q is not a CIDR such as 10.0.0.0/24", value)
		}
		return nil
	})

	NoComma = Check("must not hold a comma", func(value string) error {
		if strings.Contains(value, ",") {
			return errors.New("the value holds a comma, at which the server would split it")
		}
		return nil
	})
)

// SameAddress compares IP addresses, however they are written.
func SameAddress(a, b string) bool {
	first, err := netip.ParseAddr(a)
	second, _ := netip.ParseAddr(b)
	return err == nil && first == second
}
