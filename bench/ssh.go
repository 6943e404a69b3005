package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// withSSH runs an sshd on loopback, with keys of its own, until use returns.
// It gives use the start of a command that runs a program there, on a terminal.
func (b *bench) withSSH(use func(ssh []string)) {
	hostKey := b.newKey("host-key")
	userKey := b.newKey("user-key")
	port := b.freePort()
	knownHosts := b.write("known-hosts", "[127.0.0.1]:"+port+" "+b.output(hostKey+".pub", "cat"))
	if b.err != nil {
		return
	}
	server := exec.Command("/usr/sbin/sshd", "-D", "-e", "-f", os.DevNull, "-h", hostKey,
		"-o", "ListenAddress=127.0.0.1:"+port,
		"-o", "AuthorizedKeysFile="+userKey+".pub",
		"-o", "AuthenticationMethods=publickey",
		"-o", "StrictModes=no", // the keys are under a folder that all may write to
		"-o", "PidFile=none",
		"-o", "PermitUserRC=no",
		"-o", "SetEnv=HOME="+os.Getenv("HOME"),
	)
	log, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		b.fail(fmt.Errorf("cannot start sshd: %w", err))
		return
	}
	defer func() {
		_ = server.Process.Kill() // it may have ended already
		_ = server.Wait()
	}()
	b.fail(awaitListening(log))

	use([]string{
		"ssh", "-tt", "-F", os.DevNull, "-i", userKey, "-p", port,
		"-o", "UserKnownHostsFile=" + knownHosts,
		"-o", "IdentitiesOnly=yes",
		"-o", "IdentityAgent=none",
		"-o", "BatchMode=yes",
		"127.0.0.1",
	})
}

// awaitListening reads the log of sshd until it takes connections.
// The rest stays in the pipe, which has room for the few lines of each login.
func awaitListening(log io.Reader) error {
	var lines []string
	for scanner := bufio.NewScanner(log); scanner.Scan(); {
		if strings.HasPrefix(scanner.Text(), "Server listening") {
			return nil
		}
		lines = append(lines, scanner.Text())
	}
	return fmt.Errorf("sshd ended before it listened: %q", lines)
}

// newKey returns the path of a private key. The public one has .pub added.
func (b *bench) newKey(name string) string {
	path := filepath.Join(b.dir, name)
	b.do("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path)
	return path
}

func (b *bench) freePort() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.fail(err)
		return ""
	}
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}
