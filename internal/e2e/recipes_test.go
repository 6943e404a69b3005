package e2e

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"terminal-capture/internal/fixture"
)

// These tests run the sh and make blocks of docs/recipes.md. TestExamplesPrintWhatTheyShow runs its console blocks.

// recipe returns the block of that language that holds the text.
func recipe(t *testing.T, language, text string) string {
	t.Helper()
	blocks := codeBlocks(t, "docs/recipes.md", language)
	blocks = slices.DeleteFunc(blocks, func(block string) bool { return !strings.Contains(block, text) })
	if len(blocks) != 1 {
		t.Fatalf("%d recipes hold %q, not one", len(blocks), text)
	}
	return blocks[0]
}

// write makes a file that can be run. The shell writes it, because a file
// that this process has had open may still be busy in one of its forks.
func (s shell) write(name, content string) {
	s.t.Helper()
	cmd := s.command("cat >" + name + "; chmod 755 " + name)
	cmd.Stdin = strings.NewReader(content)
	if out, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%v\n%s", err, out)
	}
}

// prints runs a script that must succeed, and checks its stdout.
func (s shell) prints(script, want string) {
	s.t.Helper()
	if got := s.run(script); got != want {
		s.t.Errorf("%s\nprints %q, not %q", script, got, want)
	}
}

// fails runs a script that must end with that status, and returns its stdout and stderr.
func (s shell) fails(status int, script string) string {
	s.t.Helper()
	out, err := s.command(script).CombinedOutput()
	if failure, ok := errors.AsType[*exec.ExitError](err); !ok || failure.ExitCode() != status {
		s.t.Fatalf("%s\nends with %v, not status %d\n%s", script, err, status, out)
	}
	return string(out)
}

const (
	sshPassword     = "plum-tree"
	sshPasswordHash = "$6$recipes$YRIVEihvIzdd2x2igunhAnlywRVYKtM5P09tdBGZjUp4MFN8F79Tc8kvZ/29e9gIndW3sCWQhapObfOIMxwlN0" // openssl passwd -6 -salt recipes plum-tree
)

