package rules

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// Certificate is an SSL certificate for load balancers.
type Certificate struct {
	cloud.Record
	pem, chain, fingerprint string
}

var Certificates = cloud.NewTable[*Certificate](&cloud.Kind{Name: "certificate", Noun: "certificate"})

func certificatePart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{Certificates.Kind},
		Commands: []cloud.Command{
			{Name: "uploadSslCert", Params: cloud.OwnerParams + "name! certificate!#16384 privatekey!#16384 certchain#2097152 password", Run: uploadCertificate},
			{Name: "deleteSslCert", Params: "id:certificate!", Run: deleteCertificate},
			{Name: "listSslCerts", Params: "certid:certificate lbruleid:balancer accountid:account projectid:project", Run: listCertificates},
			{
				Name: "assignCertToLoadBalancer", Class: "loadbalancer.AssignCertToLoadBalancerCmd", Queue: "lbruleid", Params: "lbruleid:balancer!" +
					" certid:certificate!", Run: assignCertificate,
			},
			{
				Name: "removeCertFromLoadBalancer", Class: "loadbalancer.RemoveCertFromLoadBalancerCmd",
				Queue: "lbruleid", Params: "lbruleid:balancer!", Run: removeCertificate,
			},
		},
		Replies: cloud.Replies{"listSslCerts": reflect.TypeFor[certificateReply]()},
	}
}

type certificateReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	Certificate string   `json:"certificate"`
	Chain       string   `json:"certchain,omitempty"`
	Fingerprint string   `json:"fingerprint"`
	Balancers   []string `json:"loadbalancerrulelist,omitempty"`
}

func balancersWith(c *cloud.Cloud, cert *Certificate) []string {
	return cloud.Each(Rules.Where(c, func(rule *Rule) bool { return rule.certificate == cert }), cloud.IDOf)
}

func describeCertificate(c *cloud.Cloud, cert *Certificate) certificateReply {
	return certificateReply{cert.Identity(), cert.Owner.Fields(), cert.pem, cert.chain, cert.fingerprint, balancersWith(c, cert)}
}

func uploadCertificate(r *cloud.Request) (cloud.Body, error) {
	owner, err := r.Owner()
	if err != nil {
		return nil, err
	}
	leaf, err := checkCertificate(r)
	if err != nil {
		return nil, err
	}
	fingerprint := strings.ReplaceAll(fmt.Sprintf("% X", sha256.Sum256(leaf.Raw)), " ", ":")
	cert := Certificates.Insert(r, &Certificate{cloud.Record{Name: r.Text("name"), Owner: owner}, r.Text("certificate"), r.Text("certchain"), fingerprint})
	return cloud.Wrap("sslcert", describeCertificate(r.Cloud, cert))
}

// checkCertificate does not open a key that has a password.
func checkCertificate(r *cloud.Request) (*x509.Certificate, error) {
	unreadable := cloud.APIError(cloud.CodeInternal, "Parsing certificate/key failed")
	block, _ := pem.Decode([]byte(r.Text("certificate")))
	if block == nil {
		return nil, unreadable
	}
	leaf, err := x509.ParseCertificate(block.Bytes)
	if err != nil || leaf.NotAfter.Before(r.Now()) {
		return nil, unreadable
	}
	if _, err := tls.X509KeyPair([]byte(r.Text("certificate")), []byte(r.Text("privatekey"))); err != nil && !r.Has("password") {
		return nil, cloud.APIError(cloud.CodeInternal, "Bad public-private key")
	}
	if issuers := x509.NewCertPool(); r.Has("certchain") {
		issuers.AppendCertsFromPEM([]byte(r.Text("certchain")))
		if _, err := leaf.Verify(x509.VerifyOptions{Roots: issuers}); err != nil {
			return nil, cloud.APIError(cloud.CodeInternal, "Invalid certificate chain")
		}
	}
	return leaf, nil
}

func deleteCertificate(r *cloud.Request) (cloud.Body, error) {
	cert := cloud.Arg[*Certificate](r, "id")
	if users := balancersWith(r.Cloud, cert); len(users) > 0 {
		return nil, cloud.Uncaught("Certificate in use by a loadbalancer(s) %v", users)
	}
	Certificates.Remove(r, cert)
	return cloud.Success()
}

func listCertificates(r *cloud.Request) (cloud.Body, error) {
	if !r.HasAny("certid", "lbruleid", "accountid", "projectid") {
		return nil, cloud.Invalid("Invalid parameters either certificate ID or Loadbalancer ID or Account ID or Project ID is required")
	}
	if err := r.CheckAccess(); err != nil {
		return nil, err
	}
	return cloud.Page(r, "sslcert", Certificates.Where(r, func(cert *Certificate) bool {
		return cert.ID == r.Text("certid") || slices.Contains(balancersWith(r.Cloud, cert), r.Text("lbruleid")) ||
			cert.Owner.ID == r.Text("accountid") || r.Has("projectid") && cloud.IDOf(cert.Owner.Project) == r.Text("projectid")
	}), cloud.With(r.Cloud, describeCertificate))
}

func assignCertificate(r *cloud.Request) (cloud.Body, error) {
	balancer, cert := cloud.Arg[*Rule](r, "lbruleid"), cloud.Arg[*Certificate](r, "certid")
	switch {
	case cert.Owner != balancer.Owner:
		return nil, cloud.Invalid("Access denied for account %d", cert.Owner.Number)
	case !balancer.network.Offering.TerminatesTLS():
		return nil, cloud.Invalid("Ssl termination not supported by the loadbalancer")
	case balancer.certificate != nil:
		return nil, cloud.Invalid("Another certificate is already bound to the LB")
	case balancer.Protocol != "ssl":
		return nil, cloud.Invalid("Bad LB protocol: Expected ssl got %s", balancer.Protocol)
	}
	balancer.certificate = cert
	return cloud.Success()
}

func removeCertificate(r *cloud.Request) (cloud.Body, error) {
	balancer := cloud.Arg[*Rule](r, "lbruleid")
	if balancer.certificate == nil {
		// 4.18 throws another exception than 4.22, which the job does not take for an invalid value.
		refuse := cloud.Uncaught
		if r.Knows("4.22") {
			refuse = cloud.Invalid
		}
		return nil, refuse("No certificate is bound to lb with id: %d", balancer.Number)
	}
	balancer.certificate = nil
	return cloud.Success()
}
