// Package command is the kubectl-inlay command, with a file for each subcommand.
package command

import (
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // The auth providers that kubectl has.
	"k8s.io/klog/v2"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/live"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/version"
)

// Main runs the command line and returns the exit code.
func Main() int {
	// client-go logs what the server says, which can quote a Secret.
	klog.SetLogger(klog.Logger{})
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.

	root := &cobra.Command{
		Use:         "kubectl-inlay",
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl inlay"},
		Short:       "Patch live objects that something else owns",
		Long: `Patch live objects that something else created and owns, and the documents
inside their strings. It takes the same config as inlay.

Each target needs a literal kind, and a group if two groups have that kind. It
is looked for in kubectl's namespace, unless it has its own or -A is given.`,
		Example: `  kubectl inlay diff -c inlay.yaml
  kubectl inlay apply -c inlay.yaml
  kubectl inlay manifests -c inlay.yaml --image IMAGE --enforce | kubectl apply -f -`,
		Version:           version.String(),
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	connection := genericclioptions.NewConfigFlags(true)
	connection.CacheDir = nil // Kinds are asked for afresh, so that a new one is never missed.
	connection.AddFlags(root.PersistentFlags())
	root.AddCommand(diffCommand(connection), applyCommand(connection), enforceCommand(connection), manifestsCommand(connection), versionCommand())
	root.SetContext(ctx)
	return cmdutil.Execute(root)
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Example: "  kubectl inlay version", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return emit(cmd, "kubectl-inlay "+version.String()+"\n") },
	}
}

// commonFlags say what to patch, and where.
type commonFlags struct {
	cmdutil.ConfigFlags
	connection    *genericclioptions.ConfigFlags
	allNamespaces bool
}

func (f *commonFlags) add(cmd *cobra.Command) {
	f.Add(cmd)
	cmd.Args = cobra.NoArgs
	cmd.Flags().BoolVarP(&f.allNamespaces, "all-namespaces", "A", false, "look in every namespace for a target that names none")
}

func (f *commonFlags) config() (live.Config, error) {
	e, err := f.Engine()
	if err != nil {
		return live.Config{}, err
	}
	config := live.Config{Engine: e, AllNamespaces: f.allNamespaces}
	if err := config.Check(); err != nil {
		return config, err
	}
	config.Namespace, _, err = f.connection.ToRawKubeConfigLoader().Namespace()
	return config, kubeconfigError(err)
}

func (f *commonFlags) connect() (*cluster.Client, error) {
	config, err := f.connection.ToRESTConfig()
	if err != nil {
		return nil, kubeconfigError(err)
	}
	return cluster.Connect(config)
}

// open reads the config, and only then turns to the cluster.
func (f *commonFlags) open() (live.Config, *cluster.Client, error) {
	config, err := f.config()
	if err != nil {
		return config, nil, err
	}
	client, err := f.connect()
	return config, client, err
}

func kubeconfigError(err error) error {
	if err == nil {
		return nil
	}
	return problem.New("cannot use the kubeconfig: %s", strings.TrimSpace(err.Error()))
}