// serveSSH runs a real sshd on loopback until the test ends. Its one account has that
// script as its shell, and comes from nss_wrapper, so the machine's accounts play no part.
// It returns a line of shell after which ssh reaches that server, whatever the host's name.
func serveSSH(sh shell, user, loginShell string) string {
	t := sh.t
	t.Helper()
	skipOn(t, "gvisor", "it has no /dev/tty, at which ssh asks its questions")
	const sshd = "/usr/sbin/sshd"
	fixture.Need(t, "ssh", "ssh-keygen", sshd)
	wrappers, _ := filepath.Glob("/usr/lib/*/libnss_wrapper.so")
	if len(wrappers) == 0 {
		fixture.Skip(t, "libnss-wrapper is not installed")
	}

	server, owner := serverFolder(t, "sshd") // as root, it would need a folder in /run
	uid, gid := uint32(os.Getuid()), uint32(os.Getgid())
	if owner != nil {
		uid, gid = owner.Uid, owner.Gid
	}
	server.write("shell", loginShell)
	server.write("passwd", fmt.Sprintf("%s:%s:%d:%d::%s:%[5]s/shell\n", user, sshPasswordHash, uid, gid, server.dir))
	server.write("group", fmt.Sprintf("%s:x:%d:\n", user, gid))
	server.write("config", "HostKey "+server.dir+"/key\nUsePAM no\nAuthenticationMethods password\nPermitUserRC no\nPrintLastLog no\n")
	server.run(fmt.Sprintf("ssh-keygen -q -t ed25519 -N '' -f key; chown -R %d:%d .", uid, gid))

	listener := must(net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	var serving sync.WaitGroup
	t.Cleanup(func() {
		listener.Close()
		serving.Wait()
	})
	serving.Go(func() { // as inetd does, so that no other process can take the port first
		for {
			conn, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			socket := must(conn.File())
			conn.Close()
			cmd := exec.CommandContext(t.Context(), sshd, "-i", "-f", server.dir+"/config", "-E", server.dir+"/log")
			cmd.Env = []string{"LD_PRELOAD=" + wrappers[0], "NSS_WRAPPER_PASSWD=" + server.dir + "/passwd", "NSS_WRAPPER_GROUP=" + server.dir + "/group"}
			cmd.Stdin, cmd.Stdout, cmd.SysProcAttr = socket, socket, &syscall.SysProcAttr{Credential: owner}
			err = cmd.Run()
			socket.Close()
			t.Logf("sshd: %v\n%s", err, server.run("cat log || true"))
		}
	})

	// ssh does not look for its files under $HOME.
	sh.write("ssh_config", fmt.Sprintf("HostName 127.0.0.1\nPort %d\nUserKnownHostsFile %s/known_hosts\n"+
		"GlobalKnownHostsFile /dev/null\nIdentityFile none\nIdentityAgent none\nPubkeyAuthentication no\n", listener.Addr().(*net.TCPAddr).Port, sh.dir))
	sh.write("ssh", fmt.Sprintf("#!/bin/sh\nexec '%s' -F ssh_config \"$@\"\n", must(exec.LookPath("ssh"))))
	return "export PATH=$PWD:$PATH PASSWORD=" + sshPassword + "\n"
}

func TestRecipeSSHLogin(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	setUp := serveSSH(sh, "ada", "#!/bin/sh\nexec /bin/sh \"$@\"\n")
	login, answer := recipe(t, "sh", "ada@server"), "ada@127.0.0.1's password:\n"+sh.run("uname")

	if first := sh.run(setUp + login); !strings.Contains(first, "? yes\n") || !strings.HasSuffix(first, answer) {
		t.Errorf("the first login prints\n%s", first)
	}
	sh.prints(setUp+login, answer)

	wrong := sh.fails(1, setUp+"PASSWORD=pear-tree\n"+login)
	if !strings.Contains(wrong, `--fail-on "denied, please try"`) || strings.Contains(wrong, "pear-tree") {
		t.Errorf("a wrong password gives\n%s", wrong)
	}
}

// trustServer is a line of shell that stores the server's key.
const trustServer = "ssh -o StrictHostKeyChecking=accept-new -o BatchMode=yes ada@any 2>/dev/null || test -s known_hosts\n"

func TestRecipeRemoteStatuses(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	setUp := serveSSH(sh, "ada", "#!/bin/sh\nexec /bin/sh\n") + trustServer
	got := sh.fails(1, setUp+recipe(t, "sh", "test -d missing"))
	want := `{"input":"cd /usr","output":"","status":0}
{"input":"pwd","output":"/usr\n","status":0}
{"input":"test -d missing","output":"","status":1}
ptyrepl: command 3 ("test -d missing") failed with status 1
`
	if got != want {
		t.Errorf("it prints\n%s", got)
	}
}

func TestRecipeRemoteRetries(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	setUp := serveSSH(sh, "ada", "#!/bin/sh\nexec /bin/sh\n") + trustServer
	sh.prints(setUp+recipe(t, "sh", "for try in"), "try 1 has failed\n/usr\n")
}

func TestRecipeTarThroughALogin(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	setUp := serveSSH(sh, "ada", "#!/bin/sh\n/bin/sh \"$@\" && cksum site/data\n") + trustServer
	sum := sh.run("mkdir site; head -c 1000000 /dev/urandom >site/data; cksum site/data")
	sh.prints(setUp+recipe(t, "sh", "ada@store"), sum)

	wrong := sh.fails(124, setUp+"PASSWORD=pear-tree\n"+recipe(t, "sh", "ada@store"))
	if !strings.Contains(wrong, "nothing answers the question") || strings.Contains(wrong, "pear-tree") {
		t.Errorf("a wrong password gives\n%s", wrong)
	}
}

func TestRecipePagedDevice(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	setUp := serveSSH(sh, "admin", `#!/bin/bash
echo 'Authorised use only'
while read -r -p 'switch-1# ' command; do
	case $command in
	'show version') echo 'version 4.2' ;;
	'show ports')
		for port in 1 2 3 4 5; do
			echo "port $port up"
			((port % 2)) || { read -r -s -n1 -p --More--; printf '\r\033[K'; }
		done ;;
	esac
done
`)
	sh.run(setUp + trustServer)
	sh.prints(setUp+recipe(t, "sh", "admin@switch"), "port 1 up\nport 2 up\nport 3 up\nport 4 up\nport 5 up\nversion 4.2\n")
}

func TestRecipeInstaller(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.write("install.sh", `#!/bin/bash
read -r -p 'Accept the licence? ' answer; [ "$answer" = yes ] || exit 3
read -r -p 'Install to: ' dir
[ ! -e "$dir" ] || { read -r -p 'Overwrite? ' answer; [ "$answer" = y ] || exit 4; }
[ ! -e full ] || read -r -p 'No space left. Retry? '
mkdir -p "$dir" && echo Installed
`)
	install := recipe(t, "sh", "./install.sh")
	const questions = "Accept the licence? yes\nInstall to: ./app\n"
	sh.prints(install+"test -d app; cat install.log", questions+"Installed\n")
	sh.prints(install+"cat install.log", questions+"Overwrite? y\nInstalled\n")
	if out := sh.fails(1, "touch full\n"+install); !strings.Contains(out, `--fail-on "No space left"`) {
		t.Errorf("a full disk gives\n%s", out)
	}
}

func TestRecipeGitAdd(t *testing.T) {
	t.Parallel()
	fixture.Need(t, "git")
	const twelveHunks = `export GIT_CONFIG_NOSYSTEM=1
git init -q; seq 240 >notes.txt; git add notes.txt
seq 240 | awk '{ print $0 (NR % 20 ? "" : " changed") }' >notes.txt
`
	newShell(t).prints(twelveHunks+recipe(t, "sh", "git add -p")+"git show :notes.txt | grep changed", "20 changed\n")
}

func TestRecipeColouredBuild(t *testing.T) {
	t.Parallel()
	fixture.Need(t, "make", "cc")
	sh := newShell(t)
	sh.write("Makefile", "all:\n\t@cc -c main.c\n")
	build := recipe(t, "sh", "build.log")

	sh.write("main.c", "#warning unripe\n")
	out, plain := sh.run(build), sh.run("cat build.txt")
	if !regexp.MustCompile(`\x1b\[[\d;]+m.*warning`).MatchString(out) || strings.Contains(out, "\r") || out != sh.run("cat build.log") {
		t.Errorf("the build prints %q", out)
	}
	if !strings.HasPrefix(plain, "main.c:1:2: warning: ") || strings.Contains(plain, "\x1b") {
		t.Errorf("build.txt holds %q", plain)
	}

	sh.write("main.c", "#error rotten\n")
	sh.fails(2, build)
}

func TestRecipeClaudeStatus(t *testing.T) {
	t.Parallel()
	fixture.Need(t, "jq")
	sh := newShell(t)
	review := "git() { echo +plum; }\n" + recipe(t, "sh", "Review this diff.")
	sh.prints("export REPLAY=2.1.358-short\n"+review, "The answer is **42**.\n")
	if out := sh.fails(1, "export REPLAY=2.1.358-inline-permission\n"+review); !strings.Contains(out, "\npermission: ") {
		t.Errorf("a request for permission gives\n%s", out)
	}
}

func TestRecipeClaudeInMakefile(t *testing.T) {
	t.Parallel()
	fixture.Need(t, "make")
	sh := newShell(t)
	sh.write("Makefile", recipe(t, "make", "%.summary"))
	sh.prints("echo Plums. | tee a.md >b.md; REPLAY=2.1.358-short make -s a.summary; cat a.summary", "The answer is **42**.\n")
	sh.fails(2, "REPLAY=2.1.358-inline-permission make b.summary")
	sh.run("test ! -e b.summary")
}

// serverFolder makes a folder for a server that must not run as root. If the test does, owner is the user to run it as.
func serverFolder(t *testing.T, server string) (folder shell, owner *syscall.Credential) {
	folder = shell{t, must(os.MkdirTemp("/tmp", server))} // unlike t.TempDir, within another user's reach
	t.Cleanup(func() { os.RemoveAll(folder.dir) })
	if os.Getuid() != 0 {
		return folder, nil
	}
	const nobody = 65534
	if os.Chown(folder.dir, nobody, nobody) != nil {
		fixture.Skip(t, server+" needs a user other than root, and this user namespace has none")
	}
	return folder, &syscall.Credential{Uid: nobody, Gid: nobody}
}
