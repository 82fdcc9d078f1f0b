package simulator

import (
	"cmp"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"
)

// Front takes the requests for a server, logs them, and spoils those that a fault matches.
// Its methods are safe for concurrent use.
type Front struct {
	options Options
	act     func(Call, Fault) answer
	web     *httptest.Server
	closing chan struct{}
	closed  sync.Once
	calls   callLog
	faults  faultList
	late    lateCalls
}

func startFront(options Options, act func(Call, Fault) answer) (*Front, error) {
	listener, err := net.Listen("tcp", cmp.Or(options.Listen, "127.0.0.1:0"))
	if err != nil {
		return nil, fmt.Errorf("starting the simulator: %w", err)
	}
	f := &Front{options: options, act: act, closing: make(chan struct{})}
	f.web = &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(f.serve), ReadHeaderTimeout: time.Minute}}
	if options.TLS {
		// Clients that distrust the certificate are a test case, not news.
		f.web.Config.ErrorLog = log.New(io.Discard, "", 0)
		f.web.StartTLS()
	} else {
		f.web.Start()
	}
	return f, nil
}

// Close stops serving and cuts off the requests in flight.
func (f *Front) Close() {
	f.closed.Do(func() {
		close(f.closing)
		f.web.CloseClientConnections()
		f.web.Close()
	})
}

// URL is the API endpoint.
func (f *Front) URL() string { return f.web.URL + apiPath }

// CertificatePEM is the server's certificate, or nil without Options.TLS.
func (f *Front) CertificatePEM() []byte {
	certificate := f.web.Certificate()
	if certificate == nil {
		return nil
	}
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})
}
