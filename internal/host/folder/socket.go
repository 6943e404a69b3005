package folder

import (
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"syscall"
)

// maxAddress is the longest socket path that both Linux and macOS accept.
const maxAddress = 103

// workingDir guards the process's current folder.
var workingDir sync.Mutex

// Listen makes a session's socket.
func (f Folder) Listen(id string) (*net.UnixListener, error) { return f.listen(id + socketSuffix) }

// Dial connects to a session's host.
func (f Folder) Dial(id string) (*net.UnixConn, error) { return f.dial(id + socketSuffix) }

func (f Folder) listen(name string) (*net.UnixListener, error) {
	_ = os.Remove(f.file(name)) // left by a process that was killed
	var listener *net.UnixListener
	err := f.atSocket(name, func(address *net.UnixAddr) (err error) {
		listener, err = net.ListenUnix("unix", address)
		return err
	})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false) // the address may be relative
	return listener, nil
}

func (f Folder) dial(name string) (*net.UnixConn, error) {
	var conn *net.UnixConn
	err := f.atSocket(name, func(address *net.UnixAddr) (err error) {
		conn, err = net.DialUnix("unix", nil, address)
		return err
	})
	return conn, err
}

// atSocket calls use with the address of a socket in the folder. If the path is too long for an address, the
// address is relative, and the folder is the working directory while use runs.
func (f Folder) atSocket(name string, use func(*net.UnixAddr) error) error {
	if path := f.file(name); len(path) <= maxAddress {
		return withSandboxHint(use(&net.UnixAddr{Net: "unix", Name: path}))
	}
	workingDir.Lock()
	defer workingDir.Unlock()
	previous, err := os.Open(".")
	if err != nil {
		return err
	}
	defer previous.Close()
	if err := os.Chdir(f.path); err != nil {
		return err
	}
	err = withSandboxHint(use(&net.UnixAddr{Net: "unix", Name: name}))
	return errors.Join(err, previous.Chdir())
}

// withSandboxHint adds advice to a sandbox's error. Allowing sockets is not advised: most sandboxes also kill a host when its call ends.
func withSandboxHint(err error) error {
	if errors.Is(err, syscall.EPERM) || errors.Is(err, syscall.EROFS) {
		return fmt.Errorf("%w; if this is a sandbox, run every ptyctl command outside it, or use ptycap inside", err)
	}
	return err
}
