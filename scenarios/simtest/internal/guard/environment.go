package guard

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// placeholderKubeconfig names a context that does not exist, so a program stops with that name in its
// error. With an empty file, kubectl would try the in-cluster config and then localhost:8080.
const placeholderKubeconfig = "{apiVersion: v1, kind: Config, current-context: simtest-hides-your-cluster-during-a-trial}\n"

// replacements has a harmless value for each variable, other than KUBECONFIG, that leads a program to a cluster.
// Nothing can listen on port 0. The in-cluster variables stay set, so that a client made from them still fails the trial by name.
var replacements = map[string]string{
	"KUBERNETES_SERVICE_HOST": "127.0.0.1",
	"KUBERNETES_SERVICE_PORT": "0",
	"KUBERNETES_MASTER":       "https://127.0.0.1:0",
	"HELM_KUBEAPISERVER":      "https://127.0.0.1:0",
}

// hidden is the state of the environment, which all trials in the process share.
var hidden = struct {
	sync.Mutex
	holders int
	// file holds the placeholder kubeconfig while there are holders.
	file      string
	variables map[string]replacedVariable
}{variables: map[string]replacedVariable{}}

type replacedVariable struct {
	original, replacement string
	wasSet                bool
}

// HideCluster changes the environment so that a subprocess inherits no way to a real cluster.
// Calls may overlap. The environment is restored when each has called restore.
func HideCluster() (restore func(), err error) {
	hidden.Lock()
	defer hidden.Unlock()
	if hidden.holders == 0 {
		hidden.file, err = writePlaceholder()
		if err != nil {
			return nil, fmt.Errorf("simtest cannot write the kubeconfig that hides your cluster from subprocesses: %w. Set TMPDIR to a folder that it can write", err)
		}
	}
	hidden.holders++
	replaceVariable(clientcmd.RecommendedConfigPathEnvVar, hidden.file)
	for name, value := range replacements {
		if os.Getenv(name) != "" {
			replaceVariable(name, value)
		}
	}
	return restoreEnvironment, nil
}

func writePlaceholder() (string, error) {
	folder, err := filepath.Abs(os.TempDir()) // a subprocess may run in another folder
	if err != nil {
		return "", err
	}
	f, err := os.CreateTemp(folder, "simtest-kubeconfig-")
	if err != nil {
		return "", err
	}
	_, err = f.WriteString(placeholderKubeconfig)
	return f.Name(), errors.Join(err, f.Close())
}

func replaceVariable(name, value string) {
	original, wasSet := os.LookupEnv(name)
	if original != value {
		hidden.variables[name] = replacedVariable{original, value, wasSet}
		_ = os.Setenv(name, value) // it fails only for an invalid name or value
	}
}

func restoreEnvironment() {
	hidden.Lock()
	defer hidden.Unlock()
	hidden.holders--
	if hidden.holders > 0 {
		return
	}
	for name, v := range hidden.variables {
		switch {
		case os.Getenv(name) != v.replacement: // the program has set it since
		case v.wasSet:
			_ = os.Setenv(name, v.original)
		default:
			_ = os.Unsetenv(name)
		}
	}
	clear(hidden.variables)
	_ = os.Remove(hidden.file)
}

// reloader is the name of [loadOriginalKubeconfig] on a stack.
const reloader = "github.com/loopsim/loopsim/scenarios/simtest/internal/guard.loadOriginalKubeconfig"

// loadOriginalKubeconfig returns what client-go would load if KUBECONFIG had not been replaced.
func loadOriginalKubeconfig() (*clientcmdapi.Config, error) {
	hidden.Lock()
	paths := os.Getenv(clientcmd.RecommendedConfigPathEnvVar)
	if v, ok := hidden.variables[clientcmd.RecommendedConfigPathEnvVar]; ok && paths == v.replacement {
		paths = v.original
	}
	hidden.Unlock()
	rules := &clientcmd.ClientConfigLoadingRules{Precedence: filepath.SplitList(paths)}
	if paths == "" {
		rules.Precedence = []string{clientcmd.RecommendedHomeFile}
	}
	return rules.Load()
}
