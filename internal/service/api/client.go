// Package api speaks CloudStack's protocol: signing, transport, retries, errors,
// jobs, paging, and the recovery of a create whose answer was lost. It knows no kind of object.
package api

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-cleanhttp"
	"golang.org/x/time/rate"
)

const connectTimeout = 10 * time.Second

// Config says where the API is and how to treat it.
type Config struct {
	URL       string
	APIKey    string
	SecretKey string
	GETOnly   bool
	Insecure  bool
	// ExtraRoots are trusted beside the system's certificate authorities.
	ExtraRoots []byte
	// JobTimeout bounds a wait whose context has no deadline of its own. If it is zero, WithDefaultJobTimeout decides.
	JobTimeout time.Duration
	MaxRetries int
	// RequestsPerSecond is unlimited when zero.
	RequestsPerSecond float64
	UserAgent         string
}

// Client is the provider's one connection to CloudStack. It is safe for concurrent use.
type Client struct {
	config   Config
	endpoint *url.URL
	http     *http.Client
	limiter  *rate.Limiter
	health   health
	throttle throttle
	jobs     jobWatcher
	pace     jobPace
	// wrote turns bulk listings off, so that a read after a write sees it.
	wrote atomic.Bool
	// made holds the IDs of the objects that this client has created.
	made    sync.Map
	secrets sentSecrets

	names    Cache[Named]
	cache    Cache[json.RawMessage]
	existing Cache[[]string]
	listings registry[listing]
	shared   registry[sharedListing]
	batches  registry[batcher]
	creates  registry[createLedger]
	locks    registry[mutex]
}

// ErrNoCertificates reports Config.ExtraRoots that hold no PEM certificate.
var ErrNoCertificates = errors.New("it holds no certificate in PEM form")

// New checks the configuration and makes no request.
func New(config Config) (*Client, error) {
	endpoint, err := ParseURL(config.URL)
	if err != nil {
		return nil, err
	}
	transport := cleanhttp.DefaultPooledTransport()
	transport.DialContext = (&net.Dialer{Timeout: connectTimeout}).DialContext
	transport.MaxIdleConnsPerHost = 32
	// The server's Jetty closes a connection after 30 idle seconds. A change that was sent just then would count as a lost answer.
	transport.IdleConnTimeout = 15 * time.Second
	transport.TLSClientConfig = &tls.Config{InsecureSkipVerify: config.Insecure} //nolint:gosec // The user asked for it.
	if config.ExtraRoots != nil {
		roots, err := x509.SystemCertPool()
		if err != nil {
			roots = x509.NewCertPool()
		}
		if !roots.AppendCertsFromPEM(bytes.ReplaceAll(config.ExtraRoots, []byte("\ufeff"), nil)) {
			return nil, ErrNoCertificates
		}
		transport.TLSClientConfig.RootCAs = roots
	}
	// Balancers in front of several management servers pin clients by cookie.
	jar, err := cookiejar.New(nil)
	if err != nil {
		return nil, err
	}
	limit := rate.Inf
	if config.RequestsPerSecond > 0 {
		limit = rate.Limit(config.RequestsPerSecond)
	}
	return &Client{
		config:   config,
		endpoint: endpoint,
		limiter:  rate.NewLimiter(limit, 1),
		http: &http.Client{
			Transport:     transport,
			Jar:           jar,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

// Unconfigured returns a client whose every call fails with ErrUnconfigured.
func Unconfigured() *Client {
	return &Client{}
}

// ParseURL accepts the address of an API endpoint.
func ParseURL(address string) (*url.URL, error) {
	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Host == "" || (endpoint.Scheme != "http" && endpoint.Scheme != "https") {
		return nil, fmt.Errorf("the API's address must be an http or https URL, such as https://cloud.example.com%s", apiPath)
	}
	endpoint.RawQuery, endpoint.Fragment = "", ""
	return endpoint, nil
}
