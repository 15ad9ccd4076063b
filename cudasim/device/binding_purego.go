//go:build !gorgonia

package device

func binding(l *libcuda) driver { return l }
