//go:build fidelity && linux

package postgres

import (
	"crypto/rand"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// programs runs those of one installation, never as root, which Postgres refuses.
type programs struct {
	bin string
	// owner is nil unless the test itself is root.
	owner *syscall.Credential
	// password keeps the machine's other users out.
	password string
	// template is a data directory to copy, which is quicker than initdb.
	template string
}

func install(t *testing.T) *programs {
	bin := os.Getenv("LOOPSIM_POSTGRES")
	if bin == "" {
		t.Fatal("set LOOPSIM_POSTGRES to the folder that has postgres, initdb, psql, pg_basebackup and pg_rewind")
	}
	bin, err := filepath.Abs(bin)
	must(t, err)
	p := &programs{bin: bin, password: rand.Text()}
	if os.Geteuid() == 0 {
		p.owner = nobody(t)
	}
	t.Log(run(t, p.command("postgres", "--version")))

	folder := p.folder(t)
	passwordFile := filepath.Join(folder, "password")
	p.write(t, passwordFile, p.password)
	p.template = filepath.Join(folder, "template")
	run(t, p.command("initdb", "--pgdata", p.template, "--username=postgres", "--auth=password", "--pwfile", passwordFile, "--no-locale", "--no-sync"))
	return p
}

func nobody(t *testing.T) *syscall.Credential {
	u, err := user.Lookup("nobody")
	must(t, err)
	uid, err := strconv.ParseUint(u.Uid, 10, 32)
	must(t, err)
	gid, err := strconv.ParseUint(u.Gid, 10, 32)
	must(t, err)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}

// folder returns one that the programs may write to, until the test ends.
func (p *programs) folder(t *testing.T) string {
	folder, err := os.MkdirTemp("", "loopsim-postgres-") //nolint:usetesting // another user cannot enter a t.TempDir
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(folder)) })
	p.give(t, folder)
	return folder
}

func (p *programs) write(t *testing.T, path, text string) {
	must(t, os.WriteFile(path, []byte(text), 0o600))
	p.give(t, path)
}

func (p *programs) give(t *testing.T, path string) {
	if p.owner != nil {
		must(t, os.Chown(path, int(p.owner.Uid), int(p.owner.Gid)))
	}
}

func (p *programs) command(name string, args ...string) *exec.Cmd {
	return p.confine(exec.Command(filepath.Join(p.bin, name), args...))
}

// confine keeps the caller's PG variables from a command, and ends it if the test dies.
// To a server, SIGQUIT means an immediate shutdown, with all its children.
func (p *programs) confine(cmd *exec.Cmd) *exec.Cmd {
	cmd.Dir, cmd.Env = "/", []string{"LC_ALL=C", "PGPASSWORD=" + p.password}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: p.owner, Pdeathsig: syscall.SIGQUIT}
	return cmd
}

func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := output(cmd)
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return out
}

func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
