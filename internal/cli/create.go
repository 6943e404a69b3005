package cli

import (
	"os"
	"path/filepath"
)

// Create is os.Create for writing alone. A pipe that is also open for reading never learns that its reader has gone.
func Create(path string, mode os.FileMode) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
}

// IsSameFile reports whether writing to both paths would spoil a file. They need not exist yet.
func IsSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB) && infoA.Mode().IsRegular()
	}
	absA, _ := filepath.Abs(a) // without a working folder, neither can be created
	absB, _ := filepath.Abs(b)
	return absA == absB
}
