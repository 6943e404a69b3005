//go:build !macmodel

package client

import "os"

func openDevFd() (*os.File, error) { return os.Open("/dev/fd") }
