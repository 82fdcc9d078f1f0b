package image

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
)

var (
	checksumForm    = regexp.MustCompile(`^(?:\{([^}]+)\})?([[:xdigit:]]+)$`)
	checksumLengths = map[string]int{"MD5": 32, "SHA-1": 40, "SHA-224": 56, "SHA-256": 64, "SHA-384": 96, "SHA-512": 128}
)

// planChecksum refuses a new image whose checksum no download can have. The server would find out only after the download.
func planChecksum[M any](p *planning.Planner[M], plan *imageModel) {
	if p.Creating && values.IsSet(plan.Checksum) {
		p.AddError(errs.OnAttribute("checksum", checkChecksum(plan.Checksum.ValueString())))
	}
}

func checkChecksum(checksum string) error {
	parts := checksumForm.FindStringSubmatch(checksum)
	if parts == nil {
		return errors.New("a checksum is an algorithm in braces and then hexadecimal digits, such as `{SHA-256}9f86...`")
	}
	algorithm, digits := parts[1], parts[2]
	if length, known := checksumLengths[strings.ToUpper(algorithm)]; known && length != len(digits) {
		return fmt.Errorf("a checksum by %s has %d digits, and this one has %d", algorithm, length, len(digits))
	} else if !known && algorithm != "" {
		return fmt.Errorf("the server knows no algorithm %q, only %s", algorithm, strings.Join(slices.Sorted(maps.Keys(checksumLengths)), ", "))
	}
	return nil
}
