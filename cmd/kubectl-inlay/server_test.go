package main

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

// patience bounds each wait. It is long, since only a failing test uses it up.
const patience = 2 * time.Minute

// server is a real kube-apiserver and its etcd, on loopback.
type server struct {
	dir             string
	admin           *rest.Config
	command         []string
	etcd, apiserver *exec.Cmd
}

var shared struct {
	sync.Mutex
	server
	err error
	// taken are the namespaces that tests have had on this server.
	taken map[string]bool
}

func TestMain(m *testing.M) {
	// The tests mostly wait, so more can run at once than there are cores.
	if err := flag.Set("test.parallel", "6"); err != nil {
		panic(err)
	}
	defer shared.close()
	m.Run()
}

// sharedServer starts the one server of all tests when the first asks for it.
// A namespace that is asked for twice means another round of -count, which gets a fresh one.
func sharedServer(t *testing.T, namespace string) *server {
	t.Helper()
	etcd, apiserver := hosttest.Require(t, "etcd"), hosttest.Require(t, "kube-apiserver")
	shared.Lock()
	defer shared.Unlock()
	if shared.taken == nil || shared.taken[namespace] {
		shared.close()
		shared.taken, shared.err = map[string]bool{}, shared.open(etcd, apiserver)
	}
	shared.taken[namespace] = true
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return &shared.server
}

func freePorts(count int) ([]string, error) {
	var ports []string
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}

func (s *server) open(etcd, apiserver string) (err error) {
	if s.dir, err = os.MkdirTemp("", "inlay-apiserver"); err != nil {
		return err
	}
	ports, err := freePorts(3)
	if err != nil {
		return err
	}
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return err
	}
	token, keyFile, tokenFile := rand.Text(), filepath.Join(s.dir, "key.pem"), filepath.Join(s.dir, "tokens.csv")
	if err := errors.Join(
		os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}), 0o600),
		os.WriteFile(tokenFile, []byte(token+",admin,1,system:masters\n"), 0o600),
	); err != nil {
		return err
	}
	clients, peers := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	s.etcd, err = s.spawn(etcd, "--data-dir="+filepath.Join(s.dir, "data"), "--unsafe-no-fsync",
		"--listen-client-urls="+clients, "--advertise-client-urls="+clients,
		"--listen-peer-urls="+peers, "--initial-advertise-peer-urls="+peers, "--initial-cluster=default="+peers)
	if err != nil {
		return err
	}
	s.command = []string{
		apiserver, "--etcd-servers=" + clients, "--bind-address=127.0.0.1", "--secure-port=" + ports[2],
		"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--cert-dir=" + s.dir,
		"--service-account-key-file=" + keyFile, "--service-account-signing-key-file=" + keyFile,
		"--service-account-issuer=https://127.0.0.1", "--token-auth-file=" + tokenFile, "--authorization-mode=RBAC",
		"--service-cluster-ip-range=10.0.0.0/24", "--disable-admission-plugins=ServiceAccount",
	}
	s.admin = &rest.Config{
		Host: "https://127.0.0.1:" + ports[2], BearerToken: token, QPS: -1, WarningHandler: rest.NoWarnings{},
		TLSClientConfig: rest.TLSClientConfig{CAFile: filepath.Join(s.dir, "apiserver.crt")},
	}
	return s.start()
}

func (s *server) spawn(command ...string) (*exec.Cmd, error) {
	log, err := os.Create(filepath.Join(s.dir, filepath.Base(command[0])+".log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, diesWithTest()
	return cmd, cmd.Start()
}

// start runs the API server, and waits until it is ready.
func (s *server) start() (err error) {
	if s.apiserver, err = s.spawn(s.command...); err != nil {
		return err
	}
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		if err = s.ready(); err == nil {
			return nil
		}
	}
	log, _ := os.ReadFile(filepath.Join(s.dir, "kube-apiserver.log"))
	return fmt.Errorf("kube-apiserver is not ready: %w\n%s", err, log[max(0, len(log)-4000):])
}

func (s *server) ready() error {
	// The key is written after the certificate, which a client must not read in part.
	if _, err := os.Stat(filepath.Join(s.dir, "apiserver.key")); err != nil {
		return err
	}
	client, err := discovery.NewDiscoveryClientForConfig(s.admin)
	if err != nil {
		return err
	}
	return client.RESTClient().Get().AbsPath("/readyz").Do(context.Background()).Error()
}

func kill(cmd *exec.Cmd) {
	if cmd != nil && cmd.Process != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
}

func (s *server) close() {
	kill(s.apiserver)
	kill(s.etcd)
	if s.dir != "" {
		os.RemoveAll(s.dir)
	}
}
