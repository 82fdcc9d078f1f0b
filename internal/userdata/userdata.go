// Package userdata recognises, encodes and hashes user data, so that the same
// content compares equal however it was written.
package userdata

import (
	"bytes"
	"compress/gzip"
	"crypto/sha1" //nolint:gosec // An identity for content, as in 0.6.0 state; it protects nothing.
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// MaxEncodedLength is the most base64 characters that the API takes.
const MaxEncodedLength = 1 << 20

// Content is user data as the instance receives it.
type Content []byte

var gzipMagic = []byte{0x1f, 0x8b, 0x08}

// Parse reads plain text or its base64. Many words are valid base64 by
// accident, so a value counts as base64 only if it decodes to text, in
// whatever encoding, or to gzip.
func Parse(value string) Content {
	if decoded, err := Decode(value); err == nil && len(decoded) > 0 && (decoded.IsText() || decoded.IsGzip() ||
		decoded.isOtherText() && !LooksLikeLegacyHash(value)) {
		return decoded
	}
	return Content(value)
}

// Decode reads the base64 of any bytes, as an editor may have saved it: wrapped, or after a byte-order mark.
func Decode(encoded string) (Content, error) {
	var joined strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(encoded, "\ufeff")) {
		joined.WriteString(strings.TrimSpace(line))
	}
	decoded, err := base64.StdEncoding.DecodeString(joined.String())
	if err != nil {
		return nil, errors.New("the value is not valid base64")
	}
	return decoded, nil
}

// IsText reports valid UTF-8 without control characters, other than white space and escape.
func (c Content) IsText() bool {
	return utf8.Valid(c) && !bytes.ContainsFunc(c, func(r rune) bool {
		return unicode.IsControl(r) && !strings.ContainsRune("\t\n\r\f\x1b", r)
	})
}

// otherText matches the start of a script or a document, or UTF-16's byte-order mark, over bytes read as Latin-1.
var otherText = regexp.MustCompile(`^(#!|#cloud-|#ps1|#include|<\?xml|<powershell>|<script>|(?i:rem cmd|content-type:)|\xff\xfe.\x00|\xfe\xff\x00.|(.\x00){4})`)

// isOtherText recognises a file that is not in UTF-8: by its first bytes, or as lines that are mostly ASCII.
func (c Content) isOtherText() bool {
	latin, _ := charmap.ISO8859_1.NewDecoder().Bytes(c)
	ascii := slices.DeleteFunc(slices.Clone(c), func(b byte) bool { return b >= utf8.RuneSelf })
	return otherText.Match(latin) || bytes.ContainsAny(ascii, " \n") && ascii.IsText() && len(c) >= 8 && len(ascii)*4 >= len(c)*3
}

// Base64 is the form in which the API takes the content.
func (c Content) Base64() string {
	return base64.StdEncoding.EncodeToString(c)
}

// Hash is the content's SHA-1, in hexadecimal.
func (c Content) Hash() string {
	sum := sha1.Sum(c) //nolint:gosec // See the import.
	return hex.EncodeToString(sum[:])
}

// Equal compares contents. Gzip data counts by what it unpacks to, since each compressor writes other bytes.
func (c Content) Equal(other Content) bool {
	if bytes.Equal(c, other) {
		return true
	}
	ours, packed := c.unpacked()
	if !packed {
		return false
	}
	theirs, packed := other.unpacked()
	return packed && bytes.Equal(ours, theirs)
}

// IsGzip reports compressed content.
func (c Content) IsGzip() bool { return bytes.HasPrefix(c, gzipMagic) }

// maxUnpacked is the most that is unpacked for a comparison. Larger content counts by its compressed bytes.
const maxUnpacked = 16 << 20

func (c Content) unpacked() ([]byte, bool) {
	if !c.IsGzip() {
		return nil, false
	}
	reader, err := gzip.NewReader(bytes.NewReader(c))
	if err != nil {
		return nil, false
	}
	plain, err := io.ReadAll(io.LimitReader(reader, maxUnpacked+1))
	return plain, err == nil && len(plain) <= maxUnpacked
}

// Argument returns a value that Parse reads back as this content: the text if
// that is unambiguous, else its base64. There is none for other binary content.
func (c Content) Argument() (value string, ok bool) {
	if c.IsText() && Parse(string(c)).Equal(c) {
		return string(c), true
	}
	return c.Base64(), Parse(c.Base64()).Equal(c)
}

// CheckSize refuses content that no server takes.
func (c Content) CheckSize() error {
	if length := base64.StdEncoding.EncodedLen(len(c)); length > MaxEncodedLength {
		return fmt.Errorf("the user data is %d characters in base64, past the API's limit of %d (1 MiB); compress it with base64gzip()",
			length, MaxEncodedLength)
	}
	return nil
}
