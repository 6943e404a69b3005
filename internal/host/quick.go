package host

import (
	"bytes"
	"strconv"
	"syscall"
)

// Text returns a session's screen as text. It is the fast path of a Call with
// OpText: setting up the network poller and encoding/json would take longer
// than all the rest. If anything at all is unusual it fails, and Call says why.
func (f Folder) Text(id string) (text string, ok bool) {
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return "", false
	}
	defer syscall.Close(fd)
	patience := syscall.NsecToTimeval(int64(statusPatience))
	request := []byte(`{"version":` + strconv.Itoa(Version) + `,"op":"` + string(OpText) + "\"}\n")
	if CheckID(id) != nil || syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &patience) != nil ||
		syscall.Connect(fd, &syscall.SockaddrUnix{Name: f.file(id + socketSuffix)}) != nil {
		return "", false
	}
	n, _ := syscall.Write(fd, request)
	var buf [16 << 10]byte
	var line []byte
	for n > 0 && !bytes.HasSuffix(line, []byte("\n")) {
		n, _ = syscall.Read(fd, buf[:])
		line = append(line, buf[:max(n, 0)]...)
	}
	// Go's string syntax includes every escape that a host's JSON has.
	quoted, isText := bytes.CutPrefix(bytes.TrimSuffix(line, []byte("}\n")), []byte(`{"text":`))
	text, err = strconv.Unquote(string(quoted))
	return text, isText && err == nil
}
