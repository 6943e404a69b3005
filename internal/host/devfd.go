//go:build !macmodel

package host

import "os"

func openDevFd() (*os.File, error) { return os.Open("/dev/fd") }
