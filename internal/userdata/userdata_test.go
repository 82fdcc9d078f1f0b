package userdata_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"flag"
	"log"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-cloudstack/internal/userdata"
)

func TestMain(m *testing.M) {
	// A seed on the command line is parsed later, and wins.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func TestParse(t *testing.T) {
	for value, want := range map[string]string{
		"":                         "",
		"test":                     "test",
		"abcd1234":                 "abcd1234",
		"AAAA":                     "AAAA",
		"\n":                       "\n",
		"#cloud-config\r\na: b":    "#cloud-config\r\na: b",
		"dGVzdA==":                 "test",
		"dGVzdA":                   "dGVzdA",
		"\ufeffdGVzdA==\r\n":       "test",
		"  IyEvYmlu\r\n  L3No\r\n": "#!/bin/sh",
		"77u/I2Nsb3VkLWNvbmZpZw==": "\ufeff#cloud-config",
		"aGVs bG8=":                "aGVs bG8=",
	} {
		if got := string(userdata.Parse(value)); got != want {
			t.Errorf("Parse(%q) = %q, want %q", value, got, want)
		}
	}
}

func TestHashes(t *testing.T) {
	const ofTest = "a94a8fe5ccb19ba61c4c0873d391e987982fbbd3"
	if got := userdata.Parse("dGVzdA==").Hash(); got != ofTest {
		t.Errorf("hash of the decoded content = %s", got)
	}
	if got := userdata.LegacyHash("test"); got != ofTest || !userdata.LooksLikeLegacyHash(got) || userdata.LegacyHash("dGVzdA==") == ofTest {
		t.Errorf("0.6.0's hash is of the argument as written, got %s", got)
	}
	if got := userdata.SentByLegacy("test"); !got.Equal([]byte{0xb5, 0xeb, 0x2d}) {
		t.Errorf("0.6.0 sent %x", got)
	}
}

func TestSizeLimit(t *testing.T) {
	largest := userdata.Content(bytes.Repeat([]byte("#"), userdata.MaxEncodedLength/4*3))
	if largest.CheckSize() != nil || append(largest, '#').CheckSize() == nil {
		t.Error("the limit is not at 1 MiB of base64")
	}
}

func wrapped(t *rapid.T, content []byte) string {
	var lines []string
	for line := range slices.Chunk([]byte(base64.StdEncoding.EncodeToString(content)), rapid.IntRange(1, 200).Draw(t, "width")) {
		lines = append(lines, string(line))
	}
	newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
	return strings.Join(lines, newline) + rapid.SampledFrom([]string{"", newline}).Draw(t, "end")
}

func TestTextAndItsBase64AreOneContent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := "#" + rapid.StringMatching(`[\pL\pN\pP\pS \t\r\n]*`).Draw(t, "text")
		if plain, coded := userdata.Parse(text), userdata.Parse(wrapped(t, []byte(text))); string(plain) != text || string(coded) != text {
			t.Fatalf("plain %q, from base64 %q", plain, coded)
		}
	})
}

func TestGzipAndAnyBytesSurvive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		content := rapid.SliceOf(rapid.Byte()).Draw(t, "content")
		if decoded, err := userdata.Decode(wrapped(t, content)); err != nil || !decoded.Equal(content) {
			t.Fatalf("decoded %x, %v", decoded, err)
		}
		var zipped bytes.Buffer
		writer := gzip.NewWriter(&zipped)
		if _, err := writer.Write(content); err != nil || writer.Close() != nil {
			t.Fatal(err)
		}
		if parsed := userdata.Parse(wrapped(t, zipped.Bytes())); !parsed.Equal(zipped.Bytes()) {
			t.Fatalf("parsed %x", parsed)
		}
	})
}

func TestWhatIsReadBackMeansTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Text that is itself base64 is the hard case.
		content := userdata.Content(rapid.StringMatching(`[ -~]{1,12}`).Draw(t, "text"))
		for range rapid.IntRange(0, 2).Draw(t, "encodings") {
			content = userdata.Content(content.Base64())
		}
		if value, ok := content.Argument(); !ok || !userdata.Parse(value).Equal(content) {
			t.Fatalf("%q reads back as %q", content, value)
		}
	})
}

func TestBase64OfOtherEncodings(t *testing.T) {
	for _, script := range []string{"#!/bin/sh\necho caf\xe9\n", "#!\x82\xa0\x82\xa2", "Write-Host gr\xfc\xdf\r\n", "\xff\xfed\x00i\x00r\x00",
		"\xfe\xff\x00d\x00i", "e\x00c\x00h\x00o\x00"} {
		if got := userdata.Parse(userdata.Content(script).Base64()); string(got) != script {
			t.Errorf("the base64 of %q arrives as %q", script, got)
		}
	}
	for _, word := range []string{"test", "password", "production12", "Hello123", "0123456789abcdef0123456789abcdef"} {
		if got := userdata.Parse(word); string(got) != word {
			t.Errorf("%q arrives as %q", word, got)
		}
	}
}
