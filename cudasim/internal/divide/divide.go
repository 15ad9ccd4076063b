// Package divide shares work out in whole parts.
package divide

// Up returns how many parts of a size hold the whole.
func Up[N int | int32](whole, part N) N { return (whole + part - 1) / part }

// Evenly returns the smallest size of part with which the whole takes no more parts than with the largest.
func Evenly[N int | int32](whole, largest N) N { return Up(whole, max(1, Up(whole, largest))) }
